#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "app/workflows/inputs/working_tree.hpp"
#include "baselines/model/run.hpp"
#include "harness/runner/benchmark_program.hpp"

namespace perfcheck {

// Where a commit was checked out and built, with the ignored files that it was given.
struct built_place {
  std::filesystem::path folder;    // all that is this build's alone
  std::filesystem::path checkout;  // in that
  ledger record;

  bool was_supplied(const std::filesystem::path& file) const;
  bool holds_own(const std::filesystem::path& file) const;
};

// The tables of a `built_place`'s ledger, each by path.
namespace place_ledger {
constexpr const char* supplied = "supplied";  // the stamp of the user's file
constexpr const char* linked = "linked";      // those of them that were too large to copy
constexpr const char* read = "read";
constexpr const char* made = "made";
constexpr const char* steps = "steps";    // `r` or `w`, a build step's number, a space, a path
constexpr const char* stamps = "stamps";  // of what it looked at; without `/`, it was not watched
}  // namespace place_ledger

bool are_all_known(const std::vector<used_files>& programs);

// Gives a run its inputs. Without a `place`, the programs ran in the working tree.
void record_inputs(run_record& run, const std::vector<used_files>& programs,
                   const working_tree& tree, const built_place* place = nullptr);

// Those of each program by itself; none where they are unknown, or a server may have read others.
// The content of `alike`, which are paths in the repository, makes no difference.
std::vector<std::optional<program_inputs>> inputs_by_program(
    const std::vector<used_files>& programs, const working_tree& tree, const built_place* place,
    const path_set& alike);

// Checks that a run of the working tree is of its commit. If it read an untracked source, it is
// dirty. If a source changed under it, it is disturbed. `place` is where a copy of the tree was
// built.
void check_run_of_tree(run_record& run, const std::vector<used_files>& programs,
                       const working_tree& tree, const built_place* place = nullptr);

// What may have changed for its executables since the run began, apart from the `binaries` that it
// has so far. Empty if nothing has.
std::string change_of_inputs_since(const run_record& run, const std::vector<used_files>& programs,
                                   const working_tree& tree);

// The untracked sources that the programs or their build read.
path_set untracked_sources_of(const std::vector<used_files>& programs, const working_tree& tree,
                              const built_place* place = nullptr);

// A file of the tree that is not as the run left it, other than the manual and perfcheck.toml.
// Empty if there is none.
std::string edit_since(const working_tree& tree, const run_details& run);
// Whether the tree has the uncommitted changes that a dirty run measured, and no others.
bool has_edits_of(const working_tree& tree, const run_details& run);
// Whether they are all as the project's build left them.
bool has_only_edits_of_build(const project& here, const run_details& run);

}  // namespace perfcheck
