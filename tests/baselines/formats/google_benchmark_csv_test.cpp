#include "tests/baselines/formats/foreign_examples.hpp"

#include "baselines/record/dates.hpp"

namespace perfcheck {
namespace {

const std::string csv_titles =
    "name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second,label,"
    "error_occurred,error_message\n";

TEST(google_benchmark_csv, reads_a_file_however_it_was_saved) {
  for (const std::string& text : std::vector<std::string>{
           csv_titles + "\"gemm<a, \"\"b\"\">\",2000,1.2505e+03,1250.5,us,,,,,\n",
           "\xef\xbb\xbf" + csv_titles + "\"gemm<a, \"\"b\"\">\",2000,1250.5,1250.5,us,,,,,",
           "Run on \"box\r\n\r\nname,real_time\r\n\r\n\"gemm<a, \"b\">\",1250500\r\n,\r\n",
           "sep=;\nname;iterations;real_time;time_unit\ngemm<a, \"b\">;2.000;1.250,5;us\n",
           "name;real_time;time_unit\ngemm<a, \"b\">;1\u00a0250,5;us\n",
           "name;real_time\ngemm<a, \"b\">;1'250'500.00\n",
           "\"\"," + csv_titles + "\"1\",\"gemm<a, \"\"b\"\">\",9,1250.5,1,us,NA,NA,NA,NA,NA\n",
           "Time Unit\tName\tReal Time\rus\tgemm<a, \"b\">\t1250,5\r",
           "name, real_time, time_unit\n \"gemm<a, \"\"b\"\">\" , \"1,250.5\" , us\n"}) {
    EXPECT_EQ(medians_in(text), (medians{{"gemm<a, \"b\">", 1'250'500}})) << text;
  }
}

TEST(google_benchmark_csv, other_numbers_settle_an_ambiguous_one) {
  const std::string start = "name;real_time;time_unit\na;1.250;us\n";
  EXPECT_EQ(medians_in(start + "b;0,5;us\n"), (medians{{"a", 1'250'000}, {"b", 500}}));
  EXPECT_EQ(medians_in(start + "b;0.5;us\n"), (medians{{"a", 1250}, {"b", 500}}));
  EXPECT_THAT(refusal_of_text(start), mentions("line 2", "1.250", "thousands"));
  EXPECT_THAT(refusal_of_text("name,real_time\na,\"1,250\"\n"), mentions("line 2", "thousands"));
  EXPECT_THAT(refusal_of_text("name;real_time;flops\na;7;1.250\n"), mentions("flops", "thousands"));
}

TEST(google_benchmark_csv, tells_samples_from_statistics_errors_and_skips) {
  const foreign_round round = only_round("2020-06-23 07:52:50\n" + csv_titles +
                                         "a,9,1,1,ms,,,,,\n"
                                         "a,9,3,3,ms,,,,,\n"
                                         "a_mean,2,2,2,ms,,,,,\n"
                                         "a_cv,2,0.7,0.7,,,,,,\n"
                                         "a_BigO,,2.3,2.3,(1),,,,,\n"
                                         "a_RMS,,0.3,0.3,,,,,,\n"
                                         "b,,,,,,,,TRUE,\"two\nlines\"\n"
                                         "c,,,,,,,,false,not today\n");
  ASSERT_EQ(round.cases.size(), 3);
  EXPECT_THAT(round.cases[0].rounds.at(0).samples_ns, testing::ElementsAre(1e6, 3e6));
  EXPECT_EQ(round.cases[1].status, case_status::failed);
  EXPECT_EQ(round.cases[1].message, "two\nlines");
  EXPECT_EQ(round.cases[2].status, case_status::skipped);
  EXPECT_EQ(format_timestamp(round.date.value_or(0)), "2020-06-23T07:52:50Z");
}

TEST(google_benchmark_csv, reads_a_sheet_that_was_sorted) {
  const foreign_round round = only_round("gpu: A 100,,\n" + csv_titles +
                                         "a_cv,2,0.7,0.7,,,,,,\n"
                                         "a,9,1,1,ms,,,,,\n"
                                         "a_stddev,2,1.4,1.4,ms,,,,,\n"
                                         "a_mean,2,2,2,ms,,,,,\n"
                                         "a,9,3,3,ms,,,,,\n"
                                         "b,,,,,,,,TRUE,broken\n"
                                         "c,,,,,,,,0.0,not today\n");
  ASSERT_EQ(round.cases.size(), 3);
  EXPECT_THAT(round.cases[0].rounds.at(0).samples_ns, testing::ElementsAre(1e6, 3e6));
  EXPECT_EQ(round.cases[1].status, case_status::failed);
  EXPECT_EQ(round.cases[2].status, case_status::skipped);
  EXPECT_EQ(round.gpu, "A 100");
}

TEST(google_benchmark_csv, namesakes_are_not_pooled_in_silence) {
  const std::string first = csv_titles + "a,900,10,10,ms,,,,,\n";
  EXPECT_THAT(only_round(first + "a,890,11,11,ms,,,,,\n").warnings,
              testing::ElementsAre(
                  testing::Field(&import_warning::what, import_warning::doubt::pooled_namesakes)));
  const std::string statistics = "a_mean,2,10,10,ms,,,,,\na_stddev,2,1,1,ms,,,,,\n";
  EXPECT_TRUE(only_round(first + "a,900,11,11,ms,,,,,\n" + statistics).warnings.empty());
  for (const std::string& text :
       {first + "a,90,99,99,ms,,,,,\n",
        csv_titles + statistics + "a_mean,2,99,99,ms,,,,,\na_stddev,2,1,1,ms,,,,,\n"}) {
    const case_result result = only_round(text).cases.at(0);
    EXPECT_EQ(result.status, case_status::failed);
    EXPECT_THAT(result.message, mentions("share this name"));
  }
}

TEST(google_benchmark_csv, no_row_is_lost_for_its_name) {
  EXPECT_EQ(medians_in("name,real_time,time_unit\nnorm_RMS,1,ns\ncaf\xe9,2,ns\ncaf\xe8,3,ns\n"),
            (medians{{"norm_RMS", 1}, {"caf\\xe9", 2}, {"caf\\xe8", 3}}));
}

TEST(google_benchmark_csv, version_one_has_no_unit_column) {
  EXPECT_EQ(medians_in("name,iterations,real_time,cpu_time\n\"BM/8k\",100,12,12\n"),
            (medians{{"BM/8k", 12}}));
  EXPECT_THAT(refusal_of_text("name,iterations,real_time,cpu_time,bytes_per_second,label\n"
                              "a,56,320,12,12,,\n"),
              mentions("line 2", "7 cells"));
}

TEST(google_benchmark_csv, refusals_name_the_line_and_the_cause) {
  const auto second_row = [](const std::string& row) {
    return refusal_of_text(csv_titles + "fine,9,1,1,ms,,,,,\n" + row);
  };
  EXPECT_THAT(second_row("a,56,320,1,1,ms,,,,,\n"), mentions("file, line 3", "time_unit"));
  EXPECT_THAT(second_row("a,9,1,1,,,,,,\n"), mentions("line 3", "time_unit"));
  EXPECT_THAT(second_row("a,9,fast,1,ms,,,,,\n"), mentions("line 3", "fast"));
  EXPECT_THAT(second_row("a,9,1 25,1,ms,,,,,\n"), mentions("line 3", "1 25"));
  EXPECT_THAT(second_row("a,9,1,1,ms,,,,#N/A,\n"), mentions("line 3", "error_occurred", "#N/A"));
  EXPECT_THAT(second_row("a,9,12"), mentions("line 3", "truncated"));
  EXPECT_THAT(second_row("\"a/10"), mentions("line 3", "truncated"));
  EXPECT_THAT(second_row("selected device 0\n"), mentions("line 3", "--benchmark_out"));
  EXPECT_THAT(second_row(csv_titles), mentions("line 3", "second header"));
  EXPECT_THAT(refusal_of_text(csv_titles), mentions("file", "no results"));
  EXPECT_THAT(refusal_of_text("city,people\nOslo,700000\n"), mentions("file", "not a result file"));
}

}  // namespace
}  // namespace perfcheck
