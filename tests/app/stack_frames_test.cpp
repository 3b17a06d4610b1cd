#include "app/workflows/profile/stack_frames.hpp"

#include <gtest/gtest.h>

namespace perfcheck {
namespace {

compiled_kernel compiled(const std::string& symbol, kernel_resources resources) {
  return {.names = {symbol}, .resources = resources};
}

std::int64_t local_bytes_of(const std::string& symbol, std::int64_t traced_registers) {
  const traced_operation kernel{.symbol = symbol, .launch = {.registers = traced_registers}};
  std::vector samples{traced_sample{.operations = {kernel}}};
  add_stack_frames(samples,
                   {compiled("_Z10mix_valuesPKfPfii", {.registers = 64, .local_bytes = 8}),
                    compiled("_Z10mix_valuesPKfPfii", {.registers = 32, .local_bytes = 152}),
                    compiled("_Z6lookupPfi", {.registers = 12, .local_bytes = 40})});
  return samples[0].operations[0].launch.local_bytes;
}

TEST(add_stack_frames, takes_the_architecture_that_ran) {
  EXPECT_EQ(local_bytes_of("_Z10mix_valuesPKfPfii", 32), 152);
  EXPECT_EQ(local_bytes_of("_Z10mix_valuesPKfPfii", 64), 8);
  EXPECT_EQ(local_bytes_of("_Z7unknownv", 32), 0);
}

TEST(add_stack_frames, allows_for_the_16_registers_that_a_trace_shows_at_least) {
  EXPECT_EQ(local_bytes_of("_Z6lookupPfi", 16), 40);
}

}  // namespace
}  // namespace perfcheck
