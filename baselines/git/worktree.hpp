#pragma once

#include <filesystem>
#include <string>

#include "baselines/git/repository.hpp"

namespace perfcheck {

// Checks `commit` out in a new, detached worktree at `folder`, with its submodules. Those that the
// user's tree has are taken from there, without the network. No hook of the user's runs.
void add_worktree(const repository& git, const std::string& commit,
                  const std::filesystem::path& folder);

// Deletes the folder and git's record of it, whichever of them exists.
void remove_worktree(const repository& git, const std::filesystem::path& folder);

}  // namespace perfcheck
