#include "baselines/kernel_code/cubin.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "baselines/kernel_code/constant_operands.hpp"
#include "support/hash.hpp"

namespace perfcheck {
namespace {

constexpr std::uint8_t kernel_flag = 0x10;  // in a symbol's st_other

// Sections that belong to a function name its code's section.
using sections_by_owner = std::multimap<std::size_t, const elf_section*>;

class cubin_reader {
 public:
  cubin_reader(const elf_file& cubin, int architecture)
      : cubin_(cubin),
        architecture_(architecture),
        symbols_(cubin.symbols()),
        attributes_(read_function_attributes(cubin)) {
    for (const elf_section& each : cubin.sections()) {
      if (!is_code(each)) owned_.emplace(each.header.sh_info, &each);
      has_constants_ |= each.name == ".nv.constant3" || each.name == ".nv.constant4";
    }
    read_constant_layout();
    read_call_graph();
  }

  std::optional<std::vector<device_function>> functions() {
    std::vector<device_function> found;
    for (std::size_t index = 0; index < cubin_.sections().size(); ++index) {
      const elf_section& text = cubin_.sections()[index];
      if (!is_code(text)) continue;
      if (text.contents.size() != text.header.sh_size ||
          !symbols_[symbol_of_code(text)].is_function())
        return std::nullopt;
      found.push_back(function_in(index));
    }
    return found;
  }

 private:
  static bool is_code(const elf_section& section) { return section.name.starts_with(".text."); }
  bool is_linked() const { return cubin_.header().e_type != ET_REL; }

  symbol_linkage linkage_of(const elf_symbol& function) const {
    const int binding = ELF64_ST_BIND(function.entry.st_info);
    if (is_linked() || binding == STB_LOCAL) return symbol_linkage::closed;
    return binding == STB_WEAK ? symbol_linkage::weak : symbol_linkage::exported;
  }

  void read_constant_layout() {
    for (std::size_t index = 0; index < symbols_.size(); ++index) {
      const elf_symbol each = symbols_[index];
      if (each.section < cubin_.sections().size() && each.entry.st_size > 0 &&
          cubin_.sections()[each.section].name == ".nv.constant3")
        constants_[each.entry.st_value] = each.entry.st_size;
    }
  }

  // Pairs of numbers, in lists that each start with a pair (0, -N).
  void read_call_graph() {
    constexpr std::int32_t pointed_to = -2;
    constexpr std::int32_t calls_through_pointer = -3;
    using entry = std::array<std::int32_t, 2>;
    const std::string_view graph = cubin_.section(".nv.callgraph");
    std::int32_t list = 0;
    for (std::size_t at = 0; const auto pair = struct_at<entry>(graph, at); at += sizeof(entry)) {
      const auto [first, second] = *pair;
      if (first == 0) {
        list = second;
      } else if (list == pointed_to) {
        pointer_targets_.emplace(symbols_[first].name);
      } else if (list == calls_through_pointer) {
        pointer_callers_.insert(first);
      }
    }
  }

  static void append_relocations(const elf_section& table, std::vector<Elf64_Rela>& relocations) {
    const bool has_addends = table.header.sh_type == SHT_RELA;
    for (std::size_t at = 0; const auto each = struct_at<Elf64_Rel>(table.contents, at);
         at += has_addends ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel)) {
      const auto addend = struct_at<Elf64_Sxword>(table.contents, at + sizeof(Elf64_Rel));
      relocations.push_back({each->r_offset, each->r_info, has_addends ? addend.value_or(0) : 0});
    }
  }

  // Targets go by the order of their first use, as names and indices change with other code.
  std::string describe(std::vector<Elf64_Rela> relocations, device_function& function) const {
    std::ranges::stable_sort(relocations, {}, &Elf64_Rela::r_offset);
    std::map<std::size_t, std::size_t> numbers;
    std::string text;
    for (const Elf64_Rela& each : relocations) {
      const std::size_t target = ELF64_R_SYM(each.r_info);
      const auto [numbered, is_first] = numbers.try_emplace(target, numbers.size());
      if (is_first && symbols_[target].is_function())
        function.callees.emplace_back(symbols_[target].name);
      text += fmt::format("{} {} {} {};", each.r_offset, ELF64_R_TYPE(each.r_info), each.r_addend,
                          numbered->second);
    }
    return text;
  }

  // From sm_90 on, linking puts the system's own kilobyte in front.
  std::int64_t declared_shared_bytes(std::int64_t section_bytes) const {
    const std::int64_t reserved = architecture_ >= 90 && is_linked() ? 1024 : 0;
    return section_bytes >= reserved ? section_bytes - reserved : section_bytes;
  }

  device_function function_in(std::size_t section_index) {
    const elf_section& text = cubin_.sections()[section_index];
    const std::size_t index = symbol_of_code(text);
    const elf_symbol own = symbols_[index];
    device_function function{.symbol = std::string{own.name},
                             .symbol_index = index,
                             .is_kernel = (own.entry.st_other & kernel_flag) != 0,
                             .linkage = linkage_of(own),
                             .code_bytes = static_cast<std::int64_t>(text.contents.size()),
                             .attributes = attributes_[index]};

    std::string literals;
    std::vector<Elf64_Rela> relocations;
    for (auto [each, end] = owned_.equal_range(section_index); each != end; ++each) {
      const auto& [name, contents, header] = *each->second;
      const auto size = static_cast<std::int64_t>(header.sh_size & 0xffffffff);
      if (name.starts_with(".nv.shared.")) function.shared_bytes = declared_shared_bytes(size);
      if (name.starts_with(".nv.local.")) function.fixed_local_bytes = size;
      if (name.starts_with(".nv.constant2.")) literals = contents;
      if (header.sh_type == SHT_REL || header.sh_type == SHT_RELA)
        append_relocations(*each->second, relocations);
    }
    function.code_hash =
        hash_text(hash_of_instructions(text.contents) + literals +
                  describe(std::move(relocations), function) + function.attributes.cluster);
    if (pointer_callers_.contains(index))
      std::ranges::copy(pointer_targets_, std::back_inserter(function.callees));
    return function;
  }

  std::string hash_of_instructions(std::string_view code) const {
    const bool can_renumber = has_constants_ && architecture_ >= 70;
    return can_renumber ? hash_text(with_constants_renumbered(code, constants_)) : hash_text(code);
  }

  const elf_file& cubin_;
  int architecture_;
  elf_symbol_table symbols_;
  std::map<std::size_t, function_attributes> attributes_;
  sections_by_owner owned_;
  bool has_constants_ = false;
  constant_layout constants_;
  std::set<std::string> pointer_targets_;
  std::set<std::size_t> pointer_callers_;
};

}  // namespace

std::optional<std::vector<device_function>> read_cubin(const elf_file& cubin, int architecture) {
  if (cubin.sections().empty()) return std::nullopt;
  return cubin_reader{cubin, architecture}.functions();
}

}  // namespace perfcheck
