#include "reports/comparison/formats.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/comparison/wording.hpp"
#include "reports/text/text_table.hpp"
#include "reports/text/units.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t red_rows_shown = 40;
constexpr std::size_t other_rows_shown = 15;
constexpr std::size_t passing_rows_shown = 3;
constexpr std::size_t remedies_shown = 5;

tone tone_of(verdict_kind verdict) {
  if (is_red(verdict)) return tone::bad;
  if (verdict == verdict_kind::inconclusive) return tone::warning;
  return verdict == verdict_kind::improved ? tone::good : tone::strong;
}

std::string note_under(const case_verdict& row) {
  return is_worth_telling(row) ? explanation_of(row) : "";
}

class comparison_printer {
 public:
  comparison_printer(const comparison& result, const terminal_style& style, folding fold)
      : result_(result), style_(style), fold_(fold) {}

  std::string print() {
    add_block(policy_changes());
    for (const platform_section& section : sections_of(result_)) {
      add_block(heading(section));
      add_block(cases(section));
    }
    add_block(remarks());
    add_block(remedies(accept_title, fold_ == folding::everything
                                         ? accept_commands_of(result_, SIZE_MAX)
                                         : accept_commands_of(result_)));
    add_block(remedies(removal_title, remedies_of(result_, removal_or_rename_lines), true));
    add_block(conclusion());
    return text_;
  }

 private:
  void add_block(const std::string& block) {
    if (!block.empty()) text_ += (text_.empty() ? "" : "\n") + block;
  }

  std::size_t shown_of(std::size_t count, std::size_t limit) const {
    return fold_ == folding::everything ? count : std::min(count, limit);
  }

  std::string command_under(const case_verdict& row) const {
    return row.verdict == verdict_kind::inconclusive ? next_command(result_, row) : "";
  }

  std::string policy_changes() const {
    if (result_.policy_changes.empty()) return "";
    std::string text = paragraph(policy_changes_title, style_, "", tone::warning);
    for (const std::string& change : result_.policy_changes) {
      text += paragraph(change, style_, "  - ");
    }
    return text;
  }

  std::string heading(const platform_section& section) const {
    const platform_comparison* sides = section.sides;
    if (sides == nullptr) return paragraph(section.gpu, style_, "", tone::strong);
    const std::string outcome =
        result_.platforms.size() > 1 ? ": " + outcome_label(sides->outcome) : "";
    std::string text = paragraph(section.gpu + outcome, style_, "", tone::strong) +
                       paragraph(side_summary(sides->candidate), style_, "  candidate  ") +
                       paragraph(side_summary(sides->baseline), style_, "  baseline   ") +
                       paragraph(baseline_choice_text(result_, *sides), style_, "             ");
    const char* lead = "  differs    ";
    for (const environment_difference& difference : sides->differences) {
      text += paragraph(difference_text(difference), style_, lead);
      lead = "             ";
    }
    if (const std::string idle = idle_summary(result_, section.gpu); !idle.empty())
      text += paragraph(idle, style_, "  GPU idle   ");
    if (sides->same_binaries) text += paragraph(same_binaries_remark, style_, "  note       ");
    for (const std::string& note : sides->notes) text += paragraph(note, style_, "  note       ");
    return text;
  }

  struct remark {
    const finding* shared = nullptr;
    std::string note;
    std::string cause;
    std::string command;

    bool operator==(const remark&) const = default;
  };

  remark remark_under(const case_verdict& row) const {
    if (!shared_.contains(&row))
      return {nullptr, note_under(row), cause_text(row), command_under(row)};
    const finding& found = *shared_.at(&row);
    const case_verdict& first = result_.cases[found.rows.front()];
    if (fold_ == folding::everything && &row != &first)
      return {&found, "part of the finding of " + case_title(first) + "; " + note_under(row),
              cause_text(row)};
    if (row.verdict != first.verdict)
      return {&found, "part of the finding of " + case_title(first)};
    return {&found, "one finding; " + case_title(first) + ": " + note_under(first),
            cause_text(result_, found), command_under(first)};
  }

