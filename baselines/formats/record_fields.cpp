#include "baselines/formats/record_fields.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace perfcheck {
namespace {

std::int64_t whole_amount_or(const json_value& object, std::string_view name) {
  return count_of(object, name).value_or(0);
}

launch_extent read_extent(const json_value& kernel, std::string_view name) {
  const std::vector<json_value> parts = kernel.at(name).items();
  if (parts.size() != 3 || std::ranges::any_of(parts, [](auto& part) { return part.number() < 0; }))
    throw kernel.error(fmt::format("`{}` must be [X, Y, Z], each from 0", name));
  return {parts[0].count(), parts[1].count(), parts[2].count()};
}

}  // namespace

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

case_footprint read_footprint(const json_value& object) {
  case_footprint footprint{.syncs = amount_or(object, "syncs"),
                           .allocations = amount_or(object, "allocations")};
  if (object.find("peak_device_bytes"))
    footprint.peak_device_bytes = amount_or(object, "peak_device_bytes");
  if (const auto place = object.find("place")) {
    footprint.place = {place->text_or("range"), amount_or(*place, "launches"),
                       whole_amount_or(*place, "order")};
  }
  for (const json_value& kernel : object.items_of("kernels")) {
    footprint.kernels.push_back(
        {.name = required_text(kernel, "name"),
         .code_hash = kernel.text_or("code_hash"),
         .launch = {read_extent(kernel, "grid"), read_extent(kernel, "block"),
                    whole_amount_or(kernel, "registers"),
                    whole_amount_or(kernel, "shared_memory_bytes"),
                    whole_amount_or(kernel, "local_memory_bytes")},
         .spill_bytes = whole_amount_or(kernel, "spill_bytes"),
         .launches = amount_or(kernel, "launches", 1)});
  }
  for (const json_value& copies : object.items_of("copies")) {
    if (std::ranges::count(footprint.copies, required_text(copies, "name"), &copy_total::name) > 0)
      throw copies.error("a footprint has two `copies` of one name");
    footprint.copies.push_back(
        {required_text(copies, "name"), amount_or(copies, "count", 1), amount_or(copies, "bytes")});
  }
  return footprint;
}

}  // namespace perfcheck
