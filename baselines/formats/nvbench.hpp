#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "baselines/formats/foreign_results.hpp"

namespace perfcheck {

constexpr const char* nvbench_batch_counter = "batch_ns";

class json_value;

// One round for each device that was used, with the states in the order in which they ran. Sample
// files are looked for beside `file`.
std::vector<foreign_round> read_nvbench(const json_value& root, const std::filesystem::path& file);

// `axes` is such as "T=F32 Elements=2^20", or empty.
std::string nvbench_case_name(std::string_view benchmark, std::string_view axes);

}  // namespace perfcheck
