#include "reports/lists/command_trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "baselines/record/summaries.hpp"
#include "reports/text/text_table.hpp"
#include "reports/text/units.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t lines_shown_at_each_end = 40;

std::string marked_output(const command_outcome& outcome, const terminal_style& style) {
  std::map<std::size_t, std::string> readings;
  for (const printed_figure& each : outcome.figures) {
    readings[each.line] +=
        paragraph(fmt::format("{}value `{}`{}",
                              each.case_name.empty() ? "" : "case `" + each.case_name + "`, ",
                              each.value, each.unit.empty() ? "" : ", unit `" + each.unit + "`"),
                  style, "  => ", tone::good);
  }
  const std::size_t count = outcome.lines.size();
  std::string text;
  for (std::size_t i = 0; i < count; ++i) {
    if (i < lines_shown_at_each_end || i + lines_shown_at_each_end >= count) {
      text += command_line(outcome.lines[i], style, "  | ") + readings[i + 1];
    } else if (i == lines_shown_at_each_end) {
      text += paragraph(counted(count - 2 * lines_shown_at_each_end, "more line"), style, "  … ",
                        tone::faint);
    }
  }
  return text.empty() ? "" : text + "\n";
}

}  // namespace

std::string render_command_trial(const std::string& name, const command_outcome& outcome,
                                 const terminal_style& style) {
  text_table table{{{"case"}, {"reads", align::right}, {"samples", align::right}}};
  for (const case_result& each : outcome.cases) {
    if (each.status == case_status::ok) {
      table.add_row({each.name, format_level(level_ns(each), each.method),
                     std::to_string(each.rounds.front().summary.count)});
    } else {
      table.add_row({each.name, {"failed", tone::bad}});
    }
    table.add_note(each.message, each.status == case_status::ok ? tone::warning : tone::bad);
  }
  std::string text = paragraph(name, style, "", tone::strong) + marked_output(outcome, style);
  if (!outcome.cases.empty()) text += table.render(style);
  for (const std::string& note : outcome.notes) text += paragraph(note, style, "Note: ");
  if (!outcome.failure.empty()) text += paragraph(outcome.failure, style, "Failed: ", tone::bad);
  return text + "\n";
}

}  // namespace perfcheck
