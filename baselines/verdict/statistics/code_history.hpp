#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "baselines/model/run.hpp"

namespace perfcheck {

// How much two runs are known to have in common.
enum class sameness { nothing, binaries, inputs };

// What each run of a history ran, by `observation::run`. A change of time under the same code is
// not the code's.
class code_history {
 public:
  void add_run(run_details run);

  sameness compare(std::uint32_t older, std::uint32_t newer) const {
    return older + 1 == newer ? like_run_before_[newer] : sameness_of(runs_[older], runs_[newer]);
  }
  cause_list changed_dependencies(std::uint32_t older, std::uint32_t newer,
                                  std::string_view case_name) const;

 private:
  static sameness sameness_of(const run_details& older, const run_details& newer);

  std::vector<run_details> runs_;
  std::vector<sameness> like_run_before_;  // which every series asks of every run
};

}  // namespace perfcheck
