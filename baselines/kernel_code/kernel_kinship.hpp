#pragma once

#include <string>
#include <vector>

#include "baselines/model/kernel_code.hpp"

namespace perfcheck {

// How much speaks for one kernel being another after an edit, from least to most.
enum class kinship {
  none,
  same_architecture,
  same_signature,  // for another architecture
  same_function,
  same_arguments,  // but for those that the template gained or lost
};

// Kernels of one build that have no counterpart in the other.
class kernel_kin {
 public:
  explicit kernel_kin(const std::vector<const compiled_kernel*>& kernels);

  // Those that are closest to this kernel of the other build, if they are `at_least` so close.
  std::vector<const compiled_kernel*> closest_to(const compiled_kernel& kernel,
                                                 kinship at_least) const;

 private:
  struct relative {
    const compiled_kernel* kernel;
    int architecture;
    std::vector<std::string> arguments;
  };

  static relative relative_of(const compiled_kernel& kernel);
  static kinship kinship_of(const relative& one, const relative& other);

  std::vector<relative> relatives_;
};

}  // namespace perfcheck
