#include "app/workflows/compare/load_history.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <set>

#include "baselines/footprint/causes.hpp"
#include "baselines/history/stored_sequence.hpp"
#include "baselines/record/case_name.hpp"
#include "baselines/record/footprint_record.hpp"
#include "baselines/verdict/gate/policy_rules.hpp"
#include "baselines/verdict/gate/series_table.hpp"
#include "baselines/verdict/levels/change_points.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

// An old commit that was measured late belongs where the branch has it.
void put_in_branch_order(run_list& runs, const run_list& branch) {
  const std::set<const stored_run*> members{branch.begin(), branch.end()};
  auto next = branch.begin();
  for (const stored_run*& run : runs) {
    if (members.contains(run)) run = *next++;
  }
}

void keep_newest_of_each_gpu(run_list& runs, int count) {
  if (count < 1) throw user_error("--last must be 1 or more");
  std::map<std::string, int> still_to_come;
  for (const stored_run* run : runs) ++still_to_come[run->header.gpu];
  run_list kept;
  for (const stored_run* run : runs) {
    if (still_to_come[run->header.gpu]-- <= count) kept.push_back(run);
  }
  runs = std::move(kept);
}

struct shown_runs {
  run_list runs;
  std::set<const stored_run*> on_branch;  // only these make change points
};

shown_runs runs_to_show(const project& here, const database& results,
                        const std::vector<stored_run>& stored, const history_request& request) {
  shown_runs shown;
  for (const stored_run& run : stored) {
    const bool is_asked = !request.gpu || names_gpu(*request.gpu, run.header.gpu);
    if (is_asked && run.header.purpose == run_purpose::ordinary) shown.runs.push_back(&run);
  }
  if (request.branch) shown.runs = runs_of_branch({results, here.git}, shown.runs, request.branch);
  for (const std::string& gpu : gpus_of(shown.runs)) {
    run_list branch = runs_on_gpu(shown.runs, gpu);
    if (!request.branch) branch = runs_of_branch({results, here.git}, branch, std::nullopt);
    put_in_branch_order(shown.runs, branch);
    shown.on_branch.insert(branch.begin(), branch.end());
  }
  if (request.last) keep_newest_of_each_gpu(shown.runs, *request.last);
  return shown;
}

void add_shape(case_history& history, const series_shape& shape,
               const std::vector<std::uint32_t>& positions) {
  const auto change_at = [&](const level_step& step) {
    const auto point =
        std::ranges::lower_bound(history.points, positions[step.run], {}, &history_point::run);
    return change_point{static_cast<std::uint32_t>(point - history.points.begin()),
                        metric_scale{}.change_of(step.difference)};
  };
  std::ranges::transform(shape.steps, std::back_inserter(history.changes), change_at);
  std::ranges::transform(shape.driver_steps, std::back_inserter(history.driver_changes), change_at);
  if (shape.recent_deviation) history.noise = std::expm1(1.96 * *shape.recent_deviation);
}

void add_point(case_history& history, const history_point& point, const series_key& key) {
  std::vector<history_timing>& timings = history.timings;
  if (point.status == case_status::ok && (timings.empty() || timings.back().method != key.method ||
                                          timings.back().cache != key.cache)) {
    timings.push_back({static_cast<std::uint32_t>(history.points.size()), key.method, key.cache});
  }
  history.points.push_back(point);
}

// Records a counter's value at the next point, unless it is as before.
void add_counter_value(std::vector<counter_step>& steps, std::uint32_t point,
                       std::optional<double> value) {
  if (value != (steps.empty() ? std::nullopt : steps.back().value)) steps.push_back({point, value});
}

// One GPU model's part of the history. Its runs are numbered as its sequence has them.
class platform_history {
 public:
  platform_history(const run_sequence& sequence, series_table& table, const shown_runs& shown)
      : sequence_(sequence), table_(table) {
    for (std::uint32_t position = 0; position < shown.runs.size(); ++position) {
      const stored_run* run = shown.runs[position];
      own_runs_.push_back(static_cast<std::uint32_t>(positions_.size()));
      if (run->header.gpu != sequence.headers.front().gpu) continue;
      positions_.push_back(position);
      makes_steps_.push_back(shown.on_branch.contains(run) && !set_aside_because(*run));
    }
    table.read([&](std::uint32_t run, const series_table::routed_level& each) {
      const series_level& level = each.second;
      results_[each.first].push_back(
          {{positions_[run], level.status, level.level, level.median}, level.series});
    });
    table.set_suite(0, 1);
  }

