#include "baselines/formats/row_differences.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "support/text.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t rows_that_show_a_count = 3;

const RE2& repetition_pattern() {
  static const RE2 pattern{
      R"((?i)\b(?:step|iter|iteration|epoch|rep|repeat|repetition|run|round|trial|sample))"
      R"((?:_id|_index)?\W{0,8}(\d+))"};
  return pattern;
}

std::optional<double> repetition_in(const std::string& text) {
  double number = 0;
  return RE2::PartialMatch(text, repetition_pattern(), &number) ? std::optional{number}
                                                                : std::nullopt;
}

std::optional<double> repetition_of(const printed_row& row) {
  std::string text = row.rest_of_line;
  for (const printed_field& field : row.fields)
    text += fmt::format("\n{} {}", field.name, field.text);
  if (!row.lines_above.empty()) text.append("\n").append(row.lines_above.front());
  return repetition_in(text);
}

// Without times of day, fractions and the numbers of repetitions. 4096.0 is a size.
std::string without_what_varies(std::string text) {
  static const RE2 varying{R"(\d+:\d\d(:\d\d)?([.,]\d+)?|\d*\.0*[1-9]\d*([eE][-+]?\d+)?)"};
  RE2::GlobalReplace(&text, repetition_pattern(), "");
  RE2::GlobalReplace(&text, varying, "…");
  std::erase(text, ' ');
  return text;
}

}  // namespace

void row_differences::consider(place where, const std::string& field, std::string_view first,
                               std::string_view other) {
  if (first == other || (found_ && found_->where <= where)) return;
  const std::string one = without_what_varies(fmt::format("{} {}", field, first));
  const std::string another = without_what_varies(fmt::format("{} {}", field, other));
  if (one == another || (where == place::field && (one + another).find("…") != std::string::npos))
    return;
  found_ = {where, field, std::string{trim(first)}, std::string{trim(other)}};
}

void row_differences::add(const printed_row& row, const command_reading& reading) {
  if (repetitions_.size() < rows_that_show_a_count) repetitions_.push_back(repetition_of(row));
  const auto is_measured = [&](const printed_field& field) {
    return std::ranges::count(reading.value_fields, field.name) +
               std::ranges::count(reading.counters, field.name) >
           0;
  };
  if (!first_) {
    first_ = row;
    std::erase_if(first_->fields, is_measured);
    return;
  }
  for (const printed_field& field : first_->fields) {
    const auto same = std::ranges::find(row.fields, field.name, &printed_field::name);
    if (!field.name.empty())
      consider(place::field, field.name, field.text, same == row.fields.end() ? "" : same->text);
  }
  consider(place::line, "", first_->rest_of_line, row.rest_of_line);
  for (std::size_t i = 0; i < std::min(first_->lines_above.size(), row.lines_above.size()); ++i)
    consider(place::line_above, "", first_->lines_above[i], row.lines_above[i]);
}

std::string row_differences::describe(const command_reading& reading) const {
  if (!found_) return "";
  const std::string both = fmt::format("`{:.80}` and `{:.80}`", found_->first, found_->other);
  const bool is_text = reading.kind == reading_kind::text;
  if (found_->where == place::field) {
    return fmt::format("`{}` tells them apart, as with {}; {}pick rows with `where`", found_->field,
                       both, is_text ? "" : "add it to `case`, or ");
  }
  if (found_->where == place::line)
    return "their lines differ, as " + both + " do; give what differs a group in `pattern`";
  return "they stand under different lines, such as " + both +
         (is_text ? "; name those with `heading`"
                  : "; read those with `heading` and read = \"text\"");
}

bool row_differences::counts_up() const {
  if (repetitions_.size() < rows_that_show_a_count) return false;
  const auto& [first, second, third] = std::tie(repetitions_[0], repetitions_[1], repetitions_[2]);
  return first && second && third && *second > *first && *third - *second == *second - *first;
}

}  // namespace perfcheck
