#include "app/project/command_config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/project/config_keys.hpp"
#include "baselines/formats/printed_rows.hpp"
#include "baselines/formats/printed_unit.hpp"
#include "baselines/record/printed_values.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

// A key that its `read` has no use for is a mistake, most often a forgotten `read`.
void refuse_unused_keys(const config_table& entry, reading_kind kind) {
  for (const config_key& key : keys_of_table("command")) {
    if (!entry.has(key.name) || key.readings.empty() || std::ranges::count(key.readings, kind) > 0)
      continue;
    throw entry.wrong(key.name,
                      fmt::format(R"(left out with read = "{}"; it goes with read = "{}")",
                                  name_of(kind), name_of(key.readings.front())));
  }
}

std::vector<std::string> field_names(const config_table& entry, const char* key) {
  std::vector<std::string> names = entry.texts(key);
  const std::set<std::string> distinct{names.begin(), names.end()};
  if (distinct.size() < names.size() || distinct.contains(""))
    throw entry.wrong(key, "made of names that differ, and are not empty");
  return names;
}

field_conditions read_conditions(const config_table& entry, const char* key) {
  field_conditions conditions;
  for (auto& [field, allowed] : entry.words_by_key(key)) {
    if (allowed.empty()) throw entry.wrong(key, "given with at least one value for " + field);
    conditions[field] = std::move(allowed);
  }
  return conditions;
}

void check_fields(const config_table& entry, command_reading& reading) {
  if (reading.kind == reading_kind::text && !entry.has("value")) reading.value_fields = {"value"};
  if (reading.value_fields.empty())
    throw entry.wrong("value", "given in this entry, and not be empty");
  for (const std::string& counter : reading.counters) {
    if (case_metric{counter}.is_time() || counter == "/time" || describes_printed_values(counter))
      throw entry.wrong("counters", "without " + counter + ", a name that perfcheck uses itself");
  }
  if (reading.kind != reading_kind::text) return;
  if (const auto [key, expected] = pattern_fault(reading); !key.empty())
    throw entry.wrong(key, expected);
}

command_reading read_reading(const config_table& entry) {
  const command_reading usual;
  const auto kind =
      entry.has("read") ? enum_named<reading_kind>(entry.text("read").value_or("")) : usual.kind;
  if (!kind) {
    throw entry.wrong("read", fmt::format("one of {}", fmt::join(names_of(reading_kind{}), ", ")));
  }
  refuse_unused_keys(entry, *kind);
  const bool has_rows = kind == reading_kind::csv || kind == reading_kind::json;
  command_reading reading{
      .name = entry.required_text("name"),
      .kind = *kind,
      .pattern = kind == reading_kind::text ? entry.required_text("pattern") : "",
      .heading = entry.text("heading").value_or(""),
      .unit = has_rows || entry.has("unit") ? entry.required_text("unit") : "",
      .decimal_mark = entry.text("decimal_mark").value_or(""),
      .case_fields = entry.texts("case"),
      .value_fields = field_names(entry, "value"),
      .names_its_values = entry.is_list("value"),
      .where = read_conditions(entry, "where"),
      .require = read_conditions(entry, "require"),
      .counters = field_names(entry, "counters"),
      .rows = entry.text("rows").value_or(""),
      .trace = {entry.texts("ranges"), entry.texts("kernels"),
                entry.flag("overlap").value_or(usual.trace.overlap)}};
  if (!reading.unit.empty() && !printed_unit::named(reading.unit))
    throw entry.wrong("unit", "ps, ns, us, ms, s, or a rate that ends in /s, such as GB/s");
  if (entry.has("decimal_mark") && reading.decimal_mark != "." && reading.decimal_mark != ",")
    throw entry.wrong("decimal_mark", R"("." or ",")");
  if (has_rows || kind == reading_kind::text) check_fields(entry, reading);
  return reading;
}

configured_benchmark read_command(const config_table& entry) {
  const std::vector<std::string> words = entry.texts("run");
  const bool is_a_line =
      !entry.is_list("run") && !words.empty() && words[0].find(' ') != words[0].npos;
  if (words.empty() || words.front().empty() || is_a_line) {
    throw entry.wrong("run",
                      R"(a list of words, as no shell splits it: ["build/bench", "-n", "5"])");
  }
  configured_benchmark command{.path = words.front(),
                               .arguments = {words.begin() + 1, words.end()},
                               .reading = read_reading(entry),
                               .directory = entry.text("cwd").value_or(""),
                               .timeout_seconds = entry.seconds("timeout"),
                               .not_workload = entry.texts("not_workload")};
  if (command.timeout_seconds <= 0.0 && entry.has("timeout"))
    throw entry.wrong("timeout", "longer than 0");
  for (const auto& [name, values] : entry.words_by_key("env")) {
    if (values.size() != 1 || name.empty() || name.find('=') != name.npos)
      throw entry.wrong("env", R"(a table of variables, such as { OMP_NUM_THREADS = "4" })");
    command.environment[name] = values.front();
  }
  return command;
}

configured_benchmark with_value(configured_benchmark command, const std::string& key,
                                const std::string& value) {
  const auto fill = [&](const std::string& text) { return replaced(text, "{" + key + "}", value); };
  command.path = fill(command.path);
  command.directory = fill(command.directory);
  for (std::string& word : command.arguments) word = fill(word);
  for (auto& [name, text] : command.environment) text = fill(text);
  return command;
}

std::vector<configured_benchmark> expand_matrix(const config_table& entry) {
  std::vector<configured_benchmark> commands{read_command(entry)};
  for (const auto& [key, values] : entry.words_by_key("matrix")) {
    if (values.empty() || values.size() * commands.size() > most_commands) {
      throw entry.wrong("matrix", fmt::format("a table of lists that gives from 1 to {} commands",
                                              most_commands));
    }
    // Its cases would be the same work under several names.
    if ("{" + key + "}" == output_placeholder ||
        with_value(commands.front(), key, "") == commands.front()) {
      throw entry.wrong("matrix", fmt::format("made of keys that `run`, `env` or `cwd` use, other "
                                              "than `output`; {{{}}} is not one",
                                              key));
    }
    std::vector<configured_benchmark> crossed;
    for (const configured_benchmark& command : commands) {
      for (const std::string& value : values)
        crossed.emplace_back(with_value(command, key, value)).reading->name += "/" + value;
    }
    commands = std::move(crossed);
  }
  return commands;
}

}  // namespace

std::vector<configured_benchmark> read_commands(const config_table& top) {
  std::vector<configured_benchmark> commands;
  for (const config_table& entry : top.tables("command")) {
    for (configured_benchmark& command : expand_matrix(entry)) {
      const std::string& name = command.reading->name;
      if (std::ranges::any_of(commands, [&](auto& other) { return other.reading->name == name; }))
        throw entry.wrong("name", "that of one command, and two are called " + name);
      commands.push_back(std::move(command));
    }
    if (commands.size() > most_commands)
      throw top.wrong("command", fmt::format("at most {} commands", most_commands));
  }
  return commands;
}

}  // namespace perfcheck
