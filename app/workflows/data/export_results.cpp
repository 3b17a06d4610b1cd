#include "app/workflows/data/export_results.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include "app/workflows/data/list_stored.hpp"
#include "baselines/record/record_writer.hpp"
#include "reports/lists/summary_csv.hpp"
#include "support/console.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace perfcheck {
namespace {

using text_sink = std::function<void(std::string_view)>;

// Years of results need not fit in memory.
void stream_output(const std::optional<std::filesystem::path>& path,
                   const std::function<void(const text_sink&)>& produce) {
  if (!path) return produce(print_result);
  write_file(*path, [&](int file) {
    produce([&](std::string_view text) { write_all(file, text, *path); });
  });
}

// Of two runs of one date, the one stored later is the newer. That matters only if they share a
// case; all others go by id, so that the order in which shards came in leaves no trace.
void order_runs_of_one_date(const database& results, const std::vector<series_key>& series,
                            std::span<stored_run> runs) {
  std::map<std::pair<std::string, std::string>, int> last_turn;  // by GPU model and case
  std::map<std::string, int> turn_of_run;
  for (const stored_run& run : runs) {
    std::vector<int*> turns;
    int turn = 0;
    for (const series_level& level : results.levels(run)) {
      turns.push_back(&last_turn[{run.header.gpu, series[level.series].name}]);
      turn = std::max(turn, *turns.back() + 1);
    }
    for (int* last : turns) *last = turn;
    turn_of_run[run.header.id] = turn;
  }
  std::sort(runs.begin(), runs.end(), [&](const stored_run& a, const stored_run& b) {
    return std::tie(turn_of_run[a.header.id], a.header.id) <
           std::tie(turn_of_run[b.header.id], b.header.id);
  });
}

void order_for_export(const database& results, const std::vector<series_key>& series,
                      std::span<stored_run> runs) {
  while (!runs.empty()) {
    std::size_t count = 1;
    while (count < runs.size() && runs[count].header.date == runs.front().header.date) ++count;
    if (count > 1) order_runs_of_one_date(results, series, runs.first(count));
    runs = runs.subspan(count);
  }
}

// All of them for a whole database; else those that concern the runs.
std::vector<std::string> mark_lines(const database& results, const std::vector<stored_run>& runs,
                                    bool is_whole) {
  std::set<std::string> keys;
  for (const stored_run& run : runs)
    keys.insert({run.header.id, run.header.commit, run.header.card});
  std::vector<std::string> lines;
  for (const auto& [name, commit] : results.pins()) {
    if (is_whole || keys.contains(commit)) lines.push_back(pin_line({name, commit}));
  }
  for (const exclusion& excluded : results.exclusions()) {
    if (is_whole || keys.contains(excluded.target)) lines.push_back(exclusion_line(excluded));
  }
  return lines;
}

void write_records(const database& results, const std::vector<stored_run>& runs,
                   const run_selection& selection, const text_sink& write) {
  const std::vector<std::string> marks = mark_lines(results, runs, selection == run_selection{});
  write(export_line(runs.size(), marks.size()));
  for (const stored_run& run : runs) write(run_lines(results.load(run, run_detail::samples)));
  for (const std::string& line : marks) write(line);
}

}  // namespace

std::size_t export_results(const project& here, const export_request& request) {
  std::optional<std::filesystem::path> output;
  if (request.output && request.output != "-") output = *request.output;
  if (std::error_code absent; output && equivalent(*output, here.database_path, absent)) {
    throw user_error("--output names the database itself, which the export would destroy");
  }
  // An empty export would pass for a backup, and replace the last good one.
  if (!exists(here.database_path)) {
    throw user_error("nothing to export: there is no database at " + here.database_path.string());
  }
  const bool as_csv =
      request.format ? request.format == "csv" : output && output->extension() == ".csv";
  const database results = database::open_for_reading(here.database_path);
  std::vector<stored_run> runs = select_runs(here, results, request.selection);
  const std::vector<series_key> series = results.series();
  order_for_export(results, series, runs);
  stream_output(output, [&](const text_sink& write) {
    if (!as_csv) return write_records(results, runs, request.selection, write);
    write(summary_csv_header());
    for (const stored_run& run : runs) {
      write(summary_csv_rows(listing_of(run), results.levels(run), series, request.with_counters));
    }
  });
  return runs.size();
}

}  // namespace perfcheck
