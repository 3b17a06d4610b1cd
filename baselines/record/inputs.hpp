#pragma once

#include <string>
#include <string_view>

#include "baselines/model/run.hpp"

// Questions about the workloads and inputs that runs record.
namespace perfcheck {

// Null if they are unknown.
const program_inputs* inputs_of_case(const run_details& run, std::string_view case_name);

// The dependencies whose versions differ. A library or a file that only one side read does not
// count: a compiler that runs only while its cache is cold reads many.
cause_list changed_dependencies(const program_inputs& baseline, const program_inputs& candidate);
// The same for one case; none if a side's inputs are unknown.
cause_list changed_dependencies(const run_details& baseline, const run_details& candidate,
                                std::string_view case_name);

// Whether only one side used that package.
bool came_or_went(const footprint_cause& change);

// Whether `whole` read the same files of the project as `part` did, in the programs that `part`
// ran.
bool has_same_checkout(const run_details& part, const run_details& whole);

// Whether both are known to have run the very same code.
bool ran_same_code(const run_details& one, const run_details& other);

// A result without a workload is from before they were recorded, and goes with any.
inline bool are_like_workloads(const std::string& one, const std::string& other) {
  return one == other || one.empty() || other.empty();
}

}  // namespace perfcheck
