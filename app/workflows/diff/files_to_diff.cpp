#include "app/workflows/diff/files_to_diff.hpp"

#include <fmt/format.h>

#include "app/workflows/inputs/file_kinds.hpp"
#include "app/workflows/inputs/tree_build.hpp"
#include "app/workflows/measure/requested_programs.hpp"
#include "app/workflows/paired/builds/programs_of_build.hpp"
#include "harness/runner/linked_binaries.hpp"
#include "support/console.hpp"

namespace perfcheck {
namespace {

// Relative to the repository's root, which is where two checkouts agree.
using repository_paths = std::set<std::filesystem::path>;

repository_paths named_files(const project& here, const std::vector<std::string>& names) {
  repository_paths files;
  for (const std::string& name : names) {
    const auto inner = path_below(std::filesystem::absolute(name), here.git->root());
    if (!inner) {
      throw user_error(fmt::format(
          "{} is outside the repository, so another commit's build has no counterpart of it; use "
          "`perfcheck diff OLD NEW`",
          name));
    }
    files.insert(*inner);
  }
  return files;
}

repository_paths configured_files(const project& here, const cached_build* build) {
  const std::vector<benchmark_program> programs =
      build != nullptr ? programs_of_build(working_tree{here}, *build, build->config, {}).programs
                       : requested_programs({}, here.config, here.root);
  repository_paths files;
  for (const benchmark_program& program : programs) {
    std::vector<std::filesystem::path> loaded = linked_libraries(program);
    loaded.push_back(subject_of(program));
    for (const std::filesystem::path& file : loaded) {
      // An old program may be led to today's library, for which its own then stands.
      auto inner = build != nullptr ? path_below(file, build->place.checkout) : std::nullopt;
      if (!inner) inner = path_below(file, here.git->root());
      if (inner && (file == program.path || is_regular_file(file))) files.insert(*inner);
    }
  }
  return files;
}

diffed_side side_of(const project& here, const diff_sources& sources, std::string label,
                    std::shared_ptr<const cached_build> build) {
  diffed_side side{.label = std::move(label), .build = std::move(build)};
  const std::filesystem::path root = side.build ? side.build->place.checkout : here.git->root();
  for (const std::filesystem::path& file : sources.files.empty()
                                               ? configured_files(here, side.build.get())
                                               : named_files(here, sources.files))
    side.files.push_back(root / file);
  return side;
}

// Nothing is run, so the files that are compared are all that a side is known to use.
side_files files_read_by(const diffed_side& side, std::string commit) {
  used_files used;
  for (const std::filesystem::path& file : side.files)
    used.uses.read.insert(weakly_canonical(file));
  return {std::move(commit), side.build, {used}};
}

void drop_absent_files(diffed_side& baseline) {
  const std::string wanted = baseline.file_names();
  std::erase_if(baseline.files, [&](const std::filesystem::path& file) {
    if (exists(file)) return false;
    print_warning(
        fmt::format("the build of {} has no {}", baseline.label, file.filename().string()));
    return true;
  });
  if (baseline.files.empty()) {
    throw user_error(
        fmt::format("there is nothing to compare with: `build` in perfcheck.toml must "
                    "make {} in a fresh checkout",
                    wanted));
  }
}

}  // namespace

std::string diffed_side::file_names() const {
  std::vector<std::string> names;
  names.reserve(files.size());
  for (const std::filesystem::path& file : files) names.push_back(build ? file.filename() : file);
  return names.empty() ? "the project's programs" : fmt::to_string(fmt::join(names, ", "));
}

void check_diff_sources(const diff_sources& sources) {
  if (sources.baseline.ref) return;
  if (sources.candidate || sources.baseline.merge_base)
    throw user_error("--candidate and --merge-base need --baseline REF");
  if (sources.files.size() != 2)
    throw user_error("name two built files, OLD and NEW, or a commit with --baseline REF");
}

diffed_sides files_to_diff(const project& here, const diff_sources& sources) {
  if (!sources.baseline.ref) {
    return {{sources.files[0], {sources.files[0]}}, {sources.files[1], {sources.files[1]}}};
  }
  const source_state candidate = candidate_source(here, sources.candidate);
  const std::string old_commit = resolve_baseline(here, sources.baseline, candidate).commit;
  if (sources.files.empty() && here.config.benchmarks.empty()) {
    throw user_error("name the built files to compare, or give perfcheck.toml `benchmarks`");
  }
  if (old_commit == candidate.commit && !candidate.dirty) {
    throw unchecked_error(
        fmt::format("{} is the candidate's own commit; name an earlier one, such as HEAD~1",
                    *sources.baseline.ref));
  }
  build_cache builds{here, "any GPU"};
  diffed_sides sides;
  if (sources.candidate) {
    sides.candidate =
        side_of(here, sources, candidate.commit.substr(0, 12), builds.build(candidate.commit));
  } else {
    build_project(here, {.skip_build = sources.skip_build, .shows_build = sources.shows_build});
    sides.candidate = side_of(here, sources, "the working tree",
                              builds.build_tree_like(*builds.build(old_commit)));
  }
  sides.baseline = side_of(here, sources, old_commit.substr(0, 12), builds.build(old_commit));
  sides.baseline.may_be_empty = true;
  drop_absent_files(sides.baseline);
  check_own_code(working_tree{here}, files_read_by(sides.baseline, old_commit),
                 files_read_by(sides.candidate, sources.candidate ? candidate.commit : ""),
                 here.config.common_libraries);
  return sides;
}

}  // namespace perfcheck
