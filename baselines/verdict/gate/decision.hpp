#pragma once

#include "baselines/model/comparison.hpp"
#include "baselines/model/policy.hpp"
#include "baselines/verdict/levels/series_question.hpp"

namespace perfcheck {

// The one decision, for stored runs and pairs alike. It gives a row that has its names and values
// the size of its change, its verdict, the reason and the kind of its next step.
void decide(case_verdict& row, const series_finding& finding, const metric_scale& scale,
            const gate_policy& policy);

// Whether `compare --confirm` measures the row: it is red, looks slower or spans a change of
// set-up, or it is inconclusive and the gate is `strict`.
bool needs_pairs(const case_verdict& row, bool strict = false);
// The slowdown, as a fraction, that those pairs must rule out to clear it.
double slowdown_to_rule_out(const case_verdict& row);

}  // namespace perfcheck
