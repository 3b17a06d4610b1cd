#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>
#include <rapidjson/document.h>

#include <algorithm>

#include "baselines/record/summaries.hpp"
#include "reports/comparison/formats.hpp"
#include "reports/history/history_formats.hpp"
#include "reports/html/report_page.hpp"
#include "reports/lists/run_table.hpp"
#include "reports/text/characters.hpp"
#include "support/text.hpp"
#include "tests/reports/examples.hpp"

namespace perfcheck::examples {
namespace {

result_history history_with(const std::string& text) {
  result_history history = stepped_history();
  history.runs[3] = {{.id = text, .commit = text, .branch = text, .gpu = text, .card = text},
                     set_aside_reason{set_aside_reason::cause::excluded, text}};
  history.cases[0].name = history.cases[0].gpu = text;
  return history;
}

run_record run_with(const std::string& text) {
  run_record run{.header = history_with(text).runs[3].header};
  run.header.disturbance = run.header.filter = text;
  run.details.notes = {text};
  run.cases = {{.name = text, .message = text, .rounds = {make_round(0, {1})}}};
  run.cases[0].rounds[0].counters[text] = 1;
  return run;
}

std::vector<std::string> every_format_with(const std::string& text) {
  const comparison result = comparison_with(text);
  const result_history history = history_with(text);
  return {render_comparison_table(result, {}), render_comparison_json(result),
          render_comparison_markdown(result),  render_comparison_junit(result),
          render_history_table(history, {}),   text_of(write_history_json, history),
          text_of(write_history_csv, history), render_run_table(run_with(text), {})};
}

// The first line that is not UTF-8, or that a terminal or GitHub's runner would act on.
std::string first_active_line(const std::string& output) {
  for (const std::string& line : split(output, '\n')) {
    std::string decoded;
    for (const auto& [code, bytes] : characters_of(line)) {
      if (steers_display(code)) return line;
      decoded += bytes;
    }
    const std::size_t start = std::min(line.find_first_not_of(" \xc2\xa0"), line.size());
    if (decoded != line || line.compare(start, 2, "::") == 0 ||
        line.find("##[") != std::string::npos) {
      return line;
    }
  }
  return "";
}

std::size_t count_of(const std::string& text, char byte) { return std::ranges::count(text, byte); }

TEST(hostile_text, steers_no_terminal_or_log) {
  for (const std::string& text : hostile_texts) {
    for (const std::string& output : every_format_with(text)) {
      EXPECT_EQ(first_active_line(output), "");
    }
  }
}

RC_GTEST_PROP(hostile_text, random_pieces_steer_nothing_at_any_width, ()) {
  const auto piece = rc::gen::element<std::string>(":", "::", " ", "#", "[", "\n", "\xc2", "\x9b",
                                                   "word", "\x1b", "語", "\xa0");
  std::string text;
  for (const auto& each : *rc::gen::container<std::vector<std::string>>(piece)) text += each;
  const terminal_style style{.width = *rc::gen::inRange<std::size_t>(40, 100)};
  RC_ASSERT(first_active_line(render_run_table(run_with(text), style)).empty());
}

TEST(hostile_text, adds_no_markup) {
  const comparison plain = comparison_with("plain");
  const std::size_t xml_tags = count_of(render_comparison_junit(plain), '<');
  const std::size_t html_tags = count_of(render_report_page({.verdicts = plain}), '<');
  for (const std::string& text : hostile_texts) {
    const comparison result = comparison_with(text);
    EXPECT_EQ(count_of(render_comparison_junit(result), '<'), xml_tags);
    const report_page page{text,  0, text, {{text, text}}, {{text, text}}, history_with(text),
                           result};
    EXPECT_EQ(count_of(render_report_page(page), '<'), html_tags);
    for (const std::string& line : split(render_comparison_markdown(result), '\n')) {
      EXPECT_TRUE(!line.starts_with("| ") || count_of(line, '|') == 9) << line;
    }
  }
}

TEST(hostile_text, forges_no_annotation) {
  const std::size_t lines = count_of(render_github_annotations(comparison_with("plain")), '\n');
  for (const std::string& text : hostile_texts) {
    const std::string annotations = render_github_annotations(comparison_with(text));
    EXPECT_EQ(count_of(annotations, '\n'), lines);
    for (const std::string& line : split(annotations, '\n')) {
      EXPECT_EQ(first_active_line(line.substr(2)), "");
      EXPECT_THAT(line, testing::ContainsRegex("^::(error|warning|notice) title=[^:,]*::"));
    }
  }
  EXPECT_THAT(render_github_annotations(comparison_with("%0A")), testing::HasSubstr("::%250A"));
}

TEST(hostile_text, reads_back_from_json) {
  for (const std::string& text : hostile_texts) {
    if (text.starts_with("bad\xff")) continue;
    rapidjson::Document parsed;
    parsed.Parse(render_comparison_json(comparison_with(text)).c_str());
    ASSERT_FALSE(parsed.HasParseError());
    const rapidjson::Value& name = parsed["cases"][0]["name"];
    EXPECT_EQ(std::string(name.GetString(), name.GetStringLength()), text);
  }
}

}  // namespace
}  // namespace perfcheck::examples
