#include "app/workflows/profile/stack_frames.hpp"

#include <gtest/gtest.h>

namespace perfcheck {
namespace {

constexpr const char* mix_values = "_Z10mix_valuesPKfPfii";

compiled_kernel compiled(const std::string& symbol, const std::string& arch,
                         kernel_resources resources) {
  return {.names = {symbol}, .arch = arch, .resources = resources};
}

std::vector<traced_sample> one_launch(const std::string& symbol, std::int64_t registers) {
  return {{.operations = {{.symbol = symbol, .launch = {.registers = registers}}}}};
}

std::int64_t local_bytes_of(const std::string& symbol, std::int64_t traced_registers,
                            int architecture = 86) {
  std::vector samples = one_launch(symbol, traced_registers);
  add_stack_frames(samples,
                   {compiled(mix_values, "sm_80", {.registers = 64, .local_bytes = 8}),
                    compiled(mix_values, "sm_86", {.registers = 32, .local_bytes = 152}),
                    compiled("_Z6lookupPfi", "sm_80", {.registers = 12, .local_bytes = 40})},
                   architecture);
  return samples[0].operations[0].launch.local_bytes;
}

TEST(add_stack_frames, takes_the_architecture_that_ran) {
  EXPECT_EQ(local_bytes_of(mix_values, 32), 152);
  EXPECT_EQ(local_bytes_of(mix_values, 64), 8);
  EXPECT_EQ(local_bytes_of("_Z7unknownv", 32), 0);
}

TEST(add_stack_frames, allows_for_the_16_registers_that_a_trace_shows_at_least) {
  EXPECT_EQ(local_bytes_of("_Z6lookupPfi", 16), 40);
}

TEST(add_stack_frames, leaves_out_machine_code_that_the_card_cannot_run) {
  EXPECT_EQ(local_bytes_of(mix_values, 32, 90), 0);
}

TEST(add_stack_frames, takes_what_a_footprint_saw_of_the_same_kernel) {
  const case_footprint footprint{
      .kernels = {{.name = "lookup", .launch = {.registers = 32, .local_bytes = 40}},
                  {.name = "mix_values", .launch = {.registers = 64, .local_bytes = 8}},
                  {.name = "mix_values", .launch = {.registers = 32, .local_bytes = 104}}}};
  for (const auto& [symbol, bytes] : {std::pair{mix_values, 104}, {"_Z7unknownv", 0}, {"", 0}}) {
    std::vector samples = one_launch(symbol, 32);
    add_stack_frames(samples, footprint);
    EXPECT_EQ(samples[0].operations[0].launch.local_bytes, bytes) << symbol;
  }
}

}  // namespace
}  // namespace perfcheck
