#include "baselines/formats/plain_text.hpp"

#include <fmt/format.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>
#include <re2/re2.h>

#include <algorithm>
#include <charconv>

#include "baselines/formats/parsed_json.hpp"
#include "baselines/record/quoting.hpp"

namespace perfcheck {

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xef\xbb\xbf";
  return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

std::size_t line_at(std::string_view text, std::size_t offset) {
  const std::string_view before = text.substr(0, offset);
  return 1 + static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n'));
}

std::string place_of(std::string_view source, std::size_t line) {
  return fmt::format("{}, line {}", source, line);
}

std::optional<double> nanoseconds_per(std::string_view unit) {
  if (unit == "ps") return 1e-3;
  if (unit == "ns") return 1;
  if (unit == "us" || unit == "\u00b5s" || unit == "\u03bcs" || unit == R"(\xb5s)") return 1e3;
  if (unit == "ms") return 1e6;
  if (unit == "s") return 1e9;
  return std::nullopt;
}

std::optional<double> parse_number(std::string_view text) {
  double number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, fault] = std::from_chars(text.data(), end, number);
  if (fault != std::errc{} || stop != end) return std::nullopt;
  return number;
}

std::string without_terminal_codes(std::string_view output) {
  // Colours and cursor moves; titles and links; choices of character set.
  static const RE2 codes{R"(\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|[()][0-B]))"};
  std::string text = valid_utf8(without_byte_order_mark(output));
  RE2::GlobalReplace(&text, codes, "");
  return text;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find_first_of("\r\n")));
    text.remove_prefix(lines.back().size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  }
  return lines;
}

std::vector<std::string_view> embedded_json(std::string_view text) {
  constexpr unsigned flags = rapidjson::kParseStopWhenDoneFlag | rapidjson::kParseIterativeFlag |
                             rapidjson::kParseNanAndInfFlag;
  std::vector<std::string_view> documents;
  for (std::size_t start = 0; (start = text.find_first_of("{[")) != std::string_view::npos;) {
    text.remove_prefix(start);
    rapidjson::MemoryStream input{text.data(), text.size()};
    rapidjson::BaseReaderHandler<> ignore;
    const rapidjson::ParseResult result = rapidjson::Reader{}.Parse<flags>(input, ignore);
    if (!result.IsError()) documents.push_back(text.substr(0, input.Tell()));
    // Going on from the fault keeps the rows of a document that was cut short from passing for it.
    text.remove_prefix(result.IsError() ? std::max<std::size_t>(1, result.Offset()) : input.Tell());
  }
  return documents;
}

std::optional<std::string_view> embedded_json_with(std::string_view text, std::string_view key) {
  for (const std::string_view document : embedded_json(text)) {
    if (document.starts_with('{') && parsed_json{document, "the output"}.root().find(key))
      return document;
  }
  return std::nullopt;
}

}  // namespace perfcheck
