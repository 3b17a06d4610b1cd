#include "tests/simulation/team.hpp"

#include <algorithm>
#include <cmath>

#include "baselines/record/quoting.hpp"
#include "baselines/verdict/gate/decision.hpp"
#include "baselines/verdict/gate/outcome.hpp"
#include "baselines/verdict/gate/shards.hpp"
#include "baselines/verdict/gate/stored_rows.hpp"
#include "tests/simulation/simulated_pairs.hpp"

namespace perfcheck::simulation {
namespace {

enum stream : std::uint64_t { of_case, of_card, of_driver, of_run, of_pairs, of_upgrade, of_noise };

}  // namespace

class team::sequence final : public run_sequence {
 public:
  sequence(const team& owner, run_list runs) : owner_(owner), runs_(std::move(runs)) {
    keys = owner.keys_;
    for (const stored_run* run : runs_) headers.push_back(run->header);
  }

  std::vector<series_level> levels(std::uint32_t run) const override { return of(run).levels; }
  run_details details(std::uint32_t run) const override { return of(run).details; }
  run_record summary(std::uint32_t run) const override {
    run_record record{headers[run], details(run)};
    for (const series_level& level : levels(run))
      record.cases.emplace_back().name = keys[level.series].name;
    std::ranges::sort(record.cases, {}, &case_result::name);
    return record;
  }
  std::vector<paired_runs> pairs(std::uint32_t run) const override { return of(run).pairs; }

 private:
  const results& of(std::uint32_t run) const { return owner_.results_[runs_[run]->row]; }

