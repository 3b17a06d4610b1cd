#include "baselines/formats/record_fields.hpp"

#include <fmt/format.h>

namespace perfcheck {

std::string required_text(const json_value& object, std::string_view name) {
  std::string text = object.at(name).text();
  if (text.empty()) throw object.error(fmt::format("`{}` is empty", name));
  return text;
}

std::optional<int> count_of(const json_value& object, std::string_view name) {
  const auto member = object.find(name);
  return member ? std::optional{member->count()} : std::nullopt;
}

// The bound lets the largest float through, as it is written.
double amount(const json_value& value, std::string_view name) {
  const double number = value.number();
  if (number >= 0 && number <= 3.4028235e38) return number;
  throw value.error(fmt::format("`{}` holds {}, which is negative or out of range", name, number));
}

double amount_or(const json_value& object, std::string_view name, double absent) {
  const auto member = object.find(name);
  return member ? amount(*member, name) : absent;
}

}  // namespace perfcheck
