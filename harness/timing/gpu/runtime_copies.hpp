#pragma once

#include <cuda_runtime_api.h>

#include <set>
#include <string>
#include <vector>

namespace perfcheck {

// The CUDA runtimes that shared libraries bring into this process: libcudart.so, and a hidden one
// in each library that links it statically. Each keeps its own last error.
class runtime_copies {
 public:
  struct last_error {
    cudaError_t status = cudaSuccess;
    std::string library;
  };

  // Looks through the libraries that were loaded since the last call. It misses stripped copies.
  void find_new();
  // Clears every copy's last error, and gives one of them.
  last_error take_last_error() const;

 private:
  struct copy {
    cudaError_t (*get_last_error)();
    std::string library;
  };
  std::set<std::string> seen_;
  std::vector<copy> copies_;
};

}  // namespace perfcheck
