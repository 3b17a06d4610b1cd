#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "app/project/project.hpp"
#include "app/workflows/inputs/ledger.hpp"
#include "app/workflows/inputs/python_packages.hpp"

namespace perfcheck {

// The tables of the ledger that the working tree's builds keep; see tree_build.hpp.
namespace tree_ledger {
constexpr const char* made = "made";            // each output, with the conditions that made it
constexpr const char* sources = "sources";      // each source that was read, with its digest then
constexpr const char* settings = "settings";    // likewise, for ignored files
constexpr const char* kept = "kept";            // CMake caches, and outputs that were made by hand
constexpr const char* rewritten = "rewritten";  // tracked files, with the digest that it left
constexpr const char* links = "links";          // tracked ones, with where they led
constexpr const char* untracked = "untracked";
constexpr const char* last = "last";
}  // namespace tree_ledger

std::filesystem::path tree_ledger_file(const project& here);

// What git and the builds so far say of the user's files, as of now. Paths are absolute, with their
// links resolved. Outside a repository nothing is tracked.
class working_tree {
 public:
  explicit working_tree(const project& here);

  const project& here() const { return here_; }
  const std::filesystem::path& root() const { return root_; }
  const ledger& builds() const { return builds_; }
  const python_packages& packages() const { return packages_; }
  const path_set& tracked() const { return tracked_; }

  // What git does not track, in submodules too, as `git ls-files` with this flag chooses it. A
  // folder stands for all that it holds.
  path_set others(const std::string& flag) const;

  // Whether it is in the tree, and not among perfcheck's own files there.
  bool holds(const std::filesystem::path& file) const;
  bool tracks_below(const std::filesystem::path& folder) const;
  bool is_untracked(const std::filesystem::path& path) const;  // and not ignored
  bool was_built(const std::filesystem::path& file) const;
  bool holds_outputs(const std::filesystem::path& path) const;
  // Text that git could track and does not, and that nothing generated.
  bool is_untracked_source(const std::filesystem::path& file) const;
  // A cache that lies in the tree, or anywhere else.
  bool is_cached(const std::filesystem::path& file) const;

  // Whether it was installed from this project.
  bool owns(const python_package& package) const;
  // Whether a file belongs to the system, or to a Python package of somebody else.
  bool is_foreign(const std::filesystem::path& file) const;
  // Of the tracked files of the same name, the one that shares most of its path, and one with the
  // same content. Empty if there is none.
  std::filesystem::path nearest_namesake(const std::filesystem::path& file) const;
  std::filesystem::path twin_of(const std::filesystem::path& file) const;

  // The tracked files that differ from a commit, or between two.
  path_set changed_since(const std::string& commit, const std::string& until = "") const;
  // A digest of each tracked file that differs from HEAD, by its path in the repository.
  std::map<std::string, std::string> edits() const;
  // The commits that were HEAD within the second of a file's last change; none if that is unknown.
  std::vector<std::string> checked_out_at(const std::filesystem::path& file) const;

 private:
  path_set listed(std::vector<std::string> arguments) const;

  const project& here_;
  std::filesystem::path root_;
  ledger builds_;
  python_packages packages_;
  path_set tracked_;
  path_set untracked_;               // a folder stands for all that it holds
  std::set<std::string> backwards_;  // the tracked paths, spelt from their ends
  mutable std::map<std::filesystem::path, path_set> untracked_below_;
  mutable std::map<std::string, std::map<std::string, std::string>> twins_;  // by name, then digest
  std::set<std::string> package_names_;
};

}  // namespace perfcheck
