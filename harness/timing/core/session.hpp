#pragma once

#include <functional>
#include <memory>
#include <string>

namespace perfcheck {

// What the GPU half of the library, where a program links it, adds to a session.
struct gpu_half {
  std::string runtime;  // CUDA's version
  // Called before a GPU case's set-up. What it returns lives until the case has ended.
  std::function<std::shared_ptr<void>(bool for_footprint)> enter_case;
};

bool register_gpu_half(gpu_half half);
const gpu_half& linked_gpu_half();  // empty if there is none

}  // namespace perfcheck
