#include "baselines/formats/nvbench.hpp"

#include <fmt/format.h>

#include "baselines/formats/foreign_case.hpp"
#include "baselines/formats/nvbench_state.hpp"
#include "baselines/formats/parsed_json.hpp"

namespace perfcheck {
namespace {

void check_nvbench_version(const json_value& root) {
  const auto meta = root.find("meta");
  if (!meta) {
    throw root.error(
        "this NVBench file has no `meta`, so it has the layout from before format 1.0 (2022), "
        "which perfcheck does not read; measure again with a newer NVBench");
  }
  const json_value major = meta->at("version").at("json").at("major");
  if (major.count() == 1) return;
  throw major.error(
      fmt::format("this is NVBench's JSON format {}, and perfcheck reads only 1.x", major.count()));
}

std::string without_device(const std::string& state_name) {
  if (!state_name.starts_with("Device=")) return state_name;
  const std::size_t space = state_name.find(' ');
  return space == std::string::npos ? "" : state_name.substr(space + 1);
}

struct device_results {
  foreign_round round;
  distinct_names names;
  int states_without_samples = 0;
};

std::map<int, device_results> read_devices(const json_value& root) {
  const auto release = root.at("meta").at("version").find("nvbench");
  const std::vector<json_value> command = root.at("meta").items_of("argv");
  std::map<int, device_results> devices;
  for (const json_value& device : root.items_of("devices")) {
    foreign_round& round = devices[device.at("id").count()].round;
    round.gpu = device.at("name").text();
    if (const auto peak = device.find("global_memory_bus_bandwidth")) {
      round.peak_bytes_per_second = amount_per_call(peak->number(), 1e9);
    }
    if (const auto clock = device.find("sm_default_clock_rate"))
      round.rated_clock_mhz = clock->number() / 1e6;
    if (!command.empty()) round.executable = command.front().text();
    if (release) round.environment["nvbench"] = release->text_or("git_sha");
  }
  return devices;
}

// For a state that runs on the CPU alone, NVBench writes a `device` that it never set.
std::optional<json_value> device_of_state(const json_value& benchmark, const json_value& state) {
  const bool has_device =
      !benchmark.items_of("devices").empty() || state.text_or("name").starts_with("Device=");
  return has_device ? state.find("device") : std::nullopt;
}

// States that run on the CPU alone have no device, and go with the first that is used.
int device_for_host_states(const json_value& root, const std::map<int, device_results>& devices) {
  for (const json_value& benchmark : root.items_of("benchmarks")) {
    for (const json_value& state : benchmark.items_of("states")) {
      if (const auto device = device_of_state(benchmark, state)) return device->count();
    }
  }
  return devices.empty() ? 0 : devices.begin()->first;
}

}  // namespace

std::string nvbench_case_name(std::string_view benchmark, std::string_view axes) {
  return axes.empty() ? std::string{benchmark} : fmt::format("{}/{}", benchmark, axes);
}

std::vector<foreign_round> read_nvbench(const json_value& root, const std::filesystem::path& file) {
  check_nvbench_version(root);
  std::map<int, device_results> devices = read_devices(root);
  const int host_device = device_for_host_states(root, devices);
  for (const json_value& benchmark : root.items_of("benchmarks")) {
    const std::string name = benchmark.at("name").text();
    if (name.empty()) throw benchmark.error("`name` is empty");
    for (const json_value& state : benchmark.items_of("states")) {
      const auto id = device_of_state(benchmark, state);
      if (id && !devices.contains(id->count())) {
        throw id->error(fmt::format("device {} is not among the file's `devices`", id->count()));
      }
      device_results& device = devices[id ? id->count() : host_device];
      nvbench_state read = read_nvbench_state(state, file);
      read.result.name =
          device.names.take(nvbench_case_name(name, without_device(state.at("name").text())));
      device.round.cases.push_back(std::move(read.result));
      device.states_without_samples += read.misses_its_samples ? 1 : 0;
    }
  }
  std::vector<foreign_round> rounds;
  for (auto& [id, device] : devices) {
    if (device.states_without_samples > 0) {
      device.round.warnings.push_back(fmt::format(
          "the sample files of {} of its cases are not in {}-bin, so their summaries are used",
          device.states_without_samples, file.filename().string()));
    }
    rounds.push_back(std::move(device.round));
  }
  return rounds;
}

}  // namespace perfcheck
