#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "baselines/model/command_outcome.hpp"
#include "baselines/model/series.hpp"

// What a printed case's level does not say: which of its values are problems of their own, and how
// much its last digits leave open. Both are stored as counters, so they outlive the samples.
namespace perfcheck {

std::set<case_metric> positions_of(const case_result& result);
bool has_position(const case_result& result, case_metric metric);
// In nearly every round, and by more than noise explains.
bool stands_apart(const case_result& result, case_metric metric);
// Whether the case had so many values.
bool reaches(const case_result& result, case_metric position);
bool is_warm_up(const case_result& result, case_metric metric);
bool has_unlike_values(const case_result& result);  // warm-up aside

// A position of a sweep is the same problem only among equally many values. A log has 0 here.
std::string workload_of_position(const std::string& workload, int values);
std::string workload_of_metric(const case_result& result, case_metric metric);

// The share of a printed number by which its last digit can be off.
std::string rounding_counter(case_metric metric);
double rounding_of(const case_result& result, case_metric metric);
// That share at `time_ns`, given what it is at `known_ns` for numbers of as many decimals.
double rounding_at(double time_ns, timing_method method, double known_ns, double rounding);

// Without `decimal_mark`, each output's commas are read by themselves. These mark a round where one
// was a decimal mark, and where one was taken to stand between thousands for lack of proof.
constexpr const char* decimal_comma_counter = "time#decimal-comma";
constexpr const char* presumed_thousands_counter = "time#thousands";
bool read_commas_both_ways(const case_result& one, const case_result& other);

// Whether perfcheck added the counter, for one of those purposes.
bool describes_printed_values(std::string_view counter);

constexpr std::size_t most_positions = 10'000;

struct position_faults {
  bool are_unlike = false;    // in the same way in every round, warm-up aside
  bool are_too_many = false;  // over `most_positions` stand apart, so none is stored
};

// Settles both from all rounds of a good case. `context` is from the run that showed its cases.
position_faults describe_printed_values(case_result& result, const value_context& context);

// Gives each side the positions that the other has.
void share_positions(case_result& one, case_result& other);

}  // namespace perfcheck
