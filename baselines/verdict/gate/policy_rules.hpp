#pragma once

#include <string>
#include <string_view>

#include "baselines/model/policy.hpp"
#include "baselines/record/name_filter.hpp"
#include "baselines/verdict/statistics/evidence.hpp"

// Which rule of the policy holds for a case.
namespace perfcheck {

// A test goes by either of its names.
bool is_named_by(const std::string& pattern, const gated_subject& subject);

// Whether `wanted` is the model's name or whole words of it, in any case: "h100" names
// "NVIDIA H100 80GB HBM3", and "A10" does not name an A100.
bool names_gpu(std::string_view wanted, std::string_view gpu);

double threshold_for(const gate_policy& policy, const gated_subject& subject);
bool applies_to(const acceptance& accepted, const gated_subject& subject);
const case_removal* removal_for(const gate_policy& policy, const gated_subject& subject);
// The rule that gates the subject's metric, or null.
const gated_counter* counter_for(const gate_policy& policy, const gated_subject& subject);

metric_scale scale_for(const gate_policy& policy, const gated_subject& subject);
series_rule rule_for(const gate_policy& policy, const gated_subject& subject,
                     std::size_t suite_size, timing_method method = {});

}  // namespace perfcheck
