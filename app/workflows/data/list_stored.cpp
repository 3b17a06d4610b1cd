#include "app/workflows/data/list_stored.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "baselines/record/case_name.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

std::vector<listed_case> cases_in(const database& results, const std::vector<stored_run>& runs) {
  const std::vector<series_key>& series = results.series();
  std::map<std::pair<std::string_view, std::string_view>, listed_case> found;
  // Newest first, so that a case's first sight is its newest result.
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
    for (const series_level& level : results.levels(*run)) {
      const series_key& key = series[level.series];
      if (!key.metric.is_time()) continue;
      listed_case& listed = found[{run->header.gpu, key.name}];
      if (listed.runs++ > 0) continue;
      listed = {.name = key.name,
                .gpu = run->header.gpu,
                .runs = 1,
                .kind = level.kind,
                .status = level.status,
                .median_ns = level.median,
                .method = key.method,
                .commit = run->header.commit,
                .date = run->header.date};
    }
  }
  std::vector<listed_case> cases;
  cases.reserve(found.size());
  for (auto& [key, listed] : found) cases.push_back(std::move(listed));
  std::ranges::stable_sort(cases, is_named_before, &listed_case::name);
  std::ranges::stable_sort(cases, {}, &listed_case::gpu);
  return cases;
}

}  // namespace

listed_run listing_of(const stored_run& run) {
  return {.header = run.header, .cases = run.case_count, .exclusion = run.exclusion};
}

stored_listing list_stored(const project& here, const list_request& request) {
  if (request.last && *request.last < 1) throw user_error("--last must be 1 or more");
  const database results = database::open_for_reading(here.database_path);
  const std::vector<stored_run> runs = select_runs(here, results, request.selection);
  stored_listing listing;
  if (request.cases) listing.cases = cases_in(results, runs);
  if (request.runs) {
    const std::size_t shown =
        std::min<std::size_t>(request.last.value_or(runs.size()), runs.size());
    listing.older_runs = runs.size() - shown;
    listing.runs.emplace();
    for (const stored_run& run : std::span{runs}.last(shown))
      listing.runs->push_back(listing_of(run));
  }
  return listing;
}

}  // namespace perfcheck
