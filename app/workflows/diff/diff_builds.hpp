#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/workflows/paired/builds/requested_sides.hpp"
#include "baselines/model/kernel_code.hpp"

// `diff`: finds or builds the files of both sides, and compares their kernels.
namespace perfcheck {

struct diff_sources {
  std::vector<std::string> files;  // OLD and NEW; with a baseline's ref, files of the working tree
  baseline_request baseline;
  std::optional<std::string> candidate;  // the working tree by default
  bool skip_build = false;
  bool shows_build = false;
};

struct diffed_side {
  std::string label;
  std::vector<std::filesystem::path> files;
  std::shared_ptr<const cached_build> build;
  bool may_be_empty = false;  // a commit from before the first kernel

  std::string file_names() const;
};

struct diffed_sides {
  diffed_side baseline;
  diffed_side candidate;
};

// Throws on flags that do not go together.
void check_diff_sources(const diff_sources& sources);

// Builds what has to be built. Without named files, a side is its benchmarks and commands, with the
// libraries that they load from the repository.
diffed_sides files_to_diff(const project& here, const diff_sources& sources);

struct diff_request {
  diff_sources sources;
  std::vector<code_gate> gates;
  std::vector<std::string> shown;  // names or patterns of kernels to disassemble
  std::optional<std::string> arch;
  std::optional<int> block_size;
};

kernel_diff diff_builds(const project& here, const diff_request& request);

}  // namespace perfcheck
