#include "baselines/verdict/statistics/margins.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "baselines/verdict/constants.hpp"

namespace perfcheck {
namespace {

using namespace constants;

// What stands in for the noise until a history has shown it.
double stated_margin(const evidence& found) {
  if (!found.one_round) {
    const bool uses_host = found.kind == case_kind::transfer || found.kind == case_kind::host;
    return uses_host ? host_margin * found.caution : 0;
  }
  const bool is_transfer = found.kind == case_kind::transfer;
  return std::max(one_round_least_margin,
                  (is_transfer ? one_round_transfer_margin : one_round_margin) * found.caution);
}

class stored_margins {
 public:
  stored_margins(const evidence& found, const series_rule& rule)
      : found_(found),
        alarm_tail_(rule.alarm_tail),
        suite_(rule.suite),
        stated_(stated_margin(found)),
        least_(std::max(found.least_change, found.card_limit ? least_card_margin : 0)) {}

  double errors_to_alarm(const estimate& each) const {
    return std::max(t_critical(alarm_tail_, each.degrees_of_freedom),
                    found_.one_round && found_.knows_noise ? one_round_critical : 0);
  }
  double of_scatter(const estimate& each) const {
    return errors_to_alarm(each) * each.standard_error;
  }
  double of_noise(const estimate& each) const { return std::max(of_scatter(each), stated_); }
  double of(const estimate& each) const { return std::max({of_noise(each), least_, of_spikes()}); }
  double of_spikes() const { return spike_margin(suite_, found_.run_deviation); }

  // What the runs together must show. The fit's own error allows for a drift, and unchanged code
  // has none.
  double of_level() const {
    estimate level = found_.lasting;
    const double variance = squared(level.standard_error);
    level.standard_error = std::sqrt(
        std::max(variance / 2, variance - squared(found_.total.standard_error) / runs_in_a_level));
    return std::max(level.half_width(suite_.interval_tail()), stated_);
  }

  // An interval that lies above `must_see` stops the suite, so its noisy cases share the chance.
  double half_interval(const estimate& each, double must_see) const {
    const double own = t_critical(interval_tail, each.degrees_of_freedom) / errors_to_alarm(each);
    return std::max(own * of_noise(each), each.half_width(suite_.interval_tail()) - must_see);
  }

  // Where earlier runs have shown a slowdown, this one need only bear it out.
  double red(double notice) const {
    const double alone = std::max({found_.code.half_width(alarm_tail_), stated_, least_,
                                   of_spikes(), found_.card_limit.value_or(0),
                                   found_.has_unchanged_code ? least_visible_change : 0,
                                   beyond_recent_jumps * found_.recent_jump});
    const double lasting = found_.lasting.difference;
    if (!found_.has_lasted ||
        lasting <= std::max({of_noise(found_.lasting), found_.least_change,
                             of_spikes() / static_cast<double>(found_.lasting_runs)}))
      return alone;
    return std::min(alone,
                    std::max({found_.least_change, lasting / 2, found_.card_limit ? notice : 0}));
  }

  margin_basis basis() const {
    const double noise = std::max(of_noise(found_.code), of_spikes());
    if (found_.card_limit && found_.card_limit > std::max(stated_, found_.least_change))
      return margin_basis::unfamiliar_card;
    if (noise <= found_.least_change) return margin_basis::threshold;
    if (noise > stated_) return margin_basis::noise;
    return found_.one_round ? margin_basis::one_round : margin_basis::short_history;
  }

  // Under a stated margin: the change that stands out from the measured scatter, though it is not
  // red. Tight rounds of a transfer say little about its next run.
  double visible_change() const {
    const double scatter = of_scatter(found_.total);
    const bool is_known = scatter <= stated_ && found_.knows_scatter &&
                          found_.kind != case_kind::transfer && found_.cause == other_cause::none;
    return is_known ? std::max(scatter, least_visible_change)
                    : std::numeric_limits<double>::infinity();
  }