  void add_cases_to(result_history& history) {
    for (auto& [key, series] : table_.series()) {
      if (series.subject.metric.is_time() && results_.contains(&series))
        history.cases.push_back(history_of(series));
    }
  }

 private:
  case_history history_of(stored_series& series) {
    const std::vector<series_key>& keys = sequence_.keys;
    const std::uint32_t newest =
        series.runs.empty() ? series.newest.series : series.runs.back().series;
    // A history has one axis.
    const auto has_another_unit = [&](std::uint32_t other) {
      return other != newest && keys[other].method.rate_unit() != keys[newest].method.rate_unit();
    };
    case_history history{series.subject.name, series.subject.gpu, series.newest.kind,
                         keys[newest].method};
    for (const auto& [point, number] : std::exchange(results_[&series], {})) {
      if (point.status != case_status::ok || !has_another_unit(number))
        add_point(history, point, keys[number]);
    }
    std::erase_if(series.runs, [&](const observation& each) {
      return !makes_steps_[each.run] || has_another_unit(each.series);
    });
    if (!series.runs.empty())
      add_shape(history, find_shape(table_.question_for(series, {})), positions_);
    if (!series.footprints.empty()) add_footprints(history, series);
    add_own_counters(history);
    return history;
  }

  // Their counters, and a mark where the footprint changed between two runs that make steps.
  void add_footprints(case_history& history, const stored_series& series) {
    const case_footprint* previous = nullptr;
    const case_footprint* on_branch = nullptr;
    std::uint32_t last_on_branch = 0;
    for (std::uint32_t point = 0; point < history.points.size(); ++point) {
      const std::uint32_t run = own_runs_[history.points[point].run];
      const case_footprint* now = sequence_.footprint(series.footprint_in(run)).get();
      if (std::exchange(previous, now) != now) {
        for (const case_metric counter : footprint_counters) {
          add_counter_value(history.counters[counter.text()], point,
                            now != nullptr ? footprint_counter(*now, counter) : std::nullopt);
        }
      }
      if (now == nullptr || !makes_steps_[run]) continue;
      if (on_branch != nullptr && on_branch != now) {
        if (cause_list causes = causes_between(*on_branch, *now); !causes.empty())
          history.footprint_changes.push_back({point, last_on_branch, std::move(causes)});
      }
      on_branch = now;
      last_on_branch = point;
    }
    std::erase_if(history.counters, [](const auto& each) { return each.second.empty(); });
  }

  void add_own_counters(case_history& history) {
    const auto& all = table_.series();
    for (auto each = all.lower_bound({history.name, case_metric{""}});
         each != all.end() && each->first.first == history.name; ++each) {
      const stored_series& counter = each->second;
      if (counter.subject.metric.is_time_or_position() || counter.is_of_footprints) continue;
      std::map<std::uint32_t, double> values;
      for (const auto& [point, number] : results_[&counter]) values[point.run] = point.level_ns;
      if (values.empty()) continue;
      std::vector<counter_step>& steps = history.counters[counter.subject.metric.text()] = {};
      for (std::uint32_t point = 0; point < history.points.size(); ++point) {
        const auto value = values.find(history.points[point].run);
        add_counter_value(steps, point,
                          value == values.end() ? std::nullopt : std::optional{value->second});
      }
    }
  }

  const run_sequence& sequence_;
  series_table& table_;
  std::vector<std::uint32_t> positions_;  // among the shown runs
  std::vector<std::uint32_t> own_runs_;   // the way back
  std::vector<bool> makes_steps_;
  // Each with its position in the database's list of series.
  std::map<const stored_series*, std::vector<std::pair<history_point, std::uint32_t>>> results_;
};

}  // namespace

result_history load_history(const project& here, const database& results,
                            const history_request& request) {
  const std::vector<stored_run> stored = results.runs();
  const shown_runs shown = runs_to_show(here, results, stored, request);
  result_history history;
  for (const stored_run* run : shown.runs)
    history.runs.push_back({run->header, set_aside_because(*run), !shown.on_branch.contains(run)});
  for (const std::string& gpu : gpus_of(shown.runs)) {
    const stored_sequence sequence{results, runs_on_gpu(shown.runs, gpu), stored};
    series_table table{sequence, here.config.policy, request.case_pattern.value_or("*")};
    platform_history{sequence, table, shown}.add_cases_to(history);
  }
  std::ranges::stable_sort(history.cases, is_named_before, &case_history::name);
  return history;
}

}  // namespace perfcheck
