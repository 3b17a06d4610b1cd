#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "baselines/formats/parsed_json.hpp"
#include "baselines/model/footprint.hpp"

// The kinds of field that records have. A wrong value throws, with its place.
namespace perfcheck {

std::string required_text(const json_value& object, std::string_view name);
std::optional<int> count_of(const json_value& object, std::string_view name);
double amount(const json_value& value, std::string_view name);  // a time or a size
double amount_or(const json_value& object, std::string_view name, double absent = 0);

// Reads what `write_footprint` writes.
case_footprint read_footprint(const json_value& object);

}  // namespace perfcheck
