#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/workflows/paired/builds/build_cache.hpp"

namespace perfcheck {

// One side of a comparison, with the files that its programs were seen to use.
struct side_files {
  std::string commit;  // empty for the working tree, and for executables that the user built
  std::shared_ptr<const cached_build> build;
  std::vector<used_files> programs;
};

// Throws `unchecked_error`, with the file and the fix, unless each side ran its own code: nothing
// that differs between them came from the other's tree, from the other's build or from an installed
// copy. `common` are patterns of file names that are not the project's code.
void check_own_code(const working_tree& tree, const side_files& baseline,
                    const side_files& candidate, const std::vector<std::string>& common);

}  // namespace perfcheck
