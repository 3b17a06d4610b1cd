#include <gmock/gmock.h>

#include "harness/runner/card_findings.hpp"
#include "harness/runner/cpu_model.hpp"
#include "harness/runner/device.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

run_record described(const card_log& log) {
  run_record run;
  log.describe(run);
  return run;
}

run_record run_with_states(const std::vector<card_state>& states) {
  card_log log;
  for (std::size_t round = 0; round < states.size(); ++round) {
    log.observe(static_cast<int>(round), states[round]);
  }
  return described(log);
}

TEST(card_log, idling_and_application_clocks_are_no_throttling) {
  const run_record run = run_with_states({{.sm_clock_mhz = 1980, .throttle_bits = 0x3}});
  EXPECT_EQ(run.header.disturbance, "");
  EXPECT_THAT(run.details.conditions, ElementsAre(round_conditions{.sm_clock_mhz = 1980}));
}

TEST(card_log, power_capping_is_only_noted) {
  const run_record run = run_with_states({{.throttle_bits = 0x4}});
  EXPECT_EQ(run.header.disturbance, "");
  EXPECT_THAT(run.details.notes, ElementsAre(HasSubstr("power limit")));
}

constexpr card_state hot{.throttle_bits = 0x20};
constexpr card_state cool{.throttle_bits = 0};

TEST(card_log, heat_that_lasts_or_recurs_disturbs_and_a_stray_bit_is_noted) {
  EXPECT_EQ(run_with_states({cool, hot, hot, cool}).header.disturbance,
            "throttling (software thermal) in round 3");
  EXPECT_THAT(run_with_states({hot, cool, hot, cool, hot}).header.disturbance,
              HasSubstr("at 3 of 5 looks"));
  const run_record stray = run_with_states({cool, hot, cool});
  EXPECT_EQ(stray.header.disturbance, "");
  EXPECT_THAT(stray.details.notes, ElementsAre(HasSubstr("too seldom")));
}

TEST(card_log, only_a_new_memory_error_disturbs) {
  const card_state old_errors{.uncorrected_errors = 2};
  EXPECT_EQ(run_with_states({old_errors, old_errors}).header.disturbance, "");
  EXPECT_THAT(run_with_states({old_errors, {.uncorrected_errors = 3}}).header.disturbance,
              HasSubstr("memory error"));
}

TEST(card_log, an_idle_resident_is_noted_and_a_newcomer_or_a_busy_one_disturbs) {
  card_log log;
  log.observe_before_run({.processes = 1, .is_busy = false});
  log.observe_after_round(0, 1);
  EXPECT_EQ(described(log).header.disturbance, "");
  EXPECT_THAT(described(log).details.notes, ElementsAre(HasSubstr("not seen at work")));
  log.observe_after_round(4, 2);
  EXPECT_EQ(described(log).header.disturbance, "another process on the card in round 5");

  card_log busy;
  busy.observe_before_run({.processes = 1, .is_busy = true});
  EXPECT_NE(described(busy).header.disturbance, "");
}

TEST(card_log, a_visitor_that_only_the_benchmark_sees_disturbs_unless_it_is_a_desktop) {
  const auto disturbs = [](bool has_display, int interruptions, double lost_share) {
    card_log log{{.drives_display = has_display}};
    log.observe(0, card_report{.interruptions = interruptions, .lost_share = lost_share});
    return !described(log).header.disturbance.empty();
  };
  EXPECT_FALSE(disturbs(false, 1, 0));
  EXPECT_TRUE(disturbs(false, 3, 0.01));
  EXPECT_FALSE(disturbs(true, 3, 0.01));
  EXPECT_TRUE(disturbs(true, 3, 0.5));
}

TEST(card_log, notes_only_what_can_be_acted_on) {
  card_log log;
  log.observe(0, card_state{});
  log.observe(0, card_report{.rated_clock_mhz = 1980, .settled_clock_mhz = 1400});
  log.observe_unwatched("old_bench");
  EXPECT_THAT(described(log).details.notes,
              ElementsAre(HasSubstr("top SM clock of 1980"), HasSubstr("keeps no log")));
  log.observe_before_run({.processes = 1, .is_busy = false});
  EXPECT_THAT(described(log).details.notes, testing::Contains(HasSubstr("while old_bench ran")));
  EXPECT_EQ(log.reached_mhz(), 1400);
}

fitness worst_finding(const card_state& state, const card_company& company = {0, false}) {
  fitness worst = fitness::ok;
  for (const node_finding& found : card_findings(state, {}, company)) {
    worst = std::max(worst, found.state);
  }
  return worst;
}

TEST(card_findings, agree_with_what_disturbs_a_run) {
  EXPECT_EQ(worst_finding({.throttle_bits = 0x1}), fitness::ok);
  EXPECT_EQ(worst_finding({.throttle_bits = 0x4}), fitness::note);
  EXPECT_EQ(worst_finding({}), fitness::note);
  EXPECT_EQ(worst_finding(cool, {}), fitness::note);
  EXPECT_EQ(worst_finding({.throttle_bits = 0x44}), fitness::disturbed);
  EXPECT_EQ(worst_finding(cool, {1, false}), fitness::note);
  EXPECT_EQ(worst_finding(cool, {0, true}), fitness::disturbed);
}

TEST(cpu_model, names_arm_cores_by_their_numbers) {
  const auto core = [](const std::string& part) {
    return "model name\t: ARMv8 Processor rev 0\nCPU implementer\t: 0x41\nCPU part\t: " + part +
           "\n\n";
  };
  EXPECT_EQ(cpu_model(core("0xd4f") + core("0xd4f")), "Arm Neoverse V2");
  EXPECT_EQ(cpu_model(core("0xd85") + core("0xd87")), "Arm Cortex-A725 + Cortex-X925");
  EXPECT_EQ(cpu_model(core("0xfff")), "Arm 0x41:0xfff");
  EXPECT_EQ(cpu_model("model\t: 1\nmodel name\t: AMD EPYC 7763\n"), "AMD EPYC 7763");
}

TEST(choose_gpus, takes_an_ordinal_a_uuid_or_all) {
  const std::vector<device> gpus{{.id = "GPU-1234aaaa"}, {.id = "GPU-1234bbbb"}};
  for (const char* second : {"1", "GPU-1234bbbb", "1234B", "gpu-1234b"}) {
    EXPECT_EQ(choose_gpus(gpus, second).at(0).id, "GPU-1234bbbb") << second;
  }
  EXPECT_EQ(choose_gpus(gpus, "all").size(), 2U);
  EXPECT_THAT([&] { choose_gpus(gpus, "2"); }, ThrowsMessage<user_error>(HasSubstr("no visible")));
  EXPECT_THAT([&] { choose_gpus(gpus, "1234"); },
              ThrowsMessage<user_error>(HasSubstr("more than one")));
}

}  // namespace
}  // namespace perfcheck
