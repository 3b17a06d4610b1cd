#pragma once

#include <string>

#include "baselines/record/json_writer.hpp"

namespace perfcheck {

// The writer's text as a line of valid UTF-8. What could steer a terminal, a CI log or an HTML
// parser is written as `\u` escapes, which a JSON reader undoes.
std::string json_document(const json_writer& json);

// Writes null for empty text.
void optional_text_field(json_writer& json, std::string_view name, const std::string& text);

}  // namespace perfcheck
