#pragma once

#include <string>

#include "app/cli/command.hpp"

// The declarations of the commands and of perfcheck.toml, as text for people.
namespace perfcheck {

std::string help_footer(const command& described);
// The text of docs/reference/commands.md.
std::string render_manual_markdown(const command& program);
// The text of docs/reference/configuration.md.
std::string render_configuration_markdown();
std::string render_man_page(const command& program);

}  // namespace perfcheck
