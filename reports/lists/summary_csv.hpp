#pragma once

#include <string>
#include <utility>
#include <vector>

#include "baselines/model/series.hpp"
#include "reports/lists/stored_lists.hpp"

namespace perfcheck {

using named_level = std::pair<series_key, series_level>;

// `export --format csv`: a row for each of a run's levels.
std::string summary_csv_header();
std::string summary_csv_rows(const listed_run& run, const std::vector<named_level>& levels);

}  // namespace perfcheck
