#pragma once

#include <functional>
#include <optional>
#include <string>

#include "app/workflows/measure/measure_request.hpp"

namespace perfcheck {

struct try_request {
  measure_request measure;
  std::string name;                         // empty for all
  std::optional<std::string> saved_output;  // read in place of running the command
};

// Runs each of the project's commands once, and stores nothing.
void try_commands(const project& here, const try_request& request,
                  const std::function<void(const std::string& name, const command_outcome&)>& show);

}  // namespace perfcheck
