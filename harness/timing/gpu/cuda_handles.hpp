#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "harness/binary/shared_library.hpp"

namespace perfcheck {

// For the calls that only newer drivers have.
inline const shared_library& cuda_driver() {
  static const shared_library driver{"libcuda.so.1"};
  return driver;
}

inline void check_cuda(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  throw std::runtime_error(std::string{action} + ": " + cudaGetErrorString(status) + " (" +
                           cudaGetErrorName(status) + ")");
}

inline int device_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  check_cuda(cudaGetDevice(&device), "cannot get the device");
  check_cuda(cudaDeviceGetAttribute(&value, attribute, device), "cannot query the device");
  return value;
}

template <auto Destroy>
struct cuda_deleter {
  void operator()(auto* handle) const noexcept { (void)Destroy(handle); }
};

template <class Handle, auto Destroy>
using unique_cuda = std::unique_ptr<std::remove_pointer_t<Handle>, cuda_deleter<Destroy>>;

using unique_stream = unique_cuda<cudaStream_t, cudaStreamDestroy>;
using unique_event = unique_cuda<cudaEvent_t, cudaEventDestroy>;
using unique_graph = unique_cuda<cudaGraph_t, cudaGraphDestroy>;
using unique_graph_exec = unique_cuda<cudaGraphExec_t, cudaGraphExecDestroy>;

// Non-blocking, so that work on stream 0 neither waits for it nor passes for its own.
inline unique_stream make_stream(unsigned flags = cudaStreamNonBlocking) {
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithFlags(&stream, flags), "cannot create a stream");
  return unique_stream{stream};
}

inline unique_event make_event(unsigned flags = cudaEventDefault) {
  cudaEvent_t event = nullptr;
  check_cuda(cudaEventCreateWithFlags(&event, flags), "cannot create an event");
  return unique_event{event};
}

}  // namespace perfcheck
