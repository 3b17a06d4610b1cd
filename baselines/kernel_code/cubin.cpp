#include "baselines/kernel_code/cubin.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <set>
#include <string_view>

#include "support/hash.hpp"

namespace perfcheck {
namespace {

// The numbers are those behind the names that `cuobjdump --dump-elf` prints.
enum class attribute : std::uint8_t {
  max_threads = 0x05,
  required_threads = 0x10,
  frame_size = 0x11,
  min_stack_size = 0x12,
  register_count = 0x2f,
  shared_scratch = 0x32,
  cuda_version = 0x37,
  cluster_shape = 0x3d,
  max_cluster_blocks = 0x3f,
  annotations = 0x55,
};

struct attribute_header {
  std::uint8_t format;
  attribute name;
  std::uint16_t size;  // or the value itself, in other formats
};

constexpr std::uint8_t sized_format = 4;
constexpr std::uint32_t spill_annotation = 1;
constexpr std::int64_t first_version_to_mark_spills = 129;
constexpr std::int64_t unbounded_stack = 0xffffffff;

struct attribute_values {
  std::string_view bytes;

  std::size_t size() const { return bytes.size() / sizeof(std::uint32_t); }
  std::int64_t operator()(std::size_t index) const {
    return struct_at<std::uint32_t>(bytes, index * sizeof(std::uint32_t)).value_or(0);
  }
};

void for_each_attribute(std::string_view bytes, const auto& visit) {
  while (const auto header = struct_at<attribute_header>(bytes, 0)) {
    const std::string_view values =
        bytes.substr(sizeof *header, header->format == sized_format ? header->size : 0);
    visit(header->name, attribute_values{values});
    bytes.remove_prefix(sizeof *header + values.size());
  }
}

void read_own_attributes(std::string_view bytes, function_attributes& function) {
  for_each_attribute(bytes, [&](attribute name, const auto& value) {
    if (name == attribute::max_threads || name == attribute::required_threads)
      function.max_threads = (value(0) & 0xffff) * (value(1) & 0xffff) * (value(2) & 0xffff);
    if (name == attribute::cuda_version)
      function.compiler_marks_spills = value(0) >= first_version_to_mark_spills;
    if (name == attribute::shared_scratch) function.shared_scratch_bytes = value(1);
    if (name == attribute::cluster_shape || name == attribute::max_cluster_blocks)
      function.cluster += value.bytes;
    // Each is a kind and an instruction's offset.
    for (std::size_t i = 0; name == attribute::annotations && i < value.size(); i += 2)
      function.spill_instructions += value(i) == spill_annotation ? 1 : 0;
  });
}

// Where a module's `__constant__` variables start, with their sizes.
using constant_layout = std::map<std::uint64_t, std::uint64_t>;

// NVIDIA does not publish the encoding. These fields are as nvdisasm reads them, from sm_75 to
// sm_120. A field that is misread still enters the hash, so that can only cause a false "changed".
constexpr std::size_t instruction_bytes = 16;

struct bit_field {
  int first;
  int width;

  std::uint64_t of(std::uint64_t word) const { return word >> first & ((1ULL << width) - 1); }
  std::uint64_t cleared_in(std::uint64_t word) const { return word ^ of(word) << first; }
};

constexpr bit_field opcode{0, 12};
constexpr bit_field operand_form{9, 3};
constexpr bit_field destination{16, 8};
constexpr bit_field index_register{24, 8};
constexpr bit_field immediate{32, 32};
constexpr bit_field bank{54, 5};

constexpr std::uint64_t move_immediate = 0x802;
constexpr std::uint64_t load_constant = 0xb82;
constexpr std::uint64_t load_uniform_constant = 0x7ac;
constexpr std::uint64_t zero_register = 255;
constexpr std::uint64_t variable_bank = 3;
constexpr std::uint64_t address_bank = 4;

std::optional<bit_field> constant_offset_in(std::uint64_t word) {
  const bool has_constant = operand_form.of(word) == 3 || operand_form.of(word) == 5;
  if (!has_constant || (bank.of(word) != variable_bank && bank.of(word) != address_bank))
    return std::nullopt;
  return opcode.of(word) == load_uniform_constant ? bit_field{37, 17} : bit_field{38, 16};
}

class renumberer {
 public:
  renumberer(std::string_view code, const constant_layout& variables)
      : result_(code), count_(code.size() / instruction_bytes), variables_(variables) {}

