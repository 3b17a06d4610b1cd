#include "baselines/formats/printed_rows.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "baselines/formats/csv_rows.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t rows_that_show_a_count = 3;

const RE2& repetition_pattern() {
  static const RE2 pattern{
      R"((?i)(?:\b(?:step|iter|iteration|epoch|rep|repeat|repetition|run|round|trial|sample))"
      R"((?:_id|_index)?\W{0,8}|^\W*\[ *)(\d+))"};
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

void keep_if_different(std::optional<std::pair<std::string, std::string>>& kept,
                       std::string_view first, std::string_view other) {
  if (!kept && first != other &&
      without_what_varies(std::string{first}) != without_what_varies(std::string{other}))
    kept.emplace(trim(first), trim(other));
}

std::string listed_fields(const std::vector<std::string>& names) {
  constexpr std::size_t most_shown = 6;
  const auto end = names.begin() + std::min<std::ptrdiff_t>(most_shown, std::ssize(names));
  return fmt::format("`{}`{}", fmt::join(names.begin(), end, "`, `"),
                     end == names.end() ? "" : " and more");
}

}  // namespace

std::string_view bare_number(std::string_view printed) {
  printed = trim(printed.substr(0, printed.find("±")));
  return printed.starts_with('+') ? printed.substr(1) : printed;
}

std::optional<double> number_in(std::string_view field, const command_reading& reading,
                                char separator) {
  csv_numbers numbers{separator};
  if (!reading.decimal_mark.empty()) numbers.set_mark(reading.decimal_mark.front());
  const std::string_view number = bare_number(field);
  if (numbers.is_ambiguous(number)) numbers.set_mark('.');
  return numbers.read(number);
}

std::vector<std::string> keyed_fields(const command_reading& reading) {
  std::vector<std::string> fields = reading.value_fields;
  for (const auto* conditions : {&reading.where, &reading.require}) {
    for (const auto& [field, allowed] : *conditions) fields.push_back(field);
  }
  fields.insert(fields.end(), reading.counters.begin(), reading.counters.end());
  return fields;
}

void pass_line(std::vector<std::string_view>& lines_above, std::string_view line) {
  constexpr std::size_t lines_kept = 4;
  if (trim(line).empty()) return;
  lines_above.insert(lines_above.begin(), trim(line));
  if (lines_above.size() > lines_kept) lines_above.pop_back();
}

void row_differences::compare_fields(const printed_row& row) {
  for (const printed_field& field : first_->fields) {
    const auto same = std::ranges::find(row.fields, field.name, &printed_field::name);
    const std::string other = same == row.fields.end() ? "" : same->text;
    if (field.name.empty() || other == field.text ||
        std::ranges::count(fields_, field.name) + std::ranges::count(fractions_, field.name) > 0)
      continue;
    const std::string one = without_what_varies(field.name + " " + field.text);
    const std::string another = without_what_varies(field.name + " " + other);
    if ((one + another).find("…") != std::string::npos) {
      fractions_.push_back(field.name);
    } else if (one != another) {
      fields_.push_back(field.name);
    }
  }
}

void row_differences::add(const printed_row& row, const command_reading& reading) {
  if (repetitions_.size() < rows_that_show_a_count) repetitions_.push_back(repetition_of(row));
  repeats_last_line_ = !row.rest_of_line.empty() && first_ &&
                       std::exchange(last_line_, row.rest_of_line) == row.rest_of_line;
  if (!first_) {
    first_ = row;
    std::erase_if(first_->fields, [&](const printed_field& field) {
      return std::ranges::count(reading.value_fields, field.name) > 0 ||
             std::ranges::count(reading.counters, field.name) > 0;
    });
    return;
  }
  compare_fields(row);
  keep_if_different(lines_, first_->rest_of_line, row.rest_of_line);
  if (!lines_but_for_fractions_ && trim(first_->rest_of_line) != trim(row.rest_of_line))
    lines_but_for_fractions_.emplace(trim(first_->rest_of_line), trim(row.rest_of_line));
  for (std::size_t i = 0; i < std::min(first_->lines_above.size(), row.lines_above.size()); ++i)
    keep_if_different(lines_above_, first_->lines_above[i], row.lines_above[i]);
}

std::string row_differences::clue(const command_reading& reading) const {
  const bool is_text = reading.kind == reading_kind::text;
  const auto both = [](const two_texts& texts) {
    return fmt::format("`{:.80}` and `{:.80}`", texts->first, texts->second);
  };
  const auto of_fields = [&](const std::vector<std::string>& names) {
    return fmt::format("their rows differ in {}; {}pick rows with `where`", listed_fields(names),
                       is_text ? "" : "add what names the problem to `case`, or ");
  };
  if (!fields_.empty()) return of_fields(fields_);
  const auto of_lines = [&](const two_texts& lines) {
    return "their lines differ, as " + both(lines) + " do; give what differs a group in `pattern`";
  };
  if (lines_) return of_lines(lines_);
  if (lines_above_) {
    return fmt::format("they stand under different lines, such as {}; name those with `heading`{}",
                       both(lines_above_), is_text ? "" : R"(, which needs read = "text")");
  }
  if (lines_but_for_fractions_ && !counts_up()) return of_lines(lines_but_for_fractions_);
  return fractions_.empty() ? "only their order tells them apart" : of_fields(fractions_);
}

value_context row_differences::describe(const command_reading& reading) const {
  const bool are_told_apart = !fields_.empty() || lines_ || lines_above_;
  return {.clue = clue(reading),
          .are_told_apart = are_told_apart,
          .differ_at_all = are_told_apart || !fractions_.empty() || lines_but_for_fractions_,
          .counts_up = counts_up(),
          .is_log = counts_up() || (repeats_last_line_ && lines_ && !lines_above_)};
}

bool row_differences::counts_up() const {
  if (repetitions_.size() < rows_that_show_a_count) return false;
  const auto& [first, second, third] = std::tie(repetitions_[0], repetitions_[1], repetitions_[2]);
  return first && second && third && *second > *first && *third - *second == *second - *first;
}

}  // namespace perfcheck
