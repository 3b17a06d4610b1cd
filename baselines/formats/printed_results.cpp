#include "baselines/formats/printed_results.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "baselines/formats/foreign_results.hpp"
#include "baselines/formats/program_output.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t most_printed_cases = 20'000;
constexpr std::ptrdiff_t most_printed_lines = 2'000'000;

void read_cases(command_outcome& outcome, const std::string& text, const command_reading& reading) {
  if (reading.kind == reading_kind::pytest_benchmark) {
    if (text.empty()) throw user_error("pytest ran no benchmark");
    outcome.cases = parse_foreign_results(text, "pytest-benchmark's JSON").front().cases;
    for (case_result& result : outcome.cases) result.name.insert(0, reading.name + "/");
    return;
  }
  if (std::ranges::count_if(text, [](char c) { return c == '\n' || c == '\r'; }) >
      most_printed_lines)
    throw user_error(fmt::format("its output passes the limit of {} lines", most_printed_lines));
  for (const std::string_view line : lines_of(text)) outcome.lines.emplace_back(line);
  outcome.figures = reading.kind == reading_kind::text ? figures_in_text(text, reading)
                    : reading.kind == reading_kind::csv
                        ? figures_in_csv(text, reading, outcome.notes)
                        : figures_in_json(text, reading);
  std::vector<case_result> cases = cases_of_figures(outcome.figures, reading);
  if (cases.size() > most_printed_cases) {
    throw user_error(
        fmt::format("its output passes the limit of {} cases; does their name "
                    "hold a number that varies?",
                    most_printed_cases));
  }
  outcome.cases = std::move(cases);
}

}  // namespace

command_outcome read_printed_results(std::string_view output, const command_reading& reading) {
  command_outcome outcome;
  try {
    read_cases(outcome, without_terminal_codes(output), reading);
  } catch (const user_error& cause) {
    outcome.failure = cause.what();
  }
  return outcome;
}

}  // namespace perfcheck
