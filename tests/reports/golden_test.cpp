#include "baselines/record/summaries.hpp"
#include "reports/comparison/formats.hpp"
#include "reports/history/history_formats.hpp"
#include "reports/lists/run_table.hpp"
#include "tests/reports/examples.hpp"

namespace perfcheck::examples {
namespace {

void expect_golden_formats(const comparison& result, const std::string& stem) {
  expect_golden(render_comparison_table(result, {}), stem + ".txt");
  expect_golden(render_comparison_json(result), stem + ".json");
  expect_golden(render_comparison_markdown(result), stem + ".md");
  expect_golden(render_comparison_junit(result), stem + ".xml");
  expect_golden(render_github_annotations(result), stem + ".annotations");
}

TEST(golden, red_comparison) { expect_golden_formats(red_comparison(), "red"); }

TEST(golden, unknown_outcome) { expect_golden_formats(comparison_without_baseline(), "unknown"); }

TEST(golden, history) {
  result_history history = stepped_history();
  expect_golden(render_history_table(history, {}), "history_of_a_case.txt");
  expect_golden(text_of(write_history_json, history), "history.json");
  expect_golden(text_of(write_history_csv, history), "history.csv");
  history.cases.push_back({.name = "add", .gpu = h100, .points = {{1, case_status::ok, 9e3, 9e3}}});
  expect_golden(render_history_table(history, {}), "history_of_cases.txt");
}

TEST(golden, run) {
  run_record run{.header = night(9)};
  run.header.shard = {2, 4};
  run.header.finished = false;
  run.header.disturbance = "another process used the card";
  run.details.notes = {"a display is attached"};
  run.details.peak_bytes_per_second = 3.35e12;
  const case_result add{.name = "add/textbook/2097152",
                        .method = methods::events,
                        .held = true,
                        .bytes = 25e6,
                        .rounds = {make_round(0, {9900}), make_round(1, {10100})}};
  case_result copy = add;
  copy.name = "streams/pageable";
  copy.kind = case_kind::transfer;
  copy.held = false;
  copy.rounds[0].counters = {{"enqueue_ns", 4000}, {"polls", 10}, {"peak_bytes", 2048}};
  copy.rounds[1].counters = {{"enqueue_ns", 6000}, {"polls", 30}};
  const case_result tiny{.name = "dot/tuned",
                         .message = "near the timer's floor",
                         .method = methods::graph,
                         .cache = cache_mode::warm,
                         .held = true,
                         .batch = 20,
                         .operations = 4000,
                         .rounds = {make_round(0, {2000})}};
  run.cases = {{.name = "a/crash", .status = case_status::failed, .message = "signal 11"},
               {.name = "add/cub", .status = case_status::skipped, .message = "CUB is too old"},
               add,
               tiny,
               copy};
  expect_golden(render_run_table(run, {}), "run.txt");
}

}  // namespace
}  // namespace perfcheck::examples
