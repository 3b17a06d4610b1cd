#pragma once

#include "baselines/model/reasons.hpp"
#include "baselines/verdict/statistics/evidence.hpp"

namespace perfcheck {

enum class standing {
  faster,
  on_level,
  seems_slower,  // never red, and never green
  slower,        // and the code is the cause
};

// Evidence held against its margins. See docs/reference/formulas.md.
struct assessment {
  standing stands = standing::on_level;
  double difference = 0;     // the one to report
  double half_interval = 0;  // 95%
  double red_margin = 0;     // infinite where nothing could be red
  double notice_margin = 0;  // beyond it, the candidate at least seems slower
  margin_basis basis = margin_basis::threshold;
  double must_see = 0;     // the slowdown that `unchanged` rules out,
  bool rules_out = false;  // and whether it is
  bool leans_slower = false;
  double rounding = 0;  // set if it is the printed digits that keep it from a verdict

  bool is_slow() const { return stands >= standing::seems_slower; }
};

assessment assess(const evidence& found, const series_rule& rule);

// The true difference may be `rounding` away from what the printed numbers say, however many rounds
// agree.
void allow_for_rounding(assessment& result, const evidence& found, double rounding);

bool is_implausible_gain(const evidence& found, const series_rule& rule);

// What one run of some case in the suite reaches by chance. It never hides what must be seen.
double spike_margin(const suite_noise& suite, double run_deviation);

double least_change_for(const series_rule& rule, case_kind kind, double baseline_score, int batch);

}  // namespace perfcheck
