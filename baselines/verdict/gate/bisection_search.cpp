#include "baselines/verdict/gate/bisection_search.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace perfcheck {
namespace {

// Positions count from the good commit, which is 0.
class commit_search {
 public:
  commit_search(const std::string& good, const std::vector<suspect_commit>& commits,
                const std::set<std::string>& likely,
                const std::function<bisect_probe(const probe_question&)>& probe)
      : line_{{good, ""}}, likely_(likely), probe_(probe), slow_(static_cast<int>(commits.size())) {
    line_.insert(line_.end(), commits.begin(), commits.end());
  }

  bisection run(double threshold) {
    const bisect_probe whole = ask(0, slow_, threshold, std::nullopt);
    if (whole.finding != probe_finding::slower) return result_;
    // A commit is slow once it has a fifth of the whole slowdown. That finds the first of several
    // steps, and passes over the small shifts that any change of a binary's layout brings.
    cut_ = std::min(std::max(threshold, whole.change / 5), whole.change / 2);
    whole_ = against_good_[slow_] = whole;
    narrow();
    while (const auto reverted = where_step_was_reverted()) {
      fast_ = *reverted;
      slow_ = std::find_if(against_good_.upper_bound(fast_), against_good_.end(), [](auto& each) {
                return each.second.finding == probe_finding::slower;
              })->first;
      narrow();
    }
    const bisect_probe& first_slow = against_good_.at(slow_);
    result_.explains_part = whole.interval.low - first_slow.interval.high > cut_;
    conclude(fast_ == 0 ? first_slow : ask(fast_, slow_, cut_ / 2, cut_));
    return result_;
  }

 private:
  bisect_probe ask(int baseline, int commit, double threshold, std::optional<double> suspected) {
    return result_.probes.emplace_back(
        probe_({line_[baseline].hash, line_[commit].hash, threshold, suspected}));
  }

  const bisect_probe& against_good(int position) {
    if (!against_good_.contains(position))
      against_good_[position] = ask(0, position, cut_, whole_.change / 2);
    return against_good_.at(position);
  }

  void narrow() {
    while (const auto next = untried_near_middle()) {
      const probe_finding finding = against_good(*next).finding;
      if (finding == probe_finding::slower) slow_ = *next;
      if (finding == probe_finding::not_slower) fast_ = *next;
    }
  }

  // A commit that is far slower than the bad one was mended later. If it was mended wholly, the
  // slowdown that lasts is another commit's.
  std::optional<int> where_step_was_reverted() {
    const auto overshoots = [&](int position) {
      const bisect_probe& probe = against_good(position);
      return probe.has_change() && probe.interval.low - whole_.interval.high > cut_;
    };
    if (!overshoots(slow_)) return std::nullopt;
    for (int before = slow_, after = static_cast<int>(line_.size()) - 1; after - before > 1;) {
      const int middle = (before + after) / 2;
      if (against_good(middle).finding == probe_finding::not_slower) return middle;
      (overshoots(middle) ? before : after) = middle;
    }
    return std::nullopt;
  }

  std::optional<int> untried_near_middle() const {
    std::optional<int> best;
    const auto distance = [&](int position) {
      return std::pair{!likely_.contains(line_[position].hash),
                       std::abs(2 * position - fast_ - slow_)};
    };
    for (int position = fast_ + 1; position < slow_; ++position) {
      if (against_good_.contains(position)) continue;
      if (!best || distance(position) < distance(*best)) best = position;
    }
    return best;
  }

  void conclude(const bisect_probe& step) {
    result_.outcome = bisect_outcome::range;
    result_.step = step;
    if (step.finding != probe_finding::slower) {
      fast_ = 0;
      result_.step = against_good_.at(slow_);
      result_.cause = step.finding == probe_finding::not_slower ? range_cause::gradual
                                                                : range_cause::last_step_unproven;
    } else if (slow_ - fast_ > 1) {
      result_.cause = range_cause::commits_skipped;
    } else {
      result_.outcome = bisect_outcome::commit;
    }
    result_.last_good = line_[fast_].hash;
    result_.suspects.assign(line_.begin() + fast_ + 1, line_.begin() + slow_ + 1);
  }

  std::vector<suspect_commit> line_;
  const std::set<std::string>& likely_;
  const std::function<bisect_probe(const probe_question&)>& probe_;
  int fast_ = 0;
  int slow_;
  bisect_probe whole_;  // the bad commit against the good one
  double cut_ = 0;
  std::map<int, bisect_probe> against_good_;
  bisection result_;
};

}  // namespace

bisect_probe probe_from_verdict(const probe_question& question, const case_verdict& paired) {
  bisect_probe probe{question.baseline, question.commit, probe_finding::skipped};
  if (paired.reason.code == reason_code::same_code) {
    probe.finding = probe_finding::not_slower;
    return probe;
  }
  // A counter that leaves zero counts as doubled, as it does for an acceptance.
  const bool leaves_zero = !paired.change && paired.baseline_value == 0 && paired.candidate_value;
  if (!leaves_zero && (!paired.change || !paired.interval)) return probe;
  probe.change = paired.change.value_or(paired.verdict == verdict_kind::improved ? -1 : 1);
  probe.interval = paired.interval.value_or(change_interval{probe.change, probe.change});
  const bool ruled_out = question.suspected
                             ? !paired.looks_slower && probe.interval.high < *question.suspected
                             : paired.verdict != verdict_kind::inconclusive;
  probe.finding = paired.verdict == verdict_kind::regressed ? probe_finding::slower
                  : ruled_out                               ? probe_finding::not_slower
                                                            : probe_finding::unclear;
  return probe;
}

bisection search_commits(const std::string& good, const std::vector<suspect_commit>& commits,
                         double threshold, const std::set<std::string>& likely,
                         const std::function<bisect_probe(const probe_question&)>& probe) {
  return commit_search{good, commits, likely, probe}.run(threshold);
}

}  // namespace perfcheck
