// recorded/ has what the tracer wrote for tests/programs/traced_shapes.cu on an H200.

#include "harness/tracer/reader/trace_cases.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "baselines/record/summaries.hpp"
#include "harness/tracer/reader/elapsed_time.hpp"
#include "harness/tracer/reader/trace_samples.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace perfcheck {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::ThrowsMessage;
using times_us = std::map<std::string, double>;

std::filesystem::path recording(const std::string& name) {
  return PERFCHECK_SOURCE_DIR "/tests/harness/tracer/recorded/" + name;
}

times_us times_of(const traced_cases& found) {
  times_us times;
  for (const case_result& each : found.cases) times[each.name] = level_ns(each) / 1000;
  return times;
}

times_us times_in(const std::filesystem::path& folder) {
  return times_of(cases_of_trace(folder, {.name = "p"}));
}

auto about(const char* name, double microseconds) {
  return Pair(name, DoubleNear(microseconds, 0.025 * microseconds));
}

// Writes a trace as a program would make it. Times are in microseconds.
class written_trace {
 public:
  written_trace& line(const std::string& text) {
    text_ += text + "\n";
    return *this;
  }

  written_trace& kernel(const std::string& name, int duration, int thread = 0, int block = 32) {
    const auto [known, is_new] = numbers_.try_emplace(name, numbers_.size());
    if (is_new) line(fmt::format("N {} {}", known->second, name));
    line(fmt::format("L {} {}", thread, ++calls_));
    const std::int64_t start = std::exchange(now_ns_, now_ns_ + std::int64_t{1000} * duration);
    return line(fmt::format("K {} {} {} {} 1 1 1 {} 1 1 16 0 0", calls_, start, now_ns_,
                            known->second, block));
  }

  // The host's clock, for the next start or end of a range.
  written_trace& at(std::int64_t time) { return line(fmt::format("T {}", 1 + 1000 * time)); }
  written_trace& idle(int duration) {
    now_ns_ += std::int64_t{1000} * duration;
    return *this;
  }

  written_trace& passes(const std::string& range, int count, const std::string& name,
                        int duration) {
    for (int i = 0; i < count; ++i) line("( 0 0 " + range).kernel(name, duration).line(") 0 0");
    return *this;
  }

  traced_cases cases(const trace_settings& settings = {}) const {
    const temporary_folder folder;
    write_file(folder.path() / "process", text_ + ".\n");
    return cases_of_trace(folder.path(), {.name = "p", .trace = settings});
  }
  times_us times(const trace_settings& settings = {}) const { return times_of(cases(settings)); }

 private:
  std::string text_;
  std::map<std::string, std::size_t> numbers_;
  int calls_ = 0;
  std::int64_t now_ns_ = 1;
};

auto refuses_with(const char* words) { return ThrowsMessage<user_error>(HasSubstr(words)); }

TEST(recorded_traces, a_range_holds_the_work_of_all_its_streams) {
  EXPECT_THAT(times_in(recording("streams")),
              ElementsAre(about("p", 3000), about("p/both", 300), about("p/kernel/spin<100>", 100),
                          about("p/kernel/spin<200>", 200), about("p/kernels", 3000)));
}

TEST(recorded_traces, each_thread_has_its_own_ranges_and_a_helper_has_its_masters) {
  const times_us times = times_in(recording("threads"));
  EXPECT_THAT(times, testing::IsSupersetOf(
                         {about("p/one", 100), about("p/other", 200), about("p/helped", 300)}));
}

TEST(recorded_traces, a_graph_counts_when_it_is_launched_and_not_when_it_is_captured) {
  EXPECT_THAT(times_in(recording("graph")),
              ElementsAre(about("p", 3010), about("p/kernel/spin<100>", 100),
                          about("p/kernel/spin<200>", 200), about("p/kernels", 3000),
                          about("p/replay", 301)));
}

TEST(recorded_traces, two_shapes_of_a_kernel_are_two_cases) {
  const times_us times = times_in(recording("shapes"));
  EXPECT_NEAR(times.at("p/kernel/increment/grid=8"), 2.5, 0.5);
  EXPECT_NEAR(times.at("p/kernel/increment/grid=65535"), 52, 1);
}

TEST(recorded_traces, work_survives_children_resets_and_a_program_that_never_waits) {
  EXPECT_THAT(times_in(recording("children")), testing::Contains(about("p", 2000)));
  EXPECT_THAT(times_in(recording("reset")), testing::Contains(about("p", 2000)));
  EXPECT_THAT(times_in(recording("never_waits")), testing::Contains(about("p", 3000)));
}

