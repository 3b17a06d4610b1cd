#include "baselines/formats/printed_cases.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "baselines/formats/csv_rows.hpp"
#include "baselines/formats/foreign_results.hpp"
#include "baselines/formats/plain_text.hpp"
#include "baselines/formats/printed_unit.hpp"
#include "baselines/record/printed_values.hpp"
#include "baselines/record/summaries.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

// Half a step of the last digit, as a share of the number: a sixth for 0.003.
double rounding_of_digits(std::string_view printed) {
  std::string digits{bare_number(printed)};
  digits = digits.substr(0, digits.find_first_of("eE"));
  std::erase_if(digits, [](unsigned char c) { return std::isdigit(c) == 0; });
  const double steps = parse_number(digits).value_or(0);
  return steps > 0 ? 0.5 / steps : 0;
}

// The next run's may read as thousands: after 0,998 comes 1,002, and after %g's 99,1234, 100,123.
bool is_fleeting_proof(std::string_view number) {
  static const RE2 six_digits{R"(\d{6})"};
  return proven_decimal_mark(number) == ',' &&
         (number.rfind(',') + 4 == number.size() ||
          RE2::FullMatch(replaced(std::string{number}, ",", ""), six_digits));
}

// A JSON pointer is named by its keys.
std::string label_of(const std::string& field) {
  return field.substr(field.starts_with('/') ? 1 : 0);
}

// The first condition that the row does not meet, with what the row has there.
std::optional<printed_field> unmet_condition(const printed_row& row,
                                             const field_conditions& conditions,
                                             const command_reading& reading) {
  for (const auto& [name, allowed] : conditions) {
    bool has_field = false;
    for (const printed_field& field : row.fields) {
      if (field.name != name) continue;
      has_field = true;
      const std::optional<double> number = number_in(field.text, reading, row.separator);
      const auto is_it = [&](const std::string& text) {
        return text == field.text || (number && parse_number(text) == number);
      };
      if (std::ranges::none_of(allowed, is_it)) return field;
    }
    if (!has_field && std::ranges::count(allowed, "") == 0) return printed_field{name, ""};
  }
  return std::nullopt;
}

}  // namespace

// Without `decimal_mark`, a comma stands between thousands unless the numbers prove otherwise.
class printed_cases::number_reader {
 public:
  explicit number_reader(const printed_cases& cases) : learnt_(cases.separator_) {
    with_points_.set_mark('.');
    if (const std::string& mark = cases.reading_.decimal_mark; !mark.empty()) {
      learnt_.set_mark(mark.front());
      return;
    }
    const number_on_line* fleeting_proof = nullptr;
    for (const auto& [name, gathered] : cases.cases_) {
      for (const number_on_line& each : gathered.values) {
        const std::string_view number = bare_number(each.text);
        if (is_fleeting_proof(number)) {
          fleeting_proof = &each;
        } else {
          learnt_.learn_from(number);
        }
      }
    }
    if (fleeting_proof == nullptr) return;
    if (learnt_.is_ambiguous("1,002")) {
      throw cases.fault_at(
          fleeting_proof->line,
          "has a decimal comma, but another run's 100,002 would read as thousands; "
          "set decimal_mark = \",\"");
    }
    learnt_.learn_from(bare_number(fleeting_proof->text));
  }

  double read(const number_on_line& printed) const {
    const std::string_view number = bare_number(printed.text);
    return (learnt_.is_ambiguous(number) ? with_points_ : learnt_).read(number).value_or(NAN);
  }

  // The counter that says what a comma in it was taken for, if another output may differ in that.
  const char* counter_for_comma(const number_on_line& printed) const {
    const std::string_view number = bare_number(printed.text);
    if (number.find(',') == number.npos) return nullptr;
    if (learnt_.is_ambiguous(number)) return presumed_thousands_counter;
    return proven_decimal_mark(number) == ',' ? decimal_comma_counter : nullptr;
  }

 private:
  csv_numbers learnt_;
  csv_numbers with_points_{','};
};

void printed_cases::remark(std::size_t line, line_remark what) {
  constexpr std::size_t most_remarks = 5'000;
  if (remarks_++ < most_remarks) outcome_.lines[line].remarks.push_back(std::move(what));
}

void printed_cases::note(const std::string& text) {
  if (outcome_.notes.empty()) outcome_.notes.push_back(reading_.name + ": " + text);
}

user_error printed_cases::fault_at(std::size_t line, const std::string& cause) const {
  return user_error{
      fmt::format("line {} of the output, `{:.200}`, {}", line, trim(lines_[line - 1]), cause)};
}

void printed_cases::add(const printed_row& row) {
  has_rows_ = true;
  separator_ = row.separator;
  if (const auto unmet = unmet_condition(row, reading_.where, reading_))
    return remark(row.line, {line_remark::use::left_out, "", unmet->name, unmet->text});

  const bool is_named = !std::ranges::all_of(row.name, &std::string::empty);
  has_named_row_ = has_named_row_ || is_named;
  if (!is_named && !nameless_line_) nameless_line_ = row.line;
  if (nameless_line_ && (has_named_row_ || !reading_.case_fields.empty()))
    throw fault_at(*nameless_line_, "has a value, but no name for its case");

  const auto is_value = [&](const printed_field& field) {
    return std::ranges::count(reading_.value_fields, field.name) > 0;
  };
  const std::size_t values = std::ranges::count_if(row.fields, is_value);
  if (values == 0) throw fault_at(row.line, "matches `pattern`, but has no value");
  if (row.units.size() > 1 && row.units.size() != values) {
    throw fault_at(row.line, fmt::format("has {} units for {} values; give it one, or one for each",
                                         row.units.size(), values));
  }
  for (const std::string& field : reading_.value_fields) {
    std::vector<std::string> name = row.name;
    if (reading_.names_its_values) name.push_back(label_of(field));
    add_values(row, fmt::to_string(fmt::join(name, "/")), field);
  }
  if ((values_ += values) > most_printed_values)
    throw user_error(fmt::format("its output passes the limit of {} values", most_printed_values));
  if (cases_.size() > most_printed_cases) {
    throw user_error(fmt::format(
        "its output passes the limit of {} cases; does their name hold a number that varies?",
        most_printed_cases));
  }
}

