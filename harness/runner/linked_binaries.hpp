#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "harness/runner/suite.hpp"

namespace perfcheck {

// As the dynamic loader would resolve them now. None for a script or a static program.
std::vector<std::filesystem::path> linked_libraries(const benchmark_program& program);

// The hash of every executable and library, by file name: the folder differs between checkouts.
std::map<std::string, std::string> hash_binaries(const std::vector<suite_program>& programs);

// The names of the files that hold kernels for which this card has only PTX, by the target to build
// them for, such as 100a.
std::map<std::string, std::vector<std::string>> binaries_compiled_at_load(
    const std::vector<suite_program>& programs, const device& target);

// Notices a rebuild, after which the cases are no longer those of the commit.
class binary_watch {
 public:
  explicit binary_watch(const suite& cases);

  // The first file found with other contents than it had; empty if there is none.
  const std::string& changed_file();

 private:
  std::vector<suite_program> programs_;
  std::map<std::string, std::string> hashes_;
  std::map<std::filesystem::path, std::filesystem::file_time_type> written_;
  std::string changed_;
};

}  // namespace perfcheck
