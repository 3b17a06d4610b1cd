#pragma once

#include <map>
#include <set>
#include <string>

#include "baselines/kernel_code/built_code.hpp"
#include "baselines/model/footprint.hpp"
#include "harness/tracer/reader/trace_file.hpp"

namespace perfcheck {

// Adds up what some calls of a case did.
class footprint_tally {
 public:
  void add_work(const gpu_work& work, double weight = 1);
  void add_waits_and_allocations(const host_event& call, double weight = 1);
  void reach_memory(std::int64_t bytes);
  void end_call() { ++calls_; }

  bool has_calls() const { return calls_ > 0; }
  void add_symbols_to(std::set<std::string>& symbols) const;
  case_footprint for_one_call(const loaded_code& code) const;

 private:
  std::map<std::string, std::map<kernel_launch, double>> launches_;  // by symbol
  std::map<std::string, copy_total> copies_;
  double syncs_ = 0;
  double allocations_ = 0;
  std::int64_t peak_bytes_ = 0;
  std::size_t calls_ = 0;
};

// The launch as the trace has it, with what only the kernel's machine code tells.
launched_kernel describe_launch(const std::string& symbol, const kernel_launch& launch,
                                const loaded_code& code);

}  // namespace perfcheck
