#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "app/workflows/measure/measure_request.hpp"
#include "app/workflows/measure/run_keeping.hpp"
#include "app/workflows/paired/builds/own_code.hpp"
#include "baselines/verdict/gate/renames.hpp"

namespace perfcheck {

// One version of the code, built and ready to measure.
struct built_side {
  suite cases;
  source_state source;
  std::shared_ptr<const cached_build> build;  // none for the user's own tree or executables
  project_config asked;                       // whose workloads its programs were given
  bool is_working_tree = false;               // wherever it was built
  std::vector<std::filesystem::path> absent;  // executables that its build did not make
};

// Makes the sides of one command, and builds the working tree at most once for them.
class side_maker {
 public:
  side_maker(const project& here, measure_request request, device target);

  // Each gives its programs the workloads of `question`, or else their own if they fail on those.
  // With a `peer`, the commit that it will be measured against, the tree is built as that one is.
  built_side of_working_tree(const project_config& question, const std::string& peer = "");
  // The request's executables stand for their namesakes in the commit's build. Throws
  // `unbuildable_error`.
  built_side of_commit(const std::string& commit, const project_config& question);

  // Executables that the user has built. Each takes the settings of its namesake in
  // `counterpart` or else, if both have as many, of the one in its place.
  built_side of_executables(const std::vector<std::string>& executables,
                            const built_side& counterpart) const;
  // The same commands, in the environment of another interpreter.
  built_side under_python(const std::string& name, const built_side& counterpart) const;

  suite discover(std::vector<benchmark_program> programs, const std::string& filter) const;
  build_cache& builds();

 private:
  built_side ask(built_side side, const project_config& own, const project_config& question) const;
  void find_cases(built_side& side) const;

  const project& here_;
  measure_request request_;
  device target_;
  std::optional<source_state> built_tree_;
  std::optional<build_cache> builds_;
};

// The side, with what its programs used, for `check_own_code`.
side_files files_of(const built_side& side, std::vector<used_files> programs);

// Throws `unbuildable_error` if one of its commands failed, and its cases are thus unknown.
void refuse_failed_commands(const built_side& side, const suite& unless_failed_in = {});

rename_table renames_between(const suite& baseline, const suite& candidate,
                             const gate_policy& policy);

// What each of a suite's cases, selected or not, is called after the renames.
std::map<std::string, std::string> current_names(const suite& cases, const rename_table& renames);
std::set<std::string> selected_names(const suite& cases, const rename_table& renames);

// Unselects the cases whose names, after the renames, are not in `names`.
void keep_only_cases(built_side& side, const std::set<std::string>& names,
                     const rename_table& renames);
// The same for one case, which may go by a former name.
void keep_only_case(built_side& side, const std::string& name, const rename_table& renames);

}  // namespace perfcheck
