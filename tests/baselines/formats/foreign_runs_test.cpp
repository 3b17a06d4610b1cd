#include "baselines/formats/foreign_runs.hpp"

#include <algorithm>

#include "baselines/record/summaries.hpp"
#include "tests/baselines/refusal.hpp"

namespace perfcheck {
namespace {

foreign_round round_on(const std::string& gpu, float time_ns, const char* method = "m") {
  return {
      .gpu = gpu,
      .cases = {
          {.name = "a", .method = timing_method{method}, .rounds = {make_round(0, {time_ns})}}}};
}

TEST(foreign_runs, each_file_is_a_round_whatever_their_order_and_names) {
  std::vector<foreign_file> files{
      {"1", {round_on("G", 1)}}, {"2", {round_on("G", 2)}}, {"3", {round_on("G", 9)}}};
  const std::vector<run_record> first = runs_of_files(files, {}, 5).runs;
  ASSERT_EQ(first.size(), 1);
  EXPECT_EQ(first[0].cases.at(0).rounds.size(), 3);
  EXPECT_EQ(first[0].cases[0].median_ns, 2);
  std::reverse(files.begin(), files.end());
  files[0].name = "renamed";
  EXPECT_EQ(runs_of_files(files, {}, 5).runs, first);
}

TEST(foreign_runs, the_id_follows_contents_and_keys_but_not_the_clock) {
  const auto id_for = [](float time_ns, const import_keys& keys, timestamp_us now = 0) {
    return runs_of_files({{"f", {round_on("G", time_ns)}}}, keys, now).runs.at(0).header.id;
  };
  // Spelled out, because a change would make users' next import store everything again.
  const std::string id = "c7c92ac77d78c17a9f03ce486f652cbb";
  EXPECT_EQ(id_for(1, {}), id);
  EXPECT_EQ(id_for(1, {}, 99), id);
  EXPECT_NE(id_for(2, {}), id);
  for (const import_keys& keys : std::vector<import_keys>{{.commit = "c"},
                                                          {.branch = "b"},
                                                          {.gpu = "g"},
                                                          {.driver = "d"},
                                                          {.card = "c"},
                                                          {.date = 1}}) {
    EXPECT_NE(id_for(1, keys), id);
  }
}

TEST(foreign_runs, a_copy_is_no_second_round) {
  const foreign_runs made =
      runs_of_files({{"1", {round_on("G", 1)}}, {"2", {round_on("G", 1)}}}, {}, 0);
  EXPECT_EQ(made.runs.at(0).cases.at(0).rounds.size(), 1);
  EXPECT_EQ(made.warnings.size(), 1);
}

TEST(foreign_runs, never_pools_gpu_models_methods_or_problems) {
  const std::vector<foreign_file> two_models{{"f", {round_on("A", 1), round_on("B", 2)}}};
  EXPECT_EQ(runs_of_files(two_models, {}, 0).runs.size(), 2);
  EXPECT_THAT(refusal_of([&] { runs_of_files(two_models, {.gpu = "G"}, 0); }),
              mentions("two GPU models", "--gpu"));
  const std::vector<foreign_file> two_tools{{"1", {round_on("G", 1)}},
                                            {"2", {round_on("G", 2, "other")}}};
  EXPECT_THAT(refusal_of([&] { runs_of_files(two_tools, {}, 0); }),
              mentions("two ways", "one by one"));
  std::vector<foreign_file> two_problems{{"1", {round_on("G", 1)}}, {"2", {round_on("G", 2)}}};
  two_problems[1].rounds[0].cases[0].workload = "larger";
  EXPECT_THAT(refusal_of([&] { runs_of_files(two_problems, {}, 0); }),
              mentions("different parameters"));
}

}  // namespace
}  // namespace perfcheck
