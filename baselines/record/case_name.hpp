#pragma once

#include <map>
#include <string>
#include <string_view>

#include "baselines/model/run.hpp"

// The names of cases: what a benchmark's or a test's becomes, their parts and their order.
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

// `test_mm[8]` of pytest's id `benchmarks/test_gemm.py::TestHalf::test_mm[8]`.
std::string plain_test_name(const std::string& test_id);

// Adds the test that gave the result, and returns its full name. Empty for any other case.
std::string add_test(test_names& tests, const case_result& result);

// The name of each test's case, by the test's full name.
std::map<std::string, std::string> case_names_of(const test_names& tests);

}  // namespace perfcheck
