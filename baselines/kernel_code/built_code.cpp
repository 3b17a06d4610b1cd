#include "baselines/kernel_code/built_code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "baselines/kernel_code/cubin.hpp"
#include "baselines/kernel_code/extraction.hpp"
#include "baselines/kernel_code/kernel_names.hpp"
#include "support/hash.hpp"
#include "support/interrupt.hpp"

namespace perfcheck {
namespace {

// Joins each kernel with what it calls, as the linker would.
class kernel_linker {
 public:
  void add_module(std::vector<device_function> functions, code_location location,
                  const std::string& arch);
  std::vector<compiled_kernel> kernels();

 private:
  struct placed_function : device_function {
    code_location location;
    std::string arch;
    std::size_t module_number = 0;
    std::vector<const placed_function*> definitions;  // of its callees; null for an external one
  };
  using function_list = std::vector<const placed_function*>;

  const placed_function* callee_named(const std::string& symbol,
                                      const placed_function& caller) const;
  static function_list reached_from(const placed_function& root);
  static kernel_resources resources_of(const function_list& reached);
  compiled_kernel link(const placed_function& root);

  std::deque<placed_function> functions_;
  std::size_t modules_ = 0;
  std::map<std::pair<std::size_t, std::string>, const placed_function*> by_module_;
  std::map<std::pair<std::string, std::string>, const placed_function*> exported_;
  std::unordered_map<std::string_view, kernel_names> names_;
};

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

// Version 8 of the cubin's ABI moved it up a byte.
int architecture_of(const elf_file& cubin) {
  const Elf64_Ehdr& header = cubin.header();
  return static_cast<int>(header.e_flags >> (header.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0) & 0xff);
}

bool has_any_of(const std::set<std::string>& symbols, const elf_file& cubin) {
  const elf_symbol_table table = cubin.symbols();
  for (std::size_t index = 0; index < table.size(); ++index) {
    if (table[index].is_function() && symbols.contains(std::string{table[index].name})) return true;
  }
  return false;
}

std::vector<compiled_kernel> kernels_in(const std::filesystem::path& cubins,
                                        const std::set<std::string>& symbols) {
  kernel_linker linker;
  for (const auto& file : std::filesystem::directory_iterator{cubins}) {
    const elf_file cubin{file.path()};
    if (!has_any_of(symbols, cubin)) continue;
    auto functions = read_cubin(cubin, architecture_of(cubin));
    if (!functions) continue;
    std::erase_if(*functions, [&](const device_function& each) {
      return each.is_kernel && !symbols.contains(each.symbol);
    });
    linker.add_module(std::move(*functions), {}, "");
  }
  return linker.kernels();
}

}  // namespace

built_code read_built_code(const std::filesystem::path& cuobjdump,
                           const std::vector<std::filesystem::path>& files) {
  const interrupt_scope removes_unpacked_files;
  built_code code;
  kernel_linker linker;
  for (const std::filesystem::path& file : files) {
    file_survey survey = survey_file(file);
    code.uncompiled_modules.merge(survey.uncompiled_modules);
    if (survey.cubins.empty()) continue;
    const extraction unpacked{cuobjdump, survey, survey.cubins};
    for (std::size_t index = 0; index < unpacked.cubins().size(); ++index) {
      throw_if_interrupted();
      const auto& [path, arch] = unpacked.cubins()[index];
      auto functions = read_cubin(elf_file{path}, target_named(arch).architecture);
      if (!functions) {
        unpacked.fail(
            fmt::format("{} is damaged in its {} code; build it again", file.string(), arch));
      }
      linker.add_module(std::move(*functions), {file, index}, arch);
    }
  }
  code.kernels = linker.kernels();
  return code;
}

loaded_code::loaded_code(std::vector<compiled_kernel> kernels) {
  for (compiled_kernel& each : kernels) versions_[each.names.symbol].push_back(std::move(each));
}

loaded_code::loaded_code(const std::filesystem::path& cubins, const std::set<std::string>& symbols)
    : loaded_code(kernels_in(cubins, symbols)) {}

compiled_kernel loaded_code::kernel_that_ran(const std::string& symbol,
                                             std::int64_t registers) const {
  const auto found = versions_.find(symbol);
  if (found == versions_.end()) return {.names = names_of_kernel(symbol)};
  constexpr std::int64_t fewest_in_a_trace = 16;
  const auto distance = [&](const compiled_kernel& version) {
    return std::abs(std::max(version.resources.registers, fewest_in_a_trace) - registers);
  };
  compiled_kernel nearest = *std::ranges::min_element(found->second, {}, [&](const auto& each) {
    return std::pair{distance(each), each.code_hash};
  });
  std::set<std::string> hashes;
  for (const compiled_kernel& each : found->second) {
    if (distance(each) == distance(nearest)) hashes.insert(each.code_hash);
  }
  if (hashes.size() > 1) nearest.code_hash = hash_text(fmt::to_string(fmt::join(hashes, "")));
  return nearest;
}

}  // namespace perfcheck
