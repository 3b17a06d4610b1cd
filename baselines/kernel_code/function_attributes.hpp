#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "harness/binary/elf_file.hpp"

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

}  // namespace perfcheck
