#include "baselines/store/kept_secrets.hpp"

#include <re2/re2.h>

#include "baselines/record/record_writer.hpp"
#include "baselines/store/connection.hpp"

namespace perfcheck {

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

int database::purge_secrets() {
  int purged = 0;
  connection_->write([&] {
    const SQLite::Database& sql = *connection_->sql;
    for (const stored_run& run : runs()) {
      run_record record = load_as_stored(run, run_detail::summaries);
      bool had_any = remove_kept_secrets(record.details);
      if (had_any) {
        query{sql, "UPDATE details SET json = ? WHERE run = ?",
              run_line(record.header, record.details), run.row}
            .exec();
      }
      int position = 0;
      for (case_result& result : record.cases) {
        if (remove_kept_secrets(result.message, record.details)) {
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
