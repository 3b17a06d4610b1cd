#include <cublas_v2.h>

#include <stdexcept>

#include "tests/bench/real_kernels/buffers.hpp"
#include "tests/bench/real_kernels/kernels.hpp"
#include "tests/bench/real_kernels/workloads.hpp"

namespace real_kernels {
namespace {

void check_cublas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

// One for the process, as in real programs.
cublasHandle_t cublas() {
  static cublasHandle_t handle = [] {
    cublasHandle_t created = nullptr;
    check_cublas(cublasCreate(&created));
    return created;
  }();
  return handle;
}

}  // namespace

launcher prepare_gemm(int side, int depth) {
  const auto rows = static_cast<std::size_t>(side);
  const auto inputs = make_buffer(2 * rows * depth, fill_with_bf16);
  const auto product = make_buffer<std::uint16_t>(rows * rows);
  return [=, handle = cublas()](cudaStream_t stream) {
    const float one = 1;
    const float zero = 0;
    check_cublas(cublasSetStream(handle, stream));
    check_cublas(cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, side, side, depth, &one,
                              inputs.get(), CUDA_R_16BF, depth, inputs.get() + rows * depth,
                              CUDA_R_16BF, depth, &zero, product.get(), CUDA_R_16BF, side,
                              CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  };
}

}  // namespace real_kernels
