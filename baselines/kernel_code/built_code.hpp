#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "baselines/model/kernel_code.hpp"

// Whole kernels, each with all that it calls: those of built files, and those that a traced program
// loaded.
namespace perfcheck {

// The kernels of these files, for each architecture. A file without device code adds none. Throws
// if one is damaged.
built_code read_built_code(const std::filesystem::path& cuobjdump,
                           const std::vector<std::filesystem::path>& files);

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
