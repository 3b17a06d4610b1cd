#include "baselines/formats/foreign_results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "baselines/formats/google_benchmark.hpp"
#include "baselines/formats/nvbench.hpp"
#include "baselines/formats/parsed_json.hpp"
#include "baselines/formats/plain_text.hpp"
#include "baselines/formats/pytest_benchmark.hpp"
#include "baselines/record/summaries.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

user_error not_results(const std::string& source) {
  return user_error{place_of(source, 1) +
                    ": not a result file; perfcheck reads Google Benchmark JSON or CSV "
                    "(--benchmark_out=FILE), NVBench and pytest-benchmark JSON, and its own "
                    "exports and databases"};
}

std::vector<foreign_round> parse_foreign_json(std::string_view text,
                                              const std::filesystem::path& file) {
  const parsed_json document{text, file};
  const json_value root = document.root();
  if (!root.is(json_value::type::object)) throw not_results(file);
  const auto benchmarks = root.find("benchmarks");
  if (!benchmarks) throw not_results(file);
  const std::vector<json_value> entries = benchmarks->items();
  if (entries.empty()) {
    throw benchmarks->error("the file holds no results; did the benchmark's filter match nothing?");
  }
  if (entries.front().find("stats")) return {read_pytest_benchmark(root)};
  if (root.find("devices") || entries.front().find("states")) return read_nvbench(root, file);
  return {read_google_benchmark_json(root)};
}

// The start of a JSON object of results that other text precedes.
std::size_t buried_json_start(std::string_view text) {
  const std::size_t key =
      std::min({text.find("\"context\""), text.find("\"meta\""), text.find("\"benchmarks\"")});
  return key == std::string_view::npos ? key : text.rfind('{', key);
}

std::vector<foreign_round> parse_any_format(std::string_view text,
                                            const std::filesystem::path& file) {
  const std::string source = file;
  const std::string_view content = trim(text);
  if (content.empty()) {
    throw user_error(place_of(source, 1) + ": the file is empty, so the benchmark did not finish");
  }
  if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
    throw user_error(place_of(source, line_at(text, zero)) +
                     ": not a result file in UTF-8 text, as it holds a NUL byte; if it is "
                     "compressed, unpack it, and if it is UTF-16, save it as UTF-8");
  }
  if (content.starts_with('{')) return parse_foreign_json(text, file);
  if (auto round = read_google_benchmark_csv(text, source)) return {std::move(*round)};
  if (const std::size_t start = buried_json_start(text); start != std::string_view::npos) {
    throw user_error(
        fmt::format("{}: other text stands before the JSON, which starts on line {}; {}",
                    place_of(source, 1), line_at(text, start), benchmark_out_advice));
  }
  if (content.starts_with("[[")) return parse_foreign_json(text, file);
  throw not_results(source);
}

bool fits_a_sample(double value) {
  return value >= std::numeric_limits<float>::min() && value <= std::numeric_limits<float>::max();
}

bool fail_unless_usable(case_result& result, double time_ns) {
  if (fits_a_sample(time_ns)) return false;
  set_failure(result, fmt::format("no usable time: the file gives {} ns", time_ns));
  return true;
}

void set_only_round(case_result& result, round_result round) {
  result.median_ns = round.summary.median_ns;
  result.rounds = {std::move(round)};
}

}  // namespace

std::vector<foreign_round> parse_foreign_results(std::string_view text,
                                                 const std::filesystem::path& file) {
  std::vector<foreign_round> rounds = parse_any_format(without_byte_order_mark(text), file);
  std::erase_if(rounds, [](const foreign_round& round) { return round.cases.empty(); });
  if (rounds.empty()) throw user_error(place_of(file.string(), 1) + ": the file holds no results");
  for (foreign_round& round : rounds) {
    std::sort(round.cases.begin(), round.cases.end(),
              [](const case_result& a, const case_result& b) { return a.name < b.name; });
  }
  return rounds;
}

std::vector<foreign_round> read_foreign_results(const std::filesystem::path& file) {
  return parse_foreign_results(read_file(file, foreign_file_limit_bytes), file);
}

void set_samples(case_result& result, const std::vector<double>& samples_ns) {
  for (const double sample : samples_ns) {
    if (fail_unless_usable(result, sample)) return;
  }
  set_only_round(result, make_round(0, {samples_ns.begin(), samples_ns.end()}));
}

void set_summary(case_result& result, int count, double centre_ns, double deviation_ns) {
  if (fail_unless_usable(result, centre_ns)) return;
  const bool noise_is_known = count > 1 && fits_a_sample(deviation_ns);
  set_only_round(result, {.summary = {.count = std::max(count, 1),
                                      .iqm_ns = centre_ns,
                                      .median_ns = centre_ns,
                                      .standard_error_ns =
                                          noise_is_known ? deviation_ns / std::sqrt(count) : 0}});
}

void set_failure(case_result& result, std::string message) {
  result.status = case_status::failed;
  result.message = std::move(message);
}

double amount_per_call(double per_second, double call_ns) {
  const double amount = std::round(per_second * call_ns * 1e-9);
  return fits_a_sample(amount) ? amount : 0;
}

std::string distinct_names::take(const std::string& name) {
  std::string distinct = name;
  while (!uses_.try_emplace(distinct, 1).second) {
    distinct = fmt::format("{}#{}", name, ++uses_[name]);
  }
  return distinct;
}

}  // namespace perfcheck
