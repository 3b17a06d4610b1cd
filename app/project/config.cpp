#include "app/project/config.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/project/command_config.hpp"
#include "app/project/config_table.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

// toml++ recurses once for each dot of a key, and sets itself no limit there.
void refuse_deep_keys(std::string_view text, const std::string& source) {
  constexpr std::ptrdiff_t most_dots = 1000;
  for (const std::string& line : split(text, '\n')) {
    if (std::count(line.begin(), line.end(), '.') > most_dots) {
      throw user_error(fmt::format("{}: a line has more than {} dots", source, most_dots));
    }
  }
}

toml::table parse_toml(std::string_view text, const std::string& source) {
  refuse_deep_keys(text, source);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw user_error(fmt::format("{}, line {}: not valid TOML in UTF-8: {}", source,
                                 error.source().begin.line, error.description()));
  }
}

std::vector<configured_benchmark> read_benchmarks(const config_table& top,
                                                  const std::string& source) {
  std::vector<configured_benchmark> benchmarks;
  for (const toml::node* item : top.items("benchmarks")) {
    if (item->is_table()) {
      const config_table entry{*item->as_table(), source, "benchmarks"};
      benchmarks.push_back({.path = entry.required_text("path"),
                            .prefix = entry.text("prefix").value_or(""),
                            .arguments = entry.texts("arguments"),
                            .not_workload = entry.texts("not_workload")});
    } else if (item->is_string() && !item->as_string()->get().empty()) {
      benchmarks.push_back({.path = item->as_string()->get()});
    } else {
      throw top.wrong("benchmarks", "a list of paths in quotes, or of tables with a `path`");
    }
  }
  std::ranges::move(read_commands(top), std::back_inserter(benchmarks));
  return benchmarks;
}

acceptance read_acceptance(const config_table& entry) {
  return {.pattern = entry.required_text("case"),
          .gpu = entry.text("gpu").value_or(""),
          .metric = case_metric{entry.text("metric").value_or(acceptance{}.metric.text())},
          .size = entry.required_percentage("size"),
          .reason = entry.required_text("reason"),
          .date = entry.date("date")};
}

gated_counter read_counter(const config_table& entry) {
  const std::string better = entry.text("better").value_or("");
  if (better != "lower" && better != "higher")
    throw entry.wrong("better", R"("lower" or "higher")");
  const case_metric name{entry.required_text("name")};
  if (name.is_time()) throw entry.wrong("name", "a counter, not time");
  return {.name = name,
          .pattern = entry.text("case").value_or(gated_counter{name}.pattern),
          .higher_is_better = better == "higher",
          .threshold = entry.percentage("threshold")};
}

gate_policy read_policy(const config_table& top) {
  gate_policy policy;
  policy.threshold = top.percentage("threshold").value_or(policy.threshold);
  policy.strict = top.flag("strict").value_or(policy.strict);
  if (const auto seconds = top.seconds("max_age")) {
    policy.max_age = static_cast<timestamp_us>(*seconds * microseconds_per_second);
  }
  policy.expected_gpus = top.texts("expected_gpus");
  for (const config_table& entry : top.tables("thresholds")) {
    policy.thresholds.push_back({entry.required_text("case"), entry.text("gpu").value_or(""),
                                 entry.required_percentage("threshold")});
  }
  for (const config_table& entry : top.tables("accept")) {
    policy.acceptances.push_back(read_acceptance(entry));
  }
  for (const config_table& entry : top.tables("rename")) {
    policy.renames.push_back({entry.required_text("from"), entry.required_text("to")});
  }
  for (const config_table& entry : top.tables("remove")) {
    policy.removals.push_back({entry.required_text("case"), entry.text("gpu").value_or(""),
                               entry.text("reason").value_or("")});
  }
  for (const config_table& entry : top.tables("counter")) {
    policy.counters.push_back(read_counter(entry));
  }
  return policy;
}

}  // namespace

project_config parse_config(std::string_view text, const std::string& source) {
  const toml::table document = parse_toml(text, source);
  const config_table top{document, source, ""};
  project_config config{.build = top.text("build").value_or(""),
                        .benchmarks = read_benchmarks(top, source),
                        .common_libraries = top.texts("common_libraries"),
                        .rounds = top.count("rounds"),
                        .budget_seconds = top.seconds("budget"),
                        .timeout_seconds = top.seconds("timeout"),
                        .footprints = top.flag("footprints").value_or(project_config{}.footprints),
                        .policy = read_policy(top)};
  if (top.text("db")) config.db = top.required_text("db");
  return config;
}

}  // namespace perfcheck
