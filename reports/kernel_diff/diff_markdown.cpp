#include <fmt/format.h>

#include <algorithm>

#include "reports/comparison/wording.hpp"
#include "reports/kernel_diff/diff_formats.hpp"
#include "reports/kernel_diff/diff_wording.hpp"
#include "reports/text/markdown.hpp"

namespace perfcheck {
namespace {

// Together they fit a comment on GitHub, which takes 65,536 characters.
constexpr std::size_t diff_rows_budget = 30'000;
constexpr std::size_t diff_listings_budget = 25'000;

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

}  // namespace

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

}  // namespace perfcheck
