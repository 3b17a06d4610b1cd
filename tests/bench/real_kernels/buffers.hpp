#pragma once

#include <memory>

#include "kernels/gpu/memory.hpp"

namespace real_kernels {

// Shared, so that a launcher can be copied.
template <class T>
std::shared_ptr<T> make_buffer(std::size_t count, void (*fill)(T*, std::size_t) = nullptr) {
  auto buffer = std::static_pointer_cast<T>(
      workloads::allocate(count * sizeof(T), workloads::memory_kind::device));
  if (fill != nullptr) fill(buffer.get(), count);
  return buffer;
}

}  // namespace real_kernels
