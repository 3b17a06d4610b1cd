#include "reports/lists/summary_csv.hpp"

#include <fmt/format.h>

#include "baselines/record/dates.hpp"
#include "reports/text/csv.hpp"

namespace perfcheck {

std::string summary_csv_header() {
  return "case,metric,status,median_ns,level_ns,round_deviation_ns,value,rounds,samples,kind,"
         "commit,branch,date,gpu,driver,card,purpose,dirty,finished,disturbance,excluded,run\n";
}

std::string summary_csv_rows(const listed_run& run, const std::vector<named_level>& levels) {
  const run_header& header = run.header;
  const std::string run_cells = fmt::format(
      "{},{},{},{},{},{},{},{},{},{},{},{}", csv_text(header.commit), csv_text(header.branch),
      format_timestamp(header.date), csv_text(header.gpu), csv_text(header.driver),
      csv_text(header.card), name_of(header.purpose), header.dirty, header.finished,
      csv_text(header.disturbance), csv_text(run.exclusion), csv_text(header.id));
  std::string rows;
  for (const named_level& each : levels) {
    const series_key& key = each.first;
    const series_level& level = each.second;
    const bool is_time = key.metric.is_time();
    const bool is_rate = key.method.is_rate();
    const auto figure = [&](bool applies, double value) -> std::string {
      if (!applies || level.status != case_status::ok) return "";
      // Samples are floats, so further digits would turn 0.6 into 0.6000000238418579.
      return is_time ? fmt::to_string(static_cast<float>(value)) : fmt::to_string(value);
    };
    rows += fmt::format("{},{},{},{},{},{},{},{},{},{},{}\n", csv_text(key.name),
                        csv_text(key.metric.text()), name_of(level.status),
                        figure(is_time, level.median), figure(is_time, level.level),
                        figure(is_time && level.rounds > 1, level.round_deviation),
                        figure(!is_time || is_rate, key.method.as_shown(level.level)), level.rounds,
                        level.samples, name_of(level.kind), run_cells);
  }
  return rows;
}

}  // namespace perfcheck
