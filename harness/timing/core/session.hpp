#pragma once

#include <fstream>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "baselines/model/run.hpp"
#include "baselines/record/case_plan.hpp"

namespace perfcheck {

// Flushed line by line, so that a crash loses only the case that crashed.
class record_file {
 public:
  explicit record_file(const std::string& path, std::ios::openmode mode = std::ios::trunc);
  void write(const std::string& lines);

 private:
  std::string path_;
  std::ofstream stream_;
};

run_details details_of_library();  // for a process's first record
std::vector<case_plan> read_plan(const std::string& path);

// What the GPU half of the library, where a program links it, adds to a session.
struct gpu_half {
  std::string runtime;  // CUDA's version
  // Called before a GPU case's set-up. What it returns lives until the case has ended.
  std::function<std::shared_ptr<void>(bool for_footprint)> enter_case;
  // All of CUDA's start that takes none of the card's memory.
  std::function<void()> start_driver = [] {};
};

bool register_gpu_half(gpu_half half);
const gpu_half& linked_gpu_half();  // empty if there is none

}  // namespace perfcheck
