#include "baselines/formats/parsed_json.hpp"

#include <fmt/format.h>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "baselines/formats/plain_text.hpp"
#include "baselines/record/quoting.hpp"
#include "support/text.hpp"

namespace perfcheck {

// Receives RapidJSON's events. Numbers come as text because its own conversion is inexact.
class json_builder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, json_builder> {
 public:
  json_builder(parsed_json& document, const rapidjson::MemoryStream& input)
      : document_(document), input_(input) {}

  bool Null() { return add({.type = type::null}); }
  bool Bool(bool flag) { return add({.type = type::flag, .number = flag ? 1.0 : 0.0}); }
  bool RawNumber(const char* digits, rapidjson::SizeType size, bool /*copy*/) {
    const auto number = parse_number({digits, size});
    return add({.type = type::number,
                .number = number.value_or(std::numeric_limits<double>::quiet_NaN())});
  }
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    return add({.type = type::text, .text = keep({text, size})});
  }
  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    key_ = keep({text, size});
    return true;
  }
  bool StartObject() { return open(type::object); }
  bool StartArray() { return open(type::array); }
  bool EndObject(rapidjson::SizeType /*members*/) { return close(); }
  bool EndArray(rapidjson::SizeType /*items*/) { return close(); }

 private:
  using type = json_value::type;

  std::uint32_t node_count() const { return static_cast<std::uint32_t>(document_.nodes_.size()); }

  parsed_json::span keep(std::string_view text) {
    const auto start = static_cast<std::uint32_t>(document_.strings_.size());
    document_.strings_ += valid_utf8(text);
    return {start, static_cast<std::uint32_t>(document_.strings_.size() - start)};
  }
  bool add(parsed_json::node added) {
    added.offset = static_cast<std::uint32_t>(input_.Tell());
    added.next = node_count() + 1;
    added.key = std::exchange(key_, {});
    document_.nodes_.push_back(added);
    return true;
  }
  bool open(type container) {
    open_.push_back(node_count());
    return add({.type = container}) && open_.size() <= json_depth_limit;
  }
  bool close() {
    document_.nodes_[open_.back()].next = node_count();
    open_.pop_back();
    return true;
  }

  parsed_json& document_;
  const rapidjson::MemoryStream& input_;
  std::vector<std::uint32_t> open_;
  parsed_json::span key_;
};

namespace {

// The part of the line around `offset`.
std::string text_near(std::string_view text, std::size_t offset) {
  constexpr std::size_t reach = 40;
  std::string_view before = text.substr(0, offset).substr(offset - std::min(offset, reach));
  before.remove_prefix(before.rfind('\n') + 1);
  const std::string_view after = text.substr(offset, reach);
  const std::size_t size = before.size() + std::min(after.find('\n'), after.size());
  return valid_utf8(trim(text.substr(offset - before.size(), size)));
}

std::string syntax_fault(std::string_view text, const rapidjson::ParseResult& result) {
  const std::string_view rest = trim(text.substr(result.Offset()));
  if (result.Code() == rapidjson::kParseErrorTermination) {
    return fmt::format("the JSON is nested deeper than the limit of {} levels", json_depth_limit);
  }
  const std::string near = text_near(text, result.Offset());
  if (result.Code() == rapidjson::kParseErrorDocumentRootNotSingular) {
    return fmt::format("other text follows the JSON (`{}`); {}", near, benchmark_out_advice);
  }
  // A cut inside a word or an escape is reported at its start.
  if (rest.find_first_of(",]}\n") == std::string_view::npos) {
    return "the JSON is truncated: the benchmark did not finish, or the file was cut short";
  }
  std::string fault =
      fmt::format("invalid JSON near `{}`: {}", near, rapidjson::GetParseError_En(result.Code()));
  // What a running benchmark prints lands between the rows.
  const std::string_view before = trim(text.substr(0, result.Offset()));
  if ((before.ends_with('[') || before.ends_with('}')) && rest.find_first_of("{}],\"") != 0) {
    fault += fmt::format(" If that is the program's own output, {}", benchmark_out_advice);
  }
  return fault;
}

}  // namespace