 private:
  const evidence& found_;
  double alarm_tail_;
  const suite_noise& suite_;
  double stated_;
  double least_;
};

void assess_stored(assessment& result, const evidence& found, const series_rule& rule) {
  const stored_margins margins{found, rule};
  const double total = found.total.difference;
  result.half_interval = margins.half_interval(found.total, result.must_see);
  result.notice_margin = std::min({margins.of(found.total), result.must_see + result.half_interval,
                                   std::max(found.passing_limit, found.least_change)});
  result.red_margin = margins.red(result.notice_margin);
  result.basis = margins.basis();

  // Red takes a slowdown both with and without the offsets of this card and set-up.
  const bool has_lasted_slower =
      found.has_lasted && found.lasting.difference > std::max(result.must_see, margins.of_level());
  const auto [least, most] = std::minmax(total, found.code.difference);
  if (least - found.unproven > result.red_margin) {
    result.stands = standing::slower;
    result.difference = least;
  } else if (total > result.notice_margin || found.regression_is_open || has_lasted_slower) {
    result.stands = standing::seems_slower;
  } else if (most < -result.red_margin) {
    result.stands = standing::faster;
  }

  // A faster card or driver could be hiding a slowdown of the same size.
  const bool could_hide = found.cause != other_cause::none && found.cause != other_cause::machine &&
                          found.cause != other_cause::proven_driver;
  const double reach = (could_hide ? std::abs(total) : total) + result.half_interval;
  const double visible = margins.visible_change();
  result.rules_out = std::max(result.notice_margin, reach) <= result.must_see ||
                     std::abs(total) + visible <= result.must_see;
  result.leans_slower = !result.rules_out &&
                        total > std::max(found.least_change,
                                         visible < result.must_see ? 0 : result.half_interval / 2);
}

void assess_paired(assessment& result, const evidence& found, const series_rule& rule) {
  const auto& [code, total] = std::pair{found.code, found.total};
  const double alarm =
      code.half_width(tail_of_one_look(found.alarm_tail.value_or(rule.alarm_tail)));
  result.red_margin = found.pairs < fewest_pairs_for_a_change
                          ? std::numeric_limits<double>::infinity()
                          : std::max(found.least_change, alarm);
  result.half_interval = total.half_width(interval_tail);
  const double limit = rule.is_traced_elapsed ? elapsed_limit(total.standard_error) : INFINITY;
  result.notice_margin =
      std::clamp(limit, found.least_change, found.least_change + result.half_interval);
  if (found.pairs < paired_looks.front()) return;

  if (code.difference > result.red_margin) {
    result.stands = standing::slower;
    result.difference = code.difference;
    result.half_interval = code.half_width(interval_tail);
  } else if (total.difference > result.notice_margin || found.cause == other_cause::proven_driver) {
    result.stands = standing::seems_slower;
  } else if (code.difference < -result.red_margin) {
    result.stands = standing::faster;
  }
  result.leans_slower = total.difference > std::max(found.least_change, result.half_interval);
  result.rules_out = !result.leans_slower && found.cause == other_cause::none &&
                     total.difference + total.half_width(ruling_out_tail) < result.must_see;
}

}  // namespace

assessment assess(const evidence& found, const series_rule& rule) {
  assessment result{
      .difference = found.total.difference,
      .must_see = std::max(rule.scale.difference_of(slowdown_never_missed), found.least_change)};
  found.pairs > 0 ? assess_paired(result, found, rule) : assess_stored(result, found, rule);
  return result;
}

void allow_for_rounding(assessment& result, const evidence& found, double rounding) {
  if (rounding == 0) return;
  result.half_interval += rounding;
  result.red_margin = std::max(result.red_margin, found.least_change + rounding);
  const bool is_a_change = result.stands == standing::slower || result.stands == standing::faster;
  if (is_a_change ? std::abs(result.difference) > found.least_change + rounding : !result.rules_out)
    return;
  result.rules_out = result.difference + rounding <= result.must_see;
  if (is_a_change) {
    const bool looks_slower = result.difference > 0 && !result.rules_out;
    result.stands = looks_slower ? standing::seems_slower : standing::on_level;
  }
  if (!result.rules_out) result.rounding = rounding;
}

bool is_implausible_gain(const evidence& found, const series_rule& rule) {
  return rule.is_time && !rule.is_from_timer && found.total.difference < -largest_printed_gain;
}

double spike_margin(const suite_noise& suite, double run_deviation) {
  return std::min(suite.spike_critical * run_deviation,
                  std::log1p(slowdown_never_missed) - rounding_slack);
}

double least_change_for(const series_rule& rule, case_kind kind, double baseline_score, int batch) {
  static const double floor_score = metric_scale{}.score_of(event_timer_floor_ns);
  const bool has_floor = rule.is_time && rule.is_from_timer && kind != case_kind::host;
  const double floor = has_floor ? std::exp(floor_score - baseline_score) / batch : 0;
  return (floor > rule.threshold ? std::max(rule.threshold, std::log1p(floor)) : rule.threshold) +
         rounding_slack;
}

}  // namespace perfcheck
