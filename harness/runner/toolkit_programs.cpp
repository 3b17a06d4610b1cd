#include "harness/runner/toolkit_programs.hpp"

#include <glob.h>
#include <unistd.h>

#include <vector>

#include "support/environment.hpp"
#include "support/process.hpp"

namespace perfcheck {
namespace {

std::vector<std::filesystem::path> toolkit_roots() {
  std::vector<std::filesystem::path> roots;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) {
    if (const auto root = environment_variable(variable)) roots.emplace_back(*root);
  }
  for (const char* sibling : {"nvcc", "ncu"}) {
    if (const auto found = find_on_path(sibling)) {
      roots.push_back(canonical(*found).parent_path());
      roots.push_back(found->parent_path().parent_path());
    }
  }
  roots.insert(roots.end(), {"/usr/local/cuda", "/opt/nvidia", "/usr/lib"});
  return roots;
}

std::vector<std::string> files_matching(const std::filesystem::path& pattern) {
  glob_t matches{};
  std::vector<std::string> files;
  if (glob(pattern.c_str(), 0, nullptr, &matches) == 0)
    files.assign(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
  globfree(&matches);
  return files;
}

// Versions are years, so the last by name is the newest.
std::optional<std::filesystem::path> newest_executable(const std::filesystem::path& pattern) {
  std::optional<std::filesystem::path> newest;
  for (const std::string& file : files_matching(pattern)) {
    if (access(file.c_str(), X_OK) == 0) newest = file;
  }
  return newest;
}

}  // namespace

std::optional<std::filesystem::path> find_toolkit_program(const std::string& name) {
  if (auto on_path = find_on_path(name)) return on_path;
  for (const std::filesystem::path& root : toolkit_roots()) {
    // Nsight Compute brings an nsys of its own.
    for (const char* folder :
         {"bin", "nsight-systems*/bin", "nsight-systems*/*/bin", "nsight-compute*",
          "nsight-compute/*", "host/target-linux-*", "nsight-compute*/host/target-linux-*",
          "nsight-compute/*/host/target-linux-*"}) {
      if (auto found = newest_executable(root / folder / name)) return found;
    }
  }
  return std::nullopt;
}

std::vector<std::string> toolkit_copies_of_cupti() {
  std::vector<std::string> copies;
  for (const std::filesystem::path& root : toolkit_roots()) {
    for (const char* folder : {"lib64", "lib", "extras/CUPTI/lib64"}) {
      for (std::string& file : files_matching(root / folder / "libcupti.so.[0-9][0-9]"))
        copies.push_back(std::move(file));
    }
  }
  return copies;
}

}  // namespace perfcheck
