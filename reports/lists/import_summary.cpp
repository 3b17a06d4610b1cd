#include "reports/lists/import_summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/lists/stored_lists.hpp"
#include "reports/text/units.hpp"

namespace perfcheck {
namespace {

std::string describe_imported(const imported_run& run) {
  return fmt::format("{} run {}: {}{}, commit {}{}, GPU {}", run.is_new ? "Stored" : "Already had",
                     short_run_id(run.header.id), counted(run.cases, "case"),
                     run.failed > 0 ? fmt::format(" ({} failed)", run.failed) : "",
                     short_commit(run.header.commit), run.header.dirty ? " (dirty)" : "",
                     run.header.gpu);
}

}  // namespace

std::string render_import_summary(const import_summary& summary, const terminal_style& style) {
  constexpr std::size_t most_listed = 20;
  std::string text;
  if (summary.runs.size() <= most_listed) {
    for (const imported_run& run : summary.runs) {
      text += command_line(describe_imported(run), style, "");
    }
  }
  const auto added =
      static_cast<std::size_t>(std::count_if(summary.runs.begin(), summary.runs.end(),
                                             [](const imported_run& run) { return run.is_new; }));
  if (summary.runs.size() != 1) {
    text += fmt::format("Stored {}; already had {}.\n", counted(added, "new run"),
                        summary.runs.size() - added);
  }
  if (summary.new_marks > 0)
    text += fmt::format("New pins and exclusions: {}.\n", summary.new_marks);
  return text;
}

}  // namespace perfcheck
