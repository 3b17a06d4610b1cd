#include <re2/re2.h>

#include <string>

#include "baselines/formats/record_reader.hpp"
#include "baselines/model/run.hpp"
#include "baselines/record/record_writer.hpp"
#include "baselines/store/connection.hpp"
#include "baselines/store/run_blobs.hpp"
#include "baselines/store/stored_footprints.hpp"

namespace perfcheck {
namespace {

// Runs that were stored before workloads were have their programs' arguments and variables among
// their settings, and quote what a failing program printed, secrets included. These two return
// whether they took anything out.
bool remove_kept_secrets(std::string& message, const run_details& details) {
  static const RE2 quotation{
      R"((?s)(?:; its last lines|(exited with status \d+|by signal \d+ \([^)]*\)|timed out)): .*)"};
  return details.workloads.empty() && !message.empty() &&
         RE2::Replace(&message, quotation, R"(\1)");
}

bool remove_kept_secrets(run_details& details) {
  bool had_any = std::erase_if(details.settings, [](const auto& setting) {
                   return setting.first.starts_with("arguments of ") ||
                          setting.first.starts_with("environment of ");
                 }) > 0;
  for (std::string& note : details.notes) had_any |= remove_kept_secrets(note, details);
  return had_any;
}

stored_run run_from_row(query& row) {
  stored_run run{.row = row.big_integer(0),
                 .header = {.id = row.text(1),
                            .purpose = row.named<run_purpose>(2),
                            .date = row.big_integer(3),
                            .commit = row.text(4),
                            .branch = row.text(5),
                            .dirty = row.integer(6) != 0,
                            .gpu = row.text(7),
                            .driver = row.text(8),
                            .card = row.text(9),
                            .shard = {.index = row.integer(10), .count = row.integer(11)},
                            .filter = row.text(12),
                            .finished = row.integer(13) != 0,
                            .disturbance = row.text(14)},
                 .case_count = row.integer(18)};
  if (!row.isColumnNull(15)) {
    run.header.pairing = {
        .id = row.text(15), .is_baseline = row.integer(16) != 0, .other_commit = row.text(17)};
  }
  return run;
}

case_result case_from_row(query& row, const std::vector<series_key>& series) {
  const auto number = static_cast<std::size_t>(row.big_integer(0));
  if (number >= series.size()) throw damaged_data{"a result belongs to no known case"};
  return {.name = series[number].name,
          .kind = row.named<case_kind>(1),
          .status = row.named<case_status>(2),
          .message = row.text(3),
          .method = series[number].method,
          .cache = series[number].cache,
          .held = row.integer(4) != 0,
          .batch = row.integer(5),
          .bytes = row.real(6),
          .operations = row.real(7),
          .median_ns = row.real(8),
          .workload = series[number].workload};
}

}  // namespace

std::vector<stored_run> database::runs() const {
  std::map<std::string, std::string> run_reasons;
  std::map<std::string, std::string> card_reasons;
  for (const exclusion& excluded : exclusions()) {
    auto& reasons = excluded.scope == exclusion_scope::run ? run_reasons : card_reasons;
    reasons.emplace(excluded.target, excluded.reason);
  }
  return connection_->read([&] {
    std::vector<stored_run> found;
    query rows{*connection_->sql, "SELECT * FROM runs ORDER BY date_us, id"};
    while (rows.executeStep()) {
      stored_run& run = found.emplace_back(run_from_row(rows));
      if (card_reasons.contains(run.header.card)) run.exclusion = card_reasons[run.header.card];
      if (run_reasons.contains(run.header.id)) run.exclusion = run_reasons[run.header.id];
    }
    return found;
  });
}

const std::vector<series_key>& database::series() const {
  std::vector<series_key>& found = connection_->series_read;
  connection_->read([&] {
    query rows{*connection_->sql,
               "SELECT series, name, metric, cache, method, workload FROM series WHERE series >= ? "
               "ORDER BY 1",
               static_cast<std::int64_t>(found.size())};
    while (rows.executeStep()) {
      if (rows.big_integer(0) != std::ssize(found)) throw damaged_data{"a case's name is missing"};
      found.push_back({.name = rows.text(1),
                       .metric = case_metric{rows.text(2)},
                       .cache = rows.named<cache_mode>(3),
                       .method = timing_method{rows.text(4)},
                       .workload = rows.text(5)});
    }
  });
  return found;
}

std::vector<series_level> database::levels(const stored_run& run) const {
  return connection_->read([&] {
    query row{*connection_->sql,
              "SELECT data, (SELECT max(series) + 1 FROM series) FROM levels WHERE run = ?",
              run.row};
    row.only_row();
    auto levels = unpack_levels(row.blob(0), static_cast<std::size_t>(row.big_integer(1)));
    footprint_walk footprints{*connection_->sql, run.row};
    for (series_level& level : levels) level.footprint = footprints.number_for(level.series);
    return levels;
  });
}

run_details database::details(const stored_run& run) const {
  run_details shown = details_as_stored(run);
  remove_kept_secrets(shown);
  return shown;
}

run_record database::load(const stored_run& run, run_detail detail) const {
  run_record shown = load_as_stored(run, detail);
  remove_kept_secrets(shown.details);
  for (case_result& result : shown.cases) remove_kept_secrets(result.message, shown.details);
  return shown;
}

run_details database::details_as_stored(const stored_run& run) const {
  return connection_->read([&] {
    query row{*connection_->sql, "SELECT json FROM details WHERE run = ?", run.row};
    try {
      record line = parse_record(row.only_row().text(0), "run " + run.header.id);
      if (auto* parsed = std::get_if<run_record>(&line)) return std::move(parsed->details);
    } catch (const user_error& fault) {
      throw damaged_data{fault.what()};
    }
    throw damaged_data{"a run's details are missing"};
  });
}

run_record database::load_as_stored(const stored_run& run, run_detail detail) const {
  run_record loaded{.header = run.header, .details = details_as_stored(run)};
  const std::vector<series_key>& keys = series();
  connection_->read([&] {
    const SQLite::Database& sql = *connection_->sql;
    query rounds_row{sql, "SELECT data FROM rounds WHERE run = ?", run.row};
    blob_reader rounds = rounds_row.only_row().blob(0);
    query samples_row{sql, "SELECT data FROM samples WHERE run = ?", run.row};
    std::optional<blob_reader> samples;
    if (detail == run_detail::samples && samples_row.executeStep()) samples = samples_row.blob(0);
    query rows{sql,
               "SELECT series, kind, status, message, held, batch, bytes, operations, median_ns, "
               "round_count FROM results WHERE run = ? ORDER BY position",
               run.row};
    footprint_walk footprints{sql, run.row};
    while (rows.executeStep()) {
      loaded.cases.push_back(case_from_row(rows, keys));
      loaded.cases.back().rounds = unpack_rounds(rows.integer(9), rounds, samples, keys);
      if (const auto own = footprint(footprints.number_for(rows.integer(0))))
        loaded.cases.back().footprint = *own;
    }
    if (rounds.bytes_left() > 0) throw damaged_data{"some of a run's results are missing"};
  });
  return loaded;
}

std::int64_t database::raw_sample_count(const stored_run& run) const {
  return connection_->read([&] {
    query row{*connection_->sql, "SELECT length(data) FROM samples WHERE run = ?", run.row};
    const std::size_t bytes = row.executeStep() ? row.big_integer(0) - blob_reader::seal_bytes : 0;
    return static_cast<std::int64_t>(bytes / sizeof(float));
  });
}

int database::purge_secrets() {
  int purged = 0;
  connection_->write([&] {
    const SQLite::Database& sql = *connection_->sql;
    for (const stored_run& run : runs()) {
      run_record loaded = load_as_stored(run, run_detail::summaries);
      bool had_any = remove_kept_secrets(loaded.details);
      if (had_any) {
        query{sql, "UPDATE details SET json = ? WHERE run = ?",
              run_line(loaded.header, loaded.details), run.row}
            .exec();
      }
      int position = 0;
      for (case_result& result : loaded.cases) {
        if (remove_kept_secrets(result.message, loaded.details)) {
          query{sql, "UPDATE results SET message = ? WHERE run = ? AND position = ?",
                result.message, run.row, position}
              .exec();
          had_any = true;
        }
        ++position;
      }
      purged += had_any ? 1 : 0;
    }
  });
  // The old text would stay in the free parts of the file's pages.
  connection_->guarded("write to", [&] { connection_->sql->exec("VACUUM"); });
  return purged;
}

}  // namespace perfcheck
