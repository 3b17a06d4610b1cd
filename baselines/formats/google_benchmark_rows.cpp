#include "baselines/formats/google_benchmark_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "baselines/formats/google_benchmark.hpp"
#include "baselines/record/case_name.hpp"
#include "baselines/record/summaries.hpp"

namespace perfcheck {
namespace {

constexpr double widest_spread_of_one_problem = 1.5;
constexpr const char* namesake_advice =
    "give each a name of its own, or import the JSON of Google Benchmark 1.6 or later";

bool is_built_in_statistic(std::string_view suffix) {
  return suffix == "mean" || suffix == "median" || suffix == "stddev" || suffix == "cv";
}

// Whether the name's last part is an argument or a setting, which no suffix of its own can follow.
bool ends_in_argument(std::string_view name) {
  const std::size_t slash = name.rfind('/');
  if (slash == std::string_view::npos) return false;
  const std::string_view part = name.substr(slash + 1);
  const std::string_view value = part.substr(part.rfind(':') + 1);
  return part == "manual_time" || part == "real_time" || part == "process_time" ||
         (!value.empty() && value.find_first_not_of("0123456789.-kM") == std::string_view::npos);
}

// The suffixes of the rows at the front that could be the statistics of `base`: they come together,
// each once, and a user's own, such as `_max`, have the iteration count of the first.
std::vector<std::string> leading_suffixes(std::span<const benchmark_row> rows,
                                          const std::string& base) {
  constexpr std::size_t most_statistics = 64;
  std::vector<std::string> suffixes;
  for (const benchmark_row& row : rows.first(std::min(rows.size(), most_statistics))) {
    if (row.aggregate || row.status != case_status::ok || !row.name.starts_with(base + "_")) break;
    const std::string suffix = row.name.substr(base.size() + 1);
    const bool is_users_own = row.iterations == rows.front().iterations && !suffix.empty() &&
                              suffix.find('/') == std::string::npos;
    if (std::count(suffixes.begin(), suffixes.end(), suffix) > 0 ||
        !(is_built_in_statistic(suffix) || is_users_own)) {
      break;
    }
    suffixes.push_back(suffix);
  }
  return suffixes;
}

// With `--benchmark_report_aggregates_only`, the mean and the deviation vouch for each other.
bool is_whole_set(std::span<const benchmark_row> rows, const std::vector<std::string>& suffixes) {
  const auto deviation = std::find(suffixes.begin(), suffixes.end(), "stddev");
  return std::count(suffixes.begin(), suffixes.end(), "mean") > 0 && deviation != suffixes.end() &&
         rows[deviation - suffixes.begin()].iterations == rows.front().iterations;
}

using row_list = std::vector<const benchmark_row*>;

std::string benchmark_name_of(const benchmark_row& row) {
  const std::string suffix = "_" + row.aggregate.value_or("");
  const bool has_suffix =
      suffix.size() > 1 && row.name.size() > suffix.size() && row.name.ends_with(suffix);
  return has_suffix ? row.name.substr(0, row.name.size() - suffix.size()) : row.name;
}

row_list timed_rows(const row_list& rows, std::string_view aggregate) {
  row_list found;
  for (const benchmark_row* row : rows) {
    if (row->aggregate == aggregate && row->real_ns) found.push_back(row);
  }
  return found;
}

std::map<std::string, double> median_counters(const row_list& rows) {
  std::map<std::string, std::vector<double>> values;
  for (const benchmark_row* row : rows) {
    for (const auto& [name, value] : row->counters) {
      if (std::isfinite(value)) values[name].push_back(value);
    }
  }
  std::map<std::string, double> medians;
  for (auto& [name, list] : values) {
    const double median = summarize(std::move(list)).median_ns;
    if (std::isfinite(median)) medians.emplace(name, median);
  }
  return medians;
}

// Rates are per CPU time, unless the name says otherwise.
double bytes_per_call(const std::string& name, const benchmark_row& row) {
  const auto rate = row.counters.find("bytes_per_second");
  if (rate == row.counters.end()) return 0;
  const bool by_real_time = has_name_part(name, "real_time") || has_name_part(name, "manual_time");
  return amount_per_call(rate->second, (by_real_time ? row.real_ns : row.cpu_ns).value_or(0));
}

// From the repetitions, else the median, else the mean. Returns the rows that it used.
row_list set_time(case_result& result, const row_list& rows) {
  if (row_list repetitions = timed_rows(rows, ""); !repetitions.empty()) {
    std::vector<double> samples_ns;
    for (const benchmark_row* row : repetitions) samples_ns.push_back(*row->real_ns);
    set_samples(result, samples_ns);
    return repetitions;
  }
  for (const char* statistic : {"median", "mean"}) {
    const row_list centre = timed_rows(rows, statistic);
    if (centre.empty()) continue;
    // An aggregate counts the repetitions that it is made of, and those leave out any that failed.
    const benchmark_row& row = *centre.front();
    if (row.iterations > 0 && row.iterations < row.repetitions) {
      set_failure(result, fmt::format("only {} of its {} repetitions gave a time; have it report "
                                      "each of them to see why",
                                      row.iterations, row.repetitions));
      return {};
    }
    const row_list deviation = timed_rows(rows, "stddev");
    set_summary(result, row.repetitions, *row.real_ns,
                deviation.empty() ? 0 : *deviation.front()->real_ns);
    return {&row};
  }
  set_failure(result, "no usable time: the file has no repetition, median or mean of it");
  return {};
}

case_result case_of_rows(std::string stored_name, const std::string& name, const row_list& rows) {
  case_result result{.name = std::move(stored_name),
                     .kind = has_name_part(name, "manual_time") ? case_kind::gpu : case_kind::host,
                     .method = methods::google_benchmark};
  row_list measured;
  for (const benchmark_row* row : rows) {
    if (row->status == case_status::failed) {
      set_failure(result, row->message.empty() ? "the benchmark reported an error" : row->message);
      return result;
    }
    if (row->status == case_status::ok) measured.push_back(row);
  }
  if (measured.empty()) {
    result.status = case_status::skipped;
    result.message = rows.front()->message;
    return result;
  }
  const row_list used = set_time(result, measured);
  if (result.status != case_status::ok) return result;
  result.rounds.front().counters = median_counters(used);
  result.bytes = bytes_per_call(name, *used.front());
  return result;
}

// Only `family_index` tells namesakes apart. Without it they still show, since Google Benchmark
// follows the repetitions of one benchmark with one set of statistics. Empty if there are none.
std::vector<double> times_of_namesakes(const row_list& rows) {
  const benchmark_row& first = *rows.front();
  if (first.family || first.iterations == 0) return {};
  row_list each = timed_rows(rows, "mean");
  if (std::ranges::all_of(rows, [](const benchmark_row* row) { return row->aggregate == ""; }) &&
      std::ssize(rows) != first.repetitions)
    each = timed_rows(rows, "");
  if (each.size() < 2) return {};
  std::vector<double> times_ns;
  for (const benchmark_row* row : each) times_ns.push_back(*row->real_ns);
  return times_ns;
}

// Fails the case instead, if they are plainly different problems.
bool pools_namesakes(case_result& result, const row_list& rows) {
  const std::vector<double> times_ns = times_of_namesakes(rows);
  if (times_ns.empty()) return false;
  const auto [least, most] = std::ranges::minmax(times_ns);
  // Repetitions whose statistics were deleted still share their iteration count.
  const bool may_be_repetitions = std::ranges::all_of(rows, [&](const benchmark_row* row) {
    return row->aggregate == "" && row->iterations == rows.front()->iterations;
  });
  if (may_be_repetitions || most <= widest_spread_of_one_problem * least) return true;
  result = {.name = result.name, .kind = result.kind, .method = result.method};
  set_failure(result, fmt::format("benchmarks of {:g} ns and {:g} ns share this name; {}", least,
                                  most, namesake_advice));
  return false;
}

}  // namespace

bool is_complexity_row(const benchmark_row& row) {
  return (row.name.ends_with("_BigO") || row.name.ends_with("_RMS")) && row.aggregate != "" &&
         row.status == case_status::ok && (row.aggregate || row.iterations == 0);
}

void find_aggregates(std::vector<benchmark_row>& rows) {
  std::map<std::string, int> rows_named;
  for (const benchmark_row& row : rows) ++rows_named[row.name];
  std::map<std::string, int> repetitions;  // of each benchmark since its last statistics
  for (std::span<benchmark_row> rest = rows; !rest.empty(); rest = rest.subspan(1)) {
    benchmark_row& row = rest.front();
    if (row.aggregate) continue;
    const std::size_t underscore = row.name.rfind('_');
    if (underscore != std::string::npos && is_built_in_statistic(row.name.substr(underscore + 1))) {
      const std::string base = row.name.substr(0, underscore);
      const std::vector<std::string> suffixes = leading_suffixes(rest, base);
      // Sorting in a spreadsheet may have put it before its repetitions.
      const bool is_of_repeated = rows_named[base] > 1 && rows_named[row.name] == 1;
      if (repetitions[base] > 1 || is_of_repeated || ends_in_argument(base) ||
          is_whole_set(rest, suffixes)) {
        for (std::size_t i = 0; i < suffixes.size(); ++i) rest[i].aggregate = suffixes[i];
        repetitions[base] = 0;
      }
    }
    if (row.aggregate) continue;
    row.aggregate = "";
    ++repetitions[row.name];
  }
}

std::string unknown_unit_message(std::string_view unit) {
  return fmt::format("`time_unit` is \"{}\", but must be ns, us, ms or s", unit);
}

bool set_key_from_context(foreign_round& round, std::string_view key, std::string value) {
  if (key == "gpu" || key == "gpu_name") {
    round.gpu = std::move(value);
  } else if (key == "driver" || key == "driver_version") {
    round.driver = std::move(value);
  } else if (key == "card" || key == "gpu_uuid") {
    round.card = std::move(value);
  } else {
    return false;
  }
  return true;
}

std::vector<std::string> google_benchmark_case_names(const std::vector<std::string>& listed) {
  std::map<std::string, std::set<std::string>> spellings;
  for (const std::string& name : listed) spellings[stored_case_name(name)].insert(name);
  distinct_names distinct;
  std::vector<std::string> names;
  for (const std::string& name : listed) {
    const std::string plain = stored_case_name(name);
    names.push_back(distinct.take(spellings[plain].size() > 1 || plain.empty() ? name : plain));
  }
  return names;
}

void add_cases_of_rows(foreign_round& round, const std::vector<benchmark_row>& rows) {
  // By family, since repetitions may be interleaved at random.
  std::map<std::pair<int, std::string>, row_list> benchmarks;
  for (const benchmark_row& row : rows) {
    benchmarks[{row.family.value_or(0), benchmark_name_of(row)}].push_back(&row);
  }
  std::vector<std::string> listed;
  listed.reserve(benchmarks.size());
  for (const auto& [key, own_rows] : benchmarks) listed.push_back(key.second);
  const std::vector<std::string> names = google_benchmark_case_names(listed);
  std::vector<std::string> pooled;
  for (const auto& [key, own_rows] : benchmarks) {
    case_result result = case_of_rows(names[round.cases.size()], key.second, own_rows);
    if (result.status == case_status::ok && pools_namesakes(result, own_rows))
      pooled.push_back(result.name);
    round.cases.push_back(std::move(result));
  }
  if (pooled.empty()) return;
  round.warnings.push_back({.what = import_warning::doubt::pooled_namesakes,
                            .subject = pooled.front(),
                            .cases = pooled.size()});
}

}  // namespace perfcheck
