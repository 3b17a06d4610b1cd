#pragma once

#include "baselines/formats/foreign_results.hpp"

namespace perfcheck {

class json_value;

// The file of `--benchmark-json` or `--benchmark-save`.
foreign_round read_pytest_benchmark(const json_value& root);

}  // namespace perfcheck
