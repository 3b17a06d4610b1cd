#include "reports/comparison/table.hpp"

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
    add_block(remedies(accept_title, accept_command));
    add_block(remedies(removal_title, removal_or_rename_lines));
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
    const auto side = [](const auto& run) { return run ? run_summary(*run) : "none"; };
    std::string text = paragraph(section.gpu + outcome, style_, "", tone::strong) +
                       paragraph(side(sides->candidate), style_, "  candidate  ") +
                       paragraph(side(sides->baseline), style_, "  baseline   ") +
                       paragraph(baseline_choice_text(result_, *sides), style_, "             ");
    const char* lead = "  differs    ";
    for (const environment_difference& difference : sides->differences) {
      text += paragraph(difference_text(difference), style_, lead);
      lead = "             ";
    }
    if (sides->same_binaries) text += paragraph(same_binaries_remark, style_, "  note       ");
    for (const std::string& note : sides->notes) text += paragraph(note, style_, "  note       ");
    return text;
  }

  // Neighbours with the same reason, cause and command share them.
  void add_rows(text_table& table, const verdict_list& rows, std::size_t count) const {
    const std::size_t trend_length = style_.width >= 100 ? 16 : 8;
    const bool trend_fits = style_.width >= 76;
    std::size_t sharing = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const case_verdict& row = *rows[i];
      table.add_row({case_title(row),
                     value_text(row, row.baseline_value),
                     value_text(row, row.candidate_value),
                     {change_text(row), tone_of(row.verdict)},
                     interval_text(row),
                     trend_fits ? trend_text(row, trend_length) : ""});
      ++sharing;
      const std::string note = note_under(row);
      const std::string cause = cause_text(row);
      const std::string command = command_under(row);
      if (i + 1 < count && note == note_under(*rows[i + 1]) && cause == cause_text(*rows[i + 1]) &&
          command == command_under(*rows[i + 1])) {
        continue;
      }
      const std::string lead = sharing > 1 ? fmt::format("these {}: ", sharing) : "";
      if (!note.empty()) table.add_note(lead + note);
      if (!cause.empty()) table.add_note(note.empty() ? lead + cause : cause, tone::plain);
      if (!command.empty()) table.add_command(command);
      sharing = 0;
    }
  }

  std::string cases(const platform_section& section) const {
    text_table table{{{""},
                      {"baseline", align::right},
                      {"candidate", align::right},
                      {"change", align::right},
                      {"95% interval", align::right},
                      {"trend"}}};
    for (const auto& [verdict, rows] : section.groups) {
      const std::size_t telling =
          std::ranges::count_if(rows, [](auto* row) { return row->behaves_otherwise(); });
      const std::size_t limit = is_red(verdict) ? red_rows_shown
                                : verdict == verdict_kind::unchanged
                                    ? std::min(telling, other_rows_shown)
                                    : other_rows_shown;
      const std::size_t shown = shown_of(rows.size(), limit);
      table.add_section(
          {fmt::format("{} {}{}", rows.size(), name_of(verdict), shown == 0 ? " (see --all)" : ""),
           tone_of(verdict)});
      add_rows(table, rows, shown);
      if (shown > 0 && shown < rows.size()) {
        table.add_note(fmt::format("and {} more; --all lists them", rows.size() - shown));
      }
    }
    return table.render(style_);
  }

  std::string remarks() const {
    std::string text;
    for (const std::string& note : result_.notes) text += paragraph(note, style_, "Note: ");
    for (const worded_obstacle& each : obstacles_of(result_)) {
      text += paragraph(each.message, style_, "Not checked: ", tone::warning);
    }
    return text;
  }

  std::string remedies(const char* title, row_remedy* remedy) const {
    const std::vector<std::string> all = remedies_of(result_, remedy);
    if (all.empty()) return "";
    std::string text = paragraph(title, style_);
    const std::size_t shown = shown_of(all.size(), remedies_shown);
    for (std::size_t i = 0; i < shown; ++i) {
      const bool has_lines = remedy == removal_or_rename_lines;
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
  std::string text_;
};

}  // namespace

std::string render_comparison_table(const comparison& result, const terminal_style& style,
                                    folding fold) {
  return comparison_printer{result, style, fold}.print();
}

}  // namespace perfcheck
