#include <gmock/gmock.h>

#include "reports/comparison/formats.hpp"
#include "reports/text/characters.hpp"
#include "support/text.hpp"
#include "tests/reports/examples.hpp"

namespace perfcheck::examples {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(large_comparison, unchanged_cases_fold_away_unless_all_are_asked_for) {
  const comparison result = comparison_of_many(verdict_kind::unchanged, 1000, "quiet/");
  const std::string folded = render_comparison_table(result, {});
  EXPECT_LT(split(folded, '\n').size(), 25);
  EXPECT_THAT(folded, HasSubstr("FAIL: 1 regressed, 1000 unchanged, 1 not measured\n"));
  EXPECT_THAT(render_comparison_table(result, {}, folding::everything), HasSubstr("quiet/999 "));
}

TEST(large_comparison, a_long_red_list_is_cut_and_fits_80_columns) {
  const std::string table = render_comparison_table(
      comparison_of_many(verdict_kind::regressed, 1000, std::string(90, 'n')), {});
  EXPECT_THAT(table, HasSubstr("and 961 more"));
  for (const std::string& line : split(table, '\n')) EXPECT_LE(display_width(line), 80) << line;
}

TEST(large_comparison, markdown_drops_quiet_rows_before_red_ones) {
  const std::string text =
      render_comparison_markdown(comparison_of_many(verdict_kind::unchanged, 2000, "quiet/"));
  EXPECT_LE(text.size(), 65536);
  EXPECT_THAT(text, HasSubstr("| `dot/textbook/33792` | **regressed** |"));
  EXPECT_THAT(text, HasSubstr("more not shown.*\n\n</details>"));
}

TEST(large_comparison, markdown_fits_and_keeps_the_worst_case_and_the_next_step) {
  comparison result = comparison_of_many(verdict_kind::regressed, 300, std::string(200, '<'));
  result.notes.assign(100, std::string(200, '@'));
  const std::string text = render_comparison_markdown(result);
  EXPECT_LE(text.size(), 65536);
  EXPECT_THAT(text, HasSubstr("FAIL: 301 regressed"));
  EXPECT_THAT(text, HasSubstr("`dot/textbook/33792`"));
  EXPECT_THAT(text, HasSubstr("perfcheck profile dot/textbook/33792"));
}

TEST(large_comparison, annotations_stop_at_what_github_shows) {
  const std::string text =
      render_github_annotations(comparison_of_many(verdict_kind::regressed, 49, "slow/"));
  EXPECT_EQ(split(text, '\n').size(), 1 + 10);
  EXPECT_THAT(text, HasSubstr("::error title=perfcheck%3A 41 more::"));
}

TEST(outcome, unknown_never_looks_green_even_without_a_stated_cause) {
  comparison result;
  EXPECT_THAT(render_comparison_junit(result), HasSubstr(R"(tests="1" failures="0" errors="1")"));
  EXPECT_THAT(render_github_annotations(result), HasSubstr("::warning "));
  result.outcome = outcome_kind::pass;
  EXPECT_THAT(render_comparison_junit(result), Not(HasSubstr("<error")));
  EXPECT_EQ(render_github_annotations(result), "");
}

}  // namespace
}  // namespace perfcheck::examples
