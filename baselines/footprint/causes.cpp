#include "baselines/footprint/causes.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "baselines/footprint/kernel_causes.hpp"
#include "baselines/model/comparison.hpp"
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

constexpr double least_share_of_loss = 0.05;
constexpr double least_kernel_change = 0.01;  // kernels repeat about this well

// What one launch takes, on one side of one command.
class launch_times {
 public:
  void add(const case_footprint* kernel, std::optional<double> time_ns) {
    if (kernel == nullptr || kernel->kernels.empty() || !time_ns) return;
    by_name_[kernel->kernels.front().name][kernel->kernels.front().launch] = *time_ns;
  }

  // An autotuner may have chosen another shape in the pass that took the footprint.
  std::optional<double> of(const std::vector<launched_kernel>& launched) const {
    double total_ns = 0;
    for (const launched_kernel& each : launched) {
      const auto shapes = by_name_.find(each.name);
      if (shapes == by_name_.end()) return std::nullopt;
      const auto own =
          shapes->second.size() == 1 ? shapes->second.begin() : shapes->second.find(each.launch);
      if (own == shapes->second.end()) return std::nullopt;
      total_ns += each.launches * own->second;
    }
    return total_ns;
  }

 private:
  std::map<std::string, std::map<kernel_launch, double>> by_name_;
};

struct traced_command_rows {
  launch_times baseline;
  launch_times candidate;
  const case_verdict* whole = nullptr;
  std::vector<case_verdict*> durations;
  bool has_suspect = false;
};

struct weighed_subject {
  cause_list causes;
  double lost_ns = 0;
};

double launches_of(const std::vector<launched_kernel>& kernels) {
  double launches = 0;
  for (const launched_kernel& each : kernels) launches += each.launches;
  return launches;
}

// Work may have moved among the kernels whose launches changed, so those that grew share only what
// all of them lost together.
std::vector<weighed_subject> weigh_kernels(const case_verdict& row,
                                           const traced_command_rows& command) {
  std::vector<weighed_subject> subjects;
  std::vector<weighed_subject> grown;
  double grown_ns = 0;
  double moved_ns = 0;
  for (kernel_change& each :
       kernel_changes(row.baseline_footprint->kernels, row.candidate_footprint->kernels)) {
    const auto before =
        row.is_single_kernel() ? row.baseline_value : command.baseline.of(each.baseline);
    const auto now =
        row.is_single_kernel() ? row.candidate_value : command.candidate.of(each.candidate);
    if (!before || !now) continue;
    const double lost_ns = *now - *before;
    if (*before > 0)
      each.causes.push_back({each.subject(), footprint_quantity::time, *before, *now});
    if (launches_of(each.baseline) != launches_of(each.candidate)) {
      moved_ns += lost_ns;
      grown_ns += std::max(lost_ns, 0.0);
      if (lost_ns > 0) grown.push_back({std::move(each.causes), lost_ns});
    } else if (lost_ns > least_kernel_change * *before) {
      subjects.push_back({std::move(each.causes), lost_ns});
    }
  }
  for (weighed_subject& each : grown)
    subjects.push_back({std::move(each.causes), each.lost_ns * moved_ns / grown_ns});
  return subjects;
}

// A wait between two passes, as for logging, shows only in the whole program's footprint.
weighed_subject weigh_host(const case_verdict& row, const case_verdict* whole) {
  using enum footprint_quantity;
  const auto [idle_before, idle_now] = *row.reason.idle;
  weighed_subject host{.lost_ns = idle_now - idle_before};
  for (const case_verdict* each : {&row, whole}) {
    if (each == nullptr || !each->baseline_footprint || !each->candidate_footprint) continue;
    const case_footprint& before = *each->baseline_footprint;
    const case_footprint& now = *each->candidate_footprint;
    if (now.syncs > before.syncs && (host.causes.empty() || host.causes[0].quantity != syncs))
      host.causes.insert(host.causes.begin(), {host_subject, syncs, before.syncs, now.syncs});
    if (each != &row) continue;
    if (launches_of(now.kernels) > launches_of(before.kernels)) {
      host.causes.push_back(
          {host_subject, launches, launches_of(before.kernels), launches_of(now.kernels)});
    }
    if (now.allocations > before.allocations)
      host.causes.push_back({host_subject, allocations, before.allocations, now.allocations});
    if (each == whole) break;
  }
  host.causes.push_back({host_subject, host_time, idle_before, idle_now});
  return host;
}

