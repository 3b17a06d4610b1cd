#include "baselines/verdict/gate/renames.hpp"

#include <gtest/gtest.h>

namespace perfcheck {
namespace {

using name_map = std::map<std::string, std::string>;

name_map names_in(const std::vector<std::string>& cases, std::vector<case_rename> renames) {
  return rename_table{std::move(renames)}.current_names(cases);
}

TEST(rename_table, applies_each_rename_once_in_order) {
  const rename_table renames{
      {{"a", "b"}, {"b", "a"}, {"sum/*", "total/*"}, {"total/1", "one"}, {"x*", "x/old*"}}};
  EXPECT_EQ(renames.current_name("a"), "a");
  EXPECT_EQ(renames.current_name("b"), "a");
  EXPECT_EQ(renames.current_name("sum/1"), "one");
  EXPECT_EQ(renames.current_name("sum/2"), "total/2");
  EXPECT_EQ(renames.current_name("x/1"), "x/old/1");
  EXPECT_EQ(renames.current_name("x/old/1"), "x/old/1");
}

TEST(rename_table, an_old_name_beside_the_new_one_is_another_case) {
  EXPECT_EQ(names_in({"z"}, {{"z", "b"}}), (name_map{{"z", "b"}}));
  EXPECT_EQ(names_in({"b", "z"}, {{"z", "b"}}), (name_map{{"b", "b"}, {"z", "z"}}));
  EXPECT_EQ(names_in({"b", "z"}, {{"z", "b"}, {"z", "c"}}), (name_map{{"b", "b"}, {"z", "c"}}));
  EXPECT_EQ(names_in({"a", "b"}, {{"a", "b"}, {"b", "c"}}), (name_map{{"a", "a"}, {"b", "c"}}));
}

const test_names only_a{{"a::t", "t"}};
const test_names only_b{{"b::t", "t"}};
const test_names both{{"a::t", "t"}, {"b::t", "t"}};

TEST(rename_table, a_test_has_the_name_that_the_newest_version_gives_it) {
  const rename_table renames{{}, {only_a, both, only_b}};
  EXPECT_EQ(renames.current_names({"t"}, only_a), (name_map{{"t", "a::t"}}));
  EXPECT_EQ(renames.current_names({"a::t", "b::t"}, both),
            (name_map{{"a::t", "a::t"}, {"b::t", "t"}}));
  EXPECT_EQ(renames.current_names({"t"}, only_b), (name_map{{"t", "t"}}));
  EXPECT_EQ(renames.other_name("t"), "b::t");
  EXPECT_EQ(renames.other_name("a::t"), "t");
}

TEST(rename_table, a_test_may_move_to_another_file_but_not_become_its_namesake) {
  const test_names elsewhere{{"c::t", "t"}};
  EXPECT_EQ((rename_table{{}, {elsewhere, only_a, both}}.current_names({"t"}, elsewhere)),
            (name_map{{"t", "a::t"}}));
  EXPECT_EQ((rename_table{{}, {both, only_a, only_b}}.current_names({"t"}, only_a)),
            (name_map{{"t", "a::t"}}));
}

TEST(rename_table, a_run_that_records_no_tests_had_the_first_of_that_name) {
  EXPECT_EQ((rename_table{{}, {only_a, both, only_b}}.current_name("t")), "a::t");
  EXPECT_EQ((rename_table{{}, {both, only_b}}.current_name("t")), "t#earlier");
}

TEST(rename_table, recorded_renames_outlast_namesakes) {
  const test_names before{{"a::old", "old"}};
  EXPECT_EQ((rename_table{{{"old", "t"}}, {before, only_a, both}}.current_names({"old"}, before)),
            (name_map{{"old", "a::t"}}));
  const rename_table to_full{{{"t", "a::t"}}, {both, only_b}};
  EXPECT_EQ(to_full.current_names({"t"}, {}), (name_map{{"t", "a::t"}}));
  EXPECT_EQ(to_full.current_names({"t"}, only_b), (name_map{{"t", "t"}}));
}

}  // namespace
}  // namespace perfcheck
