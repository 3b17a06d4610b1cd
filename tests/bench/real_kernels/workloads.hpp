#pragma once

// The workloads know nothing of timing, so any harness can wrap them.

#include <cuda_runtime_api.h>

#include <functional>
#include <string>
#include <vector>

namespace real_kernels {

// Queues one call. It owns its buffers.
using launcher = std::function<void(cudaStream_t)>;

struct workload {
  std::string name;
  // Allocates and fills. The argument is 100 for the usual work, and 105 for 5% more.
  std::function<launcher(int percent)> prepare;
};

std::vector<workload> all_workloads();

// Of two bf16 matrices, `side` by `depth` and `depth` by `side`.
launcher prepare_gemm(int side, int depth);

}  // namespace real_kernels
