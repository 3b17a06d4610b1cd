#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "baselines/model/kernel_code.hpp"

namespace perfcheck {

// Says which machine code a traced launch ran.
class loaded_code {
 public:
  explicit loaded_code(std::vector<compiled_kernel> kernels);
  // From a folder of cubins, of which only those that have one of these symbols are read.
  loaded_code(const std::filesystem::path& cubins, const std::set<std::string>& symbols);

  // The count of registers tells a symbol's architectures and variants apart. Where it cannot, the
  // hash covers them all. A kernel that is not here has only its names.
  compiled_kernel kernel_that_ran(const std::string& symbol, std::int64_t registers) const;

 private:
  std::map<std::string, std::vector<compiled_kernel>> versions_;  // by symbol
};

}  // namespace perfcheck
