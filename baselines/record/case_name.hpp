#pragma once

#include <string>
#include <string_view>

namespace perfcheck {

// A Google Benchmark name without the parts that say how it was run, such as `/iterations:1` and
// `/manual_time`.
std::string stored_case_name(std::string_view benchmark_name);

// The order in which people expect names: gemm/256, gemm/1024, gemm/4096.
bool is_named_before(const std::string& one, const std::string& other);

// Whether `part` is one of the pieces between the name's slashes, other than the first.
bool has_name_part(std::string_view benchmark_name, std::string_view part);

// Whether `name` is `family` or starts with it and a slash, as a command's cases do.
bool is_at_or_below(std::string_view name, std::string_view family);

}  // namespace perfcheck
