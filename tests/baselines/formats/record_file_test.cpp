#include "baselines/formats/record_file.hpp"

#include <rapidcheck.h>

#include "baselines/record/record_writer.hpp"
#include "baselines/record/summaries.hpp"
#include "tests/baselines/formats/runs_in_records.hpp"
#include "tests/baselines/random_runs.hpp"
#include "tests/baselines/refusal.hpp"

namespace perfcheck {
namespace {

std::string refusal_of_records(const std::string& text) {
  return refusal_of([&] { runs_in_records(text); });
}

const std::string bare_run_line = R"({"type": "run", "perfcheck_format": 1, "id": "r"})"
                                  "\n";

TEST(record_file, reads_back_exactly_what_was_written) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    random_runs source{seed};
    const std::vector<run_record> runs{source.run(), source.run()};
    RC_ASSERT(runs_in_records(run_lines(runs[0]) + run_lines(runs[1])) == runs);
  }));
}

TEST(record_file, an_export_that_is_cut_anywhere_is_refused) {
  const run_record run{.header = {.id = "r"},
                       .cases = {{.name = "a", .rounds = {make_round(0, {1})}}}};
  const std::string whole = export_line(1, 1) + run_lines(run) + pin_line({"v1", "abc"});
  EXPECT_EQ(runs_in_records(whole + whole).size(), 2);
  for (std::size_t size = 1; size + 1 < whole.size(); ++size) {
    EXPECT_THAT(refusal_of_records(whole.substr(0, size)), mentions("file, line", "truncated"));
  }
}

TEST(record_file, fills_in_what_is_absent_and_passes_over_what_is_unknown) {
  const run_record run =
      runs_in_records(
          bare_run_line +
          R"({"type": "from the future"})"
          "\n"
          R"({"type": "case", "name": "a", "new": [], "rounds": [{"samples_ns": [3, 1, 2]}]})"
          "\n" +
          end_line(1))
          .at(0);
  EXPECT_EQ(run.header, run_header{.id = "r"});
  EXPECT_EQ(run.cases.at(0).median_ns, 2);
  EXPECT_EQ(run.cases[0].rounds.at(0), make_round(0, {3, 1, 2}));
}

TEST(record_file, refusals_name_the_line_and_the_cause) {
  const std::string a_case = case_line({.name = "a"});
  EXPECT_THAT(refusal_of_records(R"({"type": "run", "perfcheck_format": 2})"),
              mentions("line 1", "newer"));
  EXPECT_THAT(refusal_of_records(a_case), mentions("line 1", "no run"));
  EXPECT_THAT(refusal_of_records(bare_run_line + end_line(1)), mentions("line 2", "1 cases"));
  EXPECT_THAT(refusal_of_records(bare_run_line + a_case + a_case + end_line(2)),
              mentions("line 4", "twice"));
  EXPECT_THAT(refusal_of_records(bare_run_line + R"({"type": "case", "name": "a", "kind": "x"})"),
              mentions("line 2", "`kind`"));
  EXPECT_THAT(
      refusal_of_records(bare_run_line +
                         R"({"type": "case", "name": "a", "rounds": [{"samples_ns": [-1]}]})"),
      mentions("line 2", "negative"));
}

TEST(record_file, any_bytes_are_written_as_valid_json) {
  EXPECT_EQ(case_line({.name = "a\xff\xc3z\xed\xa0\x80"}),
            case_line({.name = R"(a\xff\xc3z\xed\xa0\x80)"}));
  EXPECT_TRUE(rc::check([](const std::string& bytes) {
    const std::string line = case_line({.name = "a", .message = bytes});
    RC_ASSERT(case_line(std::get<case_result>(parse_record(line, "line"))) == line);
  }));
}

}  // namespace
}  // namespace perfcheck
