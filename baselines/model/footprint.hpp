#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "baselines/model/enum_names.hpp"

namespace perfcheck {

using launch_extent = std::array<std::int64_t, 3>;

struct kernel_launch {
  launch_extent grid{};
  launch_extent block{};
  std::int64_t registers = 0;     // a thread
  std::int64_t shared_bytes = 0;  // a block, static and dynamic
  std::int64_t local_bytes = 0;   // a thread

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees a null pointer in the default
  auto operator<=>(const kernel_launch&) const = default;
};

// One kernel in one shape.
struct launched_kernel {
  std::string name;       // with its template arguments
  std::string code_hash;  // empty if its code was not seen
  kernel_launch launch;
  std::int64_t spill_bytes = 0;  // the part of its local memory that may hold spills
  double launches = 0;

  bool operator==(const launched_kernel&) const = default;
};

// The copies of one direction, or the fills.
struct copy_total {
  std::string name;
  double count = 0;
  double bytes = 0;

  bool operator==(const copy_total&) const = default;
};
constexpr const char* fill_name = "memset";

// Where a traced kernel runs in its program.
struct kernel_place {
  std::string range;       // the innermost; empty for none
  double launches = 0;     // in one pass through it, or else in the program
  std::int64_t order = 0;  // among the kernel's shapes, by their first launches

  bool operator==(const kernel_place&) const = default;
};

// What one call of a case does. Where a range's passes differ, the counts are their mean.
struct case_footprint {
  std::vector<launched_kernel> kernels;  // by name, then shape
  std::vector<copy_total> copies;        // by name
  double syncs = 0;
  double allocations = 0;
  // None for a traced kernel and for the sum of kernels, which have no counters.
  std::optional<double> peak_device_bytes;
  std::optional<kernel_place> place;  // only for a traced kernel

  bool operator==(const case_footprint&) const = default;
};

// The cases of single kernels that one version of the code gives, by name.
using traced_kernels = std::map<std::string, case_footprint>;

// In the order in which they are told.
enum class footprint_quantity {
  name,
  launches,
  grid,
  block,
  registers,
  spill_bytes,
  local_memory_bytes,
  shared_memory_bytes,
  code,
  copies,
  copied_bytes,
  syncs,
  peak_device_bytes,
  allocations,
  // These are no part of a footprint.
  version,    // of a dependency
  time,       // that a traced kernel takes in one sample
  host_time,  // for which the GPU waits in one sample
};
constexpr auto names_of(footprint_quantity) {
  return std::array{"name",
                    "launches",
                    "grid",
                    "block",
                    "registers",
                    "spill_bytes",
                    "local_memory_bytes",
                    "shared_memory_bytes",
                    "code",
                    "copies",
                    "copied_bytes",
                    "syncs",
                    "peak_device_bytes",
                    "allocations",
                    "version",
                    "time",
                    "host_time"};
}

// Whether it is an amount of launches, copies, synchronisations or memory.
constexpr bool is_amount_of_use(footprint_quantity quantity) {
  using enum footprint_quantity;
  return quantity == launches || quantity == copies || quantity == copied_bytes ||
         quantity == syncs || quantity == peak_device_bytes || quantity == allocations;
}

// A grid, a block or a size of shared memory, with what else it takes to tell two sides apart.
struct launch_shape {
  launch_extent extent{};
  std::optional<double> launches;
  std::optional<std::pair<launch_extent, std::int64_t>> block_and_shared_bytes;  // of a grid

  bool operator==(const launch_shape&) const = default;
};

struct shape_list {
  std::vector<launch_shape> shown;
  std::size_t more = 0;

  bool operator==(const shape_list&) const = default;
};

// One way in which two footprints differ.
struct footprint_cause {
  using value = std::variant<double, std::string, shape_list>;

  std::string subject;  // a kernel, a kind of copy, a dependency, or one of the two below
  footprint_quantity quantity = footprint_quantity::code;
  value baseline;
  value candidate;
  std::optional<double> lost_ns;  // by its subject in one sample, where a trace tells that

  bool is_growth() const {
    const auto* before = std::get_if<double>(&baseline);
    const auto* now = std::get_if<double>(&candidate);
    return before != nullptr && now != nullptr && *now > *before;
  }

  bool operator==(const footprint_cause&) const = default;
};
constexpr const char* host_subject = "host";
constexpr const char* memory_subject = "device memory";

using cause_list = std::vector<footprint_cause>;

}  // namespace perfcheck
