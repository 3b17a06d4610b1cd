#include "app/workflows/compare/versus.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "baselines/history/branch_runs.hpp"
#include "baselines/record/case_name.hpp"
#include "baselines/record/summaries.hpp"
#include "baselines/verdict/statistics/paired_estimate.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

using star_texts = std::vector<std::string>;

class variant_pattern {
 public:
  explicit variant_pattern(const std::string& pattern)
      : expression_("(?s)" + replaced(replaced(RE2::QuoteMeta(pattern), "\\*", "(.*)"), "\\?", "."),
                    RE2::Quiet) {}

  // What its stars stand for in the name; nothing if it does not match.
  std::optional<star_texts> stars_in(const std::string& name) const {
    std::vector<re2::StringPiece> groups(1 + std::max(0, expression_.NumberOfCapturingGroups()));
    if (!expression_.Match(name, 0, name.size(), RE2::ANCHOR_BOTH, groups.data(),
                           static_cast<int>(groups.size())))
      return std::nullopt;
    return star_texts(groups.begin() + 1, groups.end());
  }

 private:
  RE2 expression_;
};

// Shards and filtered runs of the same code complete the newest run. Newest first.
std::vector<run_record> runs_of_newest_code(const database& results, const run_list& runs) {
  const run_header& newest = runs.back()->header;
  std::vector<run_record> records;
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
    const run_header& header = (*run)->header;
    // Neither uncommitted changes nor a missing commit say which code a run had.
    const bool is_same_code = header.commit == newest.commit && !header.dirty && !newest.dirty &&
                              header.commit != unspecified_key;
    if (records.empty() || is_same_code)
      records.push_back(results.load(**run, run_detail::summaries));
  }
  return records;
}

class variant_matcher {
 public:
  explicit variant_matcher(const versus_request& request)
      : baseline_(request.baseline_pattern),
        candidate_(request.candidate_pattern),
        result_{request.baseline_pattern, request.candidate_pattern} {}

  void add_platform(const std::vector<run_record>& runs) {
    std::set<std::string, decltype(&is_named_before)> names{is_named_before};
    for (const run_record& run : runs) {
      for (const case_result& each : run.cases) names.insert(each.name);
    }
    std::multimap<star_texts, std::string> baselines;
    for (const std::string& name : names) {
      if (const auto stars = baseline_.stars_in(name)) baselines.emplace(*stars, name);
    }
    has_baseline_ |= !baselines.empty();
    std::set<std::string> matched;
    for (const std::string& name : names) {
      const auto stars = candidate_.stars_in(name);
      if (!stars) continue;
      has_candidate_ = true;
      for (auto [each, end] = baselines.equal_range(*stars); each != end; ++each) {
        if (each->second == name) continue;
        add_row(runs, fmt::to_string(fmt::join(*stars, " ")), each->second, name);
        matched.insert({each->second, name});
      }
    }
    for (const std::string& name : names) {
      if (!matched.contains(name) && (baseline_.stars_in(name) || candidate_.stars_in(name)) &&
          std::ranges::count(result_.unmatched, name) == 0)
        result_.unmatched.push_back(name);
    }
  }

  versus_result finish() && {
    if (!has_baseline_ || !has_candidate_) {
      throw user_error(fmt::format(
          "'{}' matches no case of the code that was measured last; `perfcheck list cases` shows "
          "them, and --commit or --run picks other code",
          has_baseline_ ? result_.candidate_pattern : result_.baseline_pattern));
    }
    if (result_.rows.empty())
      throw user_error("no two cases agree in what the patterns' stars stand for");
    return std::move(result_);
  }

 private:
  // From the newest run that has both, else from the newest of each. No older run hides a failure.
  void add_row(const std::vector<run_record>& runs, std::string key, const std::string& baseline,
               const std::string& candidate) {
    const auto newest_with = [&](const std::string& one, const std::string& other) {
      return std::ranges::find_if(runs, [&](const run_record& run) {
        return find_case(run.cases, one) != nullptr && find_case(run.cases, other) != nullptr;
      });
    };
    const auto is_good = [&](const std::string& name) {
      return find_case(newest_with(name, name)->cases, name)->status == case_status::ok;
    };
    const auto shared =
        is_good(baseline) && is_good(candidate) ? newest_with(baseline, candidate) : runs.end();
    const auto result_of = [&](const std::string& name) {
      const run_record& run = shared != runs.end() ? *shared : *newest_with(name, name);
      if (std::ranges::count(result_.runs, run.header) == 0) result_.runs.push_back(run.header);
      return *find_case(run.cases, name);
    };
    result_.rows.push_back(
        {std::move(key), runs.front().header.gpu, result_of(baseline), result_of(candidate)});
    weigh_variants(result_.rows.back(), shared != runs.end());
  }

  variant_pattern baseline_;
  variant_pattern candidate_;
  versus_result result_;
  bool has_baseline_ = false;
  bool has_candidate_ = false;
};

}  // namespace

versus_result compare_variants(const project& here, const versus_request& request) {
  if (std::ranges::count(request.baseline_pattern, '*') !=
      std::ranges::count(request.candidate_pattern, '*'))
    throw user_error(
        "the two patterns need as many stars: cases are matched on what those stand for");
  const database results = database::open_for_reading(here.database_path);
  const std::vector<stored_run> selected = select_runs(here, results, request.selection);
  run_list runs;
  for (const stored_run& run : selected) {
    const bool is_usual = run.header.purpose == run_purpose::ordinary && run.exclusion.empty();
    if (is_usual || !request.selection.ids.empty()) runs.push_back(&run);
  }
  const auto is_dirty = [](const stored_run* run) { return run->header.dirty; };
  if (request.selection.commit && !std::ranges::all_of(runs, is_dirty))
    std::erase_if(runs, is_dirty);
  if (runs.empty()) throw user_error("no such run is stored; measure one with `perfcheck run`");
  variant_matcher matcher{request};
  for (const std::string& gpu : gpus_of(runs))
    matcher.add_platform(runs_of_newest_code(results, runs_on_gpu(runs, gpu)));
  return std::move(matcher).finish();
}

}  // namespace perfcheck
