// Cases whose footprints can be read off their code. tests/gpu/test_footprints.py has the answers.

#include <cuda.h>
#include <perfcheck/perfcheck.hpp>

#include <cstdlib>
#include <memory>
#include <thread>

#include "harness/binary/shared_library.hpp"

namespace {

constexpr std::size_t mebibyte = 1 << 20;
constexpr int threads = 128;

template <int Step>
__global__ void count_up(int* values) {
  values[blockIdx.x * blockDim.x + threadIdx.x] += Step;
}

int* allocate(std::size_t bytes) {
  int* memory = nullptr;
  cudaMalloc(&memory, bytes);
  return memory;
}

struct buffer {
  explicit buffer(std::size_t bytes = mebibyte) : owner(allocate(bytes), cudaFree) {}
  void count(cudaStream_t stream) const { count_up<1><<<4, threads, 0, stream>>>(owner.get()); }

  std::unique_ptr<int, cudaError_t (*)(void*)> owner;
};

void plain(benchmark::State& state) {
  const buffer values;
  buffer{64 * mebibyte}.count(nullptr);  // gone before the call
  perfcheck::gpu_case(state)
      .reset([&](cudaStream_t stream) { cudaMemsetAsync(values.owner.get(), 0, mebibyte, stream); })
      .measure([&](cudaStream_t stream) { values.count(stream); });
}

void batched(benchmark::State& state) {
  const buffer values;
  perfcheck::gpu_case(state).batched().measure([&](cudaStream_t stream) { values.count(stream); });
}

void helped(benchmark::State& state) {
  const buffer values;
  perfcheck::gpu_case(state).measure([&] {
    std::thread{[&] { count_up<2><<<dim3(2, 3), threads, 512>>>(values.owner.get()); }}.join();
  });
}

void waits(benchmark::State& state) {
  const buffer values;
  int* const memory = values.owner.get();
  cudaEvent_t event = nullptr;
  cudaEventCreate(&event);
  perfcheck::gpu_case(state).measure([&] {
    values.count(nullptr);
    cudaDeviceSynchronize();
    cudaStreamSynchronize(nullptr);
    cudaEventRecord(event);
    cudaEventSynchronize(event);
    int first = 0;
    cudaMemcpy(&first, memory, sizeof first, cudaMemcpyDefault);
    cudaMemcpy(memory + 256, memory, 1024, cudaMemcpyDeviceToDevice);  // this one does not wait
    cudaMemsetAsync(memory, 0, 2048);
  });
}

void use_pool(cudaStream_t stream) {
  for (const std::size_t bytes : {8 * mebibyte, 4 * mebibyte}) {
    int* memory = nullptr;
    cudaMallocAsync(&memory, bytes, stream);
    count_up<1><<<4, threads, 0, stream>>>(memory);
    cudaFreeAsync(memory, stream);
  }
}

void pool(benchmark::State& state) { perfcheck::gpu_case(state).measure(use_pool); }

template <class Work>
std::unique_ptr<CUgraphExec_st, cudaError_t (*)(cudaGraphExec_t)> graph_of(Work work) {
  cudaGraph_t captured = nullptr;
  cudaGraphExec_t ready = nullptr;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  work(cudaStreamPerThread);
  cudaStreamEndCapture(cudaStreamPerThread, &captured);
  cudaGraphInstantiate(&ready, captured, 0);
  cudaGraphDestroy(captured);
  return {ready, cudaGraphExecDestroy};
}

void graph(benchmark::State& state) {
  const auto ready = graph_of(use_pool);
  perfcheck::gpu_case(state).measure(
      [&](cudaStream_t stream) { cudaGraphLaunch(ready.get(), stream); });
}

void graph_output(benchmark::State& state) {
  int* output = nullptr;
  const auto ready = graph_of([&](cudaStream_t stream) {
    cudaMallocAsync(&output, 2 * mebibyte, stream);
    count_up<1><<<4, threads, 0, stream>>>(output);
  });
  perfcheck::gpu_case(state).measure([&](cudaStream_t stream) {
    cudaGraphLaunch(ready.get(), stream);
    cudaFreeAsync(output, stream);
    use_pool(stream);
  });
}

void arrays(benchmark::State& state) {
  const buffer values;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t both[2] = {};
  for (cudaArray_t& each : both) cudaMallocArray(&each, &format, 1024, 1024);
  perfcheck::gpu_case(state).measure([&](cudaStream_t stream) { values.count(stream); });
  for (cudaArray_t each : both) cudaFreeArray(each);
}

// The mapping alone keeps the block, once its handle is released.
template <bool ReleasesEarly>
void mapped(benchmark::State& state) {
  const buffer values;
  const perfcheck::shared_library driver{"libcuda.so.1"};
  const std::size_t bytes = 16 * mebibyte;
  const unsigned long long no_flags = 0;
  CUmemAllocationProp kind{};
  kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  CUmemGenericAllocationHandle handle = 0;
  CUdeviceptr address = 0;
  driver.call("cuMemCreate", &handle, bytes, &kind, no_flags);
  driver.call("cuMemAddressReserve", &address, bytes, std::size_t{0}, CUdeviceptr{0}, no_flags);
  driver.call("cuMemMap", address, bytes, std::size_t{0}, handle, no_flags);
  const CUmemAccessDesc access{kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  driver.call("cuMemSetAccess", address, bytes, &access, std::size_t{1});
  if (ReleasesEarly) driver.call("cuMemRelease", handle);
  perfcheck::gpu_case(state).measure([&](cudaStream_t stream) {
    count_up<1><<<4, threads, 0, stream>>>(reinterpret_cast<int*>(address));
  });
  driver.call("cuMemUnmap", address, bytes);
  if (!ReleasesEarly) driver.call("cuMemRelease", handle);
}

// As a library would: once, in the first call of whichever case comes first.
template <std::size_t Mebibytes>
void workspace(benchmark::State& state) {
  const buffer values;
  perfcheck::gpu_case(state).measure([&](cudaStream_t stream) {
    static int* const kept = allocate(Mebibytes * mebibyte);
    count_up<1><<<4, threads, 0, stream>>>(kept);
  });
}

void dies_when_traced(benchmark::State& state) {
  if (std::getenv("CUDA_INJECTION64_PATH") != nullptr) std::abort();
  plain(state);
}

BENCHMARK(plain)->Apply(perfcheck::on_gpu);
BENCHMARK(batched)->Apply(perfcheck::on_gpu);
BENCHMARK(helped)->Apply(perfcheck::on_gpu);
BENCHMARK(waits)->Apply(perfcheck::on_gpu);
BENCHMARK(pool)->Apply(perfcheck::on_gpu);
BENCHMARK(graph)->Apply(perfcheck::on_gpu);
BENCHMARK(graph_output)->Apply(perfcheck::on_gpu);
BENCHMARK(arrays)->Apply(perfcheck::on_gpu);
BENCHMARK(mapped<false>)->Name("mapped")->Apply(perfcheck::on_gpu);
BENCHMARK(mapped<true>)->Name("mapped_and_released")->Apply(perfcheck::on_gpu);
BENCHMARK(workspace<4>)->Name("small_workspace")->Arg(1)->Arg(2)->Apply(perfcheck::on_gpu);
BENCHMARK(workspace<256>)->Name("large_workspace")->Arg(1)->Arg(2)->Apply(perfcheck::on_gpu);
BENCHMARK(dies_when_traced)->Apply(perfcheck::on_gpu);

}  // namespace

PERFCHECK_MAIN();
