#include "app/workflows/profile/stack_frames.hpp"

#include <gtest/gtest.h>

namespace perfcheck {
namespace {

// In the form of cuobjdump 13.0, for a kernel that was built for two architectures.
constexpr const char* resource_listing = R"(
arch = sm_80
 Function _Z10mix_valuesPKfPfii:
  REG:64 STACK:8 SHARED:0 LOCAL:0 CONSTANT[0]:376 TEXTURE:0 SURFACE:0 SAMPLER:0
arch = sm_90
 Common:
  GLOBAL:0
 Function _Z10mix_valuesPKfPfii:
  REG:32 STACK:152 SHARED:0 LOCAL:0 CONSTANT[0]:552 TEXTURE:0 SURFACE:0 SAMPLER:0
 Function _Z6lookupPfi:
  REG:12 STACK:40 SHARED:0 LOCAL:0 CONSTANT[0]:540 TEXTURE:0 SURFACE:0 SAMPLER:0
)";

std::int64_t local_bytes_of(const std::string& symbol, std::int64_t traced_registers) {
  const traced_operation kernel{.symbol = symbol, .launch = {.registers = traced_registers}};
  std::vector samples{traced_sample{.operations = {kernel}}};
  add_stack_frames(samples, resource_listing);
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
