#include "app/workflows/profile/stack_frames.hpp"

#include <gtest/gtest.h>

namespace perfcheck {
namespace {

constexpr const char* mix_values = "_Z10mix_valuesPKfPfii";

compiled_kernel compiled(const std::string& symbol, const std::string& arch,
                         kernel_resources resources) {
  return {.names = {symbol}, .arch = arch, .resources = resources};
}

launched_kernel launched(const std::string& name, std::int64_t registers,
                         std::int64_t local_bytes) {
  return {.name = name,
          .code_hash = "c0de",
          .launch = {.registers = registers, .local_bytes = local_bytes}};
}

// Of one launch beside a copy. Nothing if neither source knows.
std::optional<std::int64_t> local_bytes_of(const std::string& symbol, std::int64_t traced_registers,
                                           int architecture = 86,
                                           const case_footprint& footprint = {}) {
  std::vector<traced_sample> samples{
      {.operations = {{.symbol = symbol, .launch = {.registers = traced_registers}},
                      {.kind = operation_kind::copy}}}};
  missing_stack_frames frames{samples};
  frames.fill_from(footprint);
  frames.fill_from({compiled(mix_values, "sm_80", {.registers = 64, .local_bytes = 8}),
                    compiled(mix_values, "sm_86", {.registers = 32, .local_bytes = 152}),
                    compiled("_Z6lookupPfi", "sm_80", {.registers = 12, .local_bytes = 40})},
                   architecture);
  return frames.empty() ? std::optional{samples[0].operations[0].launch.local_bytes} : std::nullopt;
}

TEST(stack_frames, are_of_the_architecture_that_ran) {
  EXPECT_EQ(local_bytes_of(mix_values, 32), 152);
  EXPECT_EQ(local_bytes_of(mix_values, 64), 8);
  EXPECT_EQ(local_bytes_of("_Z7unknownv", 32), std::nullopt);
}

TEST(stack_frames, allow_for_the_16_registers_that_a_trace_shows_at_least) {
  EXPECT_EQ(local_bytes_of("_Z6lookupPfi", 16), 40);
}

TEST(stack_frames, are_never_of_machine_code_that_the_card_cannot_run) {
  EXPECT_EQ(local_bytes_of(mix_values, 32, 90), std::nullopt);
  EXPECT_EQ(local_bytes_of(mix_values, 32, 80), 8);
}

TEST(stack_frames, come_from_a_footprint_first) {
  const case_footprint footprint{.kernels = {launched("lookup", 32, 40),
                                             launched("mix_values", 64, 8),
                                             launched("mix_values", 32, 104)}};
  EXPECT_EQ(local_bytes_of(mix_values, 32, 86, footprint), 104);
  EXPECT_EQ(local_bytes_of(mix_values, 32, 90, footprint), 104);
}

TEST(stack_frames, come_from_the_files_where_a_footprint_has_namesakes_or_saw_no_code) {
  case_footprint footprint{
      .kernels = {launched("mix_values", 32, 0), launched("mix_values", 32, 104)}};
  EXPECT_EQ(local_bytes_of(mix_values, 32, 86, footprint), 152);
  footprint.kernels = {{.name = "mix_values", .launch = {.registers = 32}}};
  EXPECT_EQ(local_bytes_of(mix_values, 32, 86, footprint), 152);
}

}  // namespace
}  // namespace perfcheck
