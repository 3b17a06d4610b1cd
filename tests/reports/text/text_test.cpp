#include <gmock/gmock.h>

#include <cmath>

#include "reports/text/characters.hpp"
#include "reports/text/escapes.hpp"
#include "reports/text/text_table.hpp"
#include "reports/text/units.hpp"

namespace perfcheck {
namespace {

TEST(units, have_four_digits_even_where_rounding_carries) {
  EXPECT_EQ(format_time(0.3125), "0.3125 ns");
  EXPECT_EQ(format_time(5760), "5.760 µs");
  EXPECT_EQ(format_time(9999.7), "10.00 µs");
  EXPECT_EQ(format_time(999'970), "1.000 ms");
  EXPECT_EQ(format_time(7.2e12), "7200 s");
  EXPECT_EQ(format_time(NAN), "-");
  EXPECT_EQ(format_bytes(512), "512 B");
  EXPECT_EQ(format_throughput(3.0512e12), "3.051 TB/s");
  EXPECT_EQ(format_count(33792), "33792");
  EXPECT_EQ(format_count(-1234567), "-1.235 M");
}

TEST(units, a_change_has_a_sign_unless_it_shows_as_zero) {
  EXPECT_EQ(format_change(0.06), "+6.0%");
  EXPECT_EQ(format_change(-0.0025), "-0.25%");
  EXPECT_EQ(format_change(6.123), "+612%");
  EXPECT_EQ(format_change(-1e-9), "0.00%");
  EXPECT_EQ(format_change(INFINITY), "-");
}

TEST(units, only_hashes_are_abbreviated) {
  EXPECT_EQ(short_commit(std::string(40, 'a')), "aaaaaaaa");
  EXPECT_EQ(short_commit("nightly-2026-12-25"), "nightly-2026-12-25");
}

TEST(characters, visible_text_escapes_replaces_and_shortens) {
  EXPECT_EQ(visible_text("a\n\x1b\xc2\x9b\xff µ"), "a\\x0a\\x1b\\u009b\uFFFD µ");
  EXPECT_EQ(visible_text("αβγδεζηθ", 5), "αβ…ηθ");
  EXPECT_EQ(visible_text("αβγδε", 5), "αβγδε");
}

TEST(characters, wrapping_prefers_spaces_and_counts_columns) {
  using testing::ElementsAre;
  EXPECT_THAT(wrap_text("one two three", 7), ElementsAre("one two", "three"));
  EXPECT_THAT(wrap_text("a bcdefgh", 4), ElementsAre("a", "bcde", "fgh"));
  EXPECT_THAT(wrap_text("one, card a", 9), ElementsAre("one,", "card a"));
  EXPECT_THAT(wrap_text("日本語", 5), ElementsAre("日本", "語"));
}

TEST(characters, a_scope_operator_inside_a_name_stays) {
  EXPECT_EQ(without_log_commands("cub::sum"), "cub::sum");
  EXPECT_EQ(without_log_commands("  ::error"), "  \\x3a:error");
}

TEST(text_table, aligns_by_columns_and_drops_empty_ones) {
  text_table table{{{"case"}, {"unused"}, {"time", align::right}}};
  table.add_row({"日本語", "", "1 µs"});
  table.add_row({"e\u0301", "", "100 µs"});
  EXPECT_EQ(table.render({}),
            "case      time\n"
            "日本語    1 µs\n"
            "e\u0301       100 µs\n");
}

TEST(text_table, colour_moves_nothing) {
  text_table table{{{"a"}, {"b"}}};
  table.add_row({{"red", tone::bad}, "x"});
  EXPECT_THAT(table.render({.colour = true}), testing::EndsWith("\x1b[1;31mred\x1b[0m  x\n"));
}

TEST(sparkline, shows_a_step_and_not_small_noise) {
  EXPECT_EQ(sparkline(std::vector{9.0, 100.0, NAN + 0.0, 110.0}, 3), "▁·█");
  EXPECT_EQ(sparkline(std::vector{100.0, 100.2, 100.1}, 8), "▁▁▁");
  EXPECT_EQ(sparkline(std::vector{0.0, 0.0}, 8), "▁▁");
}

TEST(csv, formulas_and_separators_stay_text) {
  EXPECT_EQ(csv_text("add/a-b"), "add/a-b");
  EXPECT_EQ(csv_text("a,\"b\""), "\"a,\"\"b\"\"\"");
  EXPECT_EQ(csv_text("a;=1"), "\"a;=1\"");
  EXPECT_EQ(csv_text("\t=1"), "\\x09=1");
  for (const std::string formula : {"=1", "+1", "-1", "@SUM(A1)", " =1"}) {
    EXPECT_EQ(csv_text(formula), "'" + formula);
  }
}

TEST(markdown, ordinary_text_stays_readable_and_the_rest_is_escaped) {
  EXPECT_EQ(markdown_text("peak_bytes: 1.5% (a-b)"), "peak_bytes: 1.5% (a-b)");
  EXPECT_EQ(markdown_text("1. _a_ @b"), "1&#46; &#95;a&#95; &#64;&#8203;b");
  EXPECT_EQ(markdown_code("sum<int>|`"), "<code>sum&#60;int&#62;&#124;&#96;</code>");
  EXPECT_EQ(markdown_code_block({"```"}, "sh"), "``````sh\n```\n``````\n");
}

}  // namespace
}  // namespace perfcheck
