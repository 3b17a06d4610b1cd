#include "baselines/formats/pytest_benchmark.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <re2/re2.h>

#include "baselines/formats/foreign_results.hpp"
#include "baselines/formats/parsed_json.hpp"
#include "baselines/record/case_name.hpp"
#include "baselines/record/dates.hpp"
#include "support/hash.hpp"

namespace perfcheck {
namespace {

std::string text_of_parameter(const json_value& value) {
  using enum json_value::type;
  if (value.is(number)) return fmt::to_string(value.number());
  if (value.is(flag)) return value.flag() ? "true" : "false";
  if (value.is(null)) return "null";
  if (value.is(text)) {
    // An object that JSON cannot hold is printed, with its address or, if it is long, with data
    // that may be random.
    constexpr std::size_t longest_object = 80;
    static const RE2 address{"0x[0-9a-f]+"};
    std::string words = value.text();
    // Each commit has its own checkout, and each process its own order of a set.
    static const RE2 folders{R"((^|['"])/(?:[^/'"]+/)+)"};
    RE2::GlobalReplace(&words, folders, R"(\1)");
    if (!words.starts_with("UNSERIALIZABLE")) return words;
    const bool has_set = words.find('{') != words.npos;
    RE2::GlobalReplace(&words, address, "");
    if (has_set) std::ranges::sort(words);
    if (words.size() > longest_object) words.clear();
    return words;
  }
  std::string parts;
  for (const json_value& each : value.is(array) ? value.items() : value.members())
    parts += fmt::format("{}:{},", each.key(), text_of_parameter(each));
  return "[" + parts + "]";
}

// pytest names a tuple or an object by its place, as in `test_mm[shape0]`, or by an id.
std::string hidden_parameters(const json_value& entry) {
  const std::string name = entry.at("name").text();
  std::string hidden;
  for (const json_value& parameter : entry.members_of("params")) {
    const std::string value = text_of_parameter(parameter);
    if (!RE2::PartialMatch(name, R"((?i)[\[-])" + RE2::QuoteMeta(value) + R"([\]-])"))
      hidden += fmt::format("{}={}\n", parameter.key(), value);
  }
  return hidden.empty() ? "" : hash_text(hidden).substr(0, 12);
}

case_result pytest_case(const json_value& entry, std::string name) {
  case_result result{.name = std::move(name),
                     .kind = case_kind::host,
                     .method = methods::pytest_benchmark,
                     .workload = hidden_parameters(entry)};
  const json_value stats = entry.at("stats");
  std::vector<double> samples_ns;
  for (const json_value& seconds : stats.items_of("data"))
    samples_ns.push_back(1e9 * seconds.number());
  if (samples_ns.empty()) {
    set_summary(result, stats.at("rounds").count(), 1e9 * stats.at("median").number(),
                1e9 * stats.at("stddev").number());
  } else {
    set_samples(result, samples_ns);
  }
  return result;
}

}  // namespace

foreign_round read_pytest_benchmark(const json_value& root) {
  foreign_round round{.date = parse_timestamp(root.text_or("datetime"))};
  if (const auto machine = root.find("machine_info")) {
    round.environment = {{"host", machine->text_or("node")},
                         {"python", machine->text_or("python_version")}};
  }
  if (const auto commit = root.find("commit_info")) {
    // Outside a repository, the id is a word such as `unversioned`.
    const std::string id = commit->text_or("id");
    if (RE2::FullMatch(id, "[0-9a-f]{40,64}")) round.commit = id;
    round.dirty = !round.commit.empty() && commit->flag_or("dirty", false);
  }
  const std::vector<json_value> entries = root.items_of("benchmarks");
  const auto id_of = [](const json_value& entry) {
    return entry.text_or("fullname", entry.at("name").text());
  };
  test_names tests;
  for (const json_value& entry : entries) tests.emplace(id_of(entry), entry.at("name").text());
  const auto case_names = case_names_of(tests);
  distinct_names distinct;
  for (const json_value& entry : entries) {
    const std::string id = id_of(entry);
    if (tests.at(id).empty()) throw entry.error("`name` is empty");
    const std::string& name = case_names.at(id);
    case_result& result = round.cases.emplace_back(pytest_case(entry, distinct.take(name)));
    if (result.name == name && id != tests.at(id) && plain_test_name(id) == tests.at(id))
      result.test_id = id;
  }
  return round;
}

}  // namespace perfcheck
