// The workloads for ctypes, so that Python can time the very kernels that the linked cases do.

#include "tests/bench/real_kernels/workloads.hpp"

namespace {

const std::vector<real_kernels::workload> workloads = real_kernels::all_workloads();
real_kernels::launcher prepared;

}  // namespace

// Returns the workload's name, or null after the last.
extern "C" const char* prepare_workload(unsigned index) {
  prepared = nullptr;
  if (index >= workloads.size()) return nullptr;
  prepared = workloads[index].prepare(100);
  return workloads[index].name.c_str();
}

extern "C" void launch_workload() { prepared(nullptr); }