  const team& owner_;
  run_list runs_;
};

team::team(const life_script& life) : life_(life), commits_(1) {
  for (std::size_t i = 0; i < life.cases; ++i) head().cases.push_back({"case" + std::to_string(i)});
}

void team::start_commit() {
  commits_.push_back(head());
  commits_.back().parents = {std::exchange(head_, commits_.size() - 1)};
}

// The first measured commit stays, so that there is always a baseline.
std::size_t team::ancestor(std::size_t steps) const {
  std::size_t found = head_;
  while (steps-- > 0 && found > 1) found = commits_[found].parents.front();
  return found;
}

void team::pull_merge(std::size_t commits) {
  const std::size_t fork = ancestor(commits);
  start_commit();
  head().parents.insert(head().parents.begin(), fork);
}

void team::force_push(std::size_t commits) { head_ = ancestor(commits); }

double team::driver_effect(std::size_t subject, std::size_t driver) const {
  double effect = 0;
  for (std::size_t each = 1; each <= driver; ++each) {
    dice luck{life_.seed, of_driver, subject, each};
    if (drivers_with_effect_[each])
      effect += luck.one_of({0, 0, 0.02, 0.05, 0.2, -0.02, -0.05, -0.2});
  }
  return effect;
}

const noise_world& team::world_of(std::size_t subject) const {
  static const noise_world quiet;
  return subject < life_.cases_in_world ? life_.world : quiet;
}

double team::expected_time(const commit& code, std::size_t subject, std::uint64_t card,
                           std::size_t driver) const {
  dice luck{life_.seed, of_card, subject, card};
  const double level = code.cases[subject].level;
  // A change is not quite the same size on every card.
  const double mismatch = level * luck.between(-0.01, 0.01);
  const double offset = world_of(subject).card_deviation > 0
                            ? world_of(subject).card_deviation * luck.normal()
                            : std::clamp(luck.between(-0.012, 0.012) + mismatch, -0.012, 0.012);
  return 1e5 * std::exp(level + code.cases[subject].by_question + offset +
                        driver_effect(subject, driver));
}

double team::round_time(std::size_t subject, double expected, dice& luck) const {
  const double deviation =
      dice{life_.seed, of_case, subject}.one_of({0.0005, 0.002, 0.002, 0.005, 0.01});
  const bool is_in_slow_mode = life_.has_awkward_cases && subject == 1 && luck.chance(0.3);
  const bool is_hit = is_flaky(subject) && luck.chance(0.01);
  return expected *
         std::exp(deviation * luck.normal() + (is_in_slow_mode ? 0.03 : 0) + (is_hit ? 0.1 : 0));
}

series_level team::measure_case(const night_script& night, std::size_t subject,
                                const results& run) {
  const std::string& name = head().cases[subject].name;
  const series_key key{.name = name,
                       .method = timing_method{"events/" + std::to_string(head().method + 2)},
                       .workload = std::to_string(head().workload)};
  const auto [number, is_new] = key_numbers_.try_emplace(key, keys_.size());
  if (is_new) keys_.push_back(key);
  dice luck{life_.seed, of_run, subject, night.number};
  if (is_flaky(subject) && luck.chance(0.03))
    return {.series = number->second, .status = case_status::failed};

  const noise_world& world = world_of(subject);
  const double deviation = dice{life_.seed, of_noise, subject}.between(world.least_run_deviation,
                                                                       world.most_run_deviation);
  const double expected =
      expected_time(head(), subject, run.card, run.driver) *
      std::exp(deviation * (world.has_heavy_tails ? luck.student_3() : luck.normal()) +
               world.drift_a_night * static_cast<double>(night.number));
  double sum = 0;
  double squares = 0;
  for (int round = 0; round < life_.rounds; ++round) {
    const double excess = round_time(subject, expected, luck) - expected;
    sum += excess;
    squares += excess * excess;
  }
  return {.series = number->second,
          .kind = world.kind,
          .rounds = life_.rounds,
          .samples = 30 * life_.rounds,
          .level = expected + sum / life_.rounds,
          .round_deviation = std::sqrt((squares - sum * sum / life_.rounds) / (life_.rounds - 1))};
}

run_details team::inputs_of_head() const {
  if (life_.knows == known_inputs::none) return {};
  const commit& code = commits_[head_];
  std::string digest;
  for (const case_truth& each : code.cases)
    digest += std::to_string(each.level - each.by_dependency) + " ";
  run_details details{.binaries = {{"bench", digest}}};
  if (life_.knows == known_inputs::binaries) return details;
  details.workloads["bench"] = {{"arguments", std::to_string(code.workload)}};
  details.inputs = {{.checkout = digest,
                     .dependencies = {{"library", {.version = std::to_string(code.dependency)}}}}};
  return details;
}

std::vector<std::optional<std::size_t>> team::measure(const night_script& night,
                                                      const std::vector<bool>& left_out,
                                                      bool loses_shard) {
  std::string filter;
  for (std::size_t i = 0; i < life_.cases; ++i) {
    if (left_out[i]) filter += (filter.empty() ? "-" : "|") + exact_filter(head().cases[i].name);
  }
  std::vector<std::optional<std::size_t>> drivers(life_.cases);
  for (int shard = loses_shard && life_.shards > 1 ? 1 : 0; shard < life_.shards; ++shard) {
    results& run = results_.emplace_back(results{.details = inputs_of_head()});
    run.card = life_.cards == 0 ? night.card + shard : (night.card + shard) % life_.cards;
    const bool waits = life_.upgrades_cards_in_turn && installed_drivers_.contains(run.card) &&
                       dice{life_.seed, of_upgrade, night.number}.chance(0.5);
    if (!waits) installed_drivers_[run.card] = drivers_with_effect_.size() - 1;
    run.driver = installed_drivers_[run.card];
    for (std::size_t i = 0; i < life_.cases; ++i) {
      if (left_out[i] || static_cast<int>(i) % life_.shards != shard) {
        run.details.unselected_cases.push_back(head().cases[i].name);
      } else if (run.levels.emplace_back(measure_case(night, i, run)).status == case_status::ok) {
        drivers[i] = run.driver;
      }
    }
    const auto row = static_cast<std::int64_t>(runs_.size());
    runs_.push_back({row,
                     {.id = std::to_string(row),
                      .date = row,
                      .commit = std::to_string(head_),
                      .branch = "main",
                      .gpu = "GPU",
                      .driver = std::to_string(run.driver),
                      .card = std::to_string(run.card),
                      .shard = {shard + 1, life_.shards},
                      .filter = filter}});
  }
  return drivers;
}

comparison team::compare() const {
  commit_chain chain{{"0", commits_.size()}};
  for (std::size_t each = head_; each > 0; each = commits_[each].parents.front())
    chain.emplace(std::to_string(each), chain.size());
  const auto ancestors = [&] {
    std::unordered_set<std::string> all;
    for (std::vector<std::size_t> open{head_}; !open.empty();) {
      const std::size_t each = open.back();
      open.pop_back();
      if (all.insert(std::to_string(each)).second)
        std::ranges::copy(commits_[each].parents, std::back_inserter(open));
    }
    return all;
  };
  run_list all;
  for (const stored_run& run : runs_) all.push_back(&run);
  const sequence runs{*this, runs_along(all, chain, "main", ancestors)};

  const gate_policy& policy = commits_[head_].policy;
  const auto first_run_that = [&](const auto& holds) {
    return static_cast<std::uint32_t>(std::ranges::find_if(runs.headers, holds) -
                                      runs.headers.begin());
  };
  sequence_plan plan;
  plan.baseline_end = plan.candidate_start = first_run_that(
      [&](const run_header& run) { return run.commit == runs.headers.back().commit; });
  for (std::size_t i = 0; i < policy.acceptances.size(); ++i) {
    plan.arrivals.push_back({first_run_that([&](const run_header& run) {
      return commits_[std::stoul(run.commit)].policy.acceptances.size() > i;
    })});
  }
  auto [rows, left_out] = judge_stored(runs, plan, policy);

  comparison result;
  result.cases = std::move(rows);
  platform_comparison& platform = result.platforms.emplace_back();
  platform.gpu = "GPU";
  platform.candidate = runs.headers.back();
  platform.left_out = std::move(left_out);
  if (auto lost = shard_obstacle(std::span{runs.headers}.subspan(plan.candidate_start)))
    platform.obstacles = {*lost};
  decide_outcome(result, false);
  return result;
}

bool team::confirm(const comparison& stored, const night_script& night) {
  std::map<std::pair<std::string, std::string>, std::map<std::string, double>> doubts;
  for (const case_verdict& row : stored.cases) {
    if (!needs_pairs(row) || row.verdict == verdict_kind::failed) continue;
    doubts[{row.candidate_run, row.baseline_commit}][row.name] = slowdown_to_rule_out(row);
  }
  for (const auto& [sides, suspected] : doubts) {
    const std::size_t row = std::stoul(sides.first);
    results& run = results_[row];
    // Both sides get today's question and dependencies.
    commit baseline = commits_[std::stoul(sides.second)];
    for (std::size_t i = 0; i < life_.cases; ++i) {
      baseline.cases[i].level += head().cases[i].by_dependency - baseline.cases[i].by_dependency;
      baseline.cases[i].by_question = head().cases[i].by_question;
    }
    const auto subject_of = [&](const std::string& name) {
      return static_cast<std::size_t>(std::ranges::find(head().cases, name, &case_truth::name) -
                                      head().cases.begin());
    };
    std::set<std::string> names;
    for (const auto& each : suspected) names.insert(each.first);
    const auto next_round = [&](const std::string& name, int pair, bool is_candidate) {
      const std::size_t subject = subject_of(name);
      dice luck{life_.seed, of_pairs, subject, night.number, 2U * pair + (is_candidate ? 1 : 0)};
      return sample_summary{.iqm_ns = round_time(subject,
                                                 expected_time(is_candidate ? head() : baseline,
                                                               subject, run.card, run.driver),
                                                 luck)};
    };
    paired_runs pairs = simulate_ab(names, next_round, {}, {}, suspected);
    for (case_result& each : pairs.baseline.cases)
      each.name = baseline.cases[subject_of(each.name)].name;
    pairs.baseline.header = pairs.candidate.header = runs_[row].header;
    pairs.baseline.header.commit = sides.second;
    run.pairs.push_back(std::move(pairs));
  }
  return !doubts.empty();
}

}  // namespace perfcheck::simulation
