#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.hpp"

namespace perfcheck {

constexpr std::size_t json_depth_limit = 100;

class parsed_json;

// A value in a document, which must outlive it. Asking for the wrong type throws a `user_error`
// that gives the place.
class json_value {
 public:
  enum class type : std::uint8_t { null, flag, number, text, array, object };

  bool is(type wanted) const;
  std::string_view key() const;  // its name in the object that holds it

  bool flag() const;
  double number() const;            // may be NaN or infinite
  std::string_view digits() const;  // the number as it is written
  int count() const;                // a whole number from 0
  std::string text() const;
  std::vector<json_value> items() const;
  std::vector<json_value> members() const;

  // A member that is null counts as absent.
  std::optional<json_value> find(std::string_view name) const;
  json_value at(std::string_view name) const;
  std::string text_or(std::string_view name, std::string_view absent = {}) const;
  bool flag_or(std::string_view name, bool absent) const;
  std::vector<json_value> items_of(std::string_view name) const;  // none if absent
  std::vector<json_value> members_of(std::string_view name) const;

  std::size_t offset() const;  // of a place in the text that is on its first line
  user_error error(std::string_view cause) const;

 private:
  friend class parsed_json;
  json_value(const parsed_json& document, std::uint32_t index)
      : document_(&document), index_(index) {}
  void require(type wanted) const;
  std::vector<json_value> children() const;

  const parsed_json* document_;
  std::uint32_t index_;
};

// Strict JSON, but for the bare NaN and Infinity that Google Benchmark writes. Numbers are read
// exactly, and every value knows its line.
class parsed_json {
 public:
  enum class extent { whole_file, one_line };

  // `text` must outlive the document. `source` starts every error; for a whole file, the line
  // follows it.
  parsed_json(std::string_view text, std::string source, extent what = extent::whole_file);
  parsed_json(const parsed_json&) = delete;
  parsed_json& operator=(const parsed_json&) = delete;

  json_value root() const { return {*this, 0}; }

 private:
  friend class json_value;
  friend class json_builder;

  struct span {
    std::uint32_t start = 0;
    std::uint32_t size = 0;
  };
  // In the order of the text, so a container's first child follows it.
  struct node {
    json_value::type type = json_value::type::null;
    std::uint32_t offset = 0;  // in the text
    std::uint32_t next = 0;    // the node after all of this one's descendants
    span key;
    span text;
    double number = 0;
  };

  std::string_view string_at(span where) const;
  user_error error_at(std::size_t offset, std::string_view cause) const;

  std::string_view text_;
  std::string source_;
  extent extent_;
  std::deque<node> nodes_;  // a vector would need twice the room while it grows
  std::string strings_;
};

}  // namespace perfcheck
