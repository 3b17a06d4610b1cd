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

std::string describe_doubt(const import_warning& warning) {
  using doubt = import_warning::doubt;
  switch (warning.what) {
    case doubt::unreadable_date:
      return "its date, " + warning.subject + ", is not ISO 8601; give --date";
    case doubt::pooled_namesakes:
      return fmt::format(
          "{}{} may be several benchmarks of one name, which this format cannot tell from "
          "repetitions; give each a name of its own, or import the JSON of Google Benchmark 1.6 or "
          "later",
          warning.subject, warning.cases > 1 ? fmt::format(" and {} more", warning.cases - 1) : "");
    case doubt::no_sample_files:
      return fmt::format(
          "the sample files of {} of its cases are not in {}-bin, so their summaries are used",
          warning.cases, warning.subject);
    case doubt::repeated_results: return "it repeats results of this call, which count once";
    case doubt::shared_case:
      return fmt::format(
          "{} and {} both have a case named {}, taken as one; if they are two programs, import "
          "each one's files with a --prefix of its own",
          warning.executable, warning.other_executable, warning.subject);
  }
  return "";
}

}  // namespace

std::string import_warning_text(const import_warning& warning) {
  return (warning.file.empty() ? "" : warning.file + ": ") + describe_doubt(warning);
}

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
