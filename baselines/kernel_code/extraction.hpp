#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace perfcheck {

struct extracted_cubin {
  std::filesystem::path path;
  std::string module;  // as in `code_location`
  std::string arch;
};

// A file's cubins, unpacked by cuobjdump into a folder that goes when this does.
class extraction {
 public:
  extraction(const std::filesystem::path& cuobjdump, const std::filesystem::path& file,
             const std::string& module = "all");

  const std::vector<extracted_cubin>& cubins() const { return cubins_; }  // in the file's order

 private:
  temporary_folder folder_;
  std::vector<extracted_cubin> cubins_;
};

int architecture_number(const std::string& arch);  // 90 for sm_90a

}  // namespace perfcheck
