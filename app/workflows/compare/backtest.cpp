#include "app/workflows/compare/backtest.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "app/workflows/compare/config_history.hpp"
#include "baselines/history/stored_sequence.hpp"
#include "baselines/record/case_name.hpp"
#include "baselines/record/summaries.hpp"
#include "baselines/verdict/gate/policy_rules.hpp"
#include "baselines/verdict/gate/series_table.hpp"
#include "baselines/verdict/levels/replay.hpp"

namespace perfcheck {
namespace {

// The shards of one job share a night.
std::vector<int> night_of_each(const std::vector<run_header>& runs) {
  std::vector<int> nights;
  std::set<int> shards;
  int night = 0;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (i > 0 && (runs[i].commit != runs[i - 1].commit || shards.contains(runs[i].shard.index))) {
      ++night;
      shards.clear();
    }
    shards.insert(runs[i].shard.index);
    nights.push_back(night);
  }
  return nights;
}

case_backtest summary_of_replay(const stored_series& series, const series_replay& replay) {
  constexpr std::size_t recent_nights = 30;
  case_backtest summary{
      series.subject.name, series.subject.metric, static_cast<int>(series.runs.size() - 1),
      static_cast<int>(replay.alarms.size()), static_cast<int>(replay.false_alarms.size())};
  const std::span<const double> headrooms{replay.headrooms};
  if (headrooms.empty()) return summary;
  const auto recent = headrooms.last(std::min(headrooms.size(), recent_nights));
  const double typical = median_of({recent.begin(), recent.end()});
  if (std::isfinite(typical)) summary.smallest_slowdown = series.scale.change_of(typical);
  const auto caught = std::count_if(headrooms.begin(), headrooms.end(), [&](double each) {
    return each < series.scale.difference_of(0.05);
  });
  summary.caught_at_5_percent = static_cast<double>(caught) / static_cast<double>(headrooms.size());
  return summary;
}

platform_backtest replay_platform(const project& here, const run_sequence& sequence,
                                  const gate_policy& policy, std::size_t gpu_models) {
  const std::vector<int> nights = night_of_each(sequence.headers);
  const auto arrivals = find_arrivals(here, policy.acceptances, sequence.headers, "");
  series_table table{sequence, policy};
  table.read();
  table.set_suite(
      static_cast<std::uint32_t>(std::ranges::find(nights, nights.back()) - nights.begin()),
      gpu_models);

  platform_backtest result{.gpu = sequence.headers.back().gpu, .nights = nights.back()};
  std::set<int> red;
  std::set<int> alarmed;
  std::set<int> falsely_alarmed;
  for (auto& [key, series] : table.series()) {
    if (series.runs.size() < 2) continue;
    const series_replay replay = replay_series(table.question_for(series, arrivals));
    result.cases.push_back(summary_of_replay(series, replay));
    for (const std::uint32_t run : replay.red_runs) red.insert(nights[run]);
    for (const std::uint32_t run : replay.alarms) alarmed.insert(nights[run]);
    for (const std::uint32_t run : replay.false_alarms) falsely_alarmed.insert(nights[run]);
  }
  std::ranges::stable_sort(result.cases, is_named_before, &case_backtest::name);
  result.red_nights = static_cast<int>(red.size());
  result.alarm_nights = static_cast<int>(alarmed.size());
  result.false_alarm_nights = static_cast<int>(falsely_alarmed.size());
  return result;
}

}  // namespace

std::vector<platform_backtest> backtest_gate(const project& here, const database& results,
                                             const backtest_request& request) {
  const std::vector<stored_run> stored = results.runs();
  const run_list runs =
      runs_of_branch({results, here.git}, baseline_worthy(ordinary_runs(stored)), request.branch);
  std::vector<std::string> gpus = gpus_of(runs);
  std::erase_if(
      gpus, [&](const std::string& gpu) { return request.gpu && !names_gpu(*request.gpu, gpu); });
  std::vector<platform_backtest> platforms;
  for (const std::string& gpu : gpus) {
    const stored_sequence sequence{results, runs_on_gpu(runs, gpu), stored};
    platform_backtest platform = replay_platform(here, sequence, request.policy, gpus.size());
    if (platform.nights > 0) platforms.push_back(std::move(platform));
  }
  return platforms;
}

}  // namespace perfcheck
