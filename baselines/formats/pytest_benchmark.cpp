#include "baselines/formats/pytest_benchmark.hpp"

#include "baselines/formats/foreign_case.hpp"
#include "baselines/formats/parsed_json.hpp"
#include "baselines/record/dates.hpp"

namespace perfcheck {
namespace {

case_result pytest_case(const json_value& entry, std::string name) {
  case_result result{
      .name = std::move(name), .kind = case_kind::host, .method = methods::pytest_benchmark};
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
  const std::vector<json_value> entries = root.items_of("benchmarks");
  std::map<std::string, int> namesakes;
  for (const json_value& entry : entries) ++namesakes[entry.at("name").text()];
  distinct_names names;
  for (const json_value& entry : entries) {
    const std::string name = entry.at("name").text();
    if (name.empty()) throw entry.error("`name` is empty");
    // Tests of two files may share a name.
    round.cases.push_back(pytest_case(
        entry, names.take(namesakes[name] > 1 ? entry.text_or("fullname", name) : name)));
  }
  return round;
}

}  // namespace perfcheck
