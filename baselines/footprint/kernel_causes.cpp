#include "baselines/footprint/kernel_causes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "baselines/kernel_identity/kernel_identity.hpp"

namespace perfcheck {
namespace {

using launch_counts = std::map<launch_extent, double>;

// A kernel with all of its shapes.
struct kernel_use {
  std::vector<launched_kernel> all;
  double launches = 0;
  launch_counts grids;
  launch_counts blocks;
  launch_counts shared_bytes;
  std::map<kernel_launch, double> shapes;
};

struct kernel_uses {
  std::vector<kernel_identity> identities;
  std::vector<kernel_use> uses;
};

kernel_uses uses_of(const std::vector<launched_kernel>& kernels) {
  std::map<std::string, kernel_use> by_identity;
  for (const launched_kernel& each : kernels) {
    const kernel_launch& launch = each.launch;
    kernel_use& use = by_identity[identity_of(each).as_text()];
    use.all.push_back(each);
    use.launches += each.launches;
    use.shapes[launch] += each.launches;
    use.grids[launch.grid] += each.launches;
    use.blocks[launch.block] += each.launches;
    use.shared_bytes[{launch.shared_bytes, 1, 1}] += each.launches;
  }
  kernel_uses found;
  for (auto& [text, use] : by_identity) {
    found.identities.push_back(identity_of(use.all.front()));
    found.uses.push_back(std::move(use));
  }
  return found;
}

// The shapes that the other side lacks come first, and counts only where nothing else differs.
shape_list telling_shapes(const launch_counts& own, const launch_counts& other, bool with_counts) {
  constexpr std::size_t most_told = 3;
  std::vector<std::pair<launch_extent, double>> shapes{own.begin(), own.end()};
  std::stable_partition(shapes.begin(), shapes.end(), [&](const auto& each) {
    return !other.contains(each.first) || (with_counts && other.at(each.first) != each.second);
  });
  shapes.resize(std::min(shapes.size(), most_told));
  std::ranges::sort(shapes);
  shape_list list{.more = own.size() - shapes.size()};
  for (const auto& [extent, count] : shapes) {
    launch_shape& shape = list.shown.emplace_back(launch_shape{extent});
    // Counts are sums of means, so their last digits are no difference.
    if (with_counts) shape.launches = std::stod(fmt::format("{:g}", count));
  }
  return list;
}

// The first shape that is launched more often here than on the other side.
shape_list own_shape(const kernel_use& own, const kernel_use& other) {
  for (const auto& [launch, count] : own.shapes) {
    const auto others = other.shapes.find(launch);
    if (others != other.shapes.end() && others->second >= count) continue;
    return {
        {launch_shape{launch.grid, std::nullopt, std::pair{launch.block, launch.shared_bytes}}}};
  }
  return {};
}

class use_comparison {
 public:
  use_comparison(const kernel_use& baseline, const kernel_use& candidate)
      : old_(baseline), new_(candidate) {}

  cause_list causes() && {
    using enum footprint_quantity;
    const launched_kernel& before = old_.all.front();
    const launched_kernel& now = new_.all.front();
    add(launches, old_.launches, new_.launches);
    add_shapes(grid, old_.grids, new_.grids);
    add_shapes(block, old_.blocks, new_.blocks);
    add_amount(registers, before.launch.registers, now.launch.registers);
    const bool knows_code = !before.code_hash.empty() && !now.code_hash.empty();
    if (before.code_hash.empty() == now.code_hash.empty()) {  // only the code shows all of these
      add_amount(spill_bytes, before.spill_bytes, now.spill_bytes);
      add_amount(local_memory_bytes, before.launch.local_bytes, now.launch.local_bytes);
    }
    if (old_.shared_bytes.size() == 1 && new_.shared_bytes.size() == 1) {
      add_amount(shared_memory_bytes, before.launch.shared_bytes, now.launch.shared_bytes);
    } else {
      add_shapes(shared_memory_bytes, old_.shared_bytes, new_.shared_bytes);
    }
    // The same grids, blocks and sizes may be combined in another way.
    if (causes_.empty() && before.launch.local_bytes == now.launch.local_bytes)
      add(grid, own_shape(old_, new_), own_shape(new_, old_));
    if (knows_code) add(code, before.code_hash, now.code_hash);
    if (!causes_.empty() || !knows_code) add(name, before.name, now.name);
    std::ranges::sort(causes_, {}, &footprint_cause::quantity);
    return std::move(causes_);
  }

 private:
  void add(footprint_quantity quantity, footprint_cause::value before, footprint_cause::value now) {
    if (before != now)
      causes_.push_back({new_.all.front().name, quantity, std::move(before), std::move(now)});
  }

  void add_amount(footprint_quantity quantity, std::int64_t before, std::int64_t now) {
    add(quantity, static_cast<double>(before), static_cast<double>(now));
  }

  void add_shapes(footprint_quantity quantity, const launch_counts& before,
                  const launch_counts& now) {
    const auto extent = &launch_counts::value_type::first;
    const bool has_same_shapes = std::ranges::equal(before, now, {}, extent, extent);
    if (has_same_shapes && old_.launches != new_.launches) return;
    add(quantity, telling_shapes(before, now, has_same_shapes),
        telling_shapes(now, before, has_same_shapes));
  }

  const kernel_use& old_;
  const kernel_use& new_;
  cause_list causes_;
};

}  // namespace

std::vector<kernel_change> kernel_changes(const std::vector<launched_kernel>& baseline,
                                          const std::vector<launched_kernel>& candidate) {
  const kernel_uses before = uses_of(baseline);
  const kernel_uses now = uses_of(candidate);
  const kernel_use none;
  std::vector<kernel_change> changes;
  for (const kernel_match& match : match_kernels(before.identities, now.identities)) {
    const kernel_use& old_use = match.baseline ? before.uses[*match.baseline] : none;
    const kernel_use& new_use = match.candidate ? now.uses[*match.candidate] : none;
    kernel_change& change = changes.emplace_back(kernel_change{old_use.all, new_use.all});
    change.causes = match.baseline && match.candidate
                        ? use_comparison{old_use, new_use}.causes()
                        : cause_list{{change.subject(), footprint_quantity::launches,
                                      old_use.launches, new_use.launches}};
  }
  return changes;
}

}  // namespace perfcheck
