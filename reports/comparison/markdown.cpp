#include "reports/comparison/formats.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/comparison/wording.hpp"
#include "reports/text/escapes.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

// Counted in bytes, which are never fewer than characters. The rest is for a workflow's own lines.
constexpr std::size_t markdown_budget = 64'000;
constexpr std::size_t markdown_remedies = 10;

std::string markdown_row(const comparison& result, const case_verdict& row,
                         const findings_by_row& shared) {
  const char* bold = is_red(row.verdict) ? "**" : "";
  std::string why = row.verdict == verdict_kind::unchanged && !is_worth_telling(row)
                        ? ""
                        : markdown_text(explanation_of(row));
  if (const std::string cause = cause_text(row); !cause.empty())
    why += (why.empty() ? "" : "<br>") + markdown_text(cause);
  const std::string command = next_command(result, row);
  if (const case_verdict* first = row_told_by(result, shared, row)) {
    why = "part of the finding of " + markdown_code(case_title(*first));
  } else if (row.verdict == verdict_kind::inconclusive && !command.empty()) {
    why += "<br>" + markdown_code(command);
  }
  return fmt::format("| {} | {}{}{} | {} | {} | {} | {} | {} | {} |\n",
                     markdown_code(case_title(row)), bold, name_of(row.verdict), bold,
                     value_text(row, row.baseline_value), value_text(row, row.candidate_value),
                     change_text(row), interval_text(row), trend_text(row, 10), why);
}

// How many items a list may show. Rows that need no action give way first.
struct list_limits {
  std::size_t notable;
  std::size_t quiet;
};

class markdown_printer {
 public:
  markdown_printer(const comparison& result, list_limits limits)
      : result_(result), limits_(limits) {}

  std::string print() const {
    std::string text = fmt::format("## {} perfcheck {}: {}\n", outcome_symbol(result_.outcome),
                                   outcome_label(result_.outcome), tally_of(result_));
    text += bullets(policy_changes_title, result_.policy_changes);
    std::vector<std::string> obstacles;
    for (const worded_obstacle& each : obstacles_of(result_)) obstacles.push_back(each.message);
    text += bullets("Not checked:", obstacles);
    text += bullets(origins_title, origins_of(result_));
    std::vector<std::string> findings;
    for (const finding& each : result_.findings) {
      if (each.rows.size() > 1) findings.push_back(finding_summary(result_, each));
    }
    text += bullets("Findings of several rows:", findings);
    text += limited(sections_of(result_), limits_.notable,
                    [&](const platform_section& section) { return platform(section); });
    text += bullets("Notes:", result_.notes);
    text += code("Next:", next_steps_of(result_), "sh", 3);
    text += code(accept_title, accept_commands_of(result_), "sh");
    return text + code(removal_title, remedies_of(result_, removal_or_rename_lines), "toml");
  }

 private:
  static std::string left_out(std::size_t count) {
    return count == 0 ? "" : fmt::format("\n*{} more not shown.*\n", count);
  }

  static std::string limited(const auto& items, std::size_t limit, const auto& render) {
    const std::size_t shown = std::min(items.size(), limit);
    std::string text;
    for (std::size_t i = 0; i < shown; ++i) text += render(items[i]);
    return text + left_out(items.size() - shown);
  }

  std::string bullets(const char* title, const std::vector<std::string>& items) const {
    if (items.empty()) return "";
    return fmt::format("\n**{}**\n\n", title) +
           limited(items, limits_.notable,
                   [](const std::string& item) { return "- " + markdown_text(item) + "\n"; });
  }

  std::string code(const char* title, const std::vector<std::string>& snippets,
                   std::string_view language, std::size_t limit = markdown_remedies) const {
    const std::size_t shown = std::min({snippets.size(), limit, limits_.notable});
    if (shown == 0) return "";
    std::vector<std::string> lines;
    for (std::size_t i = 0; i < shown; ++i) {
      const auto own = language == "toml" ? split(snippets[i], '\n') : std::vector{snippets[i]};
      lines.insert(lines.end(), own.begin(), own.end());
    }
    return fmt::format("\n**{}**\n\n", title) + markdown_code_block(lines, language) +
           left_out(snippets.size() - shown);
  }

  std::string table(const verdict_list& rows, std::size_t limit) const {
    if (rows.empty() || limit == 0) return left_out(rows.size());
    return "\n| Case | Verdict | Baseline | Candidate | Change | 95% interval | Trend | Why |\n"
           "|---|---|--:|--:|--:|--:|---|---|\n" +
           limited(rows, limit,
                   [&](const case_verdict* row) { return markdown_row(result_, *row, shared_); });
  }

  std::string sides(const platform_comparison& platform) const {
    std::string baseline = side_summary(platform.baseline);
    if (platform.baseline) baseline += " (" + baseline_choice_text(result_, platform) + ")";
    std::vector<std::string> items;
    items.reserve(platform.differences.size());
    for (const environment_difference& difference : platform.differences) {
      items.push_back("Differs in " + difference_text(difference));
    }
    if (platform.same_binaries) items.emplace_back(same_binaries_remark);
    if (const std::string idle = idle_summary(result_, platform.gpu); !idle.empty())
      items.push_back("GPU idle: " + idle);
    items.insert(items.end(), platform.notes.begin(), platform.notes.end());
    const auto bullet = [](const std::string& item) { return "- " + markdown_text(item) + "\n"; };
    return "\n" + bullet("Candidate: " + side_summary(platform.candidate)) +
           bullet("Baseline: " + baseline) + limited(items, limits_.notable, bullet);
  }

  std::string platform(const platform_section& section) const {
    std::string text = "\n### " + markdown_text(section.gpu);
    if (section.sides != nullptr && result_.platforms.size() > 1) {
      text += ": " + outcome_label(section.sides->outcome);
    }
    text += "\n";
    if (section.sides != nullptr) text += sides(*section.sides);

    verdict_list notable;
    std::string folded;
    for (const auto& [verdict, rows] : section.groups) {
      verdict_list quiet;
      for (const case_verdict* row : rows) {
        const bool is_notable =
            verdict < verdict_kind::added && (!row->is_only_evidence() || row->looks_slower);
        (is_notable || row->behaves_otherwise() ? notable : quiet).push_back(row);
      }
      if (quiet.empty()) continue;
      folded += fmt::format("\n<details><summary>{} {}</summary>\n{}\n</details>\n", quiet.size(),
                            name_of(verdict), table(quiet, limits_.quiet));
    }
    return text + table(notable, limits_.notable) + folded;
  }

  const comparison& result_;
  list_limits limits_;
  findings_by_row shared_ = shared_findings_of(result_);
};

}  // namespace

std::string render_comparison_markdown(const comparison& result) {
  // With both limits at 0, little but the heading is left.
  list_limits limits{.notable = 2000, .quiet = 1024};
  while (true) {
    std::string text = markdown_printer{result, limits}.print();
    if (text.size() <= markdown_budget) return text;
    if (limits.quiet > 0) {
      limits.quiet /= 4;
    } else {
      limits.notable = limits.notable * 3 / 4;
    }
  }
}

}  // namespace perfcheck
