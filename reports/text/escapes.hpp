#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "baselines/record/json_writer.hpp"

// Users' text in Markdown, XML, CSV and JSON, where it must stay text.
namespace perfcheck {

// For GitHub's Markdown, where it can then make no markup, link, mention or table cell.
std::string markdown_text(std::string_view text);
std::string markdown_code(std::string_view text);
std::string markdown_code_block(const std::vector<std::string>& lines, std::string_view language);

// Users' text, for content and attributes alike. It is never shortened: names identify the tests.
std::string xml_text(std::string_view text);

// Users' text as a cell of RFC 4180. Control characters are shown as escapes, and text that a
// spreadsheet would run as a formula gets a `'` in front.
std::string csv_text(std::string_view text);

// The writer's text as a line of valid UTF-8. What could steer a terminal, a CI log or an HTML
// parser is written as `\u` escapes, which a JSON reader undoes.
std::string json_document(const json_writer& json);

// Writes null for empty text.
void optional_text_field(json_writer& json, std::string_view name, const std::string& text);

}  // namespace perfcheck
