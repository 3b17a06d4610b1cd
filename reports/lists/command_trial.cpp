#include "reports/lists/command_trial.hpp"

#include <fmt/format.h>

#include "baselines/record/summaries.hpp"
#include "reports/text/text_table.hpp"
#include "reports/text/units.hpp"

namespace perfcheck {
namespace {

std::pair<std::string, tone> remark_words(const line_remark& remark) {
  const std::string of_case = remark.case_name.empty() ? "" : "case `" + remark.case_name + "`, ";
  const std::string holds = fmt::format("`{}` is `{:.100}`", remark.field, remark.text);
  switch (remark.what) {
    using enum line_remark::use;
    case value:
      return {fmt::format("{}value `{:.100}`{}", of_case, remark.text,
                          remark.unit.empty() ? "" : ", unit `" + remark.unit + "`"),
              tone::good};
    case counter: return {of_case + "counter " + holds, tone::good};
    case heading: return {"heading: " + holds, tone::good};
    case header: return {"header", tone::good};
    case left_out: return {"left out by `where`: " + holds, tone::faint};
    case refused: return {of_case + "failed by `require`: " + holds, tone::bad};
    case no_row: break;
  }
  return {"no row", tone::faint};
}

std::string marked_output(const command_outcome& outcome, const terminal_style& style) {
  std::string text;
  std::size_t next = 1;
  for (const auto& [number, line] : outcome.lines) {
    if (number > next)
      text += paragraph(counted(number - next, "more line"), style, "  … ", tone::faint);
    next = number + 1;
    text += command_line(line.text, style, "  | ");
    for (const line_remark& remark : line.remarks) {
      const auto [words, shade] = remark_words(remark);
      text += paragraph(words, style, "  => ", shade);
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
    const auto context = outcome.contexts.find(each.name);
    if (context != outcome.contexts.end() && !context->second.counts_up &&
        context->second.are_told_apart)
      table.add_note("if its values are several problems, " + context->second.clue, tone::warning);
  }
  std::string text = paragraph(name, style, "", tone::strong) + marked_output(outcome, style);
  if (!outcome.cases.empty()) text += table.render(style);
  for (const std::string& note : outcome.notes) text += paragraph(note, style, "Note: ");
  if (!outcome.failure.empty()) text += paragraph(outcome.failure, style, "Failed: ", tone::bad);
  return text + "\n";
}

}  // namespace perfcheck
