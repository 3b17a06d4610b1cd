#include "baselines/verdict/statistics/code_history.hpp"

#include <utility>

#include "baselines/record/inputs.hpp"

namespace perfcheck {

void code_history::add_run(run_details run) {
  // Every run's are kept, so what grows with the suite must give its memory back.
  std::exchange(run.planned_cases, {});
  std::exchange(run.unselected_cases, {});
  run.tests.clear();
  like_run_before_.push_back(runs_.empty() ? sameness::nothing : sameness_of(runs_.back(), run));
  runs_.push_back(std::move(run));
}

sameness code_history::sameness_of(const run_details& older, const run_details& newer) {
  if (!ran_same_code(older, newer)) return sameness::nothing;
  return older.inputs.empty() ? sameness::binaries : sameness::inputs;
}

cause_list code_history::changed_dependencies(std::uint32_t older, std::uint32_t newer,
                                              std::string_view case_name) const {
  return perfcheck::changed_dependencies(runs_[older], runs_[newer], case_name);
}

}  // namespace perfcheck
