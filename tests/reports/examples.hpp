#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "baselines/model/comparison.hpp"
#include "baselines/model/history.hpp"
#include "support/environment.hpp"
#include "support/files.hpp"

// Made-up results with one of everything that a report can show.
namespace perfcheck::examples {

// Run with PERFCHECK_UPDATE_GOLDEN=1 to write the files anew, then read the diff.
inline void expect_golden(const std::string& text, const std::string& name) {
  const std::string path = PERFCHECK_SOURCE_DIR "/tests/reports/golden/" + name;
  if (environment_variable("PERFCHECK_UPDATE_GOLDEN")) write_file(path, text);
  EXPECT_EQ(text, read_file(path));
}

constexpr const char* h100 = "NVIDIA H100 80GB HBM3";

inline std::string commit(int day) {
  return std::string(40, "0123456789abcdef"[day]).replace(0, 4, "c0de");
}

inline run_header night(int day) {
  return {.id = "run" + std::to_string(day),
          .date = 1'796'004'000 * microseconds_per_second + day * microseconds_per_day,
          .commit = commit(day),
          .branch = "main",
          .gpu = h100,
          .driver = "580.178.04",
          .card = "GPU-5e1f0a2b-1111-2222-3333-444455556666"};
}

inline case_verdict judged(const std::string& name, verdict_kind verdict, double baseline,
                           double change) {
  const double candidate = baseline * (1 + change);
  return {.name = name,
          .verdict = verdict,
          .gpu = h100,
          .driver = night(9).driver,
          .card = night(9).card,
          .baseline_commit = commit(6),
          .baseline_run = "run6",
          .candidate_run = "run9",
          .baseline_value = baseline,
          .candidate_value = candidate,
          .change = change,
          .interval = change_interval{change - 0.0078125, change + 0.0078125},
          .margin = 0.01,
          .trend = {baseline, baseline, baseline, candidate}};
}

inline case_verdict unmeasured(const std::string& name, verdict_kind verdict, reason_code code) {
  case_verdict row{.name = name, .verdict = verdict, .gpu = h100};
  row.reason.code = code;
  return row;
}

inline comparison comparison_without_baseline() {
  comparison result{.requested_baseline = "main", .candidate_commit = commit(9)};
  platform_comparison& platform = result.platforms.emplace_back();
  platform.gpu = h100;
  platform.candidate = night(9);
  platform.obstacles = {{obstacle_kind::baseline_not_measured,
                         {.kind = step_kind::measure_pairs, .good = commit(6)}}};
  result.cases = {unmeasured("add/cub", verdict_kind::added, reason_code::new_case)};
  result.cases.front().candidate_value = 9e3;
  return result;
}

inline comparison red_comparison() {
  case_verdict slower = judged("dot/textbook/33792", verdict_kind::regressed, 5760, 0.0625);
  slower.reason.code = reason_code::slower;
  slower.step = {step_kind::profile, slower.name, commit(6), commit(7)};
  slower.size_to_accept = 0.07;
  slower.began = commit_range{commit(6), commit(7), night(7).date};
  case_verdict memory = judged("a/name/too/long/for/its/column", slower.verdict, 1 << 20, 0.03125);
  memory.metric = case_metric{"peak_bytes"};
  memory.reason.code = reason_code::open_regression;
  case_verdict unsure = judged("streams/4/1048576", verdict_kind::inconclusive, 2.5e5, 0.015625);
  unsure.reason = {.code = reason_code::noisy, .basis = margin_basis::noise, .must_see = 0.05};
  unsure.margin = 0.08;
  unsure.step = {.kind = step_kind::measure_pairs, .good = commit(6)};
  case_verdict unsure_too = unsure;
  unsure_too.name = "streams/2/1048576";

  case_verdict failed =
      unmeasured("sum/tuned/20000000", verdict_kind::failed, reason_code::case_failed);
  failed.reason.quoted = "an illegal memory access was encountered";
  case_verdict missing = unmeasured("add/old", verdict_kind::missing, reason_code::absent);
  missing.baseline_value = 1e4;
  case_verdict faster = judged("sum/textbook/20000000", verdict_kind::improved, 1.25e6, -0.5);
  faster.reason.code = reason_code::faster;
  case_verdict waits = judged("dot/tuned/33792", verdict_kind::unchanged, 5000, 0);
  waits.kind = case_kind::transfer;
  waits.reason = {.code = reason_code::kind_changed, .former_kind = case_kind::device};

  comparison result = comparison_without_baseline();
  result.outcome = outcome_kind::fail;
  result.baseline_commit = commit(6);
  result.cases = {failed, slower,
                  memory, missing,
                  unsure, unsure_too,
                  faster, result.cases.front(),
                  waits,  judged("add/textbook/2097152", verdict_kind::unchanged, 10240, 0)};
  result.policy_changes = {"accepts 5% on roundtrip/*: checks for overflow"};
  platform_comparison& platform = result.platforms.front();
  platform.outcome = outcome_kind::fail;
  platform.baseline = night(6);
  platform.choice = {.goal = baseline_goal::agreed_level, .commits_back = 3};
  platform.differences = {{"cuda_runtime", "12.9", "13.0"}};
  platform.obstacles.clear();
  platform.left_out = {"roundtrip/pinned"};
  return result;
}

inline result_history stepped_history() {
  result_history history;
  case_history series{.name = "dot/textbook/33792", .gpu = h100, .noise = 0.008};
  for (const double level : {5760, 5770, 0, 6100, 6110}) {
    const auto run = static_cast<std::uint32_t>(history.runs.size());
    history.runs.push_back({night(static_cast<int>(run) + 1)});
    series.points.push_back({run, level > 0 ? case_status::ok : case_status::failed, level, level});
  }
  history.runs[4].set_aside = set_aside_reason{set_aside_reason::cause::disturbed};
  series.changes = {{3, 0.0625}};
  history.cases = {series};
  return history;
}

inline const std::vector<std::string> hostile_texts{
    "<script>alert(1)</script>",
    "</testcase>]]><!-- &amp; \"quoted\" 'too'",
    "a|b\\|c `tick` ``` *star* _low_ [link](https://example.com) @user #1",
    "::error::forged",
    "one\n::error::forged\r\ttwo ##[error]forged %0A",
    "\xc2\xa0::warning::forged",
    "\x1b[31mred\x07\x7f\xc2\x9b\xe2\x80\xae\xef\xbf\xbf",
    std::string("nul\0byte", 8),
    "bad\xff\xc3(\xed\xa0\x80\xf4\x90\x80\x80 end\xe2\x82",
    "=HYPERLINK(\"x\",\"y\");+1",
    "日本語の名前/" + std::string(3000, 'w'),
};

// `text` wherever a user can put some.
inline comparison comparison_with(const std::string& text) {
  comparison result = red_comparison();
  result.requested_baseline = text;
  result.policy_changes = result.notes = {text};
  result.obstacles = {{obstacle_kind::other_gpu_only, {step_kind::confirm}, text, {text}}};
  result.typed = {text, text, text, {text}, {text}, {text}};
  const run_header run{.id = text, .commit = text, .branch = text, .driver = text, .card = text};
  result.platforms = {{text,
                       outcome_kind::fail,
                       run,
                       run,
                       {.unmeasured_commit = text},
                       {{text, text, text}},
                       true,
                       {},
                       {text},
                       {text}}};
  for (case_verdict& row : result.cases) {
    row.name = row.gpu = row.reason.quoted = row.reason.likely_new_name = row.step.case_name = text;
  }
  return result;
}

inline comparison comparison_of_many(verdict_kind verdict, int count, const std::string& name) {
  comparison result = red_comparison();
  result.cases = {result.cases[1]};
  for (int i = 0; i < count; ++i) {
    result.cases.push_back(judged(name + std::to_string(i), verdict, 1000 + i, 0.03125));
  }
  return result;
}

// All that a writer gives piece by piece.
inline std::string text_of(const auto& write, const result_history& history) {
  std::string text;
  write(history, [&](std::string_view piece) { text += piece; });
  return text;
}

}  // namespace perfcheck::examples
