#include "app/workflows/paired/bisect_prober.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "baselines/verdict/gate/decision.hpp"
#include "baselines/verdict/gate/paired_rows.hpp"
#include "baselines/verdict/gate/policy_rules.hpp"
#include "reports/comparison/reasons.hpp"
#include "reports/profile/bisect_formats.hpp"
#include "reports/text/units.hpp"
#include "support/console.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

std::string journal_key(const probe_question& question) {
  return fmt::format("{} {} {} ", question.baseline, question.commit, question.threshold);
}

std::string journal_line(const probe_question& question, const bisect_probe& probe) {
  return fmt::format("{}{} {} {} {} {}\n", journal_key(question), name_of(probe.finding),
                     probe.change, probe.interval.low, probe.interval.high,
                     printable(probe.reason));
}

std::optional<bisect_probe> recall_probe(const std::string& journal,
                                         const probe_question& question) {
  const std::string key = journal_key(question);
  for (const std::string& line : split(journal, '\n')) {
    if (!line.starts_with(key)) continue;
    std::istringstream fields{line.substr(key.size())};
    bisect_probe probe{question.baseline, question.commit};
    std::string finding;
    fields >> finding >> probe.change >> probe.interval.low >> probe.interval.high;
    if (!fields || !enum_named<probe_finding>(finding)) continue;
    probe.finding = *enum_named<probe_finding>(finding);
    std::getline(fields >> std::ws, probe.reason);
    return probe;
  }
  return std::nullopt;
}

// The working tree has HEAD built already, or nearly. But without a build it may be stale, and an
// untracked file may go into it that no other commit has.
std::string commit_that_tree_stands_for(const project& here, const measure_request& measure) {
  const bool is_clean =
      here.git->output({"status", "--porcelain", "--untracked-files=normal"}).empty();
  return is_clean && !measure.skip_build ? here.git->resolve("HEAD").value_or("") : "";
}

measure_request for_one_case(const bisect_request& request) {
  measure_request measure = request.pairs.measure;
  measure.only_case = request.case_name;
  return measure;
}

// A case that fails has only a row for its time, which also stands for a position that has none.
case_verdict row_for(case_metric metric, const paired_runs& runs, const gate_policy& policy) {
  const std::vector<case_verdict> rows = judge_paired(runs, policy).rows;
  const auto own = std::ranges::find(rows, metric, &case_verdict::metric);
  if (own != rows.end()) return *own;
  if (!rows.at(0).change || metric.is_position()) return rows.front();
  throw unbuildable_error(
      metric.is_footprint_counter()
          ? fmt::format("'{}' needs a footprint, which only a GPU case that links perfcheck or is "
                        "traced has",
                        metric.text())
          : fmt::format("at {:.10} the case reports no counter '{}'; those of a footprint are {}",
                        runs.baseline.header.commit, metric.text(),
                        fmt::join(footprint_counter_names, ", ")));
}

}  // namespace

bisect_prober::bisect_prober(const project& here, const bisect_request& request, device target,
                             const std::string& search)
    : here_(here),
      request_(request),
      target_(std::move(target)),
      sides_(here, for_one_case(request), target_),
      commit_in_tree_(commit_that_tree_stands_for(here, request.pairs.measure)) {
  const measure_request& measure = request.pairs.measure;
  const std::string everything = fmt::format(
      "{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}", search, request.case_name, request.metric.text(),
      target_.driver, sides_.builds().conditions(), read_config_text(here.root),
      fmt::join(measure.executables, "\n"), fmt::join(measure.arguments, "\n"));
  journal_path_ = sides_.builds().folder() / ("bisect-" + hash_text(everything).substr(0, 12));
  if (exists(journal_path_)) {
    journal_ = read_file(journal_path_);
    print_note("resuming an interrupted bisection");
  }
}

