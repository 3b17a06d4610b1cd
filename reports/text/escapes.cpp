#include "reports/text/escapes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "reports/text/characters.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t longest_markdown_name = 300;
constexpr std::size_t longest_markdown_text = 1000;

bool is_alphanumeric(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0; }

// Whether the byte at `at` could begin or end markup.
bool is_markup(std::string_view text, std::size_t at) {
  const std::string_view before = text.substr(0, at);
  const char next = at + 1 < text.size() ? text[at + 1] : ' ';
  switch (text[at]) {
    case '_': return before.empty() || !is_alphanumeric(before.back()) || !is_alphanumeric(next);
    case ':': return next == '/' || before.empty();
    case '-':
    case '+':
    case '=': return before.empty();
    case '.':
    case ')':
      return before.ends_with("www") ||
             (next == ' ' && before.find_first_not_of("0123456789") == std::string::npos);
    default: return std::string_view{"\\`*[]<>&|~#$@"}.find(text[at]) != std::string::npos;
  }
}

// Character references mean the same in a cell, a heading and raw HTML; backslashes do not.
std::string with_references(std::string_view text) {
  std::string escaped;
  for (std::size_t i = 0; i < text.size(); ++i) {
    escaped += is_markup(text, i) ? fmt::format("&#{};", int{text[i]}) : std::string{text[i]};
    // GitHub finds mentions and references after decoding. A zero-width space hides them.
    if (text[i] == '@' || text[i] == '#') escaped += "&#8203;";
  }
  return escaped;
}

}  // namespace

std::string markdown_text(std::string_view text) {
  return with_references(trim(visible_text(text, longest_markdown_text)));
}

std::string markdown_code(std::string_view text) {
  const std::string shown = visible_text(text, longest_markdown_name);
  if (!shown.empty() && shown.find_first_of("`|\\<#") == std::string::npos)
    return '`' + shown + '`';
  return "<code>" + with_references(shown) + "</code>";
}

std::string markdown_code_block(const std::vector<std::string>& lines, std::string_view language) {
  std::string body;
  for (const std::string& line : lines) body += without_log_commands(visible_text(line)) + "\n";
  std::string fence = "```";
  while (body.find(fence) != std::string::npos) fence += fence;
  return fmt::format("{0}{1}\n{2}{0}\n", fence, language, body);
}

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char byte : visible_text(text, std::string::npos)) {
    switch (byte) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      case '#': escaped += "&#35;"; break;  // `##[` is a command in a CI log
      default: escaped += byte;
    }
  }
  return escaped;
}

std::string csv_text(std::string_view text) {
  std::string cell = without_log_commands(visible_text(text, std::string::npos));
  const std::size_t formula = cell.find_first_of("=+-@");
  if (formula != std::string::npos && formula == cell.find_first_not_of(' ')) cell.insert(0, "'");
  // Some spreadsheets split at semicolons.
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char byte : cell) quoted.append(byte == '"' ? 2 : 1, byte);
  return quoted + '"';
}

std::string json_document(const json_writer& json) {
  const std::string text = json.text();
  const auto is_plain = [](unsigned char byte) {
    return byte < 0x7f && byte != '<' && byte != '#';
  };
  std::string document;
  document.reserve(text.size());
  for (auto at = text.begin(); at != text.end();) {
    const auto special = std::find_if_not(at, text.end(), is_plain);
    document.append(at, special);
    at = std::find_if(special, text.end(), is_plain);
    for (const auto& [code, bytes] : characters_of({special, at})) {
      if (code < 0x80 || steers_display(code)) {
        document += fmt::format("\\u{:04x}", unsigned{code});
      } else {
        document += bytes;
      }
    }
  }
  return document + "\n";
}

void optional_text_field(json_writer& json, std::string_view name, const std::string& text) {
  text.empty() ? json.key(name).null() : json.field(name, text);
}

}  // namespace perfcheck
