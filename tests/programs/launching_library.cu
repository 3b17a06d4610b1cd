// A user's library that checks no errors. It is built once for each way of linking the runtime.

#include <cuda_runtime_api.h>

namespace {

__global__ void do_nothing() {}

}  // namespace

extern "C" void launch_twice(int threads_of_second, cudaStream_t stream) {
  do_nothing<<<1, 32, 0, stream>>>();
  do_nothing<<<1, threads_of_second, 0, stream>>>();
}
