#pragma once

#include <string>
#include <vector>

#include "baselines/model/case_metric.hpp"
#include "baselines/model/case_result.hpp"

// From samples to rounds, and from rounds to a case's result and its level.
namespace perfcheck {

sample_summary summarize(std::vector<double> samples_ns);

double median_of(std::vector<double> values);  // 0 if there are none

round_result make_round(int index, std::vector<float> samples_ns);

// The rounds' interquartile means, or their values of another duration. One that is far slower than
// others that agree was disturbed, and is left out.
std::vector<double> usual_round_times(const case_result& result, case_metric metric = time_metric);
// Their mean; 0 without rounds.
double level_ns(const case_result& result);

// A round's time, or else its counter of that name, or its case's footprint's; NaN if there is
// none.
double value_in(const case_result& result, const round_result& round, case_metric metric);
std::vector<double> values_by_round(const case_result& result, case_metric metric);

double mean_of(const std::vector<double>& values);       // 0 if there are none
double deviation_of(const std::vector<double>& values);  // the standard one; 0 under two values
double relative_deviation(const std::vector<double>& values);  // as a share of their mean

// The median of all samples. A round without samples stands in with its own median.
double pooled_median_ns(const std::vector<round_result>& rounds);

// Adds one process's result for a case to a run's cases, which stay sorted by name. A failure in
// any round fails the case. A round whose hold gave way, unlike the first's, is dropped: its times
// include the launch delay. `median_ns` is left for the caller to set once all rounds are in.
// pytest-benchmark may give a million samples, so such a round keeps its summary and a selection.
void merge_round(std::vector<case_result>& cases, case_result result, int round_index);

// Among a run's cases, which are sorted by name; null if it has none of that name.
const case_result* find_case(const std::vector<case_result>& cases, const std::string& name);

}  // namespace perfcheck
