#include "app/workflows/paired/builds/side.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/workflows/measure/requested_programs.hpp"
#include "app/workflows/paired/builds/programs_of_build.hpp"
#include "baselines/record/case_name.hpp"
#include "baselines/record/shell_word.hpp"
#include "baselines/verdict/gate/policy_rules.hpp"
#include "baselines/verdict/gate/renames.hpp"
#include "harness/runner/card_lock.hpp"

namespace perfcheck {
namespace {

// `old` stands for an interpreter's script, unless it is an interpreter itself.
benchmark_program with_subject(benchmark_program program, const benchmark_program& old) {
  if (subject_of(program) == program.path || is_interpreter(old)) {
    program.path = old.path;
  } else {
    *std::ranges::find(program.arguments, *script_of(program)) = old.path;
  }
  return program;
}

std::set<std::filesystem::path> libraries_loaded_by(const built_side& side) {
  std::set<std::filesystem::path> libraries;
  for (const suite_program& program : side.cases.programs) {
    for (const auto& library : program.libraries) libraries.insert(weakly_canonical(library));
  }
  return libraries;
}

std::set<std::filesystem::path> library_names_in(const built_side& side) {
  std::set<std::filesystem::path> names;
  if (!side.build) return names;
  for (const auto& entry : std::filesystem::recursive_directory_iterator{
           side.build->checkout, std::filesystem::directory_options::skip_permission_denied}) {
    const std::filesystem::path name = entry.path().filename();
    if (name.native().find(".so") != std::string::npos) names.insert(name);
  }
  return names;
}

}  // namespace

suite suite_for_side(const project& here, std::vector<benchmark_program> programs,
                     const measure_request& request, const device& target) {
  if (!request.only_case.empty() && here.config.policy.renames.empty()) {
    std::erase_if(programs, [&](const benchmark_program& each) {
      return each.reading && !is_at_or_below(request.only_case, each.reading->name);
    });
  }
  std::optional<card_lock> turn;
  if (std::ranges::any_of(programs, [](const auto& each) { return each.reading.has_value(); }))
    turn.emplace(target);
  return discover_suite(programs, target, {.filter = request.filter},
                        requested_settings(request, here.config).timeout_seconds);
}

built_side side_of_working_tree(const project& here, const measure_request& request,
                                const device& target) {
  source_state source = read_source_state(here);
  build_project(here, request);
  mark_if_moved(source, here);
  return {
      suite_for_side(here, requested_programs(request, here.config, here.root), request, target),
      source};
}

built_side side_of_commit(const project& here, const build_cache& builds, const std::string& commit,
                          const measure_request& request, const device& target) {
  if (request.executables.empty() && here.config.benchmarks.empty()) {
    throw unbuildable_error(
        "to build another commit, perfcheck.toml needs `build` and `benchmarks`, or a [[command]]; "
        "see `perfcheck "
        "init`");
  }
  // Not in the initialiser: GCC 12 destroys a nested aggregate twice if a later member throws.
  const auto build = std::make_shared<cached_build>(builds.build(commit));
  built_side side{.source = {.commit = commit}, .build = build};
  try {
    side.cases =
        suite_for_side(here, programs_of_build(here, *side.build, request), request, target);
  } catch (const user_error& cause) {
    throw unbuildable_error(fmt::format("{:.10} cannot be measured: {}", commit, cause.what()));
  }
  return side;
}

built_side side_of_executables(const project& here, const std::vector<std::string>& executables,
                               const built_side& counterpart, const measure_request& request,
                               const device& target) {
  measure_request named = request;
  named.executables = executables;
  const std::vector<benchmark_program> given =
      requested_programs(named, {}, std::filesystem::current_path());
  std::vector<std::filesystem::path> subjects;
  for (const suite_program& each : counterpart.cases.programs) {
    if (const auto subject = subject_of(each.program); std::ranges::count(subjects, subject) == 0)
      subjects.push_back(subject);
  }
  std::vector<benchmark_program> programs;
  for (std::size_t i = 0; i < given.size(); ++i) {
    const auto is_namesake = [&](const auto& each) {
      return each.filename() == given[i].path.filename();
    };
    const bool by_name = std::ranges::count_if(subjects, is_namesake) == 1;
    if (!by_name && given.size() != subjects.size()) {
      programs.push_back(given[i]);
      continue;
    }
    const auto& subject = by_name ? *std::ranges::find_if(subjects, is_namesake) : subjects[i];
    for (const suite_program& each : counterpart.cases.programs) {
      if (subject_of(each.program) == subject)
        programs.push_back(with_subject(each.program, given[i]));
    }
  }
  return {suite_for_side(here, programs, request, target)};
}

void refuse_failed_commands(const built_side& side, const suite& unless_failed_in) {
  for (const suite_case& each : side.cases.cases) {
    const auto fails_too = [&](const suite_case& other) {
      return other.name == each.name && !other.listing_failure.empty();
    };
    if (!each.listing_failure.empty() && std::ranges::none_of(unless_failed_in.cases, fails_too)) {
      throw unbuildable_error(fmt::format(
          "{} fails{}: {}", each.name,
          side.build ? fmt::format(" at {:.10}", side.source.commit) : "", each.listing_failure));
    }
  }
}

std::map<std::string, std::string> current_names(const suite& cases, const gate_policy& policy) {
  std::vector<std::string> listed = cases.case_names();
  listed.insert(listed.end(), cases.unselected.begin(), cases.unselected.end());
  return rename_table{policy.renames}.current_names(listed);
}

std::set<std::string> selected_names(const suite& cases, const gate_policy& policy) {
  const auto current = current_names(cases, policy);
  std::set<std::string> names;
  for (const suite_case& each : cases.cases) names.insert(current.at(each.name));
  return names;
}

void keep_only_case(built_side& side, const std::string& name, const gate_policy& policy) {
  const bool is_current = selected_names(side.cases, policy).contains(name);
  keep_only_cases(side, {is_current ? name : rename_table{policy.renames}.current_name(name)},
                  policy);
}

void keep_only_cases(built_side& side, const std::set<std::string>& names,
                     const gate_policy& policy) {
  suite& cases = side.cases;
  const auto current = current_names(cases, policy);
  const auto dropped = std::erase_if(cases.cases, [&](const suite_case& each) {
    if (names.contains(current.at(each.name))) return false;
    cases.unselected.push_back(each.name);
    return true;
  });
  if (dropped == 0) return;
  std::sort(cases.unselected.begin(), cases.unselected.end());
  std::vector<std::string> filters;
  for (const suite_case& each : cases.cases) filters.push_back(exact_filter(each.name));
  cases.selection.filter = fmt::format("{}", fmt::join(filters, "|"));
}

void refuse_shared_library(const project& here, const built_side& baseline,
                           const built_side& candidate, std::vector<std::string> common) {
  if (baseline.build && candidate.build && baseline.build->tree == candidate.build->tree) return;
  common.insert(common.end(), here.config.common_libraries.begin(),
                here.config.common_libraries.end());
  const auto candidates = libraries_loaded_by(candidate);
  const auto built_names = library_names_in(baseline);
  for (const std::filesystem::path& library : libraries_loaded_by(baseline)) {
    const std::filesystem::path name = library.filename();
    const auto allows = [&](const std::string& pattern) { return matches_pattern(pattern, name); };
    if (!candidates.contains(library) || std::any_of(common.begin(), common.end(), allows))
      continue;
    const std::filesystem::path& root = here.git ? here.git->root() : here.root;
    const bool in_project = root != "/" && path_below(library, root);
    if (!in_project && !built_names.contains(name)) continue;
    throw user_error(fmt::format(
        "both sides would load {}, so a change in it would go unseen. Link it with a run path "
        "relative to $ORIGIN and take it off LD_LIBRARY_PATH; or, if it is not your code, list it "
        "under "
        "`common_libraries` in perfcheck.toml or pass --common-library {}",
        library.string(), shell_word(name.string())));
  }
}

}  // namespace perfcheck
