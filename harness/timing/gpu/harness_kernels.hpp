#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace perfcheck {

// Lives in mapped host memory, where the host and a running kernel both see it.
struct shared_flags {
  volatile int released;
  volatile int timed_out;
  volatile std::uint64_t launch_number;
  // Of the last idle kernel, or from the last hold to its stamp.
  volatile std::uint64_t cycles;
  volatile std::uint64_t elapsed_ns;
  volatile std::uint64_t lost_ns;
  volatile int interruptions;
};

// The kernels' names start with `perfcheck_`, by which a profile leaves them out.

// Spins until `released` is set, or else sets `timed_out`.
void launch_hold(shared_flags* flags, std::uint64_t timeout_ns, cudaStream_t stream);
// Sets the cycles and the time since the last hold ended. Each SM counts its own cycles, so it does
// nothing unless one of its blocks gets the SM of that hold.
void launch_stamp(shared_flags* flags, int processors, cudaStream_t stream);
// Spins for this long, and counts the gaps in which it did not run.
void launch_idle(shared_flags* flags, std::uint64_t duration_ns, cudaStream_t stream);
// Reads a buffer of zeros.
void launch_eviction(void* zeros, std::size_t bytes, cudaStream_t stream);
// Stores its own place in the sequence of all the context's kernel launches.
void launch_numbered(shared_flags* flags, cudaStream_t stream);
void launch_empty(cudaStream_t stream);

}  // namespace perfcheck
