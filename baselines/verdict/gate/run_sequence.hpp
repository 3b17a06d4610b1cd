#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "baselines/model/run.hpp"
#include "baselines/model/series.hpp"

namespace perfcheck {

// Both sides of one paired measurement.
struct paired_runs {
  run_record baseline;
  run_record candidate;
  // The cases that one pair settled, by their current names. It is not stored.
  std::set<std::string> same_code;

  // Whether it is known what they ran. A side without a good case ran nothing that counts.
  bool were_watched() const {
    const auto is_good = [](const case_result& each) { return each.status == case_status::ok; };
    return !candidate.details.inputs.empty() || std::ranges::none_of(candidate.cases, is_good);
  }

  // Of either; empty if there was none.
  const std::string& disturbance() const {
    return (candidate.header.disturbance.empty() ? baseline : candidate).header.disturbance;
  }
};

// Runs of one GPU model along a line of commits, oldest first. Their results are asked for run by
// run, since years of them need not fit in memory.
class run_sequence {
 public:
  virtual ~run_sequence() = default;

  virtual std::vector<series_level> levels(std::uint32_t run) const = 0;
  virtual run_details details(std::uint32_t run) const = 0;
  virtual run_record summary(std::uint32_t run) const = 0;  // all but the samples
  // By its number in a level, which a sequence without footprints leaves at 0.
  virtual std::shared_ptr<const case_footprint> footprint(std::uint32_t /*number*/) const {
    return nullptr;
  }
  // Those whose candidate was this run's code, on its driver. Oldest first.
  virtual std::vector<paired_runs> pairs(std::uint32_t run) const = 0;

  // The numbers of the footprints of a run's single kernels, by stored series.
  using kernel_numbers = std::map<std::uint32_t, std::uint32_t>;
  kernel_numbers kernels_in(const std::vector<series_level>& run) const {
    kernel_numbers numbers;
    for (const series_level& each : run) {
      if (each.footprint != 0 && is_single_kernel(keys[each.series].name, keys[each.series].method))
        numbers.emplace(each.series, each.footprint);
    }
    return numbers;
  }
  traced_kernels load_kernels(const kernel_numbers& numbers) const {
    traced_kernels kernels;
    for (const auto& [series, number] : numbers)
      kernels.emplace(keys[series].name, *footprint(number));
    return kernels;
  }

  std::vector<run_header> headers;
  std::vector<series_key> keys;  // by `series_level::series`
};

// Where in a sequence an acceptance came in.
struct acceptance_arrival {
  std::uint32_t run = 0;  // the first that has it; past the last if none does
  bool is_on_baseline = true;
};

}  // namespace perfcheck
