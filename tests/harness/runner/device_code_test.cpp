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
  EXPECT_FALSE(needs_ptx_compilation(code, 75));
  EXPECT_TRUE(needs_ptx_compilation(code, 90));
  EXPECT_FALSE(needs_ptx_compilation(elf_file{path_of("no_code")}.section(".nv_fatbin"), 90));
  for (std::size_t size = 0; size < 200; ++size)
    EXPECT_FALSE(needs_ptx_compilation(code.substr(0, size), 90));
}

TEST_F(built_library, shows_its_own_runtime_unless_it_is_stripped_or_shared) {
  EXPECT_TRUE(elf_file{path_of("static")}.function_address("cudaGetLastError"));
  EXPECT_FALSE(elf_file{path_of("stripped")}.function_address("cudaGetLastError"));
  EXPECT_FALSE(elf_file{path_of("shared")}.function_address("cudaGetLastError"));
}

TEST(elf_file, another_kind_of_file_has_no_sections) {
  EXPECT_EQ(elf_file{PERFCHECK_SOURCE_DIR "/README.md"}.section(".text"), "");
  EXPECT_EQ(elf_file{"/nonexistent"}.section(".text"), "");
  EXPECT_NE(elf_file{"/proc/self/exe"}.section(".text"), "");
}

}  // namespace
}  // namespace perfcheck
