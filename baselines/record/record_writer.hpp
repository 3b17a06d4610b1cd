#pragma once

#include <string>
#include <string_view>

#include "baselines/model/card_report.hpp"
#include "baselines/model/marks.hpp"
#include "baselines/model/run.hpp"

namespace perfcheck {

// The JSON Lines format of benchmarks' output, exports and shards; see
// docs/reference/file-formats.md. Each function returns whole lines.
constexpr int record_format_version = 1;

std::string run_line(const run_header& header, const run_details& details);
// Says what a benchmark is about to do, so that a crash or hang can be laid at the right door.
std::string progress_line(std::string_view case_name, std::string_view phase);
std::string card_line(const card_report& report);
std::string case_line(const case_result& result);
// Closes a run. Without it, a file that was cut at a line's end would look whole.
std::string end_line(std::size_t case_count);

std::string run_lines(const run_record& run);

// These stand outside any run.
std::string pin_line(const pin& pinned);
std::string exclusion_line(const exclusion& excluded);
// Opens an export and says how many runs and marks follow, so that a cut between two is noticed.
std::string export_line(std::size_t run_count, std::size_t mark_count);

}  // namespace perfcheck
