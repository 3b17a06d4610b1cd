#include "baselines/formats/nvbench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <limits>
#include <numeric>

#include "baselines/formats/foreign_results.hpp"
#include "baselines/formats/parsed_json.hpp"
#include "baselines/formats/plain_text.hpp"
#include "baselines/model/case_result.hpp"
#include "baselines/model/series.hpp"
#include "support/files.hpp"

namespace perfcheck {
namespace {

struct nvbench_state {
  case_result result;  // without its name
  bool misses_its_samples = false;
};

namespace fs = std::filesystem;

constexpr double ns_per_second = 1e9;

// A state's summaries, by tag.
class nvbench_summaries {
 public:
  explicit nvbench_summaries(const json_value& state) {
    for (const json_value& summary : state.items_of("summaries")) {
      by_tag_.emplace(summary.at("tag").text(), summary);
    }
  }

  std::optional<json_value> datum(const std::string& tag, std::string_view name) const {
    const auto summary = by_tag_.find(tag);
    if (summary == by_tag_.end()) return std::nullopt;
    for (const json_value& entry : summary->second.items_of("data")) {
      if (entry.text_or("name") == name) return entry.find("value");
    }
    return std::nullopt;
  }

  std::optional<double> number(const std::string& tag, std::string_view name = "value") const {
    const auto value = datum(tag, name);
    if (!value) return std::nullopt;
    if (const auto parsed = number_in(*value)) return parsed;
    throw value->error(fmt::format("{} is \"{}\", which is not a number", tag, value->text()));
  }

  // The benchmark's own summaries and CUPTI's metrics.
  std::map<std::string, double> counters() const {
    std::map<std::string, double> found;
    for (const auto& [tag, summary] : by_tag_) {
      const bool is_metric = tag.starts_with("nv/cupti/") && tag.find("__") != std::string::npos;
      if (tag.starts_with("nv/") && !is_metric) continue;
      const auto value = datum(tag, "value");
      const auto parsed = value ? number_in(*value) : std::nullopt;
      if (parsed && std::isfinite(*parsed)) found.emplace(tag, *parsed);
    }
    return found;
  }

 private:
  // NVBench writes numbers as strings.
  static std::optional<double> number_in(const json_value& value) {
    return value.is(json_value::type::number) ? value.number() : parse_number(value.text());
  }

  std::map<std::string, json_value> by_tag_;
};

// NVBench's kinds of measurement. The first that a state has gives the case its time.
struct nvbench_measurement {
  std::string group;
  std::string clock;
  case_kind kind;
  cache_mode cache;

