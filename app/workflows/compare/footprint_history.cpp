#include "app/workflows/compare/footprint_history.hpp"

#include "baselines/footprint/causes.hpp"
#include "baselines/record/footprint_record.hpp"

namespace perfcheck {

void add_counter_value(std::vector<counter_step>& steps, std::uint32_t point,
                       std::optional<double> value) {
  if (value != (steps.empty() ? std::nullopt : steps.back().value)) steps.push_back({point, value});
}

void add_footprints(case_history& history,
                    const std::function<const case_footprint*(std::uint32_t)>& footprint_in,
                    const std::function<bool(std::uint32_t)>& makes_steps) {
  const case_footprint* previous = nullptr;
  const case_footprint* on_branch = nullptr;
  std::uint32_t last_on_branch = 0;
  for (std::uint32_t point = 0; point < history.points.size(); ++point) {
    const std::uint32_t run = history.points[point].run;
    const case_footprint* now = footprint_in(run);
    if (std::exchange(previous, now) != now) {
      for (const case_metric counter : footprint_counters) {
        add_counter_value(history.counters[counter.text()], point,
                          now != nullptr ? footprint_counter(*now, counter) : std::nullopt);
      }
    }
    if (now == nullptr || !makes_steps(run)) continue;
    if (on_branch != nullptr && on_branch != now) {
      if (cause_list causes = causes_between(*on_branch, *now); !causes.empty())
        history.footprint_changes.push_back({point, last_on_branch, std::move(causes)});
    }
    on_branch = now;
    last_on_branch = point;
  }
  std::erase_if(history.counters, [](const auto& each) { return each.second.empty(); });
}

}  // namespace perfcheck