void printed_cases::add_values(const printed_row& row, const std::string& name,
                               const std::string& value_field) {
  gathered_case* gathered = nullptr;
  std::size_t place = 0;  // among all the row's values
  for (const printed_field& field : row.fields) {
    if (field.name == value_field) {
      const std::string unit = row.units.empty() ? "" : row.units[place % row.units.size()];
      gathered = &cases_[name];
      gathered->values.push_back({field.text, unit, row.line});
      remark(row.line, {line_remark::use::value, name, field.name, field.text, unit});
    }
    place += std::ranges::count(reading_.value_fields, field.name);
  }
  if (gathered == nullptr) return;
  gathered->differences.add(row, reading_);
  add_counters_and_refusal(row, name, *gathered);
}

void printed_cases::add_counters_and_refusal(const printed_row& row, const std::string& name,
                                             gathered_case& gathered) {
  for (const printed_field& field : row.fields) {
    if (field.text.empty() || std::ranges::count(reading_.counters, field.name) == 0) continue;
    gathered.counters[label_of(field.name)].push_back({field.text, "", row.line});
    remark(row.line, {line_remark::use::counter, name, label_of(field.name), field.text});
  }
  const auto unmet = unmet_condition(row, reading_.require, reading_);
  if (!unmet) return;
  remark(row.line, {line_remark::use::refused, name, unmet->name, unmet->text});
  if (!gathered.refusal.empty()) return;
  gathered.refusal =
      fmt::format("on line {}, `{}` is `{:.60}`, but `require` asks for `{}`", row.line,
                  unmet->name, unmet->text, fmt::join(reading_.require.at(unmet->name), "` or `"));
}

case_result printed_cases::case_of(const std::string& name, const gathered_case& gathered,
                                   const number_reader& numbers) const {
  case_result result{.name = reading_.name + (name.empty() ? "" : "/" + name),
                     .method = methods::printed};
  const auto failed = [&](const number_on_line& at, const std::string& text, const char* cause) {
    set_failure(result, gathered.refusal.empty()
                            ? fmt::format("on line {}, `{:.60}` {}", at.line, text, cause)
                            : gathered.refusal);
    return result;
  };
  const std::optional<printed_unit> configured = printed_unit::named(reading_.unit);
  std::vector<double> samples_ns;
  for (const number_on_line& each : gathered.values) {
    const auto unit = each.unit.empty() ? configured : printed_unit::named(each.unit, true);
    if (unit && samples_ns.empty()) result.method = unit->method();
    const double value = numbers.read(each);
    if (!std::isfinite(value) || value <= 0 || !gathered.refusal.empty())
      return failed(each, each.text,
                    reading_.decimal_mark.empty()
                        ? "is no positive number"
                        : "is no positive number with this `decimal_mark`");
    if (!unit) return failed(each, each.unit, "is no unit of time and no rate");
    if (unit->method() != result.method)
      return failed(each, each.unit, "does not go with the unit of the case's other values");
    samples_ns.push_back(unit->nanoseconds_of(value));
  }
  set_samples(result, samples_ns);
  if (result.status != case_status::ok) return result;

  // Zeros may have been left off the end of some, so the finest counts.
  round_result& round = result.rounds.front();
  double rounding = INFINITY;
  for (std::size_t i = 0; i < samples_ns.size(); ++i) {
    rounding = std::min(rounding, rounding_at(round.summary.iqm_ns, result.method, samples_ns[i],
                                              rounding_of_digits(gathered.values[i].text)));
  }
  round.counters[rounding_counter(time_metric)] = rounding;
  for (const number_on_line& each : gathered.values) {
    const char* counter = reading_.decimal_mark.empty() ? numbers.counter_for_comma(each) : nullptr;
    if (counter != nullptr) round.counters[counter] = 1;
  }
  constexpr double rounding_of_two_digits = 0.5 / 99.5;
  if (rounding > rounding_of_two_digits) {
    result.message = fmt::format("{} has too few digits to show a small change; print more",
                                 trim(gathered.values.front().text));
  }

  for (const auto& [counter, printed] : gathered.counters) {
    std::vector<double> values;
    rounding = INFINITY;
    for (const number_on_line& each : printed) {
      if (!std::isfinite(values.emplace_back(numbers.read(each))))
        return failed(each, each.text, "is no number, as a counter must be");
      // A whole number is a count, and exact.
      const bool is_whole = values.back() == std::round(values.back()) &&
                            each.text.find_first_of(".eE") == std::string::npos;
      rounding = std::min(rounding, is_whole ? 0 : rounding_of_digits(each.text));
    }
    round.counters[counter] = mean_of(values);
    round.counters[rounding_counter(case_metric{counter})] = rounding;
  }
  return result;
}

void printed_cases::finish() {
  if (cases_.empty()) throw user_error("`where` leaves none of the output's rows");
  const number_reader numbers{*this};
  for (const auto& [name, gathered] : cases_) {
    const case_result& result = outcome_.cases.emplace_back(case_of(name, gathered, numbers));
    if (result.status != case_status::ok || gathered.values.size() == 1) continue;
    value_context& context = outcome_.contexts[result.name] =
        gathered.differences.describe(reading_);
    context.samples_ns = result.rounds.front().samples_ns;
  }
}

}  // namespace perfcheck
