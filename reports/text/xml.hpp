#pragma once

#include <string>
#include <string_view>

namespace perfcheck {

// Users' text, for content and attributes alike. It is never shortened: names identify the tests.
std::string xml_text(std::string_view text);

}  // namespace perfcheck
