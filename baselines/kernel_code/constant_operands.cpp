#include "baselines/kernel_code/constant_operands.hpp"

#include <cstring>
#include <optional>

namespace perfcheck {
namespace {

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

}  // namespace

std::string with_constants_renumbered(std::string_view code, const constant_layout& variables) {
  return renumberer{code, variables}.run();
}

}  // namespace perfcheck
