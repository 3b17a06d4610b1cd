#include "harness/timing/core/running_case.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "baselines/record/case_name.hpp"
#include "baselines/record/summaries.hpp"
#include "harness/case_messages.hpp"
#include "harness/timing/core/session.hpp"

namespace perfcheck {
namespace {

running_case* current_case = nullptr;

case_result plain_result(const std::string& benchmark_name,
                         const std::vector<detail::reported_row>& rows) {
  std::vector<float> samples_ns;
  for (const detail::reported_row& row : rows) {
    // A case may be registered to report nothing but aggregates.
    if (row.aggregate == (rows.front().aggregate.empty() ? "" : "median")) {
      samples_ns.push_back(static_cast<float>(row.real_ns));
    }
  }
  return {.kind = has_name_part(benchmark_name, "manual_time") ? case_kind::gpu : case_kind::host,
          .method = methods::google_benchmark,
          .rounds = {make_round(0, std::move(samples_ns))}};
}

void end_without_time(case_result& result, case_status status, const std::string& message) {
  result.status = status;
  result.message = message;
  result.rounds.clear();
}

}  // namespace

running_case::running_case(case_plan plan, progress_sink on_progress, card_sink on_card)
    : plan_(std::move(plan)),
      name_(registered_case_name(plan_.benchmark_name)),
      on_progress_(std::move(on_progress)),
      on_card_(std::move(on_card)),
      outer_(std::exchange(current_case, this)) {
  if (plan_.has_ranges) case_range_.emplace(name_);
  enter_phase("set-up");
  const auto& enter_gpu_case = linked_gpu_half().enter_case;
  if (enter_gpu_case && registration_of(plan_.benchmark_name) == registered_for::gpu)
    gpu_scope_ = enter_gpu_case(plan_.footprint);
}

running_case::~running_case() { current_case = outer_; }

running_case* running_case::current() { return current_case; }

sampling_rule running_case::rule_for(const detail::case_definition& definition,
                                     const sampling_rule& usual) const {
  // A rule without a precision is meant to use its whole budget.
  const auto or_looser = [&](double precision) {
    return definition.precision.value_or(precision > 0 ? std::max(precision, plan_.precision) : 0);
  };
  return {.exact_count = plan_.samples,
          .precision = or_looser(usual.precision),
          .budget_seconds = definition.budget_seconds.value_or(usual.budget_seconds),
          .fine_precision = or_looser(usual.fine_precision)};
}

void running_case::enter_phase(const std::string& phase) {
  leave_phase();
  report_progress(phase);
  if (plan_.has_ranges) phase_range_.emplace(phase);
}

std::unique_ptr<nvtx_range> running_case::range_of_sample(std::optional<int> index) const {
  return index && plan_.has_ranges ? std::make_unique<nvtx_range>("sample", *index) : nullptr;
}

void running_case::report_progress(const std::string& phase) const {
  if (on_progress_) on_progress_(name_, phase);
}

case_result running_case::take_checked(
    const detail::case_definition& definition,
    const std::function<case_result(running_case&)>& take_samples) {
  case_result result = take_samples(*this);
  if (plan_.verify && definition.check) {
    enter_phase("check");
    if (!definition.check()) throw std::runtime_error(failed_check);
  }
  leave_phase();
  report_progress("clean-up");
  result.bytes = definition.bytes;
  result.operations = definition.operations;
  return result;
}

detail::case_outcome running_case::measure(
    const detail::case_definition& definition, registered_for expected,
    const std::function<case_result(running_case&)>& take_samples) {
  if (registration_of(plan_.benchmark_name) != expected) {
    throw std::logic_error(std::string{"register this case with ->Apply(perfcheck::"} +
                           (expected == registered_for::gpu ? "on_gpu)" : "on_host)"));
  }
  case_result result = take_checked(definition, take_samples);
  round_result& round = result.rounds.front();
  const bool unheld = ran_unheld(result);
  detail::case_outcome outcome{.seconds = round.summary.iqm_ns * 1e-9,
                               .counters = round.counters,
                               .label = unheld ? "unheld" : result.message};
  if (measured_) {  // a further repetition in this process
    std::vector<float> samples_ns = measured_->rounds.front().samples_ns;
    samples_ns.insert(samples_ns.end(), round.samples_ns.begin(), round.samples_ns.end());
    round = make_round(0, std::move(samples_ns));
  }
  measured_ = std::move(result);
  return outcome;
}

case_result running_case::result(const std::vector<detail::reported_row>& rows) const {
  case_result result = measured_ ? *measured_ : plain_result(plan_.benchmark_name, rows);
  result.name = name_;
  const registered_for registered = registration_of(plan_.benchmark_name);
  if (!measured_ && registered != registered_for::plain && rows.front().real_ns <= 0) {
    result.kind = registered == registered_for::gpu ? case_kind::device : case_kind::host;
    result.method = registered == registered_for::gpu ? methods::events : methods::clock;
  }

  const auto stopped = std::find_if(rows.begin(), rows.end(),
                                    [](const auto& row) { return row.failed || row.skipped; });
  const double time_ns = level_ns(result);
  if (failure_) {  // the rows may be aggregates of the repetitions that went well
    end_without_time(result, case_status::failed, *failure_);
  } else if (skip_reason_) {
    end_without_time(result, case_status::skipped, *skip_reason_);
  } else if (stopped != rows.end()) {
    end_without_time(result, stopped->failed ? case_status::failed : case_status::skipped,
                     stopped->message);
  } else if (!std::isfinite(time_ns) || time_ns <= 0) {
    end_without_time(result, case_status::failed, "gave no usable time");
  } else {
    result.median_ns = result.rounds.front().summary.median_ns;
    for (const auto& [counter, value] : rows.front().counters) {
      const bool restates_time = counter == "bytes_per_second" || counter == "items_per_second";
      if (std::isfinite(value) && !(measured_ && restates_time)) {
        result.rounds.front().counters[counter] = value;
      }
    }
  }
  return result;
}

detail::case_outcome measure_current_case(
    const detail::case_definition& definition, registered_for expected,
    const std::function<case_result(running_case&)>& take_samples) {
  if (current_case == nullptr) {
    return {.error = "end the program with PERFCHECK_MAIN() in place of BENCHMARK_MAIN()"};
  }
  try {
    return current_case->measure(definition, expected, take_samples);
  } catch (const std::exception& failure) {
    const std::string message = *failure.what() != '\0' ? failure.what() : "threw an exception";
    current_case->fail(message);
    return {.error = message};
  }
}

void detail::note_skip(const std::string& reason) {
  if (current_case != nullptr) current_case->skip(reason);
}

}  // namespace perfcheck
