#include "baselines/history/candidate_choice.hpp"

#include <algorithm>
#include <utility>

#include "baselines/verdict/gate/shards.hpp"

namespace perfcheck {
namespace {

// Outside a repository there is no HEAD, and the newest run stands in. Imported dates need not
// follow the order of the work, so a baseline with nothing before it gives way to any other run.
const stored_run* stand_in_for_head(const run_list& runs, const std::string& baseline) {
  const auto is_baseline = [&](const stored_run* run) {
    return run->header.branch == baseline || run->header.commit.starts_with(baseline);
  };
  const auto other = std::find_if_not(runs.rbegin(), runs.rend(), is_baseline);
  if (other == runs.rend()) return runs.back();
  const run_header& newest = runs.back()->header;
  const bool has_history = std::ranges::any_of(runs, [&](const stored_run* run) {
    return is_baseline(run) && run->header.commit != newest.commit;
  });
  return has_history && (*other)->header.date < newest.date ? runs.back() : *other;
}

const stored_run* named_run(const history_source& source, const run_list& runs,
                            const candidate_request& request) {
  if (request.ref.value_or("HEAD") == "HEAD") return stand_in_for_head(runs, request.baseline);
  const std::string commit = commit_named(source, *request.ref);
  const stored_run* found = nullptr;
  for (const stored_run* run : runs) {
    const bool beats_found = found == nullptr || found->header.branch != request.ref ||
                             run->header.branch == request.ref;
    if (run->header.commit == commit && beats_found) found = run;
  }
  return found;
}

// Runs that name no commit may be of any code, so only the newest job of each GPU model belongs.
run_list newest_jobs(const run_list& runs) {
  run_list kept;
  for (const std::string& gpu : gpus_of(runs)) {
    const run_list on_gpu = runs_on_gpu(runs, gpu);
    std::vector<run_header> headers;
    for (const stored_run* run : on_gpu) headers.push_back(run->header);
    kept.insert(kept.end(), on_gpu.begin() + std::ptrdiff_t(newest_batch(headers).first),
                on_gpu.end());
  }
  std::sort(kept.begin(), kept.end());  // they point into one list, which is in order of date
  return kept;
}

// A commit that only accepts a slowdown, say, needs no run of its own.
void fall_back_on_ancestor(candidate_choice& candidate, const run_list& ordinary,
                           const candidate_request& request) {
  const auto steps_back = [&](const stored_run* run) {
    const auto found = candidate.chain.find(run->header.commit);
    if (found == candidate.chain.end()) return SIZE_MAX;
    return run->header.dirty && found->second > 0 ? SIZE_MAX : found->second;
  };
  if (ordinary.empty()) return;
  const stored_run* nearest = std::ranges::min(ordinary, {}, steps_back);
  const std::size_t steps = steps_back(nearest);
  if (steps == 0 || steps == SIZE_MAX ||
      !request.changes_only_policy(nearest->header.commit, candidate.commit))
    return;
  candidate.unmeasured_commit = std::exchange(candidate.commit, nearest->header.commit);
}

// A quick run with other arguments must not take the place of the usual one, on any GPU model.
void prefer_typed_arguments(run_list& runs, const database& results, const std::string& typed) {
  run_list asked = runs;
  std::erase_if(asked, [&](const stored_run* run) {
    return results.details(*run).settings[typed_arguments_setting] != typed;
  });
  std::erase_if(runs, [&](const stored_run* run) {
    return !std::ranges::binary_search(asked, run) && !runs_on_gpu(asked, run->header.gpu).empty();
  });
}

}  // namespace

candidate_choice choose_candidate(const history_source& source, const run_list& ordinary,
                                  const candidate_request& request) {
  candidate_choice candidate;
  const std::optional<std::string> head = head_commit(source);
  if (head) {
    candidate.commit = request.ref ? commit_named(source, *request.ref) : *head;
    if (!request.ref || source.git->resolve(candidate.commit))
      candidate.chain = chain_from(*source.git, candidate.commit);
    fall_back_on_ancestor(candidate, ordinary, request);
  } else if (const stored_run* run =
                 ordinary.empty() ? nullptr : named_run(source, ordinary, request)) {
    candidate.commit = run->header.commit;
    candidate.branch = run->header.branch;
  }

  run_list& runs = candidate.runs = ordinary;
  std::erase_if(runs, [&](const stored_run* run) {
    return run->header.commit != candidate.commit ||
           (!head && run->header.branch != candidate.branch);
  });
  if (runs.empty()) return candidate;
  prefer_typed_arguments(runs, source.results, request.typed_arguments);
  const bool is_working_tree = !request.ref && candidate.unmeasured_commit.empty();
  if (is_working_tree && head) {
    const stored_run* newest = runs.back();
    std::erase_if(runs, [&](const stored_run* run) {
      return run->header.dirty && !request.has_edits_of(source.results.details(*run));
    });
    candidate.passed_over_edits = runs.empty() || runs.back() != newest;
    if (runs.empty()) return candidate;
  }
  const bool has_clean_run =
      std::ranges::any_of(runs, [](auto* run) { return !run->header.dirty; });
  candidate.dirty = is_working_tree ? runs.back()->header.dirty : !has_clean_run;
  candidate.branch = runs.back()->header.branch;
  std::erase_if(runs, [&](const stored_run* run) { return run->header.dirty != candidate.dirty; });
  if (candidate.commit == unspecified_key) runs = newest_jobs(runs);
  return candidate;
}

}  // namespace perfcheck
