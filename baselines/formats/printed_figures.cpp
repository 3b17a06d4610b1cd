#include "baselines/formats/printed_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "baselines/formats/csv_rows.hpp"
#include "baselines/formats/foreign_case.hpp"
#include "baselines/formats/plain_text.hpp"
#include "baselines/formats/printed_unit.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

std::string_view bare_number(std::string_view printed) {
  printed = trim(printed.substr(0, printed.find("±")));
  return printed.starts_with('+') ? printed.substr(1) : printed;
}

// A comma stands between thousands, unless the output's other numbers have decimal commas.
class printed_numbers {
 public:
  explicit printed_numbers(const std::vector<printed_figure>& figures) {
    for (const printed_figure& each : figures) learnt_.learn_from(bare_number(each.value));
    with_points_.learn_from("0.5");
  }

  std::optional<double> read(std::string_view printed) const {
    const std::string_view number = bare_number(printed);
    return (learnt_.is_ambiguous(number) ? with_points_ : learnt_).read(number);
  }

 private:
  csv_numbers learnt_{','};
  csv_numbers with_points_{','};
};

// Such as 0.003, which stays the same until the time has changed by a sixth.
bool is_coarse(const printed_figure& figure) {
  std::string digits{bare_number(figure.value)};
  digits = digits.substr(0, digits.find_first_of("eE"));
  std::erase_if(digits, [](unsigned char c) { return std::isdigit(c) == 0; });
  constexpr std::size_t fewest_useful_digits = 3;
  return figure.line > 0 && digits.size() - std::min(digits.find_first_not_of('0'), digits.size()) <
                                fewest_useful_digits;
}

case_result case_of_figures(const std::vector<const printed_figure*>& figures,
                            const command_reading& reading, const printed_numbers& numbers) {
  const std::string& own_name = figures.front()->case_name;
  case_result result{.name = reading.name + (own_name.empty() ? "" : "/" + own_name),
                     .method = methods::printed};
  const std::optional<printed_unit> configured = printed_unit::named(reading.unit);
  std::vector<double> samples_ns;
  for (const printed_figure* figure : figures) {
    const auto unit = figure->unit.empty() ? configured : printed_unit::named(figure->unit, true);
    if (unit && samples_ns.empty()) result.method = unit->method();
    const double value = numbers.read(figure->value).value_or(0);
    if (!std::isfinite(value) || value <= 0) {
      set_failure(result, fmt::format("`{:.60}` is no positive number", figure->value));
    } else if (!unit) {
      set_failure(result, fmt::format("`{:.60}` is no unit of time and no rate", figure->unit));
    } else if (unit->method() != result.method) {
      set_failure(result, "its figures have units that do not go together");
    } else {
      samples_ns.push_back(unit->nanoseconds_of(value));
      continue;
    }
    return result;
  }
  if (std::ranges::all_of(figures, [](const auto* figure) { return is_coarse(*figure); })) {
    result.message = fmt::format("{} has too few digits to show a small change; print more",
                                 trim(figures.front()->value));
  }
  set_samples(result, samples_ns);
  return result;
}

}  // namespace

void add_figure(std::vector<printed_figure>& figures, printed_figure figure) {
  if (figures.size() == most_printed_figures)
    throw user_error(
        fmt::format("its output passes the limit of {} figures", most_printed_figures));
  figures.push_back(std::move(figure));
}

std::vector<case_result> cases_of_figures(const std::vector<printed_figure>& figures,
                                          const command_reading& reading) {
  std::map<std::string, std::vector<const printed_figure*>> by_case;
  for (const printed_figure& each : figures) by_case[each.case_name].push_back(&each);
  const printed_numbers numbers{figures};
  std::vector<case_result> cases;
  cases.reserve(by_case.size());
  for (const auto& [name, own] : by_case) cases.push_back(case_of_figures(own, reading, numbers));
  return cases;
}

}  // namespace perfcheck
