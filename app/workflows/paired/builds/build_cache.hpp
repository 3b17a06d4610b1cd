#pragma once

#include <filesystem>
#include <string>

#include "app/project/project.hpp"
#include "support/descriptor.hpp"
#include "support/error.hpp"

namespace perfcheck {

// A commit cannot be checked out or built, or its build yields no benchmark.
class unbuildable_error : public user_error {
 public:
  using user_error::user_error;
};

// A built worktree, which stays in the cache for as long as this lives.
struct cached_build {
  std::filesystem::path checkout;
  std::filesystem::path tree;  // the project's folder in it
  project_config config;       // the one whose build command made it
  descriptor in_use;
};

// Builds of other commits, under PERFCHECK_BUILD_CACHE or .perfcheck/builds. Several processes may
// share it.
class build_cache {
 public:
  // `gpu_model` is part of the key, as builds may target the card that they find.
  build_cache(const project& here, const std::string& gpu_model);

  // Builds with the commit's own perfcheck.toml, whose flags may be the very change in question,
  // and with today's if it has none or that one fails.
  cached_build build(const std::string& commit) const;

  const std::filesystem::path& folder() const { return folder_; }
  const std::string& toolchain() const { return toolchain_; }

 private:
  cached_build build_with(const std::string& commit, const project_config& config) const;
  void drop_least_recently_used() const;

  const project& here_;
  std::filesystem::path folder_;
  std::string toolchain_;
};

}  // namespace perfcheck
