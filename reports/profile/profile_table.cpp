#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "baselines/model/run.hpp"
#include "reports/profile/profile_formats.hpp"
#include "reports/text/text_table.hpp"
#include "reports/text/units.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

std::string launch_extents_text(const std::set<launch_extent>& extents) {
  const auto text_of = [](const launch_extent& each) {
    const int shown = each[2] > 1 ? 3 : each[1] > 1 ? 2 : 1;
    return fmt::format("{}", fmt::join(each.begin(), each.begin() + shown, "x"));
  };
  if (extents.empty()) return "";
  if (extents.size() == 1) return text_of(*extents.begin());
  return text_of(*extents.begin()) + (extents.size() == 2 ? ", " : " ... ") +
         text_of(*extents.rbegin());
}

std::string quantity_text(const profiled_operation& operation, profile_quantity quantity) {
  switch (quantity) {
    case profile_quantity::time: return format_time(operation.time.ns);
    case profile_quantity::launches: return format_count(operation.launches);
    case profile_quantity::grid: return launch_extents_text(operation.grids);
    case profile_quantity::block: return launch_extents_text(operation.blocks);
    case profile_quantity::registers: return std::to_string(operation.registers);
    case profile_quantity::shared_memory: return fmt::format("{} B", operation.shared_bytes);
    case profile_quantity::local_memory: return fmt::format("{} B", operation.local_bytes);
    case profile_quantity::bytes: return format_bytes(operation.bytes);
  }
  return "";
}

std::string quantity_label(profile_quantity quantity) {
  std::string label{name_of(quantity)};
  std::replace(label.begin(), label.end(), '_', ' ');
  return label;
}

// The signature, where the short name would stand for several kernels.
std::string operation_label(const profiled_operation& operation, const case_profile& profile) {
  const auto namesakes =
      std::count_if(profile.operations.begin(), profile.operations.end(),
                    [&](const auto& each) { return each.name == operation.name; });
  return namesakes > 1 ? operation.signature : operation.name;
}

std::string operations_table(const case_profile& profile, const terminal_style& style) {
  text_table table{{{"for one call"},
                    {"time", align::right},
                    {"count", align::right},
                    {"grid", align::right},
                    {"block", align::right},
                    {"regs", align::right},
                    {"shared", align::right},
                    {"local", align::right},
                    {"bytes", align::right}}};
  for (const profiled_operation& each : profile.operations) {
    const auto cell = [&](profile_quantity quantity, bool has_any = true) {
      return table_cell{has_any ? quantity_text(each, quantity) : ""};
    };
    table.add_row({operation_label(each, profile), cell(profile_quantity::time),
                   cell(profile_quantity::launches), cell(profile_quantity::grid),
                   cell(profile_quantity::block),
                   cell(profile_quantity::registers, each.registers > 0),
                   cell(profile_quantity::shared_memory, each.shared_bytes > 0),
                   cell(profile_quantity::local_memory, each.local_bytes > 0),
                   cell(profile_quantity::bytes, each.bytes > 0)});
  }
  table.add_row({{"gaps on the GPU", tone::faint}, format_time(profile.gaps.ns)});
  table.add_row({{"first start to last end", tone::faint}, format_time(profile.span.ns)});
  return table.render(style);
}

std::string profiled_side_text(const case_profile& profile, const std::string& role,
                               const terminal_style& style) {
  std::string title = role;
  if (profile.commit != unspecified_key) title += " " + short_commit(profile.commit);
  if (profile.dirty) title += " with uncommitted changes";
  if (profile.samples > 0) {
    title += fmt::format(": {} a call under the profiler, over {}",
                         format_time(profile.measured_ns), counted(profile.samples, "sample"));
  }
  std::string text = "\n" + paragraph(title, style, "", tone::strong);
  if (!profile.operations.empty()) text += operations_table(profile, style);
  for (const std::string& line : split(profile.tool_output, '\n'))
    text += command_line(line, style, "");
  if (profile.report_file.empty()) return text;
  return text + command_line(profile.report_file, style, "Report: ");
}

table_cell time_change_cell(double before_ns, double after_ns) {
  return {before_ns > 0 ? format_change(after_ns / before_ns - 1) : "",
          after_ns > before_ns ? tone::bad : tone::good};
}

void add_change_rows(text_table& table, const operation_change& change,
                     const profile_result& result) {
  const profiled_operation& operation = change.either();
  std::string label =
      operation_label(operation, change.candidate ? result.candidate : *result.baseline);
  std::vector<profile_quantity> quantities = change.quantities;
  if (!change.baseline || !change.candidate) {
    label += change.candidate ? " (new)" : " (gone)";
    quantities = {profile_quantity::time, profile_quantity::launches};
    if (operation.bytes > 0) quantities.push_back(profile_quantity::bytes);
  }
  for (const profile_quantity quantity : quantities) {
    const bool timed = quantity == profile_quantity::time && change.baseline && change.candidate;
    table.add_row(
        {std::exchange(label, ""), quantity_label(quantity),
         change.baseline ? quantity_text(*change.baseline, quantity) : "-",
         change.candidate ? quantity_text(*change.candidate, quantity) : "-",
         timed ? time_change_cell(change.baseline->time.ns, operation.time.ns) : table_cell{}});
  }
}

std::string profile_changes_text(const profile_result& result, const terminal_style& style) {
  if (result.tool == "ncu") {
    return paragraph("To see the differences, open both reports in ncu-ui and make one a baseline.",
                     style);
  }
  if (result.candidate.operations.empty() && result.baseline->operations.empty()) {
    return paragraph("Neither side ran anything on a GPU, so there is nothing to compare.", style);
  }
  if (result.changes.empty() && !result.gaps_changed) {
    return paragraph(
        "No kernel, copy or gap changed. Times must differ by more than 1% to show here "
        "(10% for copies); `perfcheck ab` sees finer changes.",
        style);
  }
  text_table table{{{"what changed"},
                    {"quantity"},
                    {"baseline", align::right},
                    {"candidate", align::right},
                    {"change", align::right}}};
  for (const operation_change& change : result.changes) add_change_rows(table, change, result);
  if (result.gaps_changed) {
    const double before = result.baseline->gaps.ns;
    const double after = result.candidate.gaps.ns;
    table.add_row({"gaps on the GPU", "time", format_time(before), format_time(after),
                   time_change_cell(before, after)});
  }
  return table.render(style);
}

}  // namespace

std::string render_profile_table(const profile_result& result, const terminal_style& style) {
  std::string text = paragraph(result.case_name + " on " + result.gpu, style, "", tone::strong);
  if (result.baseline) text += profiled_side_text(*result.baseline, "Baseline", style);
  text += profiled_side_text(result.candidate, "Candidate", style);
  if (result.baseline) text += "\n" + profile_changes_text(result, style);
  for (const std::string& note : result.notes) text += paragraph(note, style, "", tone::faint);
  return text;
}

}  // namespace perfcheck