  // Neighbours with the same remark share it.
  void add_rows(text_table& table, const verdict_list& rows) const {
    const std::size_t trend_length = style_.width >= 100 ? 16 : 8;
    const bool trend_fits = style_.width >= 76;
    std::size_t sharing = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const case_verdict& row = *rows[i];
      table.add_row({case_title(row),
                     value_text(row, row.baseline_value),
                     value_text(row, row.candidate_value),
                     {change_text(row), tone_of(row.verdict)},
                     interval_text(row),
                     trend_fits ? trend_text(row, trend_length) : ""});
      ++sharing;
      const remark said = remark_under(row);
      if (i + 1 < rows.size() && said == remark_under(*rows[i + 1])) continue;
      const std::string lead = sharing > 1 ? fmt::format("these {}: ", sharing) : "";
      if (!said.note.empty()) table.add_note(lead + said.note);
      if (!said.cause.empty())
        table.add_note(said.note.empty() ? lead + said.cause : said.cause, tone::plain);
      if (!said.command.empty()) table.add_command(said.command);
      sharing = 0;
    }
  }

  // Traced kernels come and go with any edit, and a passing report is short.
  verdict_list rows_shown(const verdict_group& group) const {
    verdict_list rows = group.cases;
    if (fold_ == folding::everything) return rows;
    const bool passes = result_.outcome == outcome_kind::pass;
    std::erase_if(rows, [&](const case_verdict* row) {
      const bool comes_or_goes = row->verdict >= verdict_kind::added && row->is_single_kernel();
      const bool is_noisy_trace =
          passes && row->method.is_traced() && row->verdict == verdict_kind::inconclusive;
      return !row->behaves_otherwise() && !row->looks_slower &&
             (row->verdict == verdict_kind::unchanged || row->is_only_evidence() || comes_or_goes ||
              is_noisy_trace);
    });
    std::size_t limit = is_red(group.verdict) ? red_rows_shown : other_rows_shown;
    // An inconclusive row takes several lines.
    if (passes) limit = group.verdict == verdict_kind::inconclusive ? 1 : passing_rows_shown;
    rows.resize(std::min(rows.size(), limit));
    return rows;
  }

  std::string cases(const platform_section& section) const {
    text_table table{{{""},
                      {"baseline", align::right},
                      {"candidate", align::right},
                      {"change", align::right},
                      {"95% interval", align::right},
                      {"trend"}}};
    for (const verdict_group& group : section.groups) {
      const verdict_list shown = rows_shown(group);
      const std::size_t count = group.cases.size();
      // The outcome's line counts them.
      if (shown.empty() && result_.outcome == outcome_kind::pass &&
          group.verdict != verdict_kind::unchanged)
        continue;
      table.add_section({fmt::format("{} {}{}", count, name_of(group.verdict),
                                     shown.empty() ? " (see --all)" : ""),
                         tone_of(group.verdict)});
      add_rows(table, shown);
      if (!shown.empty() && shown.size() < count)
        table.add_note(fmt::format("and {} more; --all lists them", count - shown.size()));
    }
    return table.render(style_);
  }

  std::string remarks() const {
    std::string text;
    const std::vector<std::string> origins = origins_of(result_);
    for (std::size_t i = 0; i < shown_of(origins.size(), red_rows_shown); ++i)
      text += paragraph(origins[i], style_, origins_title + std::string{" "}, tone::strong);
    for (const std::string& note : result_.notes) text += paragraph(note, style_, "Note: ");
    for (const worded_obstacle& each : obstacles_of(result_)) {
      text += paragraph(each.message, style_, "Not checked: ", tone::warning);
    }
    return text;
  }

  std::string remedies(const char* title, const std::vector<std::string>& all,
                       bool has_lines = false) const {
    if (all.empty()) return "";
    std::string text = paragraph(title, style_);
    const std::size_t shown = shown_of(all.size(), remedies_shown);
    for (std::size_t i = 0; i < shown; ++i) {
      for (const std::string& line : has_lines ? split(all[i], '\n') : std::vector{all[i]}) {
        text += command_line(line, style_);
      }
    }
    if (shown == all.size()) return text;
    return text + fmt::format("  and {} more; --all lists them\n", all.size() - shown);
  }

  std::string conclusion() const {
    const std::string lead = outcome_label(result_.outcome) + ": ";
    std::string text = paragraph(tally_of(result_, style_.width - lead.size()), style_, lead,
                                 outcome_tone(result_.outcome));
    const std::vector<std::string> steps = next_steps_of(result_);
    return steps.empty() ? text : text + command_line(steps.front(), style_, "Next: ");
  }

  const comparison& result_;
  const terminal_style& style_;
  folding fold_;
  findings_by_row shared_ = shared_findings_of(result_);
  std::string text_;
};

}  // namespace

std::string render_comparison_table(const comparison& result, const terminal_style& style,
                                    folding fold) {
  return comparison_printer{result, style, fold}.print();
}

}  // namespace perfcheck
