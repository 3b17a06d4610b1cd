#include "harness/binary/device_code.hpp"

#include <gtest/gtest.h>

#include <filesystem>

#include "harness/binary/elf_file.hpp"

namespace perfcheck {
namespace {

class built_library : public testing::Test {
 protected:
  static std::filesystem::path path_of(const std::string& kind) {
    return std::filesystem::read_symlink("/proc/self/exe")
        .replace_filename("liblaunching_" + kind + ".so");
  }
  void SetUp() override {
    if (!exists(path_of("ptx"))) GTEST_SKIP() << "needs the CUDA toolkit";
  }
};

TEST_F(built_library, needs_its_ptx_only_on_a_later_major_architecture) {
  const elf_file with_ptx{path_of("ptx")};
  const std::string_view code = with_ptx.section(".nv_fatbin");
  EXPECT_FALSE(missing_machine_code(code, 75));
  EXPECT_TRUE(missing_machine_code(code, 90));
  EXPECT_FALSE(missing_machine_code(elf_file{path_of("no_code")}.section(".nv_fatbin"), 90));
  for (std::size_t size = 0; size < 200; ++size)
    EXPECT_FALSE(missing_machine_code(code.substr(0, size), 90));
}

TEST_F(built_library, with_ptx_for_one_architecture_lacks_machine_code_with_that_suffix) {
  const elf_file library{path_of("specific_ptx")};
  const std::string_view code = library.section(".nv_fatbin");
  EXPECT_EQ(missing_machine_code(code, 90).value_or(code_target{}).suffix, "a");
  EXPECT_FALSE(missing_machine_code(code, 100));
}

TEST_F(built_library, shows_its_own_runtime_unless_it_is_stripped_or_shared) {
  EXPECT_TRUE(elf_file{path_of("static")}.function_address("cudaGetLastError"));
  EXPECT_FALSE(elf_file{path_of("stripped")}.function_address("cudaGetLastError"));
  EXPECT_FALSE(elf_file{path_of("shared")}.function_address("cudaGetLastError"));
}

std::vector<int> cards_where(bool (*works)(const code_target&, int), const std::string& target) {
  std::vector<int> cards{80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121};
  std::erase_if(cards, [&](int card) { return !works(target_named(target), card); });
  return cards;
}

// As nvlink and ptxas 13.0 accept them.
TEST(code_target, reaches_its_family_unless_it_is_for_one_architecture_or_tegra) {
  EXPECT_EQ(cards_where(machine_code_runs_on, "sm_80"), (std::vector{80, 86, 89}));
  EXPECT_EQ(cards_where(machine_code_runs_on, "sm_87"), std::vector{87});
  EXPECT_EQ(cards_where(machine_code_runs_on, "sm_100f"), (std::vector{100, 103}));
  EXPECT_EQ(cards_where(machine_code_runs_on, "sm_100a"), std::vector{100});
  EXPECT_EQ(cards_where(ptx_compiles_for, "sm_103"), (std::vector{103, 110, 120, 121}));
  EXPECT_EQ(cards_where(ptx_compiles_for, "sm_100f"), (std::vector{100, 103}));
  EXPECT_EQ(cards_where(ptx_compiles_for, "sm_100a"), std::vector{100});
}

TEST(elf_file, another_kind_of_file_has_no_sections) {
  EXPECT_EQ(elf_file{PERFCHECK_SOURCE_DIR "/README.md"}.section(".text"), "");
  EXPECT_EQ(elf_file{"/nonexistent"}.section(".text"), "");
  EXPECT_NE(elf_file{"/proc/self/exe"}.section(".text"), "");
}

}  // namespace
}  // namespace perfcheck
