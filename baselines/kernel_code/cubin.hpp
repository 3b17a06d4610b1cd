#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/binary/elf_file.hpp"

// Reads the functions of one cubin, with their code and resources.
namespace perfcheck {

// What the compiler wrote down about a function, in a cubin's `.nv.info` sections.
struct function_attributes {
  std::int64_t registers = 0;
  std::int64_t frame_bytes = 0;
  std::int64_t stack_bytes = 0;  // with its callees' frames; 0 before it is linked
  std::int64_t max_threads = 0;
  std::string cluster;  // its shape and limit, as written
  std::int64_t spill_instructions = 0;
  std::int64_t shared_scratch_bytes = 0;  // what the compiler takes of a block's shared memory
  bool compiler_marks_spills = false;
};

// By the index of the function's symbol.
std::map<std::size_t, function_attributes> read_function_attributes(const elf_file& cubin);

// The index of the symbol whose code a `.text` section holds.
inline std::size_t symbol_of_code(const elf_section& text) {
  return text.header.sh_info & 0xffffff;
}

// Whether other modules may yet be linked against a function.
enum class symbol_linkage { closed, weak, exported };

// A kernel or a separately compiled device function, without what it calls.
struct device_function {
  std::string symbol;
  std::size_t symbol_index = 0;
  bool is_kernel = false;
  symbol_linkage linkage = symbol_linkage::closed;
  std::string code_hash;  // free of names, and of where its variables lie
  std::int64_t code_bytes = 0;
  std::int64_t shared_bytes = 0;
  std::int64_t fixed_local_bytes = 0;  // outside its stack frame
  function_attributes attributes;
  std::vector<std::string> callees;  // in the order of their first use
};

// `architecture` is 90 for sm_90. Nothing if the cubin is damaged.
std::optional<std::vector<device_function>> read_cubin(const elf_file& cubin, int architecture);

}  // namespace perfcheck
