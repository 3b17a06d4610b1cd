#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace perfcheck {

// Writes compact, strict JSON: what is absent or not finite becomes null, bytes that are not UTF-8
// become escapes, and numbers take the fewest digits that read back the same.
class json_writer {
 public:
  json_writer();
  ~json_writer();

  json_writer& key(std::string_view name);

  void null();
  void value(std::string_view text);
  void value(const char* text) { value(std::string_view{text}); }
  void value(bool flag);
  void value(float number);
  void value(double number);
  void value(std::integral auto number) { integer(static_cast<std::int64_t>(number)); }

  template <class T>
  void value(const std::optional<T>& maybe) {
    maybe ? value(*maybe) : null();
  }
  template <class T>
  void value(const std::vector<T>& items) {
    array([&] {
      for (const T& item : items) value(item);
    });
  }
  template <class T>
  void value(const std::map<std::string, T>& members) {
    object([&] {
      for (const auto& [name, member] : members) field(name, member);
    });
  }

  void field(std::string_view name, const auto& content) { key(name).value(content); }

  void object(const auto& write_fields) {
    open_object();
    write_fields();
    close_object();
  }
  void array(const auto& write_items) {
    open_array();
    write_items();
    close_array();
  }
  // An array with one object for each item.
  void objects(const auto& items, const auto& write_fields) {
    array([&] {
      for (const auto& item : items) object([&] { write_fields(item); });
    });
  }

  std::string text() const;

 private:
  void integer(std::int64_t number);
  void open_object();
  void close_object();
  void open_array();
  void close_array();

  struct state;
  std::unique_ptr<state> state_;
};

// In quotes, and escaped. TOML and Python read it as the same text.
std::string json_string(std::string_view text);

}  // namespace perfcheck
