#include "harness/tracer/reader/footprint_tally.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/error.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t most_shapes_of_a_kernel = 10'000;

}  // namespace

void footprint_tally::add_work(const gpu_work& work, double weight) {
  if (work.kernel == nullptr) {
    copy_total& total = copies_[work.name_of_copy()];
    total.count += weight;
    total.bytes += weight * static_cast<double>(work.bytes);
    return;
  }
  auto& shapes = launches_[work.kernel->symbol];
  shapes[work.launch] += weight;
  if (shapes.size() > most_shapes_of_a_kernel) {
    throw user_error(fmt::format("it launches {} in more than {} shapes", work.kernel->instance,
                                 most_shapes_of_a_kernel));
  }
}

void footprint_tally::add_waits_and_allocations(const host_event& call, double weight) {
  if (call.waits_for_gpu()) syncs_ += weight;
  for (const memory_change& change : call.memory) allocations_ += change.is_release ? 0 : weight;
}

void footprint_tally::reach_memory(std::int64_t bytes) {
  peak_bytes_ = std::max(peak_bytes_, bytes);
}

void footprint_tally::add_symbols_to(std::set<std::string>& symbols) const {
  for (const auto& [symbol, shapes] : launches_) symbols.insert(symbol);
}

case_footprint footprint_tally::for_one_call(const loaded_code& code) const {
  // Rounded, as sums of weights blur the last digits.
  const auto mean_count = [&](double total) {
    return std::round(total / static_cast<double>(calls_) * 1e4) / 1e4;
  };
  case_footprint footprint{.syncs = mean_count(syncs_),
                           .allocations = mean_count(allocations_),
                           .peak_device_bytes = static_cast<double>(peak_bytes_)};
  // Symbols hold the hash of a path, so they must decide neither the order nor what is one kernel.
  std::map<std::tuple<std::string, std::string, kernel_launch>, launched_kernel> kernels;
  for (const auto& [symbol, shapes] : launches_) {
    for (const auto& [launch, count] : shapes) {
      const launched_kernel kernel = describe_launch(symbol, launch, code);
      kernels.try_emplace({kernel.name, kernel.code_hash, launch}, kernel).first->second.launches +=
          count;
    }
  }
  for (auto& [key, kernel] : kernels) {
    kernel.launches = mean_count(kernel.launches);
    footprint.kernels.push_back(std::move(kernel));
  }
  for (const auto& [name, total] : copies_) {
    footprint.copies.push_back(
        {name, mean_count(total.count), std::round(total.bytes / static_cast<double>(calls_))});
  }
  return footprint;
}

launched_kernel describe_launch(const std::string& symbol, const kernel_launch& launch,
                                const loaded_code& code) {
  constexpr std::size_t hash_digits = 16;
  const compiled_kernel compiled = code.kernel_that_ran(symbol, launch.registers);
  launched_kernel kernel{.name = compiled.names.instance,
                         .code_hash = compiled.code_hash.substr(0, hash_digits),
                         .launch = launch,
                         .spill_bytes = compiled.resources.spill_bytes};
  kernel.launch.local_bytes = std::max(launch.local_bytes, compiled.resources.local_bytes);
  return kernel;
}

}  // namespace perfcheck