  std::string run() && {
    for (std::size_t i = 0; i < count_; ++i) {
      const std::uint64_t word = word_at(i);
      const auto offset = constant_offset_in(word);
      if (!offset) continue;
      const bool is_indexed =
          opcode.of(word) == load_constant && index_register.of(word) != zero_register;
      if (!is_indexed) {
        renumber(i, *offset, bank.of(word));
      } else if (bank.of(word) == address_bank) {
        renumber_index_of(i);
      }
    }
    return std::move(result_);
  }

 private:
  std::uint64_t word_at(std::size_t i) const {
    std::uint64_t word = 0;
    std::memcpy(&word, &result_[i * instruction_bytes], sizeof word);
    return word;
  }

  std::optional<std::uint64_t> start_of_item(std::uint64_t in_bank, std::uint64_t offset) const {
    if (in_bank == address_bank) return offset / sizeof(void*) * sizeof(void*);
    auto variable = variables_.upper_bound(offset);
    if (variable == variables_.begin()) return std::nullopt;
    --variable;
    if (offset - variable->first >= variable->second) return std::nullopt;
    return variable->first;
  }

  void renumber(std::size_t i, bit_field field, std::uint64_t in_bank) {
    const std::uint64_t offset = field.of(word_at(i));
    const auto start = start_of_item(in_bank, offset);
    if (!start) return;
    const std::uint64_t word = field.cleared_in(word_at(i));
    std::memcpy(&result_[i * instruction_bytes], &word, sizeof word);
    const std::size_t number =
        numbers_.try_emplace({in_bank, *start}, numbers_.size()).first->second;
    for (const std::uint64_t each : {i, number, offset - *start})
      result_ += std::to_string(each) + ' ';
  }

  // A call of printf or assert moves the offset of its address into a register first.
  void renumber_index_of(std::size_t load) {
    constexpr std::size_t reach = 64;
    for (std::size_t i = load; i-- > 0 && load - i <= reach;) {
      if (opcode.of(word_at(i)) == move_immediate &&
          destination.of(word_at(i)) == index_register.of(word_at(load)))
        return renumber(i, immediate, address_bank);
    }
  }

  std::string result_;  // the instructions, and then what was taken out of them
  std::size_t count_;
  const constant_layout& variables_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::size_t> numbers_;
};

// Instructions name `__constant__` variables, and the addresses of globals, strings and external
// functions, by offsets that shift when another kernel of the file adds one. This numbers them in
// the order of their first use instead. The result is for hashing only, and does not tell one
// variable from another that is used in the same way.
std::string with_constants_renumbered(std::string_view code, const constant_layout& variables) {
  return renumberer{code, variables}.run();
}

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

std::map<std::size_t, function_attributes> read_function_attributes(const elf_file& cubin) {
  std::map<std::size_t, function_attributes> functions;
  for_each_attribute(cubin.section(".nv.info"), [&](attribute name, const auto& value) {
    if (name == attribute::register_count) functions[value(0)].registers = value(1);
    if (name == attribute::frame_size) functions[value(0)].frame_bytes = value(1);
    if (name == attribute::min_stack_size && value(1) != unbounded_stack)
      functions[value(0)].stack_bytes = value(1);
  });
  const std::vector<elf_section>& sections = cubin.sections();
  for (const elf_section& each : sections) {
    if (each.name.starts_with(".nv.info.") && each.header.sh_info < sections.size())
      read_own_attributes(each.contents, functions[symbol_of_code(sections[each.header.sh_info])]);
  }
  return functions;
}

std::optional<std::vector<device_function>> read_cubin(const elf_file& cubin, int architecture) {
  if (cubin.sections().empty()) return std::nullopt;
  return cubin_reader{cubin, architecture}.functions();
}

}  // namespace perfcheck
