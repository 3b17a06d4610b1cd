#include "app/workflows/data/export_results.hpp"

#include <functional>
#include <set>

#include "app/workflows/data/list_stored.hpp"
#include "baselines/record/footprint_record.hpp"
#include "baselines/record/record_writer.hpp"
#include "reports/lists/stored_lists.hpp"
#include "reports/text/text_sink.hpp"
#include "support/console.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace perfcheck {
namespace {

// Years of results need not fit in memory.
void stream_output(const std::optional<std::filesystem::path>& path,
                   const std::function<void(const text_sink&)>& produce) {
  if (!path) return produce(print_result);
  write_file(*path, [&](int file) {
    produce([&](std::string_view text) { write_all(file, text, *path); });
  });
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
  for (const stored_run& run : runs)
    write(run_lines(results.load_as_stored(run, run_detail::samples)));
  for (const std::string& line : marks) write(line);
}

std::vector<named_level> levels_to_export(const database& results, const stored_run& run,
                                          bool with_counters) {
  const std::vector<series_level> levels = results.levels(run);
  const std::vector<series_key>& series = results.series();
  std::set<series_key> reported;  // these come before a footprint's namesakes
  for (const series_level& level : levels) {
    if (with_counters) reported.insert(series[level.series]);
  }
  std::vector<named_level> named;
  for (const series_level& level : levels) {
    series_key key = series[level.series];
    if (with_counters || key.metric.is_time()) named.emplace_back(key, level);
    const auto footprint = results.footprint(with_counters ? level.footprint : 0);
    if (!footprint) continue;
    for (const case_metric counter : footprint_counters) {
      key.metric = counter;
      const auto value = footprint_counter(*footprint, counter);
      if (value && !reported.contains(key))
        named.push_back({key, {.kind = level.kind, .rounds = 1, .samples = 1, .level = *value}});
    }
  }
  return named;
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
  const std::vector<stored_run> runs = select_runs(here, results, request.selection);
  stream_output(output, [&](const text_sink& write) {
    if (!as_csv) return write_records(results, runs, request.selection, write);
    write(summary_csv_header());
    for (const stored_run& run : runs) {
      write(
          summary_csv_rows(listing_of(run), levels_to_export(results, run, request.with_counters)));
    }
  });
  return runs.size();
}

}  // namespace perfcheck
