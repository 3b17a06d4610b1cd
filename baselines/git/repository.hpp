#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/process.hpp"

namespace perfcheck {

// Empty where a commit lacks the file, and null where the commit is unknown. Equal ones are shared.
using file_version = std::shared_ptr<const std::string>;

// A stored commit may be any text.
bool is_full_hash(const std::string& commit);

// Questions to the `git` program about one work tree.
class repository {
 public:
  // The work tree that holds `folder`, if any does.
  static std::optional<repository> containing(const std::filesystem::path& folder);

  const std::filesystem::path& root() const { return root_; }
  // The same work tree, for a project in one of its folders.
  repository with_project_at(const std::filesystem::path& folder) const;
  // From the root to the project's folder, with a closing slash; empty if they are the same.
  const std::string& project_prefix() const { return project_prefix_; }

  // The full hash of the commit that `ref` names, trying `origin/REF` where there is no `REF`.
  std::optional<std::string> resolve(const std::string& ref) const;
  // Whether that ref is a local or remote branch, rather than a hash, a tag or an expression.
  bool is_branch(const std::string& ref) const;
  std::optional<std::string> current_branch() const;  // none when detached
  bool is_dirty() const;                              // tracked files differ from HEAD
  bool is_shallow() const;
  std::optional<std::string> merge_base(const std::string& one, const std::string& other) const;
  std::vector<std::string> first_parents(const std::string& commit) const;  // itself first
  std::vector<std::string> ancestors(const std::string& commit) const;  // likewise, by all parents
  // The content of a file at a commit, if it is there. `path` is relative to the project's folder.
  std::optional<std::string> file_at(const std::string& commit, const std::string& path) const;
  std::vector<file_version> versions_at(const std::vector<std::string>& commits,
                                        const std::string& path) const;

  // Any other git command, run at the root. `output` throws if it fails.
  process_result run(std::vector<std::string> arguments, std::string input = "") const;
  std::string output(std::vector<std::string> arguments, std::string input = "") const;

 private:
  explicit repository(std::filesystem::path root) : root_(std::move(root)) {}
  std::filesystem::path root_;
  std::string project_prefix_;
};

struct path_commit {
  std::string hash;
  std::vector<std::string> parents;
  std::string subject;
};

// One line of descent from `ancestor` to `descendant`, oldest first and without `ancestor`, by
// first parents wherever they lead there. Empty if there is none.
std::vector<path_commit> commit_path(const repository& git, const std::string& ancestor,
                                     const std::string& descendant);

}  // namespace perfcheck
