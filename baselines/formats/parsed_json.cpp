#include "baselines/formats/parsed_json.hpp"

#include <fmt/format.h>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "baselines/formats/plain_text.hpp"
#include "baselines/record/valid_utf8.hpp"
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

}  // namespace perfcheck
