#include "baselines/formats/nvbench_listing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "baselines/formats/foreign_results.hpp"
#include "baselines/formats/nvbench.hpp"
#include "baselines/formats/parsed_json.hpp"
#include "baselines/formats/plain_text.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

constexpr double axis_range_limit = 1'000'000;

constexpr std::size_t listed_state_limit = 1'000'000;

// START:END or START:END:STRIDE, with the end included.
std::vector<std::string> values_in_range(std::string_view range, bool is_float) {
  std::vector<double> bounds;
  const std::vector<std::string> parts = split(range, ':');
  for (const std::string& part : parts) {
    if (const auto number = parse_number(trim(part))) bounds.push_back(*number);
  }
  const double stride = bounds.size() == 3 ? bounds[2] : 1;
  if (bounds.size() != parts.size() || bounds.size() < 2 || bounds.size() > 3 ||
      !(stride > 0 && (bounds[1] - bounds[0]) / stride < axis_range_limit)) {
    throw user_error(fmt::format(
        "NVBench's -a takes a range as [START:END] or [START:END:STRIDE], with a positive stride "
        "and under {} values, not [{}]",
        axis_range_limit, range));
  }
  // As in NVBench, floats are added up, and half a stride keeps rounding from losing the last.
  const double end = bounds[1] + (is_float ? stride / 2 : 0);
  std::vector<std::string> values;
  double value = bounds[0];
  while (value <= end && static_cast<double>(values.size()) <= axis_range_limit) {
    values.push_back(fmt::to_string(value));
    value += stride;
  }
  return values;
}

std::vector<std::string> values_in_spec(std::string_view spec, bool is_float) {
  if (spec.starts_with('[') && spec.ends_with(']')) spec = spec.substr(1, spec.size() - 2);
  if (spec.find(',') == std::string_view::npos && spec.find(':') != std::string_view::npos) {
    return values_in_range(spec, is_float);
  }
  std::vector<std::string> values = split(spec, ',');
  for (std::string& value : values) value = std::string{trim(value)};
  return values;
}

bool is_float_axis(const json_value& axis) { return axis.text_or("type") == "float64"; }

nvbench_axis_values listed_axis_values(const json_value& axis) {
  nvbench_axis_values listed{.are_exponents = axis.text_or("flags") == "pow2"};
  for (const json_value& value : axis.items_of("values")) {
    // A float's input string is rounded.
    listed.values.push_back(is_float_axis(axis) ? fmt::to_string(value.at("value").number())
                                                : value.at("input_string").text());
  }
  return listed;
}

// The axis's part of a state's name, and the arguments that select it.
listed_state state_of_value(const json_value& axis, bool is_exponent, const std::string& value) {
  const std::string name = axis.at("name").text();
  const auto number = is_float_axis(axis) ? parse_number(value) : std::nullopt;
  listed_state part{number ? fmt::format("{}={:.5g}", name, *number)
                           : fmt::format("{}={}{}", name, is_exponent ? "2^" : "", value)};
  if (!value.empty() && value == trim(value) && value.find_first_of(",:[]") == std::string::npos &&
      name.find_first_of(":[=") == std::string::npos) {
    part.arguments = {"-a", fmt::format("{}{}={}", name, is_exponent ? "[pow2]" : "", value)};
  }
  return part;
}

// Each of `states` with each value of the axis.
std::vector<listed_state> crossed(const std::vector<listed_state>& states, const json_value& axis,
                                  const nvbench_axis_values& taken) {
  if (states.size() * taken.values.size() > listed_state_limit) {
    throw axis.error(fmt::format("a benchmark has over {} states", listed_state_limit));
  }
  std::vector<listed_state> product;
  for (const std::string& value : taken.values) {
    const listed_state part = state_of_value(axis, taken.are_exponents, value);
    for (listed_state state : states) {
      state.case_name += (state.case_name.empty() ? "" : " ") + part.case_name;
      state.arguments.insert(state.arguments.end(), part.arguments.begin(), part.arguments.end());
      product.push_back(std::move(state));
    }
  }
  return product;
}

