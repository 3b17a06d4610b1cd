#include "reports/kernel_diff/diff_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "reports/comparison/wording.hpp"
#include "reports/kernel_diff/diff_wording.hpp"
#include "reports/text/escapes.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t diff_rows_listed = 40;  // of each status

// Together they fit a comment on GitHub, which takes 65,536 characters.
constexpr std::size_t diff_rows_budget = 30'000;
constexpr std::size_t diff_listings_budget = 25'000;

bool is_same_kernel(const kernel_pair& one, const kernel_pair& other) {
  return one.either().names.signature == other.either().names.signature &&
         kernel_title(one) == kernel_title(other);
}

std::string kernels_with_status(const kernel_diff& diff, kernel_status status,
                                const terminal_style& style, bool lists_all) {
  const std::span rows{std::ranges::lower_bound(diff.kernels, status, {}, &kernel_pair::status),
                       std::ranges::upper_bound(diff.kernels, status, {}, &kernel_pair::status)};
  if (rows.empty()) return "";
  std::string text =
      "\n" + paragraph(fmt::format("{} {}", rows.size(), name_of(status)), style, "", tone::strong);
  const std::size_t listed = lists_all ? rows.size() : std::min(rows.size(), diff_rows_listed);
  const kernel_pair* previous = nullptr;
  for (const kernel_pair& pair : rows.first(listed)) {
    if (previous == nullptr || !is_same_kernel(*previous, pair))
      text += paragraph(kernel_title(pair), style);
    text += paragraph(kernel_changes(pair), style, fmt::format("    {:<8}", pair.either().arch),
                      pair.failed_gates.empty() ? tone::plain : tone::bad);
    previous = &pair;
  }
  if (listed == rows.size()) return text;
  return text + paragraph(fmt::format("and {} more; --all lists them", rows.size() - listed), style,
                          "", tone::faint);
}

std::string disassembly_lines(const disassembly_diff& shown, const terminal_style& style) {
  std::string text =
      "\n" + paragraph(fmt::format("{} for {}", shown.name, shown.arch), style, "", tone::strong);
  if (shown.lines.empty()) return text + paragraph(why_no_lines(shown), style);
  for (const std::string& line : shown.lines) {
    const tone colour = line[0] == '-' ? tone::bad : line[0] == '+' ? tone::good : tone::faint;
    text += painted(line, colour, style) + "\n";
  }
  return text;
}

std::string diff_rows(const kernel_diff& diff) {
  std::vector<const kernel_pair*> rows;
  for (const kernel_pair& each : diff.kernels) {
    if (each.status != kernel_status::same) rows.push_back(&each);
  }
  if (rows.empty()) return "";
  std::stable_partition(rows.begin(), rows.end(), [](auto* each) {
    return !each->failed_gates.empty() || each->possible_baseline;
  });
  std::string text = "\n| Kernel | Architecture | Status | What |\n|---|---|---|---|\n";
  std::size_t listed = 0;
  for (; listed < rows.size() && text.size() < diff_rows_budget; ++listed) {
    const kernel_pair& pair = *rows[listed];
    text += fmt::format("| {0} | {1} | {2}{3}{2} | {4} |\n", markdown_code(kernel_title(pair)),
                        markdown_text(pair.either().arch), pair.failed_gates.empty() ? "" : "**",
                        name_of(pair.status), kernel_changes(pair));
  }
  if (listed == rows.size()) return text;
  return text + fmt::format("\n{} more are in the JSON.\n", rows.size() - listed);
}

std::string diff_listings(const kernel_diff& diff) {
  std::string text;
  for (const disassembly_diff& shown : diff.shown) {
    text +=
        fmt::format("\n### {} for {}\n\n", markdown_code(shown.name), markdown_text(shown.arch));
    std::vector<std::string> lines;
    for (std::size_t size = text.size();
         lines.size() < shown.lines.size() && size < diff_listings_budget;)
      size += lines.emplace_back(shown.lines[lines.size()]).size() + 1;
    text += shown.lines.empty() ? why_no_lines(shown) + "\n" : markdown_code_block(lines, "diff");
    if (text.size() >= diff_listings_budget)
      return text + "\nThe JSON has all of the disassembly.\n";
  }
  return text;
}

