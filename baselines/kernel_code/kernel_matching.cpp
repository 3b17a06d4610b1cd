#include "baselines/kernel_code/kernel_matching.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "baselines/kernel_code/kernel_kinship.hpp"
#include "baselines/record/case_name.hpp"

namespace perfcheck {
namespace {

std::string code_and_resources(const compiled_kernel& kernel) {
  const kernel_resources& its = kernel.resources;
  return fmt::format("{} {} {} {} {}", kernel.code_hash, its.registers, its.local_bytes,
                     its.shared_bytes, its.max_threads);
}

std::string whole_identity(const compiled_kernel& kernel) {
  return kernel.arch + code_and_resources(kernel) + kernel.names.signature;
}

struct matching_rule {
  std::string (*key_of)(const compiled_kernel&);
  bool needs_equal_numbers = false;  // where a key says little, anything else would be a guess
};

// Lambdas are numbered, so a new one renames those after it.
std::string identity_without_lambda_numbers(const compiled_kernel& kernel) {
  static const RE2 number{R"(#\d+\}|, \d+u>)"};
  std::string signature = kernel.names.signature;
  if (signature.find("{lambda") != std::string::npos ||
      signature.find("__nv_dl_") != std::string::npos)
    RE2::GlobalReplace(&signature, number, "");
  return code_and_resources(kernel) + signature;
}

// The surest first.
constexpr auto rules_for_namesakes = std::to_array<matching_rule>({
    {whole_identity},
    {identity_without_lambda_numbers},
    {[](const compiled_kernel& each) { return each.names.signature; }},
});
constexpr auto rules_for_renames = std::to_array<matching_rule>({
    {[](const compiled_kernel& each) { return code_and_resources(each) + each.names.function; }},
    {[](const compiled_kernel& each) { return each.names.instance; }, true},
    {code_and_resources},
});
constexpr matching_rule instances_in_order{
    [](const compiled_kernel& each) { return each.names.function; }, true};

// tile<8> before tile<16>.
bool is_named_earlier(const compiled_kernel* one, const compiled_kernel* other) {
  return is_named_before(one->names.signature, other->names.signature);
}

using unmatched_kernels = std::vector<compiled_kernel*>;

class kernel_matcher {
 public:
  kernel_matcher(std::vector<compiled_kernel>& baseline, std::vector<compiled_kernel>& candidate) {
    for (compiled_kernel& each : baseline) old_.push_back(&each);
    for (compiled_kernel& each : candidate) new_.push_back(&each);
  }

  std::vector<kernel_pair> run() && {
    for (const matching_rule& rule : rules_for_namesakes) apply(rule);
    drop_spare_copies(old_, matched_old_);
    drop_spare_copies(new_, matched_new_);
    std::ranges::stable_sort(old_, is_named_earlier);
    std::ranges::stable_sort(new_, is_named_earlier);
    for (const matching_rule& rule : rules_for_renames) apply(rule);
    match_by_shared_arguments();
    apply(instances_in_order);
    for (compiled_kernel* each : old_) pairs_.push_back({kernel_status::removed, std::move(*each)});
    for (compiled_kernel* each : new_)
      pairs_.push_back({kernel_status::added, std::nullopt, std::move(*each)});
    return std::move(pairs_);
  }

 private:
  void apply(const matching_rule& rule) {
    std::unordered_map<std::string, std::array<std::vector<compiled_kernel**>, 2>> groups;
    for (compiled_kernel*& each : old_) groups[each->arch + rule.key_of(*each)][0].push_back(&each);
    for (compiled_kernel*& each : new_) groups[each->arch + rule.key_of(*each)][1].push_back(&each);
    for (const auto& [key, sides] : groups) {
      const auto& [olds, news] = sides;
      if (rule.needs_equal_numbers && olds.size() != news.size()) continue;
      for (std::size_t i = 0; i < std::min(olds.size(), news.size()); ++i)
        add_pair(*std::exchange(*olds[i], nullptr), *std::exchange(*news[i], nullptr));
    }
    std::erase(old_, nullptr);
    std::erase(new_, nullptr);
  }

  // A template's new parameter may change the order of its instances, and their number.
  void match_by_shared_arguments() {
    const kernel_kin olds{{old_.begin(), old_.end()}};
    const kernel_kin news{{new_.begin(), new_.end()}};
    std::vector<std::pair<compiled_kernel**, compiled_kernel**>> matches;
    for (compiled_kernel*& each : new_) {
      const auto kin = olds.closest_to(*each, kinship::same_arguments);
      if (kin.size() == 1 && kin[0]->arch == each->arch &&
          news.closest_to(*kin[0], kinship::same_arguments).size() == 1)
        matches.emplace_back(&*std::ranges::find(old_, kin[0]), &each);
    }
    for (const auto& [baseline, candidate] : matches)
      add_pair(*std::exchange(*baseline, nullptr), *std::exchange(*candidate, nullptr));
    std::erase(old_, nullptr);
    std::erase(new_, nullptr);
  }

  void add_pair(compiled_kernel& baseline, compiled_kernel& candidate) {
    const bool is_same = code_and_resources(baseline) == code_and_resources(candidate);
    std::string old_identity = whole_identity(baseline);
    std::string new_identity = whole_identity(candidate);
    if (!listed_.insert(old_identity + new_identity).second) return;
    matched_old_.insert(std::move(old_identity));
    matched_new_.insert(std::move(new_identity));
    pairs_.push_back({is_same ? kernel_status::same : kernel_status::changed, std::move(baseline),
                      std::move(candidate)});
  }

  // One more or one fewer copy of a kernel is no change.
  static void drop_spare_copies(unmatched_kernels& kernels, std::unordered_set<std::string>& seen) {
    std::erase_if(kernels, [&](auto* each) { return !seen.insert(whole_identity(*each)).second; });
  }

  unmatched_kernels old_;
  unmatched_kernels new_;
  std::unordered_set<std::string> listed_;
  std::unordered_set<std::string> matched_old_;
  std::unordered_set<std::string> matched_new_;
  std::vector<kernel_pair> pairs_;
};

}  // namespace

std::vector<kernel_pair> match_kernels(std::vector<compiled_kernel> baseline,
                                       std::vector<compiled_kernel> candidate) {
  return kernel_matcher{baseline, candidate}.run();
}

}  // namespace perfcheck
