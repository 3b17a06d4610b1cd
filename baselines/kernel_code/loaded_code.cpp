#include "baselines/kernel_code/loaded_code.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "baselines/kernel_code/kernel_linker.hpp"
#include "baselines/kernel_code/kernel_names.hpp"
#include "support/hash.hpp"

namespace perfcheck {
namespace {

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
