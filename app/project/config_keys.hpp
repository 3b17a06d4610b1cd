#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "baselines/model/command_reading.hpp"

// The tables and keys of perfcheck.toml. The reader refuses any other key, and the reference is
// printed from these. All text is Markdown, with links that are relative to docs/.
namespace perfcheck {

struct config_key {
  std::string name;
  std::string type;
  std::string if_absent;
  std::string meaning;
  // The values of `read` that a command's key goes with, the likeliest first; none for any.
  std::vector<reading_kind> readings;
};

// Its two texts may have paragraphs, lists and fenced blocks, but no code or link that spans lines.
struct config_section {
  std::string table;  // the key that holds such tables; empty for the top level
  std::string title;
  std::string before_keys;
  std::vector<config_key> keys;
  std::string after_keys;
};

extern const char* const config_introduction;
const std::vector<config_section>& config_sections();
const std::vector<config_key>& keys_of_table(std::string_view table);

}  // namespace perfcheck
