#include "harness/runner/gpu_platform.hpp"

#include <gmock/gmock.h>

namespace perfcheck {
namespace {

TEST(gpu_platform, an_ordinary_one_gets_no_advice) {
  EXPECT_EQ(advice_on(driver_fault::no_cuda_library, {}), "");
  EXPECT_TRUE(platform_findings({}).empty());
}

TEST(gpu_platform, a_jetson_gets_advice_that_fits_the_fault) {
  using testing::HasSubstr;
  const gpu_platform jetson{.is_jetson = true, .is_denied_jetson_gpu = true};
  EXPECT_THAT(advice_on(driver_fault::no_cuda_library, jetson), HasSubstr("--runtime nvidia"));
  EXPECT_THAT(advice_on(driver_fault::refused_call, jetson), HasSubstr("`video`"));
  EXPECT_THAT(advice_on(driver_fault::no_nvml, jetson), HasSubstr("JetPack 6"));
  EXPECT_THAT(platform_findings(jetson).at(0).text, HasSubstr("jetson_clocks"));
}

}  // namespace
}  // namespace perfcheck
