#pragma once

#include <string>

namespace perfcheck {

// What a kernel is called. Only the symbol has the namespaces that hold the hash of a path or the
// version of a library.
struct kernel_names {
  std::string symbol;     // as in the binary
  std::string function;   // gemm
  std::string instance;   // gemm<128, float>, shortened if it is long
  std::string signature;  // ours::gemm<128, float>(float const*, int)
};

kernel_names names_of_kernel(const std::string& symbol);

}  // namespace perfcheck
