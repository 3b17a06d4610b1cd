#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "app/workflows/inputs/run_inputs.hpp"
#include "app/workflows/paired/builds/python_environments.hpp"

namespace perfcheck {

// Turns the paths by which a build or a program reaches the user's code into those of a commit's
// own. What a checkout has no counterpart of, such as an untracked SDK or a cache, stays.
class relocation {
 public:
  relocation(const working_tree& tree, const built_place& place,
             const std::vector<python_environment>& pythons)
      : tree_(tree), place_(place), pythons_(pythons) {}

  // Of a path, a list of them, flags or a command. `always` is for where a build writes.
  std::string operator()(std::string_view text, bool always = false) const;
  // The inherited variables that have to change, with their new values.
  std::map<std::string, std::string> environment() const;
  // Where the counterpart of a Python environment lies.
  std::filesystem::path place_of(const python_environment& python) const;

  const working_tree& tree() const { return tree_; }
  const built_place& place() const { return place_; }

 private:
  // The length of the start of `text` that has to move, and where to; 0 if none has.
  std::pair<std::size_t, std::string> move_at_start(std::string_view text, bool always) const;
  bool stays(const std::filesystem::path& inner) const;

  const working_tree& tree_;
  const built_place& place_;
  const std::vector<python_environment>& pythons_;
};

}  // namespace perfcheck
