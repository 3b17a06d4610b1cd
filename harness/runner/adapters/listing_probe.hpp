#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "harness/runner/benchmark_program.hpp"
#include "harness/runner/device.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace perfcheck {

// A program, and where among its arguments it takes perfcheck's flags.
class flagged_program {
 public:
  flagged_program(benchmark_program whole, std::size_t trailing_arguments);

  process_request command(const device& target, const std::vector<std::string>& flags) const;
  // Whether the user gave it, alone or as `NAME=VALUE`.
  bool has(const std::string& name) const;
  // Without the user's `NAME=VALUE` for these names.
  flagged_program without(const std::vector<std::string>& names) const;

  benchmark_program program;  // with the arguments before the flags
  std::vector<std::string> trailing;
};

// Runs a command that lists cases. Throws if it prints without end.
process_result run_listing(process_request request);

// Asks a program for its cases. The kinds that ask with the same flag share the answer.
class listing_probe {
 public:
  listing_probe(flagged_program asked, const device& on, double timeout)
      : flagged(std::move(asked)), target(on), timeout_seconds(timeout) {}

  const process_result& ask(const std::string& flag, file_watch* watch = nullptr);
  const process_result& first_answer() const { return answers_.at(first_flag_); }
  // Where a program that links perfcheck has then written its opening record.
  std::filesystem::path records_file() const { return scratch_.path() / "cases.jsonl"; }

  const flagged_program flagged;
  const device& target;
  const double timeout_seconds;

 private:
  temporary_folder scratch_;
  std::map<std::string, process_result> answers_;
  std::string first_flag_;
};

// Programs that link perfcheck are Google Benchmark programs too.
constexpr const char* google_benchmark_list_flag = "--benchmark_list_tests=true";
// Nothing if neither an argument nor the environment gives it a filter.
std::optional<flagged_program> without_google_benchmark_filter(const flagged_program& flagged);

}  // namespace perfcheck