  std::string time_tag(std::string_view statistic) const {
    return fmt::format("{}/time/{}/{}", group, clock, statistic);
  }
};

const std::array<nvbench_measurement, 3>& nvbench_measurements() {
  static const std::array<nvbench_measurement, 3> all{
      {{"nv/cold", "gpu", case_kind::gpu, cache_mode::cold},
       {"nv/batch", "gpu", case_kind::gpu, cache_mode::warm},
       {"nv/cpu_only", "cpu", case_kind::host, cache_mode::unspecified}}};
  return all;
}

std::vector<double> samples_ns_in(std::string_view bytes) {
  std::vector<double> samples_ns;
  for (; bytes.size() >= sizeof(float); bytes.remove_prefix(sizeof(float))) {
    float seconds = 0;
    std::memcpy(&seconds, bytes.data(), sizeof seconds);
    samples_ns.push_back(seconds * ns_per_second);
  }
  return samples_ns;
}

// The path in the file may be relative to wherever NVBench ran, so only its end counts.
std::vector<double> read_sample_file(const fs::path& file, const fs::path& named, double count,
                                     double mean_ns) {
  std::error_code absent;
  const fs::path own = fs::path{file.string() + "-bin"} / named.filename();
  if (is_regular_file(own, absent)) {
    const std::string bytes = read_file(own, foreign_file_limit_bytes);
    if (static_cast<double>(bytes.size()) == count * sizeof(float)) return samples_ns_in(bytes);
    throw user_error(fmt::format(
        "{}: it has {} bytes, but {} lists {} samples of 4 bytes; it is truncated or from another "
        "run, so remove its folder to import the summaries alone",
        own.string(), bytes.size(), file.string(), count));
  }
  // The JSON was renamed and its folder was not, so a later run may have filled that anew.
  const fs::path former = file.parent_path() / named.parent_path().filename() / named.filename();
  if (!is_regular_file(former, absent)) return {};
  std::vector<double> samples_ns = samples_ns_in(read_file(former, foreign_file_limit_bytes));
  const double total = std::accumulate(samples_ns.begin(), samples_ns.end(), 0.0);
  const bool belongs = static_cast<double>(samples_ns.size()) == count &&
                       std::abs(total / (count * mean_ns) - 1) < 1e-5;
  return belongs ? samples_ns : std::vector<double>{};
}

void set_from_summaries(case_result& result, const nvbench_summaries& summaries,
                        const nvbench_measurement& taken, double mean_ns) {
  const double count = summaries.number(taken.group + "/sample_size").value_or(1);
  const double relative = summaries.number(taken.time_tag("stdev/relative")).value_or(0);
  const auto median = summaries.number(taken.time_tag("median"));
  set_summary(
      result,
      count >= 1 ? static_cast<int>(std::min<double>(count, std::numeric_limits<int>::max())) : 1,
      median ? *median * ns_per_second : mean_ns, relative * mean_ns);
}

nvbench_state read_measurement(const nvbench_summaries& summaries, const nvbench_measurement& taken,
                               double mean_ns, const fs::path& file) {
  nvbench_state state{
      .result = {.kind = taken.kind, .method = methods::nvbench, .cache = taken.cache}};
  case_result& result = state.result;
  const std::string samples_tag = "nv/json/bin:" + taken.group + "/sample_times";
  std::vector<double> samples_ns;
  if (const auto named = summaries.datum(samples_tag, "filename")) {
    const auto count = summaries.number(samples_tag, "size");
    if (!count) throw named->error("a sample file is named without its `size`");
    samples_ns = read_sample_file(file, named->text(), *count, mean_ns);
    state.misses_its_samples = samples_ns.empty();
  }
  samples_ns.empty() ? set_from_summaries(result, summaries, taken, mean_ns)
                     : set_samples(result, samples_ns);
  if (result.status != case_status::ok) return state;

  const auto bandwidth = summaries.number(taken.group + "/bw/global/bytes_per_second");
  result.bytes = amount_per_call(bandwidth.value_or(0), mean_ns);
  result.rounds.front().counters = summaries.counters();
  const double batch_ns = summaries.number("nv/batch/time/gpu/mean").value_or(0) * ns_per_second;
  if (batch_ns > 0 && std::isfinite(batch_ns))
    result.rounds.front().counters[nvbench_batch_counter] = batch_ns;
  const double clock_hz = summaries.number(taken.group + "/sm_clock_rate/mean").value_or(0);
  if (clock_hz > 0 && std::isfinite(clock_hz))
    result.rounds.front().counters[clock_metric.text()] = clock_hz / 1e6;
  return state;
}

// NVBench reports a benchmark that threw, and those it gave up on afterwards, as skipped.
bool is_really_a_failure(std::string_view skip_reason) {
  return skip_reason.starts_with("Unexpected error") ||
         skip_reason.starts_with("Skipped because a previous state");
}

nvbench_state read_nvbench_state(const json_value& state, const fs::path& file) {
  case_result untimed{
      .kind = case_kind::gpu, .method = methods::nvbench, .cache = cache_mode::cold};
  if (state.flag_or("is_skipped", false)) {
    untimed.message = state.text_or("skip_reason");
    untimed.status =
        is_really_a_failure(untimed.message) ? case_status::failed : case_status::skipped;
    return {untimed};
  }
  const nvbench_summaries summaries{state};
  for (const nvbench_measurement& taken : nvbench_measurements()) {
    auto mean = summaries.number(taken.time_tag("mean"));
    if (!mean) mean = summaries.number(taken.time_tag("median"));
    if (mean) return read_measurement(summaries, taken, *mean * ns_per_second, file);
  }
  set_failure(untimed, "no usable time: NVBench recorded none for this state");
  return {untimed};
}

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
  std::size_t states_without_samples = 0;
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
      device.round.warnings.push_back({.what = import_warning::doubt::no_sample_files,
                                       .subject = file.filename(),
                                       .cases = device.states_without_samples});
    }
    rounds.push_back(std::move(device.round));
  }
  return rounds;
}

}  // namespace perfcheck
