#include "app/workflows/diff/diff_builds.hpp"

#include <fmt/format.h>

#include "app/workflows/inputs/file_kinds.hpp"
#include "app/workflows/inputs/tree_build.hpp"
#include "app/workflows/measure/requested_programs.hpp"
#include "app/workflows/paired/builds/build_cache.hpp"
#include "baselines/kernel_code/built_code.hpp"
#include "baselines/kernel_code/compare_builds.hpp"
#include "baselines/kernel_code/disassembly.hpp"
#include "baselines/verdict/gate/policy_rules.hpp"
#include "harness/binary/device_code.hpp"
#include "harness/runner/linked_binaries.hpp"
#include "harness/runner/toolkit_programs.hpp"
#include "support/console.hpp"
#include "support/interrupt.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t most_disassembled = 20;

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

std::filesystem::path required_toolkit_program(const std::string& name) {
  if (auto found = find_toolkit_program(name)) return *found;
  throw user_error(fmt::format(
      "cannot find {0}. It needs no GPU: install the CUDA toolkit, or only its package cuda-{0}, "
      "and put it on PATH or set CUDA_HOME",
      name));
}

built_code code_of(const diffed_side& side, const std::filesystem::path& cuobjdump) {
  built_code code = read_built_code(cuobjdump, side.files);
  code.label = side.label;
  if (!code.kernels.empty() || side.may_be_empty) return code;
  if (code.uncompiled_modules.empty()) {
    throw user_error(fmt::format(
        "there are no kernels in {}; name the executable, library, object or cubin that has them",
        side.file_names()));
  }
  throw user_error(fmt::format(
      "there is only PTX or link-time code in {}, and no machine code. Build for a real "
      "architecture, as with -arch=sm_90; with -dlto, name the linked file",
      side.file_names()));
}

void keep_architecture(const std::string& typed, built_code& code) {
  std::string wanted = typed.starts_with("sm_") ? typed : "sm_" + typed;
  if (wanted.ends_with('f')) wanted.pop_back();  // a family's machine code is its first member's
  const std::set<std::string> present = code.architectures();
  if (!present.empty() && !present.contains(wanted)) {
    throw user_error(fmt::format("--arch {}: {} has code only for {}", typed, code.label,
                                 fmt::join(present, ", ")));
  }
  std::erase_if(code.kernels, [&](const compiled_kernel& each) { return each.arch != wanted; });
  const int architecture = target_named(wanted).architecture;
  std::erase_if(code.uncompiled_modules,
                [&](const auto& each) { return each.first > architecture; });
}

bool answers_to(const std::optional<compiled_kernel>& kernel, const std::string& pattern) {
  if (!kernel) return false;
  const auto& [symbol, function, instance, signature] = kernel->names;
  return pattern == symbol || pattern == signature || matches_pattern(pattern, function) ||
         matches_pattern(pattern, instance);
}

void add_disassembly(kernel_diff& diff, const std::string& pattern,
                     const disassembly_tools& tools) {
  const interrupt_scope removes_unpacked_files;
  std::vector<const kernel_pair*> named;
  for (const kernel_pair& each : diff.kernels) {
    if (answers_to(each.baseline, pattern) || answers_to(each.candidate, pattern))
      named.push_back(&each);
  }
  if (named.empty())
    throw user_error(fmt::format("--show {}: no kernel has that name; --all lists them", pattern));
  if (named.front()->status != kernel_status::same)
    std::erase_if(named, [](auto* each) { return each->status == kernel_status::same; });
  if (named.size() > most_disassembled) {
    print_warning(fmt::format("--show {}: showing the first {} of {}; --arch narrows them down",
                              pattern, most_disassembled, named.size()));
    named.resize(most_disassembled);
  }
  for (const kernel_pair* each : named) diff.shown.push_back(compare_disassembly(tools, *each));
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

kernel_diff diff_builds(const project& here, const diff_request& request) {
  if (const int threads = request.block_size.value_or(1); threads < 1 || threads > 1024)
    throw user_error("--block-size must be from 1 to 1024");
  check_diff_sources(request.sources);
  const disassembly_tools tools{required_toolkit_program("cuobjdump"),
                                request.shown.empty() ? "" : required_toolkit_program("nvdisasm")};
  const diffed_sides sides = files_to_diff(here, request.sources);
  built_code baseline = code_of(sides.baseline, tools.cuobjdump);
  built_code candidate = code_of(sides.candidate, tools.cuobjdump);
  if (request.arch) {
    keep_architecture(*request.arch, baseline);
    keep_architecture(*request.arch, candidate);
  }

  kernel_diff diff =
      compare_builds(std::move(baseline), std::move(candidate), request.gates, request.block_size);
  for (const std::string& pattern : request.shown) add_disassembly(diff, pattern, tools);
  return diff;
}

}  // namespace perfcheck
