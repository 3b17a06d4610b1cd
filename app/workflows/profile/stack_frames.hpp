#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "baselines/model/footprint.hpp"
#include "baselines/model/kernel_code.hpp"
#include "baselines/model/profile.hpp"

namespace perfcheck {

// Spilled registers lie in a kernel's stack frame, which a trace's local memory leaves out. This
// adds the frames to the samples, each from the first source that knows it.
class missing_stack_frames {
 public:
  explicit missing_stack_frames(std::vector<traced_sample>& samples);

  // A footprint knows the code that ran, even if the driver compiled it.
  void fill_from(const case_footprint& footprint);
  // A build's files, on a card of this architecture (90 for sm_90).
  void fill_from(std::vector<compiled_kernel> built, int architecture);

  bool empty() const { return launches_.empty(); }
  std::string first_kernel() const { return launches_.begin()->second.front()->name; }

 private:
  template <class FindFrame>
  void fill(FindFrame frame_bytes_of);

  // By symbol and registers.
  std::map<std::pair<std::string, std::int64_t>, std::vector<traced_operation*>> launches_;
};

}  // namespace perfcheck
