#include "app/workflows/data/import_files.hpp"

#include <gtest/gtest.h>

#include "support/files.hpp"

namespace perfcheck {
namespace {

TEST(import_batch, that_outgrew_memory_is_still_all_or_nothing) {
  const temporary_folder folder;
  const std::filesystem::path path = folder.path() / "results.db";
  run_record large{.header = {.id = "large"}, .cases = {{.name = "a", .median_ns = 1}}};
  large.cases[0].rounds.push_back({.samples_ns = std::vector<float>(17 << 20)});
  {
    import_batch batch{path};
    batch.add(std::move(large));
    ASSERT_GT(file_size(path), 60 << 20);
  }
  EXPECT_TRUE(database::open_for_reading(path).runs().empty());
  EXPECT_LT(file_size(path), 1 << 20);
}

}  // namespace
}  // namespace perfcheck
