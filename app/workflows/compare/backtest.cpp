#include "app/workflows/compare/backtest.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "app/workflows/stored/acceptance_arrivals.hpp"
#include "app/workflows/stored/stored_pairs.hpp"
#include "baselines/verdict/replay.hpp"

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

class platform_replay {
 public:
  platform_replay(const database& results, const gate_policy& policy, const run_list& runs,
                  const std::vector<stored_pair>& pairs)
      : policy_(policy), table_(results, policy, runs.front()->header.gpu) {
    for (std::uint32_t position = 0; position < runs.size(); ++position) {
      headers_.push_back(runs[position]->header);
      table_.read(*runs[position], position);
      read_pairs_of(table_, pairs, headers_.back(), position);
    }
    nights_ = night_of_each(headers_);
  }

  platform_backtest run(const project& here, std::size_t platform_count) {
    const std::string& tip = headers_.back().commit;
    const commit_chain chain =
        here.git && here.git->resolve(tip) == tip ? chain_from(*here.git, tip) : commit_chain{};
    const acceptance_schedule schedule{policy_, find_arrivals(here, policy_, tip, chain, ""), chain,
                                       headers_};
    const auto last_night = static_cast<std::uint32_t>(
        std::find(nights_.begin(), nights_.end(), nights_.back()) - nights_.begin());
    const critical_values critical{table_.newest_since(last_night, false).size() * platform_count};
    const double suite_deviation = suite_round_deviation(table_.newest_since(last_night, true));

    platform_backtest result{.gpu = headers_.back().gpu, .nights = nights_.back()};
    for (auto& [key, series] : table_.series()) {
      if (series.runs.size() < 2) continue;
      series.forget_cards_if_exact();
      series_question question{.runs = series.runs,
                               .rule = rule_for(series, policy_, critical, suite_deviation),
                               .bridges = series.bridges};
      schedule.add_allowances(question, series, series.runs.back().run);
      const series_replay replay = replay_series(question);
      result.cases.push_back(summary_of_replay(series, replay));
      for (const std::uint32_t run : replay.red_runs) red_.insert(nights_[run]);
      for (const std::uint32_t run : replay.alarms) alarmed_.insert(nights_[run]);
      for (const std::uint32_t run : replay.false_alarms) falsely_alarmed_.insert(nights_[run]);
    }
    result.red_nights = static_cast<int>(red_.size());
    result.alarm_nights = static_cast<int>(alarmed_.size());
    result.false_alarm_nights = static_cast<int>(falsely_alarmed_.size());
    return result;
  }

 private:
  const gate_policy& policy_;
  series_table table_;
  std::vector<run_header> headers_;
  std::vector<int> nights_;
  std::set<int> red_;
  std::set<int> alarmed_;
  std::set<int> falsely_alarmed_;
};

}  // namespace

std::vector<platform_backtest> backtest_gate(const project& here, const database& results,
                                             const backtest_request& request) {
  const std::vector<stored_run> stored = results.runs();
  const run_list runs =
      runs_of_branch(here, results, baseline_worthy(ordinary_runs(stored)), request.branch);
  std::vector<std::string> gpus = gpus_of(runs);
  std::erase_if(
      gpus, [&](const std::string& gpu) { return request.gpu && !names_gpu(*request.gpu, gpu); });
  std::vector<platform_backtest> platforms;
  for (const std::string& gpu : gpus) {
    platform_backtest platform =
        platform_replay{results, request.policy, runs_on_gpu(runs, gpu), usable_pairs(stored, gpu)}
            .run(here, gpus.size());
    if (platform.nights > 0) platforms.push_back(std::move(platform));
  }
  return platforms;
}

}  // namespace perfcheck
