// Cases that go wrong on the GPU in every way that the harness claims to notice, beside awkward
// ones that are right.

#include <cstdlib>
#include <perfcheck/perfcheck.hpp>
#include <vector>

namespace {

constexpr std::size_t count = 1 << 22;
constexpr std::size_t bytes = count * sizeof(float);

__global__ void bump(float* values) { values[blockIdx.x * blockDim.x + threadIdx.x] += 1; }

__global__ void spin_for_ever(volatile float* value) {
  while (*value >= 0) {
  }
}

// As many real programs do.
void abort_on_error(cudaError_t status) {
  if (status != cudaSuccess) std::abort();
}

struct fixtures {
  float* device = nullptr;
  float* pinned = nullptr;
  std::vector<float> pageable = std::vector<float>(count);
  cudaStream_t other = nullptr;
  cudaEvent_t event = nullptr;
  perfcheck::side_streams sides{2};

  fixtures() {
    abort_on_error(cudaMalloc(&device, bytes));
    abort_on_error(cudaMemset(device, 0, bytes));
    abort_on_error(cudaMallocHost(&pinned, bytes));
    abort_on_error(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
    abort_on_error(cudaEventCreate(&event));
  }

  void tiny(cudaStream_t stream) const { bump<<<1, 32, 0, stream>>>(device); }
  void upload(const float* from, cudaStream_t stream) const {
    cudaMemcpyAsync(device, from, bytes, cudaMemcpyHostToDevice, stream);
  }
  void fork(cudaStream_t stream) const {
    cudaEventRecord(event, stream);
    cudaStreamWaitEvent(other, event);
  }
};

void add_case(const char* name, void (*callable)(fixtures&, cudaStream_t)) {
  benchmark::RegisterBenchmark(name, [callable](benchmark::State& state) {
    static fixtures shared;
    perfcheck::gpu_case(state).time_budget(0.01).measure(
        [&](cudaStream_t stream) { callable(shared, stream); });
  })->Apply(perfcheck::on_gpu);
}

void add_right_cases() {
  add_case("device/tiny", [](fixtures& f, cudaStream_t stream) { f.tiny(stream); });
  add_case("device/memset",
           [](fixtures& f, cudaStream_t stream) { cudaMemsetAsync(f.device, 0, bytes, stream); });
  add_case("device/joined", [](fixtures& f, cudaStream_t stream) {
    f.sides.fork_join(stream, [&](const std::vector<cudaStream_t>& lanes) { f.tiny(lanes[1]); });
  });
  add_case("device/aborts_under_capture", [](fixtures& f, cudaStream_t stream) {
    f.tiny(stream);
    const cudaError_t status = cudaStreamQuery(stream);
    if (status != cudaErrorNotReady) abort_on_error(status);
  });
  add_case("held_transfer/pinned",
           [](fixtures& f, cudaStream_t stream) { f.upload(f.pinned, stream); });
  add_case("unheld/pageable",
           [](fixtures& f, cudaStream_t stream) { f.upload(f.pageable.data(), stream); });
  add_case("unheld/synchronises", [](fixtures& f, cudaStream_t stream) {
    f.tiny(stream);
    cudaStreamSynchronize(stream);
  });
  add_case("unheld/blocking_copy", [](fixtures& f, cudaStream_t stream) {
    cudaMemcpy(f.pinned, f.device, bytes, cudaMemcpyDeviceToHost);
    f.tiny(stream);
  });
  add_case("unheld/checked_blocking_copy", [](fixtures& f, cudaStream_t stream) {
    abort_on_error(cudaMemcpy(f.device, f.pinned, bytes, cudaMemcpyHostToDevice));
    f.tiny(stream);
  });
  add_case("unheld/long_queue", [](fixtures& f, cudaStream_t stream) {
    for (int launch = 0; launch < 5000; ++launch) f.tiny(stream);
  });
}

void add_escaping_cases() {
  add_case("escape/nothing", [](fixtures&, cudaStream_t) {});
  add_case("escape/stream_0", [](fixtures& f, cudaStream_t) { f.tiny(nullptr); });
  add_case("escape/partly_stream_0", [](fixtures& f, cudaStream_t stream) {
    f.tiny(stream);
    f.tiny(nullptr);
  });
  add_case("escape/partly_own_stream", [](fixtures& f, cudaStream_t stream) {
    f.tiny(stream);
    f.tiny(f.other);
  });
  add_case("escape/unjoined", [](fixtures& f, cudaStream_t stream) {
    f.fork(stream);
    f.tiny(f.other);
  });
  add_case("escape/copy", [](fixtures& f, cudaStream_t stream) {
    f.tiny(stream);
    f.upload(f.pinned, f.other);
  });
  add_case("escape/after_synchronising", [](fixtures& f, cudaStream_t stream) {
    cudaStreamSynchronize(stream);
    f.upload(f.pinned, nullptr);
  });
}

void add_broken_cases() {
  add_case("broken/illegal_address",
           [](fixtures&, cudaStream_t stream) { bump<<<1, 32, 0, stream>>>(nullptr); });
  add_case("broken/launch",
           [](fixtures& f, cudaStream_t stream) { bump<<<1, 4096, 0, stream>>>(f.device); });
  add_case("broken/never_ends", [](fixtures& f, cudaStream_t stream) {
    cudaMemsetAsync(f.device, 0, sizeof(float), stream);
    spin_for_ever<<<1, 1, 0, stream>>>(f.device);
  });
}

}  // namespace

int main(int argc, char** argv) {
  add_right_cases();
  add_escaping_cases();
  add_broken_cases();
  return perfcheck::run_benchmarks(argc, argv);
}