// Copies have no times of their own, so they get what nothing else explains.
weighed_subject weigh_copies(const cause_list& differences, double unexplained_ns) {
  weighed_subject copies{.lost_ns = unexplained_ns};
  std::ranges::copy_if(differences, std::back_inserter(copies.causes), [](const auto& each) {
    return each.is_growth() && (each.quantity == footprint_quantity::copies ||
                                each.quantity == footprint_quantity::copied_bytes);
  });
  return copies;
}

double lost_by(const std::vector<weighed_subject>& subjects) {
  double lost_ns = 0;
  for (const weighed_subject& each : subjects) lost_ns += each.lost_ns;
  return lost_ns;
}

void order_causes(case_verdict& row, const traced_command_rows& command) {
  const cause_list differences = row.causes.value_or(cause_list{});
  std::vector<weighed_subject> subjects;
  if (row.baseline_footprint && row.candidate_footprint) subjects = weigh_kernels(row, command);
  if (row.reason.idle) subjects.push_back(weigh_host(row, command.whole));
  subjects.push_back(weigh_copies(differences, row.lost() - lost_by(subjects)));
  std::ranges::stable_sort(subjects, std::greater{}, &weighed_subject::lost_ns);
  std::erase_if(subjects,
                [](const auto& each) { return each.causes.empty() || each.lost_ns <= 0; });
  const double explained_ns = lost_by(subjects);
  const bool is_explained = explained_ns > row.lost() / 2;

  cause_list causes;
  std::set<std::string> weighed;
  double told_ns = 0;
  for (weighed_subject& each : subjects) {
    if (told_ns > explained_ns / 2 && each.lost_ns < least_share_of_loss * row.lost()) break;
    told_ns += each.lost_ns;
    for (footprint_cause& cause : each.causes) {
      cause.lost_ns = each.lost_ns;
      weighed.insert(cause.subject);
      causes.push_back(std::move(cause));
    }
  }
  if (causes.empty()) return;
  auto place = row.reason.is_upgrades_doing ? causes.begin() : causes.end();
  for (const footprint_cause& each : differences) {
    const bool stays =
        !is_explained || !row.is_suspect() || each.quantity == footprint_quantity::version;
    if (stays && !weighed.contains(each.subject)) place = causes.insert(place, each) + 1;
  }
  row.causes = std::move(causes);
}

// A trace has the time of each kernel and of the GPU's waiting. So where a traced command has a
// suspect row, its slower rows get their causes in the order of the time that each lost, and
// without differences that cost nothing.
void order_traced_causes(std::vector<case_verdict>& rows) {
  const traced_commands names{rows};
  std::map<std::string, traced_command_rows> commands;
  for (case_verdict& row : rows) {
    if (!row.method.is_traced() || !row.is_duration()) continue;
    const std::string name = names.command_of(row);
    traced_command_rows& command = commands[name];
    command.durations.push_back(&row);
    command.has_suspect |= row.is_suspect();
    if (row.name == name) command.whole = &row;
    if (!row.is_single_kernel()) continue;
    command.baseline.add(row.baseline_footprint.get(), row.baseline_value);
    command.candidate.add(row.candidate_footprint.get(), row.candidate_value);
  }
  for (const auto& [name, command] : commands) {
    for (case_verdict* row : command.durations) {
      const bool may_follow = command.has_suspect && !row->is_single_kernel();
      if (row->change && row->lost() > 0 && (row->is_suspect() || may_follow))
        order_causes(*row, command);
    }
  }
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

void add_causes(std::vector<case_verdict>& rows, const details_by_run& details) {
  for (case_verdict& row : rows) {
    cause_list upgrades;
    if (row.is_suspect()) {
      const auto [baseline, candidate] = row.judged_runs();
      upgrades = changed_dependencies(details.at(baseline), details.at(candidate), row.name);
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
