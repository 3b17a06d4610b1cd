#include "baselines/formats/nvbench_listing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "baselines/formats/foreign_case.hpp"
#include "baselines/formats/nvbench.hpp"
#include "baselines/formats/parsed_json.hpp"
#include "baselines/formats/plain_text.hpp"
#include "baselines/formats/program_output.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t listed_state_limit = 1'000'000;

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
