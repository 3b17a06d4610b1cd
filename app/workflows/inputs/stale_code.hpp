#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/workflows/inputs/working_tree.hpp"
#include "harness/runner/benchmark_program.hpp"

namespace perfcheck {

// Of these files, which git does not track, those that are copies of tracked ones, of whichever
// commit. Each comes with its original.
std::map<std::filesystem::path, std::filesystem::path> copies_among(const working_tree& tree,
                                                                    const path_set& files);

// Whether `common_libraries` or `--common-library` says that a file is not the project's code.
bool is_common(const std::filesystem::path& file, const std::vector<std::string>& patterns);

// Why what the programs ran is older than the working tree's sources, with the fix. Empty if
// nothing says so.
std::string why_stale(const working_tree& tree, const std::vector<used_files>& programs,
                      const std::vector<std::string>& common);

}  // namespace perfcheck
