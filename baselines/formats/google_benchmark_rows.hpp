#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "baselines/formats/foreign_results.hpp"
#include "baselines/formats/plain_text.hpp"

// From the rows of Google Benchmark's JSON or CSV to cases.
namespace perfcheck {

// A row of Google Benchmark's JSON or CSV.
struct benchmark_row {
  std::string name;  // as the file has it, with an aggregate's suffix
  // "mean" and the like; empty for a repetition; none where the file does not say which it is.
  std::optional<std::string> aggregate;
  std::optional<int> family;
  int repetitions = 0;  // 0 if the file does not say
  double iterations = 0;
  case_status status = case_status::ok;
  std::string message;
  std::optional<double> real_ns;
  std::optional<double> cpu_ns;
  std::map<std::string, double> counters;
  std::size_t line = 0;  // in a CSV file
};

std::string unknown_unit_message(std::string_view unit);

// Users name the GPU, driver or card with `--benchmark_context`. False for any other entry.
bool set_key_from_context(foreign_round& round, std::string_view key, std::string value);

// Whether it is a fitted complexity or its error, and so has neither a time nor a unit.
bool is_complexity_row(const benchmark_row& row);

// CSV, and JSON before version 1.5, mark an aggregate only by a suffix, which a benchmark's own
// name may have too, as in `reduce_mean`. This settles every row's `aggregate` by its neighbours.
void find_aggregates(std::vector<benchmark_row>& rows);

// One case for each benchmark. Every row's `aggregate` must be settled.
void add_cases_of_rows(foreign_round& round, const std::vector<benchmark_row>& rows);

}  // namespace perfcheck
