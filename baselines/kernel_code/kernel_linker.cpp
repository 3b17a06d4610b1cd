#include "baselines/kernel_code/kernel_linker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "baselines/kernel_code/kernel_names.hpp"
#include "support/hash.hpp"

namespace perfcheck {

void kernel_linker::add_module(std::vector<device_function> functions, code_location location,
                               const std::string& arch) {
  ++modules_;
  for (device_function& each : functions) {
    location.symbol_index = each.symbol_index;
    const placed_function& placed =
        functions_.emplace_back(placed_function{std::move(each), location, arch, modules_});
    if (placed.is_kernel) continue;
    by_module_[{modules_, placed.symbol}] = &placed;
    if (placed.linkage == symbol_linkage::closed) continue;
    const placed_function*& chosen = exported_[{arch, placed.symbol}];
    if (chosen == nullptr || chosen->linkage < placed.linkage) chosen = &placed;
  }
}

std::vector<compiled_kernel> kernel_linker::kernels() {
  for (placed_function& each : functions_) {
    for (const std::string& symbol : each.callees)
      each.definitions.push_back(callee_named(symbol, each));
  }
  std::vector<compiled_kernel> found;
  for (const placed_function& each : functions_) {
    if (is_harness_kernel(each.symbol)) continue;
    if (each.is_kernel || each.linkage == symbol_linkage::exported) found.push_back(link(each));
  }
  return found;
}

const kernel_linker::placed_function* kernel_linker::callee_named(
    const std::string& symbol, const placed_function& caller) const {
  if (const auto own = by_module_.find({caller.module_number, symbol}); own != by_module_.end())
    return own->second;
  const auto other = exported_.find({caller.arch, symbol});
  return other == exported_.end() ? nullptr : other->second;
}

kernel_linker::function_list kernel_linker::reached_from(const placed_function& root) {
  std::vector reached{&root};
  std::set seen{&root};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (const placed_function* callee : reached[i]->definitions) {
      if (callee != nullptr && seen.insert(callee).second) reached.push_back(callee);
    }
  }
  return reached;
}

kernel_resources kernel_linker::resources_of(const function_list& reached) {
  const placed_function& root = *reached.front();
  kernel_resources total{.shared_bytes = root.shared_bytes,
                         .max_threads = root.attributes.max_threads};
  std::int64_t largest_callee_frame = 0;
  bool may_spill = false;
  for (const placed_function* each : reached) {
    const function_attributes& its = each->attributes;
    total.registers = std::max(total.registers, its.registers);
    total.code_bytes += each->code_bytes;
    if (each != &root) largest_callee_frame = std::max(largest_callee_frame, its.frame_bytes);
    may_spill |= its.spill_instructions > 0 || !its.compiler_marks_spills;
    total.spill_instructions += its.spill_instructions;
  }
  total.local_bytes =
      root.fixed_local_bytes +
      std::max(root.attributes.stack_bytes, root.attributes.frame_bytes + largest_callee_frame);
  total.spill_bytes = may_spill ? total.local_bytes : 0;
  total.shared_spill_bytes =
      total.spill_instructions > 0 ? root.attributes.shared_scratch_bytes : 0;
  return total;
}

compiled_kernel kernel_linker::link(const placed_function& root) {
  const function_list reached = reached_from(root);
  // Every architecture repeats the symbols, and demangling is slow.
  const auto [names, is_new] = names_.try_emplace(root.symbol);
  if (is_new) names->second = names_of_kernel(root.symbol);
  compiled_kernel kernel{.names = names->second,
                         .arch = root.arch,
                         .is_kernel = root.is_kernel,
                         .resources = resources_of(reached)};
  std::string hashes;
  for (const placed_function* each : reached) {
    hashes += each->code_hash;
    for (const placed_function* callee : each->definitions)
      hashes += fmt::format(" {};", std::ranges::find(reached, callee) - reached.begin());
    kernel.parts.push_back(each->location);
  }
  kernel.code_hash = hash_text(hashes);
  return kernel;
}

}  // namespace perfcheck
