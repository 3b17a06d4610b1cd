#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "reports/comparison/wording.hpp"
#include "reports/kernel_diff/diff_formats.hpp"
#include "reports/kernel_diff/diff_wording.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t diff_rows_listed = 40;  // of each status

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

}  // namespace perfcheck