built_side bisect_prober::side_at(const std::string& commit, const std::string& peer) {
  built_side side = commit == commit_in_tree_ ? sides_.of_working_tree(here_.config, peer)
                                              : sides_.of_commit(commit, here_.config);
  if (side.source.dirty || side.source.commit != commit) {
    commit_in_tree_.clear();
    return side_at(commit);
  }
  refuse_failed_commands(side);
  return side;
}

// Returns the case's name in this probe.
std::string bisect_prober::choose_case(built_side& baseline, built_side& candidate) {
  // The first probe shows which of several namesakes is meant.
  if (first_tests_.empty()) {
    first_tests_ = {baseline.cases.tests, candidate.cases.tests};
    last_kernels_ = candidate.cases.kernels;
  }
  const rename_table renames{
      request_.policy.renames,
      {first_tests_.front(), baseline.cases.tests, candidate.cases.tests, first_tests_.back()},
      {baseline.cases.kernels, candidate.cases.kernels, last_kernels_}};
  keep_only_case(candidate, request_.case_name, renames);
  keep_only_cases(baseline, selected_names(candidate.cases, renames), renames);
  for (const built_side* side : {&candidate, &baseline}) {
    if (!side->cases.cases.empty()) continue;
    throw unbuildable_error(fmt::format("{:.10} has no case named '{}' for {}", side->source.commit,
                                        request_.case_name, target_.model));
  }
  const rename_table own = renames_between(baseline.cases, candidate.cases, request_.policy);
  return *selected_names(candidate.cases, own).begin();
}

bisect_probe bisect_prober::measure(const probe_question& question) {
  // An accepted slowdown has a first commit like any other.
  pairing_goal goal{{.threshold = question.threshold,
                     .judges_small_kernels = true,
                     .renames = request_.policy.renames},
                    {},
                    request_.metric};
  paired_request pairs = request_.pairs;
  pairs.measure.skip_footprints |= !request_.metric.is_footprint_counter();
  if (!request_.metric.is_time()) {
    const gated_subject subject{request_.case_name, target_.model, request_.metric};
    goal.policy.counters = {
        {.name = request_.metric,
         .higher_is_better = scale_for(request_.policy, subject).higher_is_better}};
  }
  try {
    built_side candidate = side_at(question.commit, question.baseline);
    built_side baseline = side_at(question.baseline);
    const std::string name = choose_case(baseline, candidate);
    if (question.suspected) goal.suspected[name] = *question.suspected;
    const paired_runs runs = measure_pairs(here_, baseline, candidate, target_, pairs, goal);
    if (!runs.disturbance().empty()) {
      throw user_error("the measurement was disturbed: " + runs.disturbance() +
                       "; the same command goes on from here");
    }
    const case_verdict row = row_for(request_.metric, runs, goal.policy);
    if (!runs.were_watched() && row.verdict != verdict_kind::regressed && !has_seen_slowdown_) {
      throw unchecked_error(
          "nothing shows that the two commits ran their own code, as ptrace could not watch them");
    }
    has_seen_slowdown_ = true;
    can_be_profiled_ = row.method.can_be_profiled();
    bisect_probe probe = probe_from_verdict(question, row);
    probe.reason = reason_text(row);
    return probe;
  } catch (const unbuildable_error& failure) {
    return {question.baseline, question.commit, probe_finding::skipped, 0, {}, failure.what()};
  }
}

bisect_probe bisect_prober::probe(const probe_question& question) {
  if (auto known = recall_probe(journal_, question)) return *known;
  bisect_probe probe = measure(question);
  journal_ += journal_line(question, probe);
  write_file(journal_path_, journal_);
  print_note(fmt::format("{:.10} against {:.10}: {} ({})", probe.commit, probe.baseline,
                         finding_in_words(probe),
                         probe.has_change() ? format_change(probe.change) : probe.reason));
  return probe;
}

void bisect_prober::forget() const { remove(journal_path_); }

}  // namespace perfcheck
