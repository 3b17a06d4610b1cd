#include "baselines/history/candidate_choice.hpp"

#include <algorithm>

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
                            const std::optional<std::string>& ref, const std::string& baseline) {
  if (ref.value_or("HEAD") == "HEAD") return stand_in_for_head(runs, baseline);
  const std::string commit = commit_named(source, *ref);
  const stored_run* found = nullptr;
  for (const stored_run* run : runs) {
    const bool beats_found =
        found == nullptr || found->header.branch != ref || run->header.branch == ref;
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

run_list runs_with_commit(run_list runs, const std::string& commit) {
  std::erase_if(runs, [&](const stored_run* run) { return run->header.commit != commit; });
  return runs;
}

}  // namespace

candidate_choice name_candidate(const history_source& source, const run_list& ordinary,
                                const std::optional<std::string>& ref,
                                const std::string& baseline) {
  candidate_choice candidate;
  if (const std::optional<std::string> head = head_commit(source)) {
    candidate.commit = ref ? commit_named(source, *ref) : *head;
    if (!ref || source.git->resolve(candidate.commit))
      candidate.chain = chain_from(*source.git, candidate.commit);
    candidate.runs = runs_with_commit(ordinary, candidate.commit);
  } else if (const stored_run* named =
                 ordinary.empty() ? nullptr : named_run(source, ordinary, ref, baseline)) {
    candidate.commit = named->header.commit;
    candidate.branch = named->header.branch;
    candidate.runs = runs_with_commit(ordinary, candidate.commit);
    std::erase_if(candidate.runs,
                  [&](auto* run) { return run->header.branch != candidate.branch; });
  }
  return candidate;
}

run_list runs_of_nearest_ancestor(const commit_chain& chain, const run_list& ordinary) {
  const auto steps_back = [&](const stored_run* run) {
    const auto found = chain.find(run->header.commit);
    if (found == chain.end()) return SIZE_MAX;
    return run->header.dirty && found->second > 0 ? SIZE_MAX : found->second;
  };
  if (ordinary.empty()) return {};
  const stored_run* nearest = std::ranges::min(ordinary, {}, steps_back);
  const std::size_t steps = steps_back(nearest);
  if (steps == 0 || steps == SIZE_MAX) return {};
  return runs_with_commit(ordinary, nearest->header.commit);
}

void prefer_typed_arguments(run_list& runs, const database& results, const std::string& typed) {
  run_list asked = runs;
  std::erase_if(asked, [&](const stored_run* run) {
    return results.details(*run).settings[typed_arguments_setting] != typed;
  });
  std::erase_if(runs, [&](const stored_run* run) {
    return !std::ranges::binary_search(asked, run) && !runs_on_gpu(asked, run->header.gpu).empty();
  });
}

void keep_clean_or_dirty(candidate_choice& candidate, bool is_working_tree) {
  run_list& runs = candidate.runs;
  if (runs.empty()) return;
  const bool has_clean_run =
      std::ranges::any_of(runs, [](auto* run) { return !run->header.dirty; });
  candidate.dirty = is_working_tree ? runs.back()->header.dirty : !has_clean_run;
  candidate.branch = runs.back()->header.branch;
  std::erase_if(runs, [&](const stored_run* run) { return run->header.dirty != candidate.dirty; });
  if (candidate.commit == unspecified_key) runs = newest_jobs(runs);
}

}  // namespace perfcheck
