#include <algorithm>
#include <array>

#include "baselines/formats/google_benchmark.hpp"
#include "baselines/formats/google_benchmark_rows.hpp"
#include "baselines/formats/parsed_json.hpp"
#include "baselines/record/dates.hpp"

namespace perfcheck {
namespace {

// Any other number in a row is a counter.
bool is_row_field(std::string_view key) {
  constexpr std::array<std::string_view, 8> fields{
      "real_time",   "cpu_time",         "iterations",   "threads",
      "repetitions", "repetition_index", "family_index", "per_family_instance_index"};
  return std::find(fields.begin(), fields.end(), key) != fields.end();
}

void read_json_outcome(const json_value& entry, benchmark_row& row) {
  const auto skipped = entry.find("skipped");  // a number is a user's counter of that name
  if (entry.flag_or("error_occurred", false)) {
    row.status = case_status::failed;
    row.message = entry.text_or("error_message");
  } else if (skipped && !skipped->is(json_value::type::number) && skipped->flag()) {
    row.status = case_status::skipped;
    row.message = entry.text_or("skip_message");
  }
}

void read_json_times(const json_value& entry, benchmark_row& row) {
  // Version 1.0 names no unit.
  const std::string unit = entry.text_or("time_unit", "ns");
  const auto scale = nanoseconds_per(unit);
  if (!scale) throw entry.at("time_unit").error(unknown_unit_message(unit));
  if (!entry.find("real_time") && !entry.find("iterations") && !row.aggregate) {
    throw entry.error("not a result file of Google Benchmark: this entry has no `real_time`");
  }
  if (const auto time = entry.find("real_time")) row.real_ns = time->number() * *scale;
  if (const auto time = entry.find("cpu_time")) row.cpu_ns = time->number() * *scale;
  for (const json_value& member : entry.members()) {
    if (member.is(json_value::type::number) && !is_row_field(member.key())) {
      row.counters.emplace(member.key(), member.number());
    }
  }
}

// None for a row that is about no single benchmark.
std::optional<benchmark_row> read_json_row(const json_value& entry) {
  benchmark_row row{.name = entry.at("name").text()};
  if (row.name.empty()) throw entry.error("`name` is empty");
  const std::string run_type = entry.text_or("run_type");
  if (run_type == "iteration") row.aggregate = "";
  if (run_type == "aggregate" || !entry.text_or("aggregate_name").empty()) {
    row.aggregate = entry.text_or("aggregate_name", row.name.substr(row.name.rfind('_') + 1));
  }
  if (const auto family = entry.find("family_index")) row.family = family->count();
  if (const auto count = entry.find("repetitions")) row.repetitions = count->count();
  if (const auto count = entry.find("iterations")) row.iterations = count->number();
  read_json_outcome(entry, row);
  if (is_complexity_row(row)) return std::nullopt;
  if (row.status == case_status::ok) read_json_times(entry, row);
  return row;
}

void read_json_context(const json_value& root, foreign_round& round) {
  for (const json_value& member : root.members_of("context")) {
    if (!member.is(json_value::type::text)) continue;
    const std::string_view key = member.key();
    if (key == "date") {
      round.date = parse_timestamp(member.text());
      if (round.date) continue;
      round.warnings.push_back(
          {.what = import_warning::doubt::unreadable_date, .subject = member.text()});
    }
    if (key == "executable") round.executable = member.text();
    if (!set_key_from_context(round, key, member.text())) {
      round.environment.emplace(key == "host_name" ? "host" : key, member.text());
    }
  }
}

}  // namespace

foreign_round read_google_benchmark_json(const json_value& root) {
  std::vector<benchmark_row> rows;
  for (const json_value& entry : root.items_of("benchmarks")) {
    if (auto row = read_json_row(entry)) rows.push_back(std::move(*row));
  }
  find_aggregates(rows);
  foreign_round round;
  add_cases_of_rows(round, rows);
  read_json_context(root, round);
  return round;
}

}  // namespace perfcheck
