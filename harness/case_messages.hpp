#pragma once

#include <string>

#include "baselines/record/printed_values.hpp"

// Words that the harness stores as a case's message, and that reports show as they are.
namespace perfcheck {

// The runner knows a wrong result by this text, from benchmarks of any release.
constexpr const char* failed_check = "wrong result: the case's check failed";

// `describe_printed_values`, with what that finds as the case's message and status.
inline void describe_printed_case(case_result& result, const value_context& context) {
  const position_faults faults = describe_printed_values(result, context);
  if (faults.are_unlike) {
    result.message =
        "its values differ in the same way in every round, so they are no samples of "
        "one problem: " +
        context.clue;
  }
  if (faults.are_too_many) {
    result.status = case_status::failed;
    result.message += "; over " + std::to_string(most_positions) + " are too many to judge";
  }
}

}  // namespace perfcheck
