#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "baselines/formats/foreign_results.hpp"

namespace perfcheck {

class json_value;

foreign_round read_google_benchmark_json(const json_value& root);
// None if the text has no header of Google Benchmark's.
std::optional<foreign_round> read_google_benchmark_csv(std::string_view text,
                                                       const std::string& source);

// What `--benchmark_list_tests` printed as JSON or CSV. Empty if it printed plain lines.
std::vector<std::string> google_benchmark_listing(std::string_view printed);
// The results that a benchmark printed as JSON, among any other text.
std::vector<foreign_round> google_benchmark_results_in(std::string_view printed);

// The stored name of each benchmark of one executable, given in the order of
// `--benchmark_list_tests`. Names that differ only in how they were run keep those parts, and
// namesakes are numbered.
std::vector<std::string> google_benchmark_case_names(const std::vector<std::string>& listed);

}  // namespace perfcheck
