#pragma once

#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "baselines/model/run.hpp"
#include "baselines/record/summaries.hpp"

namespace perfcheck {

// Runs with every field filled from a seed, and with text that tempts SQL, JSON and terminals.
class random_runs {
 public:
  explicit random_runs(std::uint64_t seed) : source_(seed) {}

  run_record run() {
    run_record made{.header = header(), .details = details()};
    for (int i = 0, count = below(5); i < count; ++i) made.cases.push_back(result(i));
    return made;
  }

 private:
  int below(int bound) { return static_cast<int>(source_() % bound); }
  bool flag() { return below(2) == 0; }
  double amount() { return std::ldexp(static_cast<double>(source_() >> 11), below(60) - 63); }

  std::string text() {
    const std::vector<std::string> pieces{
        "a",  "time",    "'); DROP TABLE runs;--", "\"",  "\\", "\n",
        "µs", "\x1b[2J", std::string(1, '\0'),     "123", "𝄞",  " "};
    std::string made;
    for (int i = below(4); i > 0; --i) made += pieces[source_() % pieces.size()];
    return made;
  }

  run_header header() {
    run_header made{.id = std::to_string(source_()),
                    .purpose = static_cast<run_purpose>(below(3)),
                    .date = static_cast<timestamp_us>(source_() >> 12),
                    .commit = text(),
                    .branch = text(),
                    .dirty = flag(),
                    .gpu = text(),
                    .driver = text(),
                    .card = text(),
                    .shard = {1 + below(3), 3},
                    .filter = text(),
                    .finished = flag(),
                    .disturbance = text()};
    if (flag()) made.pairing = {.id = text(), .is_baseline = flag(), .other_commit = text()};
    return made;
  }

  run_details details() {
    return {.environment = {{text(), text()}},
            .settings = {{text(), text()}},
            .binaries = {{text(), text()}},
            .planned_cases = {text(), text()},
            .unselected_cases = {text()},
            .tests = {{text(), text()}},
            .conditions = {{.round = below(9),
                            .sm_clock_mhz = flag() ? std::optional{below(2000)} : std::nullopt,
                            .memory_clock_mhz = below(3000),
                            .temperature_c = below(90),
                            .throttle_reasons = {text()}}},
            .notes = {text()},
            .peak_bytes_per_second = amount(),
            .workloads = {{text(), {{text(), text()}}}},
            .inputs = {{{text()}, text(), {{"d" + text(), {text(), text(), flag()}}}}},
            .edits = {{text(), text()}}};
  }

  case_result result(int position) {
    case_result made{.name = std::to_string(position) + text(),
                     .kind = static_cast<case_kind>(below(4)),
                     .status = static_cast<case_status>(below(3)),
                     .message = text(),
                     .method = timing_method{text()},
                     .cache = static_cast<cache_mode>(below(3)),
                     .held = flag(),
                     .batch = 1 + below(50),
                     .bytes = amount(),
                     .operations = amount(),
                     .median_ns = amount(),
                     .workload = text()};
    for (int i = 0, count = below(4); i < count; ++i) {
      std::vector<float> samples_ns(below(6));
      for (float& sample : samples_ns) sample = static_cast<float>(amount());
      made.rounds.push_back(make_round(2 * i, std::move(samples_ns)));
      if (flag()) made.rounds.back().counters = {{text(), -amount()}, {text(), amount()}};
    }
    if (flag()) made.footprint = footprint();
    return made;
  }

  case_footprint footprint() {
    const kernel_launch launch{{below(99), 2, 3}, {4, below(99), 6}, below(255), below(99), 9};
    return {.kernels = {{"k" + text(), text(), launch, below(9), amount()}},
            .copies = {{"c" + text(), amount(), amount()}},
            .syncs = amount(),
            .allocations = amount(),
            .peak_device_bytes = flag() ? std::optional{amount()} : std::nullopt};
  }

  std::mt19937_64 source_;
};

}  // namespace perfcheck
