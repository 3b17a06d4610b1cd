#include "reports/profile/profile_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "baselines/model/run.hpp"
#include "baselines/record/footprint_record.hpp"
#include "reports/footprint/cause_wording.hpp"
#include "reports/text/escapes.hpp"
#include "reports/text/text_table.hpp"
#include "reports/text/units.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

std::string launch_extents_text(const std::set<launch_extent>& extents) {
  if (extents.empty()) return "";
  if (extents.size() == 1) return extent_text(*extents.begin());
  return extent_text(*extents.begin()) + (extents.size() == 2 ? ", " : " ... ") +
         extent_text(*extents.rbegin());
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

text_table table_of_changes(const char* what) {
  return text_table{{{"what changed"},
                     {what},
                     {"baseline", align::right},
                     {"candidate", align::right},
                     {"change", align::right}}};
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

// Those that a timeline does not show.
cause_list causes_off_timeline(const profile_result& result) {
  cause_list causes = result.causes.value_or(cause_list{});
  std::erase_if(causes, [](const footprint_cause& each) {
    return each.quantity != footprint_quantity::code && each.subject != host_subject &&
           each.subject != memory_subject;
  });
  return causes;
}

std::string timeline_changes_text(const profile_result& result, const terminal_style& style) {
  const case_profile& before = *result.baseline;
  const case_profile& now = result.candidate;
  const cause_list causes = causes_off_timeline(result);
  const bool is_explained = !result.changes.empty() || result.gaps_changed || !causes.empty();
  if (!is_explained && !result.span_changed && !result.call_changed) {
    return paragraph("Nothing changed, and the times are within 1%; `perfcheck ab` looks closer.",
                     style);
  }
  text_table table = table_of_changes("quantity");
  for (const operation_change& change : result.changes) add_change_rows(table, change, result);
  for (const auto& [subject, quantity, baseline, candidate, lost_ns] : causes) {
    const auto cell = [&, of = quantity](const footprint_cause::value& value) {
      return value_text(of, value).substr(0,
                                          of == footprint_quantity::code ? 8 : std::string::npos);
    };
    table.add_row({subject, quantity_label(quantity), cell(baseline), cell(candidate)});
  }
  const auto add_time = [&](const char* label, double before_ns, double after_ns) {
    table.add_row({label, "time", format_time(before_ns), format_time(after_ns),
                   time_change_cell(before_ns, after_ns)});
  };
  if (result.gaps_changed) add_time("gaps on the GPU", before.gaps.ns, now.gaps.ns);
  if (result.span_changed) add_time("first start to last end", before.span.ns, now.span.ns);
  if (result.call_changed) add_time("the whole call", before.measured_ns, now.measured_ns);
  if (is_explained) return table.render(style);
  const std::string where = result.span_changed ? "No single kernel, copy or gap stands out."
                                                : "The difference is on the host, not on the GPU.";
  return table.render(style) + paragraph(where + " `perfcheck ab` tells it from noise.", style);
}

std::string hardware_counter_text(const hardware_counter& counter) {
  using enum hardware_counter::unit;
  switch (counter.measured_in) {
    case percent: return format_percentage(counter.value / 100);
    case nanoseconds: return format_time(counter.value);
    case bytes: return format_bytes(counter.value);
    case cycles_per_instruction: return fmt::format("{:.1f} cycles", counter.value);
    case count: break;
  }
  return format_count(counter.value);
}

std::string counter_changes_text(const profile_result& result, const terminal_style& style) {
  const std::string footprint = result.causes && !result.causes->empty()
                                    ? paragraph(causes_text(*result.causes), style, "Footprint: ")
                                    : "";
  if (result.counter_changes.empty())
    return paragraph("No counter moved in a kernel that both sides have.", style) + footprint;
  text_table table = table_of_changes("counter");
  std::string last_kernel;
  for (const auto& [kernel, before, now] : result.counter_changes) {
    table.add_row(
        {std::exchange(last_kernel, kernel) == kernel ? "" : kernel, now.label,
         hardware_counter_text(before), hardware_counter_text(now),
         before.value > now.value / 100 ? format_change(now.value / before.value - 1) : ""});
  }
  return table.render(style) + footprint;
}

// What differs between the two sides of a profile that has a baseline.
std::string profile_changes_text(const profile_result& result, const terminal_style& style) {
  return result.tool == "ncu" ? counter_changes_text(result, style)
                              : timeline_changes_text(result, style);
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

void write_launch_extents(json_writer& json, const char* key,
                          const std::set<launch_extent>& extents) {
  json.key(key).array([&] {
    for (const launch_extent& each : extents) json.value(std::vector(each.begin(), each.end()));
  });
}

void write_operation_fields(json_writer& json, const profiled_operation& operation) {
  json.field("kind", name_of(operation.kind));
  json.field("name", operation.name);
  json.field("signature", operation.signature);
  json.field("time_ns", operation.time.ns);
  json.field("launches", operation.launches);
  if (operation.kind != operation_kind::kernel) return json.field("bytes", operation.bytes);
  write_launch_extents(json, "grids", operation.grids);
  write_launch_extents(json, "blocks", operation.blocks);
  json.field("registers", operation.registers);
  json.field("shared_memory_bytes", operation.shared_bytes);
  json.field("local_memory_bytes", operation.local_bytes);
}

void write_profile_fields(json_writer& json, const case_profile& profile) {
  const auto if_traced = [&](auto value) {
    return profile.samples > 0 ? std::optional{value} : std::nullopt;
  };
  json.field("commit", profile.commit);
  json.field("dirty", profile.dirty);
  optional_text_field(json, "report", profile.report_file);
  json.field("samples", if_traced(profile.samples));
  json.field("measured_ns", if_traced(profile.measured_ns));
  json.field("span_ns", if_traced(profile.span.ns));
  json.field("gaps_ns", if_traced(profile.gaps.ns));
  json.key("operations").objects(profile.operations, [&](const auto& each) {
    write_operation_fields(json, each);
  });
  json.key("footprint");
  profile.footprint ? write_footprint(json, *profile.footprint) : json.null();
}

void write_object_or_null(json_writer& json, const auto& maybe, const auto& write_fields) {
  maybe ? json.object([&] { write_fields(json, *maybe); }) : json.null();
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

std::string render_profile_json(const profile_result& result) {
  json_writer json;
  json.object([&] {
    json.field("schema", 1);
    json.field("case", result.case_name);
    json.field("gpu", result.gpu);
    json.field("tool", result.tool);
    write_object_or_null(json.key("baseline"), result.baseline, write_profile_fields);
    json.key("candidate").object([&] { write_profile_fields(json, result.candidate); });
    json.key("changes").objects(result.changes, [&](const operation_change& change) {
      json.field("name", change.either().name);
      json.key("quantities").array([&] {
        for (const profile_quantity quantity : change.quantities) json.value(name_of(quantity));
      });
      write_object_or_null(json.key("baseline"), change.baseline, write_operation_fields);
      write_object_or_null(json.key("candidate"), change.candidate, write_operation_fields);
    });
    json.field("gaps_changed", result.gaps_changed);
    json.field("span_changed", result.span_changed);
    json.field("call_changed", result.call_changed);
    write_causes(json.key("causes"), result.causes);
    json.key("counters").objects(result.counter_changes, [&](const counter_change& change) {
      json.field("kernel", change.kernel);
      json.field("name", change.candidate.name);
      json.field("label", change.candidate.label);
      json.field("unit", name_of(change.candidate.measured_in));
      json.field("baseline", change.baseline.value);
      json.field("candidate", change.candidate.value);
    });
    json.field("notes", result.notes);
  });
  return json_document(json);
}

}  // namespace perfcheck
