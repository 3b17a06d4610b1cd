#pragma once

#include <optional>
#include <string>
#include <vector>

#include "baselines/model/case_result.hpp"
#include "baselines/model/policy.hpp"

namespace perfcheck {

struct round_limits {
  std::optional<int> exact_rounds;
  // For the rounds after the first few. By default 2 s or 4 s, or a third of what those took if
  // more.
  std::optional<double> budget_seconds;

  // How many rounds every case gets of a program that takes this long to start.
  int first_rounds(double start_seconds) const;
};

// Decides which cases of a run get another round.
class round_schedule {
 public:
  // `start_seconds` is that of the quickest program.
  round_schedule(const round_limits& limits, const gate_policy& policy, std::string gpu,
                 double start_seconds = 0);

  int first_rounds() const { return first_rounds_; }
  int rounds() const { return rounds_; }
  void count_round(double seconds);

  // After the first rounds: the cases whose level is not yet known well enough for their verdict,
  // or none if their round would not fit in the budget.
  std::vector<std::string> worth_another_round(const std::vector<case_result>& cases) const;

 private:
  bool has_settled(const case_result& result, case_metric metric) const;
  bool has_settled(const case_result& result) const;

  round_limits limits_;
  const gate_policy& policy_;
  std::string gpu_;
  int first_rounds_;
  int rounds_ = 0;
  double first_seconds_ = 0;
  double further_seconds_ = 0;
  double last_seconds_ = 0;
};

}  // namespace perfcheck