void write_compiled_kernel(json_writer& json, const std::optional<compiled_kernel>& kernel) {
  if (!kernel) return json.null();
  const auto if_any = [](std::int64_t amount) {
    return amount > 0 ? std::optional{amount} : std::nullopt;
  };
  json.object([&] {
    json.field("name", kernel->names.instance);
    json.field("symbol", kernel->names.symbol);
    json.field("code_hash", kernel->code_hash);
    json.field("code_bytes", kernel->resources.code_bytes);
    json.field("registers", kernel->resources.registers);
    json.field("spill_bytes", kernel->resources.spill_bytes);
    json.field("spill_instructions", kernel->resources.spill_instructions);
    json.field("local_memory_bytes", kernel->resources.local_bytes);
    json.field("shared_memory_bytes", kernel->resources.shared_bytes);
    json.field("shared_spill_bytes", kernel->resources.shared_spill_bytes);
    json.field("max_threads", if_any(kernel->resources.max_threads));
    json.field("block_size", if_any(kernel->block_size));
    json.field("occupancy", kernel->occupancy);
  });
}

void write_gates(json_writer& json, const std::vector<code_gate>& gates) {
  json.array([&] {
    for (const code_gate gate : gates) json.value(name_of(gate));
  });
}

}  // namespace

std::string render_diff_table(const kernel_diff& diff, const terminal_style& style,
                              bool lists_all) {
  std::string text = paragraph(diff.baseline_label, style, "baseline   ") +
                     paragraph(diff.candidate_label, style, "candidate  ");
  for (const auto status : {kernel_status::changed, kernel_status::added, kernel_status::removed})
    text += kernels_with_status(diff, status, style, lists_all);
  if (lists_all) text += kernels_with_status(diff, kernel_status::same, style, lists_all);
  for (const disassembly_diff& shown : diff.shown) text += disassembly_lines(shown, style);
  text += "\n";
  for (const std::string& note : diff_notes(diff))
    text += paragraph(note, style, "", tone::warning);
  text += paragraph(fmt::format("Kernels of {}: {}", diffed_files(diff), diff_tally(diff)), style);
  if (diff.gates.empty()) return text;
  return text + paragraph(diff_verdict(diff), style, "", outcome_tone(diff.outcome));
}

std::string render_diff_markdown(const kernel_diff& diff) {
  std::string text =
      fmt::format("## perfcheck diff: {}\n\nThe kernels of {}, from {} to {}. Nothing was timed.\n",
                  diff_tally(diff), markdown_code(diffed_files(diff)),
                  markdown_code(diff.baseline_label), markdown_code(diff.candidate_label));
  if (!diff.gates.empty())
    text += fmt::format("\n{} **{}**\n", outcome_symbol(diff.outcome), diff_verdict(diff));
  for (const std::string& note : diff_notes(diff)) text += "\n" + markdown_text(note) + "\n";
  return text + diff_rows(diff) + diff_listings(diff);
}

std::string render_diff_json(const kernel_diff& diff) {
  json_writer json;
  json.object([&] {
    json.field("schema", 1);
    json.field("outcome", name_of(diff.outcome));
    json.field("baseline", diff.baseline_label);
    json.field("candidate", diff.candidate_label);
    json.field("files", std::vector(diff.files.begin(), diff.files.end()));
    write_gates(json.key("fail_on"), diff.gates);
    json.key("kernels").objects(diff.kernels, [&](const kernel_pair& pair) {
      json.field("name", pair.either().names.instance);
      json.field("signature", pair.either().names.signature);
      json.field("kind", pair.either().is_kernel ? "kernel" : "device_function");
      json.field("arch", pair.either().arch);
      json.field("status", name_of(pair.status));
      write_gates(json.key("failed"), pair.failed_gates);
      write_gates(json.key("unchecked"), pair.unchecked_gates);
      write_compiled_kernel(json.key("baseline"), pair.baseline);
      write_compiled_kernel(json.key("candidate"), pair.candidate);
      write_compiled_kernel(json.key("possible_baseline"), pair.possible_baseline);
    });
    json.key("disassembly").objects(diff.shown, [&](const disassembly_diff& shown) {
      json.field("name", shown.name);
      json.field("arch", shown.arch);
      json.field("lines", shown.lines);
    });
    json.field("notes", diff_notes(diff));
  });
  return json_document(json);
}

}  // namespace perfcheck
