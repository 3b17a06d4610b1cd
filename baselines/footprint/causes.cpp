#include "baselines/footprint/causes.hpp"

#include <algorithm>
#include <map>

#include "baselines/footprint/kernel_causes.hpp"
#include "baselines/footprint/lost_time.hpp"
#include "baselines/record/footprint_record.hpp"
#include "baselines/record/inputs.hpp"

namespace perfcheck {
namespace {

struct amount_pair {
  footprint_quantity quantity;
  double baseline;
  double candidate;
};

cause_list differing(const std::string& subject, std::initializer_list<amount_pair> amounts) {
  cause_list causes;
  for (const auto& [quantity, baseline, candidate] : amounts) {
    if (baseline != candidate) causes.push_back({subject, quantity, baseline, candidate});
  }
  return causes;
}

// A footprint holds no times, so this goes by what usually costs most. Less of something comes
// last.
int suspicion_of(const footprint_cause& cause) {
  using enum footprint_quantity;
  switch (cause.quantity) {
    case spill_bytes:
    case local_memory_bytes: return cause.is_growth() ? 6 : 2;
    case syncs:
    case allocations: return cause.is_growth() ? 5 : 0;
    case launches:
    case copies:
    case copied_bytes: return cause.is_growth() ? 4 : 0;
    case name:
    case grid:
    case block:
    case registers:
    case shared_memory_bytes: return 3;
    case code:
    case time:
    case host_time:
    case version: return 2;
    case peak_device_bytes: return cause.is_growth() ? 1 : 0;
  }
  return 0;
}

std::variant<double, std::string> order_among_namesakes(const footprint_cause::value& value) {
  if (const auto* amount = std::get_if<double>(&value)) return *amount;
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  std::string extents;
  for (const launch_shape& each : std::get<shape_list>(value).shown)
    extents += extent_text(each.extent) + " ";
  return extents;
}

// In total, as one kernel or kind of copy may have taken over from another.
bool uses_more(const case_footprint& baseline, const case_footprint& candidate) {
  const auto has_grown = [&](case_metric counter) {
    const std::optional<double> before = footprint_counter(baseline, counter);
    return before && footprint_counter(candidate, counter) > before;
  };
  const auto copies_in = [](const case_footprint& footprint) {
    double count = 0;
    for (const copy_total& each : footprint.copies) count += each.count;
    return count;
  };
  return std::ranges::any_of(footprint_counters, has_grown) ||
         copies_in(candidate) > copies_in(baseline) || candidate.allocations > baseline.allocations;
}

// What came with an old regression is likelier than what has changed since.
void put_first_what_came_with(const case_verdict& row, cause_list& causes) {
  const cause_list first = causes_between(*row.baseline_footprint, *row.first_slow_footprint);
  std::stable_partition(causes.begin(), causes.end(), [&](const footprint_cause& each) {
    return std::ranges::count(first, each.subject, &footprint_cause::subject) > 0;
  });
}

}  // namespace

cause_list causes_between(const case_footprint& baseline, const case_footprint& candidate) {
  using enum footprint_quantity;
  if (baseline == candidate) return {};
  std::vector<cause_list> subjects;
  for (kernel_change& each : kernel_changes(baseline.kernels, candidate.kernels))
    subjects.push_back(std::move(each.causes));
  std::map<std::string, std::pair<copy_total, copy_total>> by_direction;
  for (const copy_total& each : baseline.copies) by_direction[each.name].first = each;
  for (const copy_total& each : candidate.copies) by_direction[each.name].second = each;
  for (const auto& [direction, sides] : by_direction) {
    const auto& [before, now] = sides;
    subjects.push_back(differing(
        direction, {{copies, before.count, now.count}, {copied_bytes, before.bytes, now.bytes}}));
  }
  subjects.push_back(differing(host_subject, {{syncs, baseline.syncs, candidate.syncs}}));
  subjects.push_back(
      differing(memory_subject, {{peak_device_bytes, baseline.peak_device_bytes.value_or(0),
                                  candidate.peak_device_bytes.value_or(0)},
                                 {allocations, baseline.allocations, candidate.allocations}}));
  std::erase(subjects, cause_list{});

  std::ranges::sort(subjects, {}, [](const cause_list& own) {
    const int worst = suspicion_of(*std::ranges::max_element(own, {}, suspicion_of));
    return std::tuple{-worst, std::string_view{own.front().subject},
                      order_among_namesakes(own.front().baseline)};
  });
  cause_list causes;
  for (cause_list& own : subjects) std::ranges::move(own, std::back_inserter(causes));
  return causes;
}

void add_causes(std::vector<case_verdict>& rows, const details_by_run& details_of) {
  for (case_verdict& row : rows) {
    cause_list upgrades;
    if (row.is_suspect()) {
      const auto [baseline, candidate] = row.judged_runs();
      upgrades = changed_dependencies(details_of(baseline), details_of(candidate), row.name);
      if (!row.reason.is_upgrades_doing) std::erase_if(upgrades, came_or_went);
    }
    if (!upgrades.empty()) row.causes = upgrades;
    if (!row.baseline_footprint || !row.candidate_footprint) continue;
    cause_list causes = causes_between(*row.baseline_footprint, *row.candidate_footprint);
    // What a kernel does on the GPU costs the host nothing.
    if (is_host_time(row.metric, row.method))
      std::erase_if(causes, [](const auto& each) { return !is_amount_of_use(each.quantity); });
    if (row.first_slow_footprint) put_first_what_came_with(row, causes);
    std::stable_partition(causes.begin(), causes.end(), [&](const footprint_cause& each) {
      return name_of(each.quantity) == row.metric.text();
    });
    causes.insert(row.reason.is_upgrades_doing ? causes.begin() : causes.end(), upgrades.begin(),
                  upgrades.end());
    row.uses_more =
        row.metric.is_time() && uses_more(*row.baseline_footprint, *row.candidate_footprint);
    row.causes = std::move(causes);
  }
  order_traced_causes(rows);
}

}  // namespace perfcheck
