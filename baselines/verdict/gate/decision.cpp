#include "baselines/verdict/gate/decision.hpp"

#include <algorithm>
#include <cmath>

#include "baselines/record/summaries.hpp"
#include "baselines/verdict/constants.hpp"
#include "baselines/verdict/levels/acceptance.hpp"
#include "baselines/verdict/statistics/evidence.hpp"

namespace perfcheck {
namespace {

struct ruling {
  verdict_kind verdict;
  reason_code reason;
  step_kind step = step_kind::none;
};

// Names what sets the baseline apart, or else gives `otherwise`.
reason_code reason_from_cause(const case_verdict& row, const evidence& found,
                              reason_code otherwise) {
  switch (found.cause) {
    case other_cause::card: return reason_code::other_card;
    case other_cause::machine: return reason_code::same_inputs;
    case other_cause::proven_driver: return reason_code::driver_slowdown;
    case other_cause::setup:
      if (found.pairs > 0) return reason_code::method_changed;
      return row.reason.baseline_driver != row.driver || row.reason.is_timed_alike
                 ? reason_code::other_driver
                 : reason_code::other_method;
    default: return otherwise;
  }
}

reason_code reason_from_margin(const assessment& result, reason_code otherwise) {
  if (result.basis == margin_basis::one_round) return reason_code::one_round;
  return result.basis == margin_basis::short_history ? reason_code::short_history : otherwise;
}

reason_code reason_for_regression(const case_verdict& row, const series_finding& finding) {
  if (row.paired) return reason_code::paired_slower;
  if (finding.open && finding.open->is_creep) return reason_code::creep;
  return finding.was_open ? reason_code::open_regression : reason_code::slower;
}

reason_code reason_for_suspicion(const case_verdict& row, const evidence& found,
                                 const assessment& result) {
  if (row.paired) return reason_from_cause(row, found, reason_code::paired_looks_slower);
  if (found.regression_is_open) return reason_code::open_regression;
  if (found.cause == other_cause::lucky_baseline) return reason_code::lucky_baseline;
  return reason_from_cause(row, found, reason_from_margin(result, reason_code::noisy));
}

ruling rule_on(const case_verdict& row, const series_finding& finding) {
  using enum verdict_kind;
  const evidence& found = finding.found;
  const assessment& result = finding.assessed;
  const step_kind settle = row.paired ? step_kind::measure_more_pairs : step_kind::confirm;
  if (finding.only_evidence) {
    const bool is_same = result.stands == standing::on_level && result.rules_out;
    return {is_same ? unchanged : skipped, *finding.only_evidence};
  }
  if (found.cause == other_cause::disturbance)
    return {inconclusive, reason_code::disturbed, step_kind::run};
  if (finding.has_unlike_commas) return {inconclusive, reason_code::unlike_commas};
  if ((result.is_slow() || finding.is_unlinked) && finding.accepted_by)
    return {accepted, reason_code::accepted};
  if (result.stands == standing::slower) {
    return {regressed, reason_for_regression(row, finding),
            finding.is_upgrades_doing ? step_kind::none : step_kind::profile};
  }
  if (finding.is_implausible_gain)
    return {inconclusive, reason_code::implausible_gain, step_kind::accept};
  if (finding.is_unlinked && row.metric.is_position())
    return {inconclusive, reason_code::other_count, step_kind::accept};
  if (finding.is_unlinked) {
    const bool pairs_cannot_tell = row.paired || finding.is_upgrades_doing;
    return {inconclusive, reason_code::other_workload,
            pairs_cannot_tell ? step_kind::accept : settle};
  }
  if (result.rounding > 0)
    return {inconclusive, reason_code::few_digits,
            result.is_slow() ? step_kind::accept : step_kind::none};
  if (result.stands == standing::seems_slower) {
    const reason_code reason = reason_for_suspicion(row, found, result);
    const bool pairs_cannot_tell = finding.is_upgrades_doing ||
                                   reason == reason_code::driver_slowdown ||
                                   reason == reason_code::method_changed;
    return {inconclusive, reason, pairs_cannot_tell ? step_kind::accept : settle};
  }
  if (result.stands == standing::faster)
    return {improved, row.paired ? reason_code::paired_faster : reason_code::faster};
  if (result.rules_out && row.reason.former_kind) return {unchanged, reason_code::kind_changed};
  if (result.rules_out && row.paired) return {unchanged, reason_code::paired_same};
  if (result.rules_out) {
    const bool only_stands_out = result.notice_margin > result.must_see;
    const reason_code plain = only_stands_out
                                  ? reason_from_margin(result, reason_code::within_margin)
                                  : reason_code::within_margin;
    return {unchanged, found.cause == other_cause::proven_driver
                           ? plain
                           : reason_from_cause(row, found, plain)};
  }
  if (row.paired) {
    const reason_code noisy =
        result.leans_slower ? reason_code::paired_looks_slower : reason_code::paired_too_noisy;
    return {inconclusive, reason_from_cause(row, found, noisy),
            found.cause == other_cause::none ? settle : step_kind::run};
  }
  const reason_code noisy = reason_from_margin(result, reason_code::noisy);
  const step_kind sharpen = row.is_elapsed() ? step_kind::none : step_kind::measure_pairs;
  return {inconclusive,
          found.cause == other_cause::proven_driver ? noisy : reason_from_cause(row, found, noisy),
          result.leans_slower ? settle : sharpen};
}

void give_figures(case_verdict& row, const series_finding& finding, const metric_scale& scale) {
  const assessment& result = finding.assessed;
  // Pairs that looked the same stopped early, and would have gone on had they not.
  const bool has_margin = std::isfinite(result.red_margin) &&
                          !(row.paired && result.rules_out && result.stands == standing::on_level);
  const bool could_be_red =
      result.stands == standing::slower || finding.found.cause != other_cause::setup;
  const double unexplained = std::max(0.0, result.difference - finding.found.code.difference);
  if (has_margin)
    row.margin =
        scale.change_of(could_be_red ? result.red_margin + unexplained : result.notice_margin);
  if (row.baseline_value <= 0 && row.baseline_value != row.candidate_value) return;
  constexpr double digits = 1e12;  // the way through logarithms blurs the rest
  row.change = std::round(scale.change_of(result.difference) * digits) / digits + 0.0;
  if (finding.found.pairs == 1) return;
  const double half = result.half_interval + 1 / digits;
  row.interval = {scale.change_of(result.difference - half),
                  scale.change_of(result.difference + half)};
}

// A source counts as the cause if it can account for this share of a change or a scatter.
constexpr double telling_share = 0.5;
// Below this, the launch delay and the timer's steps are much of a sample.
constexpr double short_case_ns = 20'000;

// Time can follow the clock at most in inverse proportion.
std::optional<clock_change> clock_behind(double change, const case_result& baseline,
                                         const case_result& candidate) {
  const clock_change clocks{mean_of(values_by_round(baseline, clock_metric)),
                            mean_of(values_by_round(candidate, clock_metric))};
  if (clocks.baseline_mhz <= 0 || clocks.candidate_mhz <= 0 || change == 0) return std::nullopt;
  const double share = std::log(clocks.baseline_mhz / clocks.candidate_mhz) / std::log1p(change);
  return share > telling_share ? std::optional{clocks} : std::nullopt;
}

double sampling_share(const case_result& result) {
  double squares = 0;
  for (const round_result& round : result.rounds)
    squares += squared(round.summary.standard_error_ns);
  return std::sqrt(squares / static_cast<double>(result.rounds.size())) / level_ns(result);
}

noise_source source_of_noise(const case_result& result) {
  using enum noise_source;
  if (std::ssize(result.rounds) < constants::paired_looks.front()) return few_rounds;
  if (result.kind == case_kind::host) return busy_host;
  if (result.kind == case_kind::transfer) return ran_unheld(result) ? waits_for_host : copies;

  const double scatter = relative_deviation(values_by_round(result, time_metric));
  if (scatter < constants::quiet_round_deviation) return between_runs;
  if (!result.method.is_event_timing()) return between_processes;
  if (relative_deviation(values_by_round(result, clock_metric)) > telling_share * scatter)
    return sm_clock;
  if (result.batch == 1 && level_ns(result) < short_case_ns) return short_case;
  return sampling_share(result) > telling_share * scatter ? samples : between_processes;
}

bool is_held_up_by_noise(const case_verdict& row) {
  using enum reason_code;
  const reason_code code = row.reason.code;
  return row.verdict == verdict_kind::inconclusive &&
         (code == noisy || code == one_round || code == short_history || code == paired_too_noisy ||
          code == paired_looks_slower ||
          (row.reason.basis == margin_basis::noise && row.margin > row.reason.must_see));
}

step_kind step_towards_cause(const case_verdict& row, const step_options& options) {
  const next_step& step = row.step;
  const commit_chain* chain = options.chain;
  const bool has_range =
      chain != nullptr && chain->contains(step.bad) && !step.good.empty() && step.good != step.bad;
  const bool is_one_commit =
      has_range && chain->contains(step.good) && chain->at(step.good) == chain->at(step.bad) + 1;
  const bool is_profiled =
      row.method.can_be_profiled() && (is_one_commit || (row.paired && !has_range));
  if ((row.metric.is_time() || row.is_elapsed()) && is_profiled) return step_kind::profile;
  if (has_range && (row.is_duration() || (row.metric.is_footprint_counter() && !is_one_commit)))
    return step_kind::bisect;
  // A footprint is exact, and the row tells what in it changed.
  return row.paired || row.metric.is_footprint_counter() ? step_kind::none : step_kind::confirm;
}

step_kind possible_step(const case_verdict& row, const step_options& options) {
  using enum step_kind;
  const step_kind wanted = row.step.kind;
  if (wanted == run) return options.can_run ? run : show_history;
  if (wanted == show_history && row.paired) return none;
  if (wanted == none || wanted == accept || wanted == show_history) return wanted;
  if (!options.can_measure_baseline)
    return options.can_run && wanted != profile ? run_more_rounds : show_history;
  const step_kind chosen = wanted == profile ? step_towards_cause(row, options) : wanted;
  // Results without a GPU model cannot be matched to a card here.
  return chosen == confirm && row.gpu == unspecified_key ? measure_pairs : chosen;
}

}  // namespace

void decide(case_verdict& row, const series_finding& finding, const metric_scale& scale,
            const gate_policy& policy) {
  const assessment& result = finding.assessed;
  row.paired = finding.is_paired();
  const auto [verdict, code, step] = rule_on(row, finding);
  const bool has_no_size =
      finding.has_unlike_commas || (finding.is_unlinked && verdict != verdict_kind::regressed);
  if (!has_no_size) give_figures(row, finding, scale);
  row.verdict = verdict;
  row.step.kind = step;
  row.blocks_pass = verdict == verdict_kind::inconclusive && (result.is_slow() || has_no_size) &&
                    code != reason_code::disturbed;
  row.looks_slower = verdict == verdict_kind::inconclusive && !has_no_size &&
                     (result.is_slow() || result.leans_slower) &&
                     code != reason_code::driver_slowdown;
  if (verdict == verdict_kind::regressed || (row.blocks_pass && !finding.has_unlike_commas))
    row.size_to_accept = size_to_accept(finding, scale);

  verdict_reason& reason = row.reason;
  reason.code = code;
  reason.basis = result.basis;
  reason.is_upgrades_doing = finding.is_upgrades_doing;
  reason.must_see = scale.change_of(result.must_see);
  reason.rounding = result.rounding;
  reason.too_small_acceptance = scale.change_of(finding.too_small_acceptance);
  if (verdict == verdict_kind::accepted)
    reason.quoted = policy.acceptances[*finding.accepted_by].reason;
  if (has_no_size) return;
  const double besides = finding.found.total.difference - result.difference;
  if (besides > result.notice_margin) reason.unattributed = scale.change_of(besides);
  const double refuted = finding.stored_difference - finding.found.total.difference;
  if (row.paired && reason.has_like_workload && refuted > result.notice_margin)
    reason.refuted = scale.change_of(finding.stored_difference);
}

bool needs_pairs(const case_verdict& row, bool strict) {
  if (row.paired || row.baseline_commit.empty() || row.candidate_run.empty()) return false;
  if (row.verdict == verdict_kind::failed || row.verdict == verdict_kind::regressed ||
      row.looks_slower || row.blocks_pass)
    return true;
  return row.candidate_value &&
         (row.reason.baseline_driver != row.driver || !row.reason.is_timed_alike ||
          (strict && row.verdict == verdict_kind::inconclusive));
}

double slowdown_to_rule_out(const case_verdict& row) {
  const bool is_suspect = row.change && (row.size_to_accept || row.looks_slower);
  return is_suspect ? std::min(*row.change, constants::slowdown_never_missed)
                    : constants::slowdown_never_missed;
}

bool is_worth_diagnosing(const case_verdict& row) {
  return row.metric.is_time() && row.change && row.verdict != verdict_kind::unchanged &&
         row.reason.code != reason_code::disturbed && !row.is_only_evidence();
}

void diagnose(case_verdict& row, const case_result& baseline, const case_result& candidate) {
  if (!is_worth_diagnosing(row)) return;
  const bool shows_change = row.verdict != verdict_kind::inconclusive || row.looks_slower;
  if (shows_change) row.reason.clock = clock_behind(*row.change, baseline, candidate);
  // Pairs tell a card that was held down from code that draws more power.
  if (row.reason.clock && !row.paired && row.step.kind == step_kind::profile)
    row.step.kind = step_kind::confirm;
  if (is_held_up_by_noise(row)) row.reason.noise = source_of_noise(candidate);
}

void aim_step(case_verdict& row, const step_options& options) {
  next_step& step = row.step;
  const bool seeks_cause = step.kind == step_kind::profile && row.began;
  step.case_name = row.name;
  step.metric = row.metric;
  step.on_host = row.driver == host_driver;
  step.good = seeks_cause ? row.began->last_good : row.baseline_commit;
  step.bad = seeks_cause ? row.began->first_bad : options.candidate_commit;
  if (step.good == unspecified_key) step.good.clear();
  step.kind = possible_step(row, options);
}

}  // namespace perfcheck
