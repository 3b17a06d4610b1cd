#pragma once

#include <map>
#include <string>

#include "baselines/model/run.hpp"

namespace perfcheck {

// `test_mm[8]` of pytest's id `benchmarks/test_gemm.py::TestHalf::test_mm[8]`.
std::string plain_test_name(const std::string& test_id);

// Adds the test that gave the result, and returns its full name. Empty for any other case.
std::string add_test(test_names& tests, const case_result& result);

// The name of each test's case, by the test's full name.
std::map<std::string, std::string> case_names_of(const test_names& tests);

}  // namespace perfcheck
