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

}  // namespace
}  // namespace perfcheck
