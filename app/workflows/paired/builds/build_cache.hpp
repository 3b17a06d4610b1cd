#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "app/workflows/measure/measure_request.hpp"
#include "app/workflows/paired/builds/relocation.hpp"
#include "support/descriptor.hpp"
#include "support/error.hpp"

// Builds of other commits, and the programs in them.
namespace perfcheck {

// A commit cannot be checked out or built, or its build yields no benchmark.
class unbuildable_error : public unchecked_error {
 public:
  using unchecked_error::unchecked_error;
};

// A built worktree, which stays in the cache for as long as this lives.
struct cached_build {
  built_place place;
  std::filesystem::path tree;  // the project's folder in the checkout
  project_config config;       // the one whose build command made it
  std::vector<python_environment> pythons;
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
  std::shared_ptr<const cached_build> build(const std::string& commit);

  // A fresh build of the working tree, if its own build is not like that of `peer`: if it keeps
  // outputs from another environment or other settings. Else null.
  std::shared_ptr<const cached_build> build_tree_like(const cached_build& peer);

  const std::filesystem::path& folder() const { return folder_; }
  // Changes with perfcheck, the card's model and the variables that could steer a build.
  const std::string& conditions() const { return conditions_; }

 private:
  std::shared_ptr<const cached_build> build_with(const working_tree& tree,
                                                 const std::string& commit,
                                                 const project_config& config,
                                                 const path_set& edits = {});
  std::filesystem::path folder_for(const working_tree& tree, const std::string& commit) const;
  void drop_least_recently_used(const std::filesystem::path& folder) const;

  const project& here_;
  std::filesystem::path folder_;
  std::string conditions_;
  std::map<std::string, std::shared_ptr<const cached_build>> built_;  // by commit
};

struct built_programs {
  std::vector<benchmark_program> programs;
  std::vector<std::filesystem::path> absent;  // executables that the build did not make
};

// The programs that `config` and the request name, as another commit's build has them. Throws
// `unbuildable_error` if it lacks them all, or a command.
built_programs programs_of_build(const working_tree& tree, const cached_build& build,
                                 const project_config& config, const measure_request& request);

}  // namespace perfcheck