TEST(recorded_traces, a_program_may_say_what_to_profile) {
  EXPECT_THAT(times_in(recording("profiled")),
              ElementsAre(about("p", 100), about("p/kernel/spin", 100), about("p/kernels", 100)));
}

TEST(recorded_traces, lost_or_refused_work_is_no_fast_result) {
  EXPECT_THAT([] { times_in(recording("vanishes")); }, refuses_with("ended before"));
  EXPECT_THAT([] { times_in(recording("refused")); }, refuses_with("refused a launch in `step`"));
}

TEST(recorded_traces, no_record_can_go_missing_unnoticed) {
  const std::string whole = read_file(recording("streams") / "process-1");
  for (std::size_t at = 0; (at = whole.find("\nK ", at + 1)) != std::string::npos;) {
    const temporary_folder folder;
    write_file(folder.path() / "process",
               whole.substr(0, at) + whole.substr(whole.find('\n', at + 1)));
    EXPECT_THAT([&] { times_in(folder.path()); }, refuses_with("no record of 1 of"));
  }
}

TEST(recorded_traces, a_profile_has_the_work_of_its_case) {
  const auto folder = recording("shapes");
  const traced_cases found = cases_of_trace(folder, {.name = "p"});
  const auto sizes = [&](const std::string& name) {
    std::vector<std::size_t> counts;
    for (const traced_sample& each :
         samples_of_traced_case({folder, temporary_folder{}.path()}, {}, found, name, 2))
      counts.push_back(each.operations.size());
    return counts;
  };
  EXPECT_THAT(sizes("p"), ElementsAre(27));
  EXPECT_THAT(sizes("p/step"), ElementsAre(3, 3));
  EXPECT_THAT(sizes("p/kernel/increment/grid=8"), ElementsAre(1, 1));
}

TEST(recorded_traces, a_profile_of_the_sum_of_kernels_has_no_copies) {
  const auto folder = recording("graph");
  const traced_cases found = cases_of_trace(folder, {.name = "p"});
  const auto other_work_in = [&](const std::string& name) {
    const std::vector<traced_sample> samples =
        samples_of_traced_case({folder, temporary_folder{}.path()}, {}, found, name, 1);
    return std::ranges::count_if(samples.at(0).operations, [](const traced_operation& each) {
      return each.kind != operation_kind::kernel;
    });
  };
  EXPECT_GT(other_work_in("p"), 0);
  EXPECT_EQ(other_work_in("p/kernels"), 0);
}

TEST(warm_up, autotuning_in_a_first_pass_or_before_it_stays_out) {
  const times_us steady{{"p", 50}, {"p/kernel/tuned", 10}, {"p/kernels", 50}, {"p/step", 10}};
  written_trace inside;
  inside.line("( 0 0 step").kernel("flush", 500).kernel("tuned", 90, 0, 64).line("R 0 99 1");
  EXPECT_EQ(inside.line(") 0 0").passes("step", 4, "tuned", 10).times(), steady);
  written_trace before;
  before.kernel("tuned", 90, 0, 64).kernel("flush", 500);
  EXPECT_EQ(before.passes("step", 5, "tuned", 10).times(), steady);
}

TEST(warm_up, other_work_outside_ranges_counts) {
  written_trace trace;
  trace.kernel("main", 500).passes("check", 3, "compare", 1).kernel("compare", 1);
  EXPECT_EQ(trace.times().at("p"), 504);
  EXPECT_EQ(written_trace{}.passes("a", 1, "k", 7).passes("b", 3, "k", 1).times().at("p/a"), 7);
}

TEST(warm_up, a_further_pass_always_takes_longer) {
  for (int passes = 1; passes < 25; ++passes) {
    const times_us times =
        written_trace{}.line("( 0 0 solve").passes("step", passes, "k", 10).times();
    EXPECT_NEAR(times.at("p"), 10 * passes, 1e-3);
    EXPECT_NEAR(times.at("p/solve"), 10 * passes, 1e-3);
  }
}

TEST(warm_up, set_up_that_shares_only_some_kernels_is_no_rehearsal) {
  written_trace trace;
  trace.kernel("fill", 1).kernel("factorize", 500);
  for (int i = 0; i < 3; ++i)
    trace.line("( 0 0 step").kernel("fill", 1).kernel("spmv", 9).line(") 0 0");
  EXPECT_EQ(trace.times().at("p"), 531);
}

