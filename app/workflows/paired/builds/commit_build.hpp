#pragma once

#include <string>
#include <vector>

#include "app/workflows/paired/builds/cmake_settings.hpp"

namespace perfcheck {

struct build_order {
  std::string commit;
  path_set edits;  // files of the working tree that take the place of the commit's
  std::string command;
  cmake_configuration cmake;
};

// Checks a commit out in an empty place and builds it there, watched, with the user's ignored
// files, CMake settings and Python environments. A build that would replace code anywhere else is
// stopped before it can. Fills the place's ledger. Throws `unbuildable_error`.
void build_in(built_place& place, const build_order& order, const working_tree& tree,
              const std::vector<python_environment>& pythons);

// Whether nothing has changed that the place's build looked at. It brings the place's ignored files
// up to date.
bool is_up_to_date(built_place& place, const working_tree& tree);

}  // namespace perfcheck
