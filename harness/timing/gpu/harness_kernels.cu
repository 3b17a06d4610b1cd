#include "harness/timing/gpu/harness_kernels.hpp"

namespace {

constexpr unsigned eviction_threads = 256;
// The timer steps by up to 1 µs. Switching to another process and back takes far longer.
constexpr std::uint64_t shortest_interruption_ns = 40'000;

struct clock_stamp {
  std::uint64_t time_ns;
  long long cycles;
  unsigned processor;
};

__device__ clock_stamp end_of_hold;

__device__ std::uint64_t global_time_ns() {
  std::uint64_t time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

__device__ clock_stamp stamp_now() {
  unsigned processor;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(processor));
  return {global_time_ns(), clock64(), processor};
}

__device__ void report_span(perfcheck::shared_flags* flags, clock_stamp from, clock_stamp to) {
  flags->cycles = to.cycles - from.cycles;
  flags->elapsed_ns = to.time_ns - from.time_ns;
}

}  // namespace

extern "C" __global__ void perfcheck_hold(perfcheck::shared_flags* flags,
                                          std::uint64_t timeout_ns) {
  const std::uint64_t start = global_time_ns();
  while (flags->released == 0) {
    if (global_time_ns() - start > timeout_ns) {
      flags->timed_out = 1;
      return;
    }
  }
  end_of_hold = stamp_now();
}

extern "C" __global__ void perfcheck_stamp(perfcheck::shared_flags* flags) {
  const clock_stamp now = stamp_now();
  if (now.processor == end_of_hold.processor) report_span(flags, end_of_hold, now);
}

extern "C" __global__ void perfcheck_idle(perfcheck::shared_flags* flags,
                                          std::uint64_t duration_ns) {
  const clock_stamp start = stamp_now();
  std::uint64_t lost_ns = 0;
  int interruptions = 0;
  for (std::uint64_t last = start.time_ns; last - start.time_ns < duration_ns;) {
    const std::uint64_t now = global_time_ns();
    if (now - last > shortest_interruption_ns) {
      lost_ns += now - last;
      ++interruptions;
    }
    last = now;
  }
  report_span(flags, start, stamp_now());
  flags->lost_ns = lost_ns;
  flags->interruptions = interruptions;
}

extern "C" __global__ void perfcheck_evict(uint4* zeros) {
  uint4& mine = zeros[std::size_t{blockIdx.x} * blockDim.x + threadIdx.x];
  // The store never happens, but the compiler cannot know that and must keep the load.
  if ((mine.x | mine.y | mine.z | mine.w) != 0) mine.x = 0;
}

extern "C" __global__ void perfcheck_number(perfcheck::shared_flags* flags) {
  std::uint64_t number;
  asm volatile("mov.u64 %0, %%gridid;" : "=l"(number));
  flags->launch_number = number;
}

extern "C" __global__ void perfcheck_empty() {}

namespace perfcheck {

void launch_hold(shared_flags* flags, std::uint64_t timeout_ns, cudaStream_t stream) {
  perfcheck_hold<<<1, 1, 0, stream>>>(flags, timeout_ns);
}

void launch_stamp(shared_flags* flags, int processors, cudaStream_t stream) {
  perfcheck_stamp<<<processors, 1, 0, stream>>>(flags);
}

void launch_idle(shared_flags* flags, std::uint64_t duration_ns, cudaStream_t stream) {
  perfcheck_idle<<<1, 1, 0, stream>>>(flags, duration_ns);
}

void launch_eviction(void* zeros, std::size_t bytes, cudaStream_t stream) {
  const auto blocks = static_cast<unsigned>(bytes / sizeof(uint4) / eviction_threads);
  perfcheck_evict<<<blocks, eviction_threads, 0, stream>>>(static_cast<uint4*>(zeros));
}

void launch_numbered(shared_flags* flags, cudaStream_t stream) {
  perfcheck_number<<<1, 1, 0, stream>>>(flags);
}

void launch_empty(cudaStream_t stream) { perfcheck_empty<<<1, 1, 0, stream>>>(); }

}  // namespace perfcheck
