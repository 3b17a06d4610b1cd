#include "baselines/kernel_code/built_code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "baselines/kernel_code/cubin.hpp"
#include "baselines/kernel_code/extraction.hpp"
#include "baselines/kernel_code/file_survey.hpp"
#include "baselines/kernel_code/kernel_names.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/interrupt.hpp"

namespace perfcheck {
namespace {

struct placed_function : device_function {
  code_location location;
  std::string arch;
  std::size_t module_number = 0;
  std::vector<const placed_function*> definitions;  // of its callees; null for an external one
};

// Joins each kernel with what it calls, as the linker would.
class kernel_linker {
 public:
  void add_module(std::vector<device_function> functions, const std::filesystem::path& file,
                  const extracted_cubin& cubin) {
    ++modules_;
    for (device_function& each : functions) {
      const code_location location{file, cubin.module, each.symbol_index};
      const placed_function& placed =
          functions_.emplace_back(placed_function{std::move(each), location, cubin.arch, modules_});
      if (placed.is_kernel) continue;
      by_module_[{modules_, placed.symbol}] = &placed;
      if (placed.linkage == symbol_linkage::closed) continue;
      const placed_function*& chosen = exported_[{cubin.arch, placed.symbol}];
      if (chosen == nullptr || chosen->linkage < placed.linkage) chosen = &placed;
    }
  }

  std::vector<compiled_kernel> kernels() {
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

 private:
  const placed_function* callee_named(const std::string& symbol,
                                      const placed_function& caller) const {
    if (const auto own = by_module_.find({caller.module_number, symbol}); own != by_module_.end())
      return own->second;
    const auto other = exported_.find({caller.arch, symbol});
    return other == exported_.end() ? nullptr : other->second;
  }

  static std::vector<const placed_function*> reached_from(const placed_function& root) {
    std::vector reached{&root};
    std::set seen{&root};
    for (std::size_t i = 0; i < reached.size(); ++i) {
      for (const placed_function* callee : reached[i]->definitions) {
        if (callee != nullptr && seen.insert(callee).second) reached.push_back(callee);
      }
    }
    return reached;
  }

  static kernel_resources resources_of(const std::vector<const placed_function*>& reached) {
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
    return total;
  }

  compiled_kernel link(const placed_function& root) {
    const std::vector<const placed_function*> reached = reached_from(root);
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

  std::deque<placed_function> functions_;
  std::size_t modules_ = 0;
  std::map<std::pair<std::size_t, std::string>, const placed_function*> by_module_;
  std::map<std::pair<std::string, std::string>, const placed_function*> exported_;
  std::unordered_map<std::string_view, kernel_names> names_;
};

}  // namespace

built_code read_built_code(const std::filesystem::path& cuobjdump,
                           const std::vector<std::filesystem::path>& files) {
  const interrupt_scope removes_unpacked_files;
  built_code code;
  kernel_linker linker;
  for (const std::filesystem::path& file : files) {
    file_survey survey = survey_file(file);
    code.uncompiled_modules.merge(survey.uncompiled_modules);
    if (survey.cubins == 0) continue;
    const extraction unpacked{cuobjdump, file};
    if (unpacked.cubins().size() < survey.cubins) {
      throw user_error(fmt::format(
          "{} unpacks only {} of the {} cubins in {}: it is damaged, or from a newer toolkit",
          cuobjdump.string(), unpacked.cubins().size(), survey.cubins, file.string()));
    }
    for (const extracted_cubin& cubin : unpacked.cubins()) {
      throw_if_interrupted();
      auto functions = read_cubin(elf_file{cubin.path}, architecture_number(cubin.arch));
      if (!functions) {
        throw user_error(
            fmt::format("{} is damaged in its {} code; build it again", file.string(), cubin.arch));
      }
      linker.add_module(std::move(*functions), file, cubin);
    }
  }
  code.kernels = linker.kernels();
  return code;
}

}  // namespace perfcheck
