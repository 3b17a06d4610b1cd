#include "app/workflows/stored/acceptance_arrivals.hpp"

#include <algorithm>

#include "baselines/record/dates.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

// None for a file that cannot be read, which neither adds nor drops anything.
std::optional<std::vector<acceptance>> acceptances_in(const std::string& text) {
  try {
    return parse_config(text, config_file_name).policy.acceptances;
  } catch (const user_error&) {
    return std::nullopt;
  }
}

bool lists_acceptance(const std::vector<acceptance>& list, const acceptance& wanted) {
  return std::find(list.begin(), list.end(), wanted) != list.end();
}

// Walks the file's versions from the newest back, for as long as each acceptance is in them.
void trace_along_chain(std::vector<acceptance_arrival>& arrivals, const repository& git,
                       const gate_policy& policy, const std::string& tip,
                       const commit_chain& chain) {
  std::vector<bool> is_traced(arrivals.size());
  for (const file_version& version : git.versions_of(config_file_name, tip)) {
    const auto listed = acceptances_in(version.content);
    if (!listed) continue;
    for (std::size_t i = 0; i < arrivals.size(); ++i) {
      is_traced[i] = is_traced[i] || !lists_acceptance(*listed, policy.acceptances[i]);
      if (!is_traced[i]) arrivals[i].steps_back = chain.at(version.commit);
    }
    if (std::find(is_traced.begin(), is_traced.end(), false) == is_traced.end()) break;
  }
}

}  // namespace

std::vector<acceptance_arrival> find_arrivals(const project& here, const gate_policy& policy,
                                              const std::string& tip, const commit_chain& chain,
                                              const std::string& candidate_commit) {
  std::vector<acceptance_arrival> arrivals(policy.acceptances.size());
  if (arrivals.empty() || chain.empty()) return arrivals;
  trace_along_chain(arrivals, *here.git, policy, tip, chain);
  const bool is_shallow = here.git->is_shallow();
  const auto own =
      acceptances_in(candidate_commit.empty()
                         ? ""
                         : here.git->file_at(candidate_commit, config_file_name).value_or(""));
  for (std::size_t i = 0; i < arrivals.size(); ++i) {
    acceptance_arrival& arrival = arrivals[i];
    arrival.is_candidates_own =
        !arrival.steps_back && own && lists_acceptance(*own, policy.acceptances[i]);
    // A shallow clone's oldest commit seems to add every file.
    if (is_shallow && arrival.steps_back == chain.size() - 1 && policy.acceptances[i].date) {
      arrival.steps_back.reset();
    }
  }
  return arrivals;
}

acceptance_schedule::acceptance_schedule(const gate_policy& policy,
                                         const std::vector<acceptance_arrival>& arrivals,
                                         const commit_chain& chain,
                                         const std::vector<run_header>& runs)
    : policy_(policy) {
  if (arrivals.empty()) return;
  std::vector<std::size_t> steps_back;
  for (const run_header& run : runs) {
    const auto found = chain.find(run.commit);
    steps_back.push_back(found == chain.end() ? chain.size() : found->second);
  }
  const timestamp_us now = current_time();
  for (std::size_t i = 0; i < arrivals.size(); ++i) {
    const std::optional<timestamp_us>& date = policy.acceptances[i].date;
    const auto has_it = [&](std::size_t run) {
      if (arrivals[i].steps_back) return steps_back[run] <= *arrivals[i].steps_back;
      return date && runs[run].date > *date && runs[run].date <= now;
    };
    std::uint32_t first = 0;
    while (first < runs.size() && !has_it(first)) ++first;
    first_runs_.push_back(arrivals[i].is_candidates_own ? std::nullopt : std::optional{first});
  }
}

void acceptance_schedule::add_allowances(series_question& question, const stored_series& series,
                                         std::uint32_t at_latest) const {
  for (std::size_t i = 0; i < first_runs_.size(); ++i) {
    if (!applies_to(policy_.acceptances[i], series.subject)) continue;
    const allowance placed{series.scale.difference_of(policy_.acceptances[i].size),
                           std::min(first_runs_[i].value_or(at_latest), at_latest), i};
    (first_runs_[i] ? question.allowances : question.own_allowances).push_back(placed);
  }
}

}  // namespace perfcheck
