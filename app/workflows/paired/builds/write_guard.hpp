#pragma once

#include <filesystem>

#include "app/workflows/inputs/run_inputs.hpp"

namespace perfcheck {

// Says what another commit's build or program may not write: an installed package, or any code that
// was there before it. A build may not touch the user's tree at all. Caches, logs and folders that
// it makes are its own. It is called in the watcher, before the write.
class write_guard {
 public:
  enum writer { for_build, for_program };

  write_guard(const built_place& place, const working_tree& tree, writer who);

  // `name` is what it asked for, and `target` where that leads.
  bool operator()(const std::filesystem::path& name, const std::filesystem::path& target);

 private:
  std::filesystem::path place_;
  std::filesystem::path root_;
  std::filesystem::path temporary_;
  writer who_;
  file_uses created_;
};

}  // namespace perfcheck