TEST(warm_up, a_librarys_range_is_no_loop) {
  written_trace trace;
  for (const int size : {100, 1, 2}) trace.line("( 0 1 CCCL@sort").kernel("k", size).line(") 0 1");
  EXPECT_EQ(trace.times().at("p"), 103);
}

TEST(ranges, of_host_code_do_not_push_a_launch_out) {
  written_trace trace;
  trace.line("N 0 k").line("L 0 1");
  for (int i = 0; i < 70'000; ++i) trace.line("( 0 0 host").line(") 0 0");
  EXPECT_EQ(trace.line("K 1 1 5001 0 1 1 1 1 1 1 8 0 0").times().at("p"), 5);
}

TEST(ranges, nest_and_may_belong_to_no_thread) {
  written_trace trace;
  trace.line("[ 1 0 all")
      .line("( 0 0 outer")
      .kernel("a", 1)
      .line("( 0 0 outer")
      .line("( 0 0 inner");
  trace.kernel("b", 2).line(") 0 0").line(") 0 0").line(") 0 0");
  trace.line("( 1 0 worker").kernel("c", 4, 1).line("] 1").kernel("d", 8, 1);
  EXPECT_THAT(trace.times(),
              testing::IsSupersetOf(times_us{
                  {"p", 15}, {"p/all", 7}, {"p/outer", 3}, {"p/inner", 2}, {"p/worker", 12}}));
}

TEST(ranges, count_overlapping_work_once) {
  written_trace trace;
  trace.line("( 0 0 both").kernel("a", 10).line("P 0 50").line("C 50 4001 12001 64 8 0");
  EXPECT_EQ(trace.times().at("p/both"), 12);
}

TEST(sum_of_kernels, leaves_out_the_copies_that_make_the_whole_a_transfer) {
  written_trace trace;
  trace.kernel("a", 10).passes("step", 5, "b", 2).line("P 0 50").line("C 50 90001 120001 64 1 1");
  EXPECT_THAT(trace.times(), testing::IsSupersetOf(times_us{{"p", 50}, {"p/kernels", 20}}));
  const traced_cases found = trace.cases();
  const auto sum = std::ranges::find(found.cases, "p/kernels", &case_result::name);
  ASSERT_NE(sum, found.cases.end());
  EXPECT_EQ(found.cases.front().kind, case_kind::transfer);
  EXPECT_EQ(sum->kind, case_kind::gpu);
  EXPECT_FALSE(sum->method.has_footprint_counters());
}

TEST(sum_of_kernels, is_there_for_as_long_as_a_kernel_is) {
  written_trace trace;
  EXPECT_EQ(trace.line("P 0 50").line("C 50 1 8001 64 1 1").times(), (times_us{{"p", 8}}));
  EXPECT_EQ(written_trace{}.kernel("a", 3).times().at("p/kernels"), 3);
}

TEST(sum_of_kernels, keeps_its_name_from_a_range) {
  written_trace trace;
  EXPECT_EQ(trace.kernel("a", 3).passes("kernels", 1, "b", 2).times().at("p/kernels"), 5);
}

TEST(ranges, of_a_library_do_not_take_a_helper_from_its_master) {
  written_trace trace;
  trace.line("( 0 0 backward").line("( 1 1 CCCL@sort").kernel("a", 1, 1).line(") 1 1");
  EXPECT_EQ(trace.kernel("b", 2, 1).line(") 0 0").times().at("p/backward"), 3);
}

TEST(picks, leave_all_else_out_and_must_match) {
  written_trace trace;
  trace.kernel("set_up", 100).passes("load", 1, "a", 1).passes("step", 1, "b", 2);
  EXPECT_EQ(trace.times({.ranges = {"st*"}}),
            (times_us{{"p", 2}, {"p/kernel/b", 2}, {"p/kernels", 2}, {"p/step", 2}}));
  EXPECT_EQ(trace.times({.kernels = {"a"}}),
            (times_us{{"p", 1}, {"p/kernel/a", 1}, {"p/kernels", 1}, {"p/load", 1}}));
  EXPECT_THAT([&] { trace.times({.ranges = {"step", "stpe"}}); }, refuses_with("`stpe`"));
}

TEST(trace_errors, reach_the_user) {
  EXPECT_THAT([] { written_trace{}.times(); }, refuses_with("gave the GPU no work"));
  EXPECT_THAT([] { written_trace{}.kernel("a", 1).line("! CUPTI dropped 3").times(); },
              refuses_with("CUPTI dropped 3"));
}

TEST(kernel_names, survive_a_rebuild_in_another_folder_with_another_cub) {
  const auto names = [](const char* hash, const char* version) {
    const kernel_names own = names_of_kernel(
        fmt::format("_ZN45_GLOBAL__N__{}_16_traced_shapes_cu_main4spinILi300EEEvv", hash));
    const kernel_names cub =
        names_of_kernel(fmt::format("_ZN3cub17CUB_{}_SM_9004scanIfEEvPT_", version));
    return std::vector{own.instance, own.signature, cub.function, cub.signature};
  };
  EXPECT_THAT(names("ca0926db", "300001"),
              ElementsAre("spin<300>", "spin<300>()", "scan", "cub::scan<float>(float*)"));
  EXPECT_EQ(names("ca0926db", "300001"), names("0123abcd", "300102"));
}

TEST(kernel_names, are_short_however_long_the_symbol) {
  for (const std::size_t arguments : {50, 5000}) {
    const kernel_names names =
        names_of_kernel("_ZN4ours4gemmI" + std::string(arguments, 'f') + "EEvv");
    EXPECT_EQ(names.function, "gemm");
    EXPECT_LT(names.instance.size(), 80U);
  }
}

TEST(kernel_names, of_two_namespaces_or_overloads_differ) {
  const times_us times = written_trace{}
                             .kernel("_ZN3fwd1kEv", 1)
                             .kernel("_ZN3bwd1kEv", 2)
                             .kernel("_ZN3bwd1kEi", 4)
                             .times();
  EXPECT_EQ(times.size(), 5U);
}

TEST(kernel_names, can_be_typed) {
  const auto instance = [](char type) {
    return kernel_shape{names_of_kernel("_ZN4ours4gemmI" + std::string(50, type) + "EEvv")};
  };
  for (const std::string& name : kernel_case_names({instance('f'), instance('d')}))
    EXPECT_THAT(name, testing::MatchesRegex("gemm#[0-9a-f]{6}"));
}

double counter_of(const traced_cases& found, const std::string& name, case_metric counter) {
  const case_result& result = *std::ranges::find(found.cases, name, &case_result::name);
  return value_in(result, result.rounds.front(), counter);
}

auto elapsed_us(const traced_cases& found, const std::string& name) {
  return std::round(counter_of(found, name, elapsed_metric) / 1000);
}

TEST(elapsed, leaves_out_host_code_that_the_gpus_backlog_hides) {
  written_trace trace;
  for (int pass = 0; pass < 10; ++pass)
    trace.at(60L * pass).line("( 0 0 step").kernel("k", 100).at(60L * (pass + 1)).line(") 0 0");
  EXPECT_EQ(elapsed_us(trace.cases(), "p/step"), 100);
  EXPECT_EQ(elapsed_us(trace.cases(), "p"), 1000);
}

written_trace waiting_steps(const std::string& after_kernel = "") {
  written_trace trace;
  trace.kernel("set_up", 10).idle(990);
  for (int pass = 0; pass < 10; ++pass) {
    trace.at(1000 + 200L * pass).line("( 0 0 step").idle(20).kernel("k", 100).line(after_kernel);
    trace.at(1150 + 200L * pass).line(") 0 0").idle(80);
  }
  return trace;
}

TEST(elapsed, has_the_host_code_that_the_gpu_waits_for_but_no_start_up) {
  const traced_cases found = waiting_steps().cases();
  EXPECT_EQ(elapsed_us(found, "p/step"), 150);
  EXPECT_NEAR(counter_of(found, "p/step", idle_metric), 50'000, 1);
  EXPECT_EQ(elapsed_us(found, "p"), 1889);  // nine steps and eight gaps stand for ten steps
}

TEST(elapsed, leaves_out_the_tracers_own_time_and_what_was_not_picked) {
  EXPECT_EQ(elapsed_us(waiting_steps("O 30000").cases(), "p/step"), 120);
  EXPECT_EQ(elapsed_us(waiting_steps().cases({.ranges = {"step"}}), "p"), 1500);
  EXPECT_TRUE(std::isnan(elapsed_us(waiting_steps().cases({.kernels = {"k"}}), "p/step")));
}

TEST(elapsed, runs_from_the_profilers_start_to_its_stop) {
  written_trace trace;
  trace.kernel("warm_up", 100).idle(400).at(200).line(">").kernel("k", 100).at(700).line("<");
  EXPECT_EQ(elapsed_us(trace.cases(), "p"), 500);
  EXPECT_TRUE(trace.cases().marks_its_warm_up);
}

TEST(ranges, that_xla_numbers_are_no_cases) {
  written_trace trace;
  trace.line("( 0 1 TSL@XlaModule:#program_id=7#").kernel("k", 5).line(") 0 1");
  EXPECT_EQ(trace.times(), (times_us{{"p", 5}, {"p/kernel/k", 5}, {"p/kernels", 5}}));
}

TEST(elapsed, of_a_range_is_not_moved_by_the_clock_that_others_left) {
  traced_cases rested = written_trace{}.passes("step", 10, "k", 80).cases();
  take_elapsed(rested.cases, waiting_steps().cases().cases);
  EXPECT_EQ(elapsed_us(rested, "p/step"), 130);
  EXPECT_EQ(elapsed_us(rested, "p"), 1889);
}

TEST(small_kernels, have_a_share_unless_they_are_picked_or_run_outside_ranges) {
  written_trace trace;
  trace.line("( 0 0 step").kernel("large", 990).kernel("small", 5).kernel("both", 5).line(") 0 0");
  trace.kernel("both", 5);
  EXPECT_DOUBLE_EQ(counter_of(trace.cases(), "p/kernel/small", range_share_metric), 0.005);
  EXPECT_TRUE(std::isnan(counter_of(trace.cases(), "p/kernel/both", range_share_metric)));
  EXPECT_TRUE(std::isnan(
      counter_of(trace.cases({.kernels = {"*"}}), "p/kernel/small", range_share_metric)));
}

TEST(untimed_records, fail_the_trace_unless_nothing_ran) {
  for (const char* record : {"K 1 0 0 0 1 1 1 1 1 1 8 0 0", "P 0 7\nC 7 0 0 64 1 0"})
    EXPECT_THAT([&] { written_trace{}.kernel("a", 1).line(record).times(); },
                refuses_with("could not time"));
  EXPECT_EQ(written_trace{}.kernel("a", 1).line("K 7 0 0 0 1 1 1 1 1 1 8 0 0").times().at("p"), 1);
}

TEST(whole_graphs, take_the_place_of_their_records) {
  written_trace trace;
  trace.kernel("first_node", 1).line("G 1 1 30001 1").line("K 1 0 0 0 1 1 1 1 1 1 8 0 0");
  EXPECT_EQ(trace.times(), (times_us{{"p", 30}, {"p/kernel/cuda_graph_1", 30}, {"p/kernels", 30}}));
}

TEST(whole_graphs, span_their_records_where_one_holds_a_chain_of_kernels) {
  written_trace trace;
  trace.kernel("first_of_chain", 30).line("H 1 1").line("K 1 0 0 0 1 1 1 1 1 1 8 0 0");
  EXPECT_EQ(trace.times(), (times_us{{"p", 30}, {"p/kernel/cuda_graph_1", 30}, {"p/kernels", 30}}));
}

TEST(linked_profiles, have_the_last_samples_without_the_harness) {
  const temporary_folder traces;
  const temporary_folder cubins;
  std::string text = "N 0 perfcheck_hold\nN 1 work\n";
  for (int sample = 1; sample <= 3; ++sample) {
    text += fmt::format(
        "P 0 {0}0\nF {0}0 1 9 64\n( 0 1 perfcheck@sample\nL 0 {0}1\nK {0}1 1 9 0 1 1 1 1 1 1 8 0 "
        "0\n"
        "( 0 0 own\n) 0 0\nL 0 {0}2\nK {0}2 100 {0}00 1 1 1 1 1 1 1 8 0 0\n) 0 1\n",
        sample);
  }
  write_file(traces.path() / "process", text + ".\n");
  std::vector<std::int64_t> ends;
  for (const traced_sample& sample : samples_of_linked_case({traces.path(), cubins.path()}, 2)) {
    for (const traced_operation& each : sample.operations) ends.push_back(each.end_ns);
  }
  EXPECT_THAT(ends, ElementsAre(200, 300));
}

RC_GTEST_PROP(busy_time, is_the_length_of_the_union_in_any_order, ()) {
  const auto point = rc::gen::inRange(0, 200);
  busy_time busy;
  std::set<int> covered;
  for (const auto& [start, length] :
       *rc::gen::container<std::vector<std::pair<int, int>>>(rc::gen::pair(point, point))) {
    busy.add(start, start + length / 8);
    for (int i = 0; i < length / 8; ++i) covered.insert(start + i);
  }
  RC_ASSERT(busy.total_ns() == std::ssize(covered));
}

}  // namespace
}  // namespace perfcheck