parsed_json::parsed_json(std::string_view text, std::string source, extent what)
    : text_(text), source_(std::move(source)), extent_(what) {
  // RapidJSON would take this byte for the end of the text.
  if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
    throw error_at(zero, "the JSON holds a NUL byte, so the file is damaged");
  }
  rapidjson::MemoryStream input{text.data(), text.size()};
  json_builder builder{*this, input};
  // The builder ends the parse at the depth limit, long before recursion could hurt.
  constexpr unsigned flags = rapidjson::kParseNanAndInfFlag | rapidjson::kParseNumbersAsStringsFlag;
  const rapidjson::ParseResult result = rapidjson::Reader{}.Parse<flags>(input, builder);
  if (result.IsError()) throw error_at(result.Offset(), syntax_fault(text, result));
}

std::string_view parsed_json::string_at(span where) const {
  return std::string_view{strings_}.substr(where.start, where.size);
}

user_error parsed_json::error_at(std::size_t offset, std::string_view cause) const {
  if (extent_ == extent::one_line) return user_error{fmt::format("{}: {}", source_, cause)};
  return user_error{fmt::format("{}: {}", place_of(source_, line_at(text_, offset)), cause)};
}

bool json_value::is(type wanted) const { return document_->nodes_[index_].type == wanted; }

std::string_view json_value::key() const {
  return document_->string_at(document_->nodes_[index_].key);
}

std::size_t json_value::offset() const { return document_->nodes_[index_].offset; }

user_error json_value::error(std::string_view cause) const {
  return document_->error_at(offset(), cause);
}

void json_value::require(type wanted) const {
  if (is(wanted)) return;
  constexpr std::array names{"null",     "true or false", "a number",
                             "a string", "a list",        "an object"};
  throw error(fmt::format("{} must be {}, but is {}",
                          key().empty() ? "this value" : fmt::format("`{}`", key()),
                          names[static_cast<std::size_t>(wanted)],
                          names[static_cast<std::size_t>(document_->nodes_[index_].type)]));
}

bool json_value::flag() const {
  require(type::flag);
  return document_->nodes_[index_].number != 0;
}

double json_value::number() const {
  require(type::number);
  return document_->nodes_[index_].number;
}

std::string_view json_value::digits() const {
  require(type::number);
  const std::string_view to_its_end = document_->text_.substr(0, offset());
  return to_its_end.substr(to_its_end.find_last_of(",:[ \t\r\n") + 1);
}

int json_value::count() const {
  const double value = number();
  if (value >= 0 && value <= std::numeric_limits<int>::max() && value == std::floor(value)) {
    return static_cast<int>(value);
  }
  throw error(fmt::format("`{}` must be a whole number from 0, but is {}", key(), value));
}

std::string json_value::text() const {
  require(type::text);
  return std::string{document_->string_at(document_->nodes_[index_].text)};
}

std::vector<json_value> json_value::children() const {
  const auto& nodes = document_->nodes_;
  std::vector<json_value> found;
  for (std::uint32_t child = index_ + 1; child < nodes[index_].next; child = nodes[child].next) {
    found.push_back({*document_, child});
  }
  return found;
}

std::vector<json_value> json_value::items() const {
  require(type::array);
  return children();
}

std::vector<json_value> json_value::members() const {
  require(type::object);
  return children();
}

std::optional<json_value> json_value::find(std::string_view name) const {
  require(type::object);
  const auto& nodes = document_->nodes_;
  for (std::uint32_t child = index_ + 1; child < nodes[index_].next; child = nodes[child].next) {
    const json_value member{*document_, child};
    if (member.key() == name && !member.is(type::null)) return member;
  }
  return std::nullopt;
}

json_value json_value::at(std::string_view name) const {
  if (const auto member = find(name)) return *member;
  throw error(fmt::format("`{}` is missing", name));
}

std::string json_value::text_or(std::string_view name, std::string_view absent) const {
  const auto member = find(name);
  return member ? member->text() : std::string{absent};
}

bool json_value::flag_or(std::string_view name, bool absent) const {
  const auto member = find(name);
  return member ? member->flag() : absent;
}

std::vector<json_value> json_value::items_of(std::string_view name) const {
  const auto member = find(name);
  return member ? member->items() : std::vector<json_value>{};
}

std::vector<json_value> json_value::members_of(std::string_view name) const {
  const auto member = find(name);
  return member ? member->members() : std::vector<json_value>{};
}

}  // namespace perfcheck
