#include <algorithm>

#include "baselines/formats/csv_rows.hpp"
#include "baselines/formats/google_benchmark.hpp"
#include "baselines/formats/parsed_json.hpp"
#include "baselines/formats/plain_text.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

// Each call of RunSpecifiedBenchmarks prints a document.
void for_each_report(std::string_view printed, const auto& visit) {
  for (const std::string_view text : embedded_json(printed)) {
    if (!text.starts_with('{') || text.find("\"benchmarks\"") == text.npos) continue;
    const parsed_json document{text, "the benchmark's output"};
    visit(document.root());
  }
}

}  // namespace

std::vector<std::string> google_benchmark_listing(std::string_view printed) {
  std::vector<std::string> names;
  for_each_report(printed, [&](const json_value& root) {
    for (const json_value& entry : root.items_of("benchmarks"))
      names.push_back(entry.at("name").text());
  });
  if (!names.empty()) return names;

  std::vector<std::string> lines = split(printed, '\n');
  const auto is_quoted = [](const std::string& line) { return line.starts_with('"'); };
  const auto csv_header = std::ranges::adjacent_find(
      lines, [&](auto& line, auto& next) { return line.ends_with("name") && is_quoted(next); });
  for (auto line = csv_header; line != lines.end(); ++line) {
    std::string_view rest = *line;
    std::size_t number = 0;
    if (is_quoted(*line)) names.push_back(take_csv_row(rest, number, '\n').cells.front());
  }
  return names;
}

std::vector<foreign_round> google_benchmark_results_in(std::string_view printed) {
  std::vector<foreign_round> rounds;
  for_each_report(printed, [&](const json_value& root) {
    if (root.find("context")) rounds.push_back(read_google_benchmark_json(root));
  });
  return rounds;
}

}  // namespace perfcheck
