#pragma once

#include <optional>
#include <string>
#include <vector>

#include "baselines/kernel_code/function_attributes.hpp"

namespace perfcheck {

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
