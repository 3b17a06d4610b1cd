#pragma once

#include <optional>
#include <string>

#include "baselines/git/repository.hpp"
#include "baselines/store/database.hpp"

namespace perfcheck {

// Where a history comes from: the stored runs, and the repository that orders their commits.
struct history_source {
  const database& results;
  const std::optional<repository>& git;
};

// Whether it is a git branch or, outside a repository, one that runs are stored under.
bool names_a_branch(const history_source& source, const std::string& ref);

// None if a branch has the pin's name: its gate must not turn into one against an old commit.
std::optional<std::string> pinned_commit(const history_source& source, const std::string& name);

// The commit that `ref` stands for: a pinned name, else a git ref, else a stored commit or the
// start of one, else (outside a repository) the newest commit stored under that branch name.
std::optional<std::string> find_commit(const history_source& source, const std::string& ref);

// The same, but throws if there is none.
std::string commit_named(const history_source& source, const std::string& ref);

// HEAD's commit; none outside a repository, or in one without commits.
std::optional<std::string> head_commit(const history_source& source);

}  // namespace perfcheck
