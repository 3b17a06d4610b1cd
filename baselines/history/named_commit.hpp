#pragma once

#include <optional>
#include <string>

#include "baselines/history/source.hpp"

namespace perfcheck {

// The commit that `ref` stands for: a pinned name, else a git ref, else a stored commit or the
// start of one, else (outside a repository) the newest commit stored under that branch name.
std::optional<std::string> find_commit(const history_source& source, const std::string& ref);

// The same, but throws if there is none.
std::string commit_named(const history_source& source, const std::string& ref);

// HEAD's commit; none outside a repository, or in one without commits.
std::optional<std::string> head_commit(const history_source& source);

}  // namespace perfcheck
