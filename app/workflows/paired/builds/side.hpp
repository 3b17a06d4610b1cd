#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "app/workflows/measure/measure_request.hpp"
#include "app/workflows/measure/run_keeping.hpp"
#include "app/workflows/paired/builds/build_cache.hpp"

namespace perfcheck {

// One version of the code, built and ready to measure.
struct built_side {
  suite cases;
  source_state source;
  std::shared_ptr<const cached_build> build;  // none for the user's own tree or executables
};

suite suite_for_side(const project& here, std::vector<benchmark_program> programs,
                     const measure_request& request, const device& target);

built_side side_of_working_tree(const project& here, const measure_request& request,
                                const device& target);

// The request's executables stand for their namesakes in the commit's build. Those that it lacks
// are left out. Throws `unbuildable_error`.
built_side side_of_commit(const project& here, const build_cache& builds, const std::string& commit,
                          const measure_request& request, const device& target);

// Executables that the user has built. Each takes the settings of its namesake in
// `counterpart` or else, if both have as many, of the one in its place.
built_side side_of_executables(const project& here, const std::vector<std::string>& executables,
                               const built_side& counterpart, const measure_request& request,
                               const device& target);

// Throws `unbuildable_error` if one of its commands failed, and its cases are thus unknown.
void refuse_failed_commands(const built_side& side, const suite& unless_failed_in = {});

// What each of a suite's cases, selected or not, is called after the policy's renames.
std::map<std::string, std::string> current_names(const suite& cases, const gate_policy& policy);
std::set<std::string> selected_names(const suite& cases, const gate_policy& policy);

// Unselects the cases whose names, after the policy's renames, are not in `names`.
void keep_only_cases(built_side& side, const std::set<std::string>& names,
                     const gate_policy& policy);
// The same for one case, which may go by a former name.
void keep_only_case(built_side& side, const std::string& name, const gate_policy& policy);

// Throws if both sides would load one of the project's shared libraries from the same path: a
// change in it would be compared with itself. `common` are patterns of file names that may be,
// besides those of perfcheck.toml.
void refuse_shared_library(const project& here, const built_side& baseline,
                           const built_side& candidate, std::vector<std::string> common);

}  // namespace perfcheck
