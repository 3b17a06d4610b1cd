#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "baselines/model/enum_names.hpp"

namespace perfcheck {

// In a command's arguments, this stands for a fresh file that is read in place of its output.
constexpr const char* output_placeholder = "{output}";

enum class reading_kind { time, text, csv, json, pytest_benchmark, trace, python };
constexpr auto names_of(reading_kind) {
  return std::array{"time", "text", "csv", "json", "pytest-benchmark", "trace", "python"};
}

struct trace_settings {
  // Patterns with `*` and `?`. If there are any, only what they match is measured.
  std::vector<std::string> ranges;
  std::vector<std::string> kernels;
  bool overlap = false;  // kernels of several streams may run at once

  bool operator==(const trace_settings&) const = default;
};

// The texts that a row may have in a column, key or group, by its name.
using field_conditions = std::map<std::string, std::vector<std::string>>;

// How cases are got from a program that cannot list any.
struct command_reading {
  std::string name;  // its cases are NAME and NAME/…
  reading_kind kind = reading_kind::time;
  std::string pattern;
  std::string heading;
  std::string unit;
  std::string decimal_mark;  // empty if the numbers are to tell
  std::vector<std::string> case_fields;
  std::vector<std::string> value_fields;
  bool names_its_values = false;  // each field's name ends the names of its cases
  field_conditions where;
  field_conditions require;
  std::vector<std::string> counters;
  std::string rows;  // a JSON pointer
  trace_settings trace;

  bool operator==(const command_reading&) const = default;
};

}  // namespace perfcheck
