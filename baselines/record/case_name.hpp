#pragma once

#include <string>
#include <string_view>

namespace perfcheck {

// A Google Benchmark name without the parts that say how it was run, such as `/iterations:1` and
// `/manual_time`.
std::string stored_case_name(std::string_view benchmark_name);

// Whether `part` is one of the pieces between the name's slashes, other than the first.
bool has_name_part(std::string_view benchmark_name, std::string_view part);

}  // namespace perfcheck
