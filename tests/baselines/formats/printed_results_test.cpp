#include "baselines/formats/printed_results.hpp"

#include <gmock/gmock.h>

#include "baselines/formats/google_benchmark.hpp"
#include "baselines/record/summaries.hpp"

namespace perfcheck {
namespace {

using printed_levels = std::map<std::string, double>;
using testing::HasSubstr;

const command_reading by_pattern{.name = "p",
                                 .kind = reading_kind::text,
                                 .pattern = R"(^(?P<case>\w+): (?P<value>.+)$)",
                                 .unit = "ns"};
const command_reading by_columns{.name = "p",
                                 .kind = reading_kind::csv,
                                 .unit = "ns",
                                 .case_fields = {"op", "m"},
                                 .value_field = "time"};

command_reading by_keys(const std::string& rows, const std::string& value = "time") {
  return {.name = "p",
          .kind = reading_kind::json,
          .unit = "ns",
          .case_fields = {"op", "m"},
          .value_field = value,
          .rows = rows};
}

// A failed case reads as 0.
printed_levels levels_printed(std::string_view output, const command_reading& reading) {
  const command_outcome outcome = read_printed_results(output, reading);
  EXPECT_EQ(outcome.failure, "");
  printed_levels levels;
  for (const case_result& each : outcome.cases) levels[each.name] = level_ns(each);
  return levels;
}

TEST(printed_text, reads_the_same_however_it_is_dressed) {
  for (const char* output :
       {"a: 1234.5\n", "a: 1234.5", "\ufeffa: 1234.5\r\n", "v1.2 \xff\n\na: 1,234.5  \n",
        "\x1b[1;32ma\x1b[0m: \x1b]8;;x\x1b\\1 234.5\x1b(B\n", "10%\r90%\ra: +1.2345e3\n",
        "a: 1.234,5\n"}) {
    EXPECT_EQ(levels_printed(output, by_pattern), (printed_levels{{"p/a", 1234.5}})) << output;
  }
}

TEST(printed_text, settles_a_comma_by_the_other_numbers) {
  EXPECT_EQ(levels_printed("a: 1,250\n", by_pattern).at("p/a"), 1250);
  EXPECT_EQ(levels_printed("a: 1,250\nb: 0,5\n", by_pattern).at("p/a"), 1.25);
}

TEST(printed_text, fails_only_the_case_whose_value_is_no_positive_number) {
  for (const std::string value : {"0", "-1", "nan", "inf", "N/A", "1e999", "1e-60"}) {
    EXPECT_EQ(levels_printed("a: 5\nb: 5\nb: " + value, by_pattern),
              (printed_levels{{"p/a", 5}, {"p/b", 0}}))
        << value;
  }
}

TEST(printed_text, takes_units_names_and_samples_from_every_match) {
  command_reading reading = by_pattern;
  reading.pattern = R"((?P<op>[a-z]+)(?P<size>\d+)=(?P<value>[\d.]+)(?P<unit>\S+))";
  EXPECT_EQ(levels_printed("a1=1.5µs b2=2ms\na1=2500ns c3=4GB/s d4=1h", reading),
            (printed_levels{{"p/a/1", 2000}, {"p/b/2", 2e6}, {"p/c/3", 2.5e8}, {"p/d/4", 0}}));
}

TEST(printed_text, keeps_one_series_when_the_program_rescales_its_unit) {
  command_reading reading = by_pattern;
  reading.pattern = R"((?P<value>\S+) (?P<unit>\S+))";
  for (const auto& [output, method, level] :
       std::vector<std::tuple<const char*, const char*, double>>{
           {"0.5 GB/s\n500 MB/sec\n488281.25 KiB/s", "printed/1 GB/s", 2e9},
           {"0.5 it/s\n2 s/it\n2000 msec/it", "printed/1 it/s", 2e9},
           {"2 TFLOPS\n2000 GFLOP/s", "printed/1 GFLOP/s", 5e5},
           {"2 seconds\n2000 ms", "printed/1", 2e9}}) {
    const case_result result = read_printed_results(output, reading).cases.at(0);
    EXPECT_EQ(result.method, method);
    EXPECT_THAT(result.rounds.at(0).samples_ns,
                testing::Each(testing::FloatEq(static_cast<float>(level))));
  }
}

TEST(printed_csv, tells_of_a_row_that_it_cannot_split) {
  const char* output = "op,m,time\nadd,8,2.50 ± 0.1\ngemm<128,64>,8,3\n";
  EXPECT_EQ(levels_printed(output, by_columns), (printed_levels{{"p/add/8", 2.5}}));
  EXPECT_THAT(read_printed_results(output, by_columns).notes.at(0), HasSubstr("gemm<128,64>"));
}

TEST(printed_json, refuses_a_key_that_no_row_has) {
  EXPECT_THAT(read_printed_results(R"([{"op": "add", "n": 8, "time": 2}])", by_keys("")).failure,
              HasSubstr("`m`"));
}

TEST(printed_text, warns_of_few_digits) {
  EXPECT_THAT(read_printed_results("a: 0.003", by_pattern).cases[0].message, HasSubstr("digits"));
  EXPECT_EQ(read_printed_results("a: 0.00300", by_pattern).cases[0].message, "");
}

TEST(printed_csv, finds_its_table_among_other_text) {
  for (const char* output :
       {"op,m,time\nadd,8,1234.5\n", "a \"banner, 1\r\ntime;m;op\r\n1234,5;8;add\r\nbye\r\n",
        "op\tm\ttime\nwarning: x\nop\tm\ttime\nadd\t8\t1,234.5",
        "op,m,note,time\n,,,\nadd,8,\"two\nlines\",1234.5\n\"stray\n",
        "| op | m | time |\n|---|--:|--:|\n| add | 8 | 1234.5 |\n",
        "\"op\",\"m\",\"time\"\n\"add\",8,\"1,234.5\"\n"}) {
    EXPECT_EQ(levels_printed(output, by_columns), (printed_levels{{"p/add/8", 1234.5}})) << output;
  }
  EXPECT_THAT(read_printed_results("op,m,ms\n", by_columns).failure, HasSubstr("`time`"));
}

TEST(printed_json, finds_its_rows_among_other_text) {
  const printed_levels expected{{"p/add/8", 2}};
  EXPECT_EQ(levels_printed(R"([info] {x [1] [{"op": "add", "m": 8, "time": 2}] bye)", by_keys("")),
            expected);
  EXPECT_EQ(levels_printed("{\"log\": 1}\n{\"op\": \"add\", \"m\": 8, \"time\": [1, \"3\"]}\n",
                           by_keys("")),
            expected);
  EXPECT_EQ(levels_printed(R"({"a/b": [[{"op": "add", "m": 8, "s": {"t": 2}}]]})",
                           by_keys("/a~1b/0", "/s/t")),
            expected);
  EXPECT_EQ(levels_printed(R"([{"op": "add", "m": [8, 4], "time": null}])", by_keys("")),
            (printed_levels{{"p/add/8x4", 0}}));
}

TEST(printed_json, does_not_take_the_rows_of_a_document_that_was_cut_short) {
  EXPECT_THAT(
      read_printed_results(R"([{"op": "add", "m": 8, "time": 2}, {"op)", by_keys("")).failure,
      HasSubstr("no whole JSON"));
  EXPECT_THAT(read_printed_results(std::string(1 << 20, '['), by_keys("")).failure,
              HasSubstr("JSON"));
}

TEST(google_benchmark_listing, may_be_in_any_of_its_formats) {
  for (const char* printed :
       {"a,b\nc\n", "hello\n{\"benchmarks\": [{\"name\": \"a,b\"}, {\"name\": \"c\"}]}\n",
        "hello\nname\n\"a,b\"\n\"c\"\n"}) {
    EXPECT_THAT(google_benchmark_listing(printed), testing::ElementsAre("a,b", "c")) << printed;
  }
}

}  // namespace
}  // namespace perfcheck
