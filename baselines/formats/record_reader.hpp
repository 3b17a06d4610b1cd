#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "baselines/formats/parsed_json.hpp"
#include "baselines/model/card_report.hpp"
#include "baselines/model/footprint.hpp"
#include "baselines/model/marks.hpp"
#include "baselines/model/run.hpp"

// Reads the lines of the record format, and their fields. A wrong value throws, with its place.
namespace perfcheck {

struct progress_record {
  std::string case_name;
  std::string phase;
};

struct end_record {
  std::size_t case_count = 0;
};

struct export_record {
  std::size_t run_count = 0;
  std::size_t mark_count = 0;
};

// A run's first line gives a `run_record` without cases. Types from later releases give monostate.
using record = std::variant<std::monostate, run_record, progress_record, card_report, case_result,
                            end_record, export_record, pin, exclusion>;

// Reads one line of what record_writer.hpp writes. `place` starts any error's message.
record parse_record(std::string_view line, const std::string& place);

std::string required_text(const json_value& object, std::string_view name);
std::optional<int> count_of(const json_value& object, std::string_view name);
double amount(const json_value& value, std::string_view name);  // a time or a size
double amount_or(const json_value& object, std::string_view name, double absent = 0);

// Reads what `write_footprint` writes.
case_footprint read_footprint(const json_value& object);

}  // namespace perfcheck
