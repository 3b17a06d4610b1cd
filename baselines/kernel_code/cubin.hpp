#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "baselines/kernel_code/function_attributes.hpp"

namespace perfcheck {

// A kernel or a separately compiled device function, without what it calls.
struct device_function {
  std::string symbol;
  std::size_t symbol_index = 0;
  bool is_kernel = false;
  bool is_exported = false;  // other modules may yet be linked against it
  std::string code_hash;     // free of names, and of where its variables lie
  std::int64_t code_bytes = 0;
  std::int64_t shared_bytes = 0;
  std::int64_t fixed_local_bytes = 0;  // outside its stack frame
  function_attributes attributes;
  std::set<std::string> callees;
};

// `architecture` is 90 for sm_90. Nothing if the cubin is damaged.
std::optional<std::vector<device_function>> read_cubin(const elf_file& cubin, int architecture);

}  // namespace perfcheck
