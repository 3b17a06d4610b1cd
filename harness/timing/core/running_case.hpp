#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "baselines/model/card_report.hpp"
#include "baselines/model/case_result.hpp"
#include "baselines/record/case_plan.hpp"
#include "harness/timing/core/nvtx_range.hpp"
#include "harness/timing/core/sampler.hpp"
#include "perfcheck/detail/core.hpp"

namespace perfcheck {

struct no_gpu_work : std::runtime_error {
  no_gpu_work() : std::runtime_error("the callable queues nothing on the GPU") {}
};

// A case from before its set-up until its report.
class running_case {
 public:
  using progress_sink = std::function<void(const std::string& name, const std::string& phase)>;
  using card_sink = std::function<void(const card_report&)>;

  running_case(case_plan plan, progress_sink on_progress, card_sink on_card);
  ~running_case();
  running_case(const running_case&) = delete;
  running_case& operator=(const running_case&) = delete;

  // Null outside `run_benchmarks`. A case's function gets nothing but Google Benchmark's state, so
  // this is how it finds its session.
  static running_case* current();

  const case_plan& plan() const { return plan_; }
  sampling_rule rule_for(const detail::case_definition& definition,
                         const sampling_rule& usual = {}) const;

  // Ends the last phase's range and opens this one's.
  void enter_phase(const std::string& phase);
  // Null for a warm-up sample, which has no index.
  std::unique_ptr<nvtx_range> range_of_sample(std::optional<int> index) const;
  void leave_phase() { phase_range_.reset(); }
  void report_progress(const std::string& phase) const;
  void report_card(const card_report& report) const { on_card_(report); }

  // Calls `take_samples`, and then the case's check.
  case_result take_checked(const detail::case_definition& definition,
                           const std::function<case_result(running_case&)>& take_samples);

  // For Google Benchmark's cases: checks the registration first, and keeps the result.
  detail::case_outcome measure(const detail::case_definition& definition, registered_for expected,
                               const std::function<case_result(running_case&)>& take_samples);
  void skip(const std::string& reason) { skip_reason_ = reason; }
  void fail(const std::string& cause) { failure_ = failure_.value_or(cause); }

  // What was measured, with what Google Benchmark then reported.
  case_result result(const std::vector<detail::reported_row>& rows) const;

 private:
  case_plan plan_;
  std::string name_;
  progress_sink on_progress_;
  card_sink on_card_;
  std::shared_ptr<void> gpu_scope_;
  std::optional<nvtx_range> case_range_;
  std::optional<nvtx_range> phase_range_;
  running_case* outer_;  // an autotuner times its candidates during a case
  std::optional<case_result> measured_;
  std::optional<std::string> skip_reason_;
  std::optional<std::string> failure_;
};

// The two ways to take samples. Only a program that links the GPU half has the second.
case_result sample_on_host(const detail::case_definition& definition, running_case& running);
case_result sample_on_gpu(const detail::case_definition& definition, running_case& running);

// `running_case::measure` on the current case, with any exception turned into the outcome's error.
detail::case_outcome measure_current_case(
    const detail::case_definition& definition, registered_for expected,
    const std::function<case_result(running_case&)>& take_samples);

}  // namespace perfcheck
