#include "baselines/kernel_code/compare_builds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <unordered_set>
#include <vector>

#include "baselines/kernel_code/occupancy.hpp"
#include "baselines/kernel_identity/kernel_identity.hpp"
#include "harness/binary/device_code.hpp"

namespace perfcheck {
namespace {

constexpr std::int64_t usual_block_size = 256;

// How much speaks for one kernel being another after an edit, from least to most.
enum class kinship {
  none,
  same_architecture,
  same_signature,  // for another architecture
  same_function,
  same_arguments,  // but for those that the template gained or lost
};

// Kernels of one build that have no counterpart in the other.
class kernel_kin {
 public:
  explicit kernel_kin(const std::vector<const compiled_kernel*>& kernels);

  // Those that are closest to this kernel of the other build, if they are `at_least` so close.
  std::vector<const compiled_kernel*> closest_to(const compiled_kernel& kernel,
                                                 kinship at_least) const;

 private:
  struct relative {
    const compiled_kernel* kernel;
    int architecture;
    std::vector<std::string> arguments;
  };

  static relative relative_of(const compiled_kernel& kernel);
  static kinship kinship_of(const relative& one, const relative& other);

  std::vector<relative> relatives_;
};

kernel_kin::kernel_kin(const std::vector<const compiled_kernel*>& kernels) {
  relatives_.reserve(kernels.size());
  for (const compiled_kernel* each : kernels) relatives_.push_back(relative_of(*each));
}

kernel_kin::relative kernel_kin::relative_of(const compiled_kernel& kernel) {
  return {&kernel, target_named(kernel.arch).architecture, template_arguments(kernel.names)};
}

kinship kernel_kin::kinship_of(const relative& one, const relative& other) {
  const kernel_names& names = one.kernel->names;
  const kernel_names& other_names = other.kernel->names;
  if (one.kernel->is_kernel != other.kernel->is_kernel) return kinship::none;
  if (one.architecture != other.architecture)
    return names.signature == other_names.signature ? kinship::same_signature : kinship::none;
  if (names.function != other_names.function) return kinship::same_architecture;
  return share_arguments(one.arguments, other.arguments) ? kinship::same_arguments
                                                         : kinship::same_function;
}

std::vector<const compiled_kernel*> kernel_kin::closest_to(const compiled_kernel& kernel,
                                                           kinship at_least) const {
  const relative asked = relative_of(kernel);
  std::vector<const compiled_kernel*> closest;
  for (const relative& each : relatives_) {
    const kinship found = kinship_of(asked, each);
    if (found < at_least) continue;
    if (found > at_least) closest.clear();
    at_least = found;
    closest.push_back(each.kernel);
  }
  return closest;
}

void add_occupancy(built_code& code, std::optional<std::int64_t> block_size) {
  for (compiled_kernel& each : code.kernels) {
    if (!each.is_kernel) continue;
    const std::int64_t bound = each.resources.max_threads;
    each.block_size = bound > 0 ? std::min(bound, block_size.value_or(bound))
                                : block_size.value_or(usual_block_size);
    each.occupancy = theoretical_occupancy(each.resources, target_named(each.arch).architecture,
                                           each.block_size);
  }
}

// Spills into shared memory need no stack frame.
bool has_spills(const kernel_resources& its) {
  return its.spill_bytes > 0 || its.spill_instructions > 0;
}

bool is_worse(code_gate gate, const kernel_resources& before, const kernel_resources& now) {
  if (gate == code_gate::registers) return now.registers > before.registers;
  // A frame can shrink while more is spilled into it. An older toolkit does not mark its spills.
  const bool were_counted = before.spill_instructions > 0 || !has_spills(before);
  return (were_counted && now.spill_instructions > before.spill_instructions) ||
         now.spill_bytes > before.spill_bytes || now.local_bytes > before.local_bytes;
}

bool fails(code_gate gate, const kernel_pair& pair) {
  if (gate == code_gate::code) return pair.status != kernel_status::same;
  if (!pair.candidate) return false;
  if (!pair.baseline) return gate == code_gate::spills && has_spills(pair.candidate->resources);
  return is_worse(gate, pair.baseline->resources, pair.candidate->resources);
}

// `forerunners` are the removed kernels that an added one may be, renamed and edited.
void apply_gate(code_gate gate, kernel_pair& pair,
                const std::vector<const compiled_kernel*>& forerunners) {
  if (forerunners.empty() || gate == code_gate::code) {
    if (fails(gate, pair)) pair.failed_gates.push_back(gate);
    return;
  }
  const auto is_better = [&](const compiled_kernel* each) {
    return is_worse(gate, each->resources, pair.candidate->resources);
  };
  const auto better = std::ranges::find_if(forerunners, is_better);
  if (better == forerunners.end()) return;
  if (fails(gate, pair) && std::ranges::all_of(forerunners, is_better)) {
    pair.failed_gates.push_back(gate);  // whether it is new or not
  } else {
    pair.unchecked_gates.push_back(gate);
    if (!pair.possible_baseline) pair.possible_baseline = **better;
  }
}

bool comes_before(const compiled_kernel& one, const compiled_kernel& other) {
  const auto place = [](const compiled_kernel& each) {
    return std::tie(each.parts.front().file, each.parts.front().cubin_index);
  };
  return !one.parts.empty() && !other.parts.empty() && place(one) < place(other);
}

// Two source files may each have a kernel of one name. If a changed one has passed its namesake in
// the files' order, that one may only look the same: it may have got the other's old code.
void doubt_crossed_namesakes(kernel_diff& diff) {
  std::multimap<std::string, kernel_pair*> changed;
  for (kernel_pair& each : diff.kernels) {
    if (each.status == kernel_status::changed && each.failed_gates.empty())
      changed.emplace(each.either().names.signature, &each);
  }
  for (const kernel_pair& namesake : diff.kernels) {
    if (namesake.status != kernel_status::same) continue;
    const auto [first, last] = changed.equal_range(namesake.either().names.signature);
    for (auto each = first; each != last; ++each) {
      kernel_pair& pair = *each->second;
      if (pair.possible_baseline || pair.either().arch != namesake.either().arch ||
          comes_before(*pair.baseline, *namesake.baseline) ==
              comes_before(*pair.candidate, *namesake.candidate))
        continue;
      for (const code_gate gate : diff.gates) {
        if (!is_worse(gate, namesake.baseline->resources, pair.candidate->resources)) continue;
        pair.unchecked_gates.push_back(gate);
        pair.possible_baseline = namesake.baseline;
      }
    }
  }
}

void apply_gates(kernel_diff& diff) {
  if (diff.gates.empty()) return;
  std::vector<const compiled_kernel*> removed;
  for (const kernel_pair& each : diff.kernels) {
    if (each.status == kernel_status::removed) removed.push_back(&each.either());
  }
  const kernel_kin kin{removed};
  for (kernel_pair& pair : diff.kernels) {
    std::vector<const compiled_kernel*> forerunners;
    if (pair.status == kernel_status::added)
      forerunners = kin.closest_to(pair.either(), kinship::same_architecture);
    for (const code_gate gate : diff.gates) apply_gate(gate, pair, forerunners);
  }
  doubt_crossed_namesakes(diff);
}

std::vector<kernel_identity> identities_of(const std::vector<compiled_kernel>& kernels) {
  std::vector<kernel_identity> identities;
  identities.reserve(kernels.size());
  for (const compiled_kernel& each : kernels) {
    const kernel_resources& its = each.resources;
    identities.push_back({each.arch, each.names, each.code_hash,
                          fmt::format("{} {} {} {}", its.registers, its.local_bytes,
                                      its.shared_bytes, its.max_threads)});
  }
  return identities;
}

// Copies of a kernel that fare alike, as a template's do in several source files, give one pair.
std::vector<kernel_pair> pair_kernels(std::vector<compiled_kernel> baseline,
                                      std::vector<compiled_kernel> candidate) {
  const std::vector<kernel_identity> olds = identities_of(baseline);
  const std::vector<kernel_identity> news = identities_of(candidate);
  std::vector<kernel_pair> pairs;
  std::unordered_set<std::string> listed;
  for (const auto& [old, now] : match_kernels(olds, news)) {
    kernel_pair pair{old ? kernel_status::removed : kernel_status::added};
    if (old && now) {
      if (!listed.insert(olds[*old].as_text() + news[*now].as_text()).second) continue;
      const bool is_same = olds[*old].code_hash == news[*now].code_hash &&
                           olds[*old].resources == news[*now].resources;
      pair.status = is_same ? kernel_status::same : kernel_status::changed;
    }
    if (old) pair.baseline = std::move(baseline[*old]);
    if (now) pair.candidate = std::move(candidate[*now]);
    pairs.push_back(std::move(pair));
  }
  return pairs;
}

bool lost_occupancy(const kernel_pair& pair) {
  return pair.baseline && pair.candidate && pair.candidate->occupancy < pair.baseline->occupancy;
}

void sort_by_concern(std::vector<kernel_pair>& kernels) {
  std::ranges::sort(kernels, {}, [](const kernel_pair& pair) {
    const compiled_kernel& kernel = pair.either();
    return std::tuple{pair.status,
                      pair.failed_gates.empty(),
                      pair.unchecked_gates.empty(),
                      !fails(code_gate::spills, pair),
                      !lost_occupancy(pair),
                      std::string_view{kernel.names.signature},
                      kernel.arch.size(),
                      std::string_view{kernel.arch},
                      std::string_view{kernel.code_hash}};
  });
}

outcome_kind outcome_of(const kernel_diff& diff) {
  if (std::ranges::any_of(diff.kernels, [](auto& each) { return !each.failed_gates.empty(); }))
    return outcome_kind::fail;
  const bool moved_architecture =
      !diff.lost_architectures.empty() && !diff.new_architectures.empty();
  const bool is_checked =
      !moved_architecture && !diff.uncompiled_code_differs &&
      std::ranges::all_of(diff.kernels, [](auto& each) { return each.unchecked_gates.empty(); });
  return is_checked || diff.gates.empty() ? outcome_kind::pass : outcome_kind::unknown;
}

}  // namespace

kernel_diff compare_builds(built_code baseline, built_code candidate,
                           const std::vector<code_gate>& gates,
                           std::optional<std::int64_t> block_size) {
  kernel_diff diff{baseline.label, candidate.label, gates};
  const auto before = baseline.architectures();
  const auto now = candidate.architectures();
  std::ranges::set_difference(
      before, now, std::inserter(diff.lost_architectures, diff.lost_architectures.end()));
  std::ranges::set_difference(now, before,
                              std::inserter(diff.new_architectures, diff.new_architectures.end()));
  for (const compiled_kernel& each : candidate.kernels) {
    for (const code_location& part : each.parts)
      diff.files.insert(std::filesystem::path{part.file}.filename());
  }
  diff.uncompiled_code_differs = baseline.uncompiled_modules != candidate.uncompiled_modules;

  add_occupancy(baseline, block_size);
  add_occupancy(candidate, block_size);
  diff.kernels = pair_kernels(std::move(baseline.kernels), std::move(candidate.kernels));
  apply_gates(diff);
  sort_by_concern(diff.kernels);
  diff.outcome = outcome_of(diff);
  return diff;
}

}  // namespace perfcheck
