// Kernels that spin for a known time, launched in every way that the harness can time.

#include <cstdint>
#include <perfcheck/perfcheck.hpp>
#include <stdexcept>

namespace {

constexpr std::uint64_t spin_ns = 100'000;
constexpr unsigned chain_bytes = 1 << 20;
constexpr unsigned chain_stride = 128 / sizeof(unsigned);

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

__global__ void spin(std::uint64_t duration_ns) {
  std::uint64_t start;
  std::uint64_t now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  do {
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  } while (now - start < duration_ns);
}

// Each load waits for the one before, so the time is the latency of wherever the lines are.
__global__ void follow_chain(unsigned* zeros) {
  unsigned place = 0;
  while (place < chain_bytes / sizeof(unsigned)) place += zeros[place] + 8 * chain_stride;
  zeros[1] = place & 1;
}

void spin_on(cudaStream_t stream, std::uint64_t duration_ns = spin_ns) {
  spin<<<1, 1, 0, stream>>>(duration_ns);
}

cudaStream_t non_blocking_stream() {
  static cudaStream_t stream = nullptr;
  if (stream == nullptr) check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

unsigned* chain() {
  static unsigned* zeros = nullptr;
  if (zeros == nullptr) check(cudaMalloc(&zeros, chain_bytes));
  check(cudaMemset(zeros, 0, chain_bytes));
  return zeros;
}

void add_case(const char* name, void (*body)(perfcheck::gpu_case&)) {
  benchmark::RegisterBenchmark(name, [body](benchmark::State& state) {
    perfcheck::gpu_case timed(state);
    body(timed);
  })->Apply(perfcheck::on_gpu);
}

template <class Callable>
void add_spin(const char* name, Callable callable) {
  benchmark::RegisterBenchmark(name, [callable](benchmark::State& state) {
    perfcheck::gpu_case(state).measure(callable);
  })->Apply(perfcheck::on_gpu);
}

void add_spins() {
  add_spin("spin/held", [](cudaStream_t stream) { spin_on(stream); });
  add_spin("spin/unheld", [](cudaStream_t stream) {
    spin_on(stream);
    cudaStreamSynchronize(stream);
  });
  add_case("spin/batched", [](perfcheck::gpu_case& timed) {
    timed.batched(20).measure([](cudaStream_t stream) { spin_on(stream); });
  });
  add_case("spin/sustained", [](perfcheck::gpu_case& timed) {
    timed.sustained().measure([](cudaStream_t stream) { spin_on(stream); });
  });
  add_spin("spin/stream_0/legacy", [] { spin_on(cudaStreamLegacy); });
  add_spin("spin/stream_0/per_thread", [] { spin_on(cudaStreamPerThread); });
  add_spin("spin/stream_0/non_blocking", [] { spin_on(non_blocking_stream()); });
  add_spin("spin/stream_0/two_halves", [] {
    spin_on(cudaStreamPerThread, spin_ns / 2);
    spin_on(cudaStreamLegacy, spin_ns / 2);
  });
  add_spin("spin/stream_0/fresh_stream", [] {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    spin_on(stream);
    check(cudaStreamDestroy(stream));
  });
  add_spin("spin/stream_0/unheld", [] {
    spin_on(nullptr);
    cudaDeviceSynchronize();
  });
}

void persist_chain(unsigned* zeros, cudaStream_t stream) {
  cudaStreamAttrValue window{};
  window.accessPolicyWindow = {zeros, chain_bytes, 1, cudaAccessPropertyPersisting,
                               cudaAccessPropertyStreaming};
  check(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &window));
}

// Fails if an earlier case's settings have reached this one, and then changes them.
void change_settings(perfcheck::gpu_case& timed) {
  constexpr std::size_t granularity = 128;
  std::size_t found = 0;
  check(cudaDeviceGetLimit(&found, cudaLimitMaxL2FetchGranularity));
  if (found == granularity) throw std::runtime_error("another case's limit is still set");
  check(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, granularity));
  bool is_first_call = true;
  timed.measure([&, zeros = chain()](cudaStream_t stream) {
    if (is_first_call) {
      cudaStreamAttrValue window{};
      check(cudaStreamGetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &window));
      if (window.accessPolicyWindow.num_bytes > 0)
        throw std::runtime_error("another case's window is still set");
      persist_chain(zeros, stream);
    }
    is_first_call = false;
    spin_on(stream);
  });
}

void add_cache_cases() {
  add_case("cache/cold", [](perfcheck::gpu_case& timed) {
    timed.measure([zeros = chain()](cudaStream_t on) { follow_chain<<<1, 1, 0, on>>>(zeros); });
  });
  add_case("cache/warm", [](perfcheck::gpu_case& timed) {
    timed.warm_cache().measure(
        [zeros = chain()](cudaStream_t on) { follow_chain<<<1, 1, 0, on>>>(zeros); });
  });
  add_case("cache/persisting", [](perfcheck::gpu_case& timed) {
    check(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 4 * chain_bytes));
    unsigned* zeros = chain();
    timed.reset([=](cudaStream_t on) { persist_chain(zeros, on); }).measure([=](cudaStream_t on) {
      follow_chain<<<1, 1, 0, on>>>(zeros);
    });
  });
  add_case("settings/one", change_settings);
  add_case("settings/other", change_settings);
}

}  // namespace

int main(int argc, char** argv) {
  add_spins();
  add_cache_cases();
  return perfcheck::run_benchmarks(argc, argv);
}
