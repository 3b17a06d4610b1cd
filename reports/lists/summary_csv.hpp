#pragma once

#include <string>
#include <vector>

#include "baselines/model/series.hpp"
#include "reports/lists/stored_lists.hpp"

namespace perfcheck {

// `export --format csv`: a row for each case of each run and, if asked, for each of its counters.
std::string summary_csv_header();
std::string summary_csv_rows(const listed_run& run, const std::vector<series_level>& levels,
                             const std::vector<series_key>& series, bool with_counters);

}  // namespace perfcheck
