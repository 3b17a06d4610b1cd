#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "baselines/model/marks.hpp"
#include "baselines/model/run.hpp"
#include "baselines/model/series.hpp"
#include "baselines/model/timestamp.hpp"
#include "reports/text/terminal_style.hpp"

// What `list`, `exclude`, `baseline list` and `export --format csv` show of a database.
namespace perfcheck {

struct listed_run {
  run_header header;
  int cases = 0;
  std::string exclusion;
};

// One case on one GPU model.
struct listed_case {
  std::string name;
  std::string gpu;
  int runs = 0;
  // Of its newest run:
  case_kind kind = case_kind::device;
  case_status status = case_status::ok;
  double median_ns = 0;
  timing_method method;
  std::string commit;
  timestamp_us date = 0;
};

// A part that is none was not asked for.
struct stored_listing {
  std::optional<std::vector<listed_run>> runs;
  std::optional<std::vector<listed_case>> cases;
  std::size_t older_runs = 0;  // that are left out
};

std::string render_listing_table(const stored_listing& listing, const terminal_style& style);
std::string render_listing_json(const stored_listing& listing);
std::string render_exclusions(const std::vector<exclusion>& exclusions,
                              const terminal_style& style);

// Enough of an id to name the run in a flag.
inline std::string short_run_id(std::string_view id) {
  const bool is_hash = id.find_first_not_of("0123456789abcdef") == std::string_view::npos;
  return std::string{is_hash ? id.substr(0, 8) : id};
}

// A pinned commit, with those of its runs that can be a baseline.
struct listed_pin {
  std::string name;
  std::string commit;
  int runs = 0;
  std::vector<std::string> gpus;
  timestamp_us date = 0;  // of the newest run
};

std::string render_pins_table(const std::vector<listed_pin>& pins, const terminal_style& style);
std::string render_pins_json(const std::vector<listed_pin>& pins);

using named_level = std::pair<series_key, series_level>;

// `export --format csv`: a row for each of a run's levels.
std::string summary_csv_header();
std::string summary_csv_rows(const listed_run& run, const std::vector<named_level>& levels);

}  // namespace perfcheck
