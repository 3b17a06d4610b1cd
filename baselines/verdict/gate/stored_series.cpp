#include "baselines/verdict/gate/stored_series.hpp"

#include "baselines/record/printed_values.hpp"

namespace perfcheck {
namespace {

constexpr int commits_of_a_lasting_workload = 3;

// By run: whether its workload had so many commits in a row, with no other between them.
std::vector<bool> find_lasting(std::span<const observation> runs,
                               std::span<const std::uint32_t> workloads,
                               std::span<const std::uint32_t> commits) {
  std::vector<bool> lasts;
  for (std::size_t first = 0, end = 1; first < runs.size(); first = end++) {
    int count = 1;
    for (; end < runs.size() && workloads[runs[end].series] == workloads[runs[first].series]; ++end)
      count += commits[runs[end].run] != commits[runs[end - 1].run] ? 1 : 0;
    lasts.resize(end, count >= commits_of_a_lasting_workload);
  }
  return lasts;
}

}  // namespace

std::vector<std::uint32_t> drop_side_trips(std::vector<observation>& runs,
                                           std::span<const std::uint32_t> workloads,
                                           std::span<const std::uint32_t> commits) {
  const std::vector<bool> lasts = find_lasting(runs, workloads, commits);
  std::map<std::uint32_t, std::size_t> first_with;
  std::uint32_t followed = 0;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const std::uint32_t own = workloads[runs[i].series];
    if (own == 0 || own == followed) continue;
    first_with.try_emplace(own, i);
    followed = own;
  }
  std::vector<std::uint32_t> kept;
  auto first_kept = runs.end();
  std::size_t start = followed == 0 ? 0 : first_with[followed];
  for (std::size_t i = runs.size(); i-- > 0;) {
    const std::uint32_t own = workloads[runs[i].series];
    if (own != 0 && own != followed) {
      if (i > start && !lasts[i]) continue;
      followed = own;
      start = first_with[own];
    }
    *--first_kept = runs[i];
    kept.push_back(followed);
  }
  runs.erase(runs.begin(), first_kept);
  std::ranges::reverse(kept);
  return kept;
}

series_routes::series_routes(series_by_name& series, const run_sequence& sequence,
                             const gate_policy& policy, const rename_table& renames,
                             std::string pattern)
    : series_(series),
      sequence_(sequence),
      policy_(policy),
      renames_(renames),
      pattern_(std::move(pattern)),
      routes_(sequence.keys.size()),
      footprint_routes_(sequence.keys.size()) {
  for (std::uint32_t number = 0; number < sequence.keys.size(); ++number) {
    const series_key& key = sequence.keys[number];
    if (key.metric.is_position())
      position_keys_[renames.current_name(key.name)][key.metric].push_back(number);
  }
}

std::vector<std::pair<stored_series*, std::uint32_t>> series_routes::positions_of(
    const series_level& time) {
  std::vector<std::pair<stored_series*, std::uint32_t>> found;
  const series_key& key = sequence_.keys[time.series];
  // Without a workload it is from a release that did not look at positions.
  if (position_keys_.empty() || routes_[time.series] == nullptr || !key.metric.is_time() ||
      key.workload.empty() || time.rounds == 0)
    return found;
  const auto of_case = position_keys_.find(routes_[time.series]->subject.name);
  if (of_case == position_keys_.end()) return found;
  const std::string of_sweep = workload_of_position(key.workload, time.samples / time.rounds);
  const std::string of_log = workload_of_position(key.workload, 0);
  for (const auto& [metric, numbers] : of_case->second) {
    const auto alike = std::ranges::find_if(numbers, [&](std::uint32_t number) {
      const series_key& position = sequence_.keys[number];
      return position.name == key.name &&
             (position.workload == of_sweep || position.workload == of_log) &&
             position.method == key.method;
    });
    found.emplace_back(series_named(of_case->first, metric),
                       alike == numbers.end() ? time.series : *alike);
  }
  return found;
}

stored_series* series_routes::series_named(const std::string& name, case_metric metric,
                                           timing_method method) {
  if (const auto known = series_.find({name, metric}); known != series_.end())
    return &known->second;
  const gated_subject subject{name, sequence_.headers.front().gpu, metric,
                              renames_.other_name(name)};
  const bool is_time = is_duration(metric, method);
  if (!is_named_by(pattern_, subject) || (!is_time && counter_for(policy_, subject) == nullptr))
    return nullptr;
  return &(series_[{name, metric}] = {subject, scale_for(policy_, subject), !is_time});
}

// What a name stands for depends on the other cases of its run, which seldom change.
void series_routes::enter_run(std::uint32_t run, const std::vector<series_level>& levels) {
  const run_header& header = sequence_.headers[run];
  const bool has_tests = std::ranges::any_of(levels, [&](const series_level& level) {
    return !renames_.empty() && sequence_.keys[level.series].method.may_be_of_a_test();
  });
  run_details details;
  if (has_tests || (!renames_.empty() && (!header.filter.empty() || header.shard.count > 1)))
    details = sequence_.details(run);
  std::vector<std::string> listed = std::move(details.unselected_cases);
  run_sequence::kernel_numbers kernels;
  if (renames_.kernels().changes_names()) kernels = sequence_.kernels_in(levels);
  if (kernels == routed_kernels_ &&
      std::ranges::equal(levels, routed_keys_, {}, &series_level::series) &&
      listed == routed_unselected_ && details.tests == routed_tests_)
    return;
  routed_unselected_ = listed;
  routed_tests_ = std::move(details.tests);
  routed_kernels_ = std::move(kernels);
  routed_keys_.clear();
  for (const series_level& level : levels) {
    routed_keys_.push_back(level.series);
    if (!renames_.empty()) listed.push_back(sequence_.keys[level.series].name);
  }
  const auto names =
      renames_.current_names(listed, routed_tests_, sequence_.load_kernels(routed_kernels_));
  for (const std::uint32_t number : routed_keys_) {
    const series_key& key = sequence_.keys[number];
    const std::string& name = renames_.empty() ? key.name : names.at(key.name);
    stored_series*& target = routes_[number];
    if (target == nullptr || target->subject.name != name)
      target = series_named(name, key.metric, key.method);
  }
  route_footprint_counters();
}

// A counter that a case reports, or has reported, itself is never its footprint's namesake.
void series_routes::route_footprint_counters() {
  std::set<const stored_series*> reported;
  for (const std::uint32_t number : routed_keys_) reported.insert(routes_[number]);
  for (const std::uint32_t number : routed_keys_) {
    footprint_routes_[number].clear();
    const series_key& key = sequence_.keys[number];
    if (routes_[number] == nullptr || !key.metric.is_time() || !key.method.has_footprint_counters())
      continue;
    for (const case_metric counter : footprint_counters) {
      stored_series* gated = series_named(routes_[number]->subject.name, counter);
      if (gated == nullptr) continue;
      if (!reported.contains(gated) && (gated->is_of_footprints || gated->runs.empty())) {
        footprint_routes_[number].push_back(gated);
      } else if (gated->is_of_footprints) {
        *gated = {gated->subject, gated->scale};
      }
    }
  }
}

}  // namespace perfcheck
