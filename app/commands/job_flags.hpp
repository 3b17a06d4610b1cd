#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/workflows/jobs/job_request.hpp"

// The jobs' command line, which is not that of the other commands: a flag's last value wins, so
// that a CI template's can be overridden, `--group=` is a value, and the folder of the results must
// be known even when the rest is wrong.
namespace perfcheck {

struct job_definition {
  std::string_view name;
  std::string_view purpose;
  std::string_view operands;            // as the line of usage shows them
  bool judges_a_branch = false;         // else a pull request, whose base must be named
  std::vector<std::string_view> flags;  // besides --baseline and --output-dir
  std::vector<std::string_view> examples;
  int (*run)(const job_request&) = nullptr;  // returns the exit code, or throws `job_abandoned`
};

// Empty if the flag's value is.
std::filesystem::path output_folder_among(const command_words& arguments);

// Fills `request` in, and returns false at `--help`. Throws `user_error` on wrong usage.
bool parse_job_flags(const job_definition& job, const command_words& arguments,
                     job_request& request);

std::string job_help(const job_definition& job);

}  // namespace perfcheck
