#include <fmt/format.h>

#include "baselines/model/run.hpp"
#include "reports/profile/operation_wording.hpp"
#include "reports/profile/profile_changes_text.hpp"
#include "reports/profile/profile_formats.hpp"
#include "reports/text/text_table.hpp"
#include "reports/text/units.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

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
  if (profile.footprint && profile.footprint->peak_device_bytes) {
    table.add_row({{"synchronisations", tone::faint}, "", format_count(profile.footprint->syncs)});
    table.add_row({{"peak device memory", tone::faint},
                   "",
                   "",
                   "",
                   "",
                   "",
                   "",
                   "",
                   format_bytes(*profile.footprint->peak_device_bytes)});
  }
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
