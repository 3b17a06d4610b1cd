#include "baselines/formats/printed_results.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "baselines/formats/foreign_results.hpp"
#include "baselines/formats/plain_text.hpp"
#include "baselines/formats/printed_cases.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t printed_limit_bytes = std::size_t{256} << 20;
constexpr std::ptrdiff_t most_printed_lines = 10'000'000;

std::vector<case_result> pytest_cases(std::string_view json, const command_reading& reading) {
  if (trim(json).empty()) {
    throw user_error(
        "pytest ran no benchmark; if its settings or PYTEST_ADDOPTS have --benchmark-disable, add "
        "--benchmark-enable to `run`");
  }
  std::vector<case_result> cases =
      std::move(parse_foreign_results(json, "pytest-benchmark's JSON").front().cases);
  for (case_result& result : cases) result.name.insert(0, reading.name + "/");
  return cases;
}

// The output's start and end, and the lines around each remark.
void keep_lines_worth_showing(command_outcome& outcome,
                              const std::vector<std::string_view>& lines) {
  constexpr std::size_t at_each_end = 40;
  constexpr std::size_t around_a_remark = 3;
  std::vector<std::pair<std::size_t, std::size_t>> places{{0, at_each_end},
                                                          {lines.size() + 1, at_each_end}};
  for (const auto& [number, line] : outcome.lines) places.emplace_back(number, around_a_remark);
  for (const auto& [centre, reach] : places) {
    const std::size_t last = std::min(centre + reach, lines.size());
    for (std::size_t number = std::max(centre, reach + 1) - reach; number <= last; ++number)
      outcome.lines[number].text = fmt::format("{:.1000}", lines[number - 1]);
  }
}

std::string readable_text(std::string_view output) {
  if (output.starts_with("\xff\xfe") || output.starts_with("\xfe\xff"))
    throw user_error("the output is in UTF-16; save it as UTF-8");
  if (std::ranges::count_if(output, [](char c) { return c == '\n' || c == '\r'; }) >
      most_printed_lines)
    throw user_error(fmt::format("its output passes the limit of {} lines", most_printed_lines));
  return without_terminal_codes(output);
}

}  // namespace

std::size_t output_limit_bytes(const command_reading& reading) {
  return reading.kind == reading_kind::pytest_benchmark ? foreign_file_limit_bytes
                                                        : printed_limit_bytes;
}

command_outcome read_printed_results(std::string_view output, const command_reading& reading) {
  command_outcome outcome;
  std::string text;
  std::vector<std::string_view> lines;
  try {
    if (reading.kind == reading_kind::pytest_benchmark)
      return {.cases = pytest_cases(output, reading)};
    text = readable_text(output);
    lines = lines_of(text);
    printed_cases cases{lines, reading, outcome};
    const auto read_rows = reading.kind == reading_kind::text  ? read_text_rows
                           : reading.kind == reading_kind::csv ? read_csv_rows
                                                               : read_json_rows;
    read_rows(text, reading, cases);
    cases.finish();
  } catch (const user_error& cause) {
    outcome.failure = cause.what();
  }
  keep_lines_worth_showing(outcome, lines);
  return outcome;
}

}  // namespace perfcheck