std::size_t index_of_benchmark(const std::vector<json_value>& benchmarks, const std::string& typed,
                               const std::string& source) {
  for (std::size_t index = 0; index < benchmarks.size(); ++index) {
    if (typed == std::to_string(index) || typed == benchmarks[index].at("name").text())
      return index;
  }
  throw user_error(fmt::format("{} has no benchmark {}, which -b asks for", source, typed));
}

// Their names hold only the axes.
std::vector<listed_state> states_of_benchmark(const json_value& benchmark, std::size_t index,
                                              const std::vector<std::string>& global,
                                              const std::vector<std::string>& own) {
  // By index, since `-b` would take a name that starts with a digit for one.
  std::vector<listed_state> states{{.arguments = {"-b", std::to_string(index)}}};
  states[0].arguments.insert(states[0].arguments.end(), own.begin(), own.end());
  // A state's name has its type axes first.
  std::vector<json_value> axes = benchmark.items_of("axes");
  std::stable_partition(axes.begin(), axes.end(),
                        [](const json_value& axis) { return axis.text_or("type") == "type"; });
  for (const json_value& axis : axes) {
    auto typed = typed_axis_values(own, axis.at("name").text(), is_float_axis(axis));
    if (!typed) typed = typed_axis_values(global, axis.at("name").text(), is_float_axis(axis));
    states = crossed(states, axis, typed ? *typed : listed_axis_values(axis));
  }
  return states;
}

}  // namespace

nvbench_arguments split_nvbench_arguments(const std::vector<std::string>& words) {
  nvbench_arguments arguments;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if ((words[i] == "-b" || words[i] == "--benchmark") && i + 1 < words.size()) {
      arguments.scopes.push_back({.benchmark = words[++i]});
    } else {
      (arguments.scopes.empty() ? arguments.global : arguments.scopes.back().words)
          .push_back(words[i]);
    }
  }
  return arguments;
}

std::optional<nvbench_axis_values> typed_axis_values(const std::vector<std::string>& words,
                                                     const std::string& axis, bool is_float) {
  std::optional<nvbench_axis_values> found;
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    if (words[i] != "-a" && words[i] != "--axis") continue;
    const std::string_view setting = words[++i];  // NAME[FLAGS]=VALUES
    const std::string_view key = setting.substr(0, setting.find('='));
    const std::string_view name = key.substr(0, key.find('['));
    if (trim(name) != axis || key.size() == setting.size()) continue;
    found = nvbench_axis_values{key.find("pow2", name.size()) != std::string_view::npos,
                                values_in_spec(trim(setting.substr(key.size() + 1)), is_float)};
  }
  return found;
}

std::vector<listed_state> parse_nvbench_listing(std::string_view text, const std::string& source,
                                                const nvbench_arguments& chosen) {
  if (trim(text).empty()) return {};  // an executable without benchmarks prints nothing
  const parsed_json document{embedded_json_with(text, "benchmarks").value_or(text), source};
  const std::vector<json_value> benchmarks = document.root().at("benchmarks").items();
  distinct_names names;
  std::vector<listed_state> states;
  const auto add = [&](std::size_t index, const std::vector<std::string>& own) {
    const std::string name = benchmarks[index].at("name").text();
    for (listed_state& state : states_of_benchmark(benchmarks[index], index, chosen.global, own)) {
      state.case_name = names.take(nvbench_case_name(name, state.case_name));
      states.push_back(std::move(state));
    }
  };
  for (const nvbench_scope& scope : chosen.scopes) {
    add(index_of_benchmark(benchmarks, scope.benchmark, source), scope.words);
  }
  if (chosen.scopes.empty()) {
    for (std::size_t index = 0; index < benchmarks.size(); ++index) add(index, {});
  }
  return states;
}

}  // namespace perfcheck
