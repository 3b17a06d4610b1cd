#include "app/workflows/paired/builds/side.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/workflows/inputs/tree_build.hpp"
#include "app/workflows/measure/requested_programs.hpp"
#include "app/workflows/paired/builds/build_cache.hpp"
#include "baselines/record/case_name.hpp"
#include "baselines/record/quoting.hpp"
#include "harness/runner/card_lock.hpp"
#include "support/environment.hpp"
#include "support/secrets.hpp"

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

// A script of an environment, such as `pytest`, has its counterpart beside the other interpreter.
void move_to_environment(benchmark_program& program, const std::filesystem::path& python) {
  const std::filesystem::path folder = python.parent_path();
  if (program.path.filename().native().starts_with("python")) {
    program.path = python;
  } else if (exists(folder / program.path.filename())) {
    program.path = folder / program.path.filename();
  }
  prepend_to_search_path(program.environment, "PATH", folder);
}

bool has_failed_command(const suite& cases) {
  return std::ranges::any_of(cases.cases, [](auto& each) { return !each.listing_failure.empty(); });
}

}  // namespace

side_maker::side_maker(const project& here, measure_request request, device target)
    : here_(here), request_(std::move(request)), target_(std::move(target)) {}

build_cache& side_maker::builds() {
  if (!builds_) builds_.emplace(here_, target_.model);
  return *builds_;
}

suite side_maker::discover(std::vector<benchmark_program> programs,
                           const std::string& filter) const {
  if (!request_.only_case.empty() && here_.config.policy.renames.empty()) {
    std::erase_if(programs, [&](const benchmark_program& each) {
      return each.reading && !is_at_or_below(request_.only_case, each.reading->name);
    });
  }
  std::optional<card_lock> turn;
  if (std::ranges::any_of(programs, [](const auto& each) { return each.reading.has_value(); }))
    turn.emplace(target_);
  return discover_suite(programs, target_, {.filter = filter},
                        requested_settings(request_, here_.config).timeout_seconds);
}

void side_maker::find_cases(built_side& side) const {
  built_programs found;
  if (side.build) {
    found = programs_of_build(working_tree{here_}, *side.build, side.asked, request_);
  } else {
    found.programs = requested_programs(request_, side.asked, here_.root);
  }
  side.absent = std::move(found.absent);
  side.cases = discover(std::move(found.programs), request_.filter);
}

built_side side_maker::ask(built_side side, const project_config& own,
                           const project_config& question) const {
  side.asked = asked_as(own, question, side.build ? side.build->tree : here_.root);
  if (side.asked != own) {
    try {
      find_cases(side);
      if (!has_failed_command(side.cases)) return side;
    } catch (const user_error&) {
      // An executable that refuses the arguments gets its own.
    }
    side.asked = own;
  }
  find_cases(side);
  return side;
}

built_side side_maker::of_working_tree(const project_config& question, const std::string& peer) {
  if (!built_tree_) {
    built_tree_ = read_source_state(here_);
    build_project(here_, request_);
  }
  mark_if_moved(*built_tree_, here_);
  built_side side{.source = *built_tree_, .is_working_tree = true};
  if (!peer.empty() && (!request_.executables.empty() || !here_.config.benchmarks.empty()))
    side.build = builds().build_tree_like(*builds().build(peer));
  return ask(std::move(side), here_.config, question);
}

built_side side_maker::of_commit(const std::string& commit, const project_config& question) {
  if (request_.executables.empty() && here_.config.benchmarks.empty()) {
    throw unbuildable_error(
        "to build another commit, perfcheck.toml needs `build` and `benchmarks`, or a [[command]]; "
        "see `perfcheck init`");
  }
  // Not in the initialiser: GCC 12 destroys a nested aggregate twice if a later member throws.
  const auto build = builds().build(commit);
  try {
    return ask({.source = {.commit = commit}, .build = build}, build->config, question);
  } catch (const user_error& cause) {
    throw unbuildable_error(fmt::format("{:.10} cannot be measured: {}", commit, cause.what()));
  }
}

side_files files_of(const built_side& side, std::vector<used_files> programs) {
  return {side.is_working_tree ? "" : side.source.commit, side.build, std::move(programs)};
}

built_side side_maker::of_executables(const std::vector<std::string>& executables,
                                      const built_side& counterpart) const {
  measure_request named = request_;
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
  return {discover(programs, request_.filter)};
}

built_side side_maker::under_python(const std::string& name, const built_side& counterpart) const {
  const std::filesystem::path python = program_named(name, std::filesystem::current_path()).path;
  if (!is_regular_file(python))
    throw user_error(fmt::format("--baseline-python takes an interpreter, and {} is none", name));
  std::vector<benchmark_program> programs;
  for (const suite_program& each : counterpart.cases.programs) {
    benchmark_program& program = programs.emplace_back(each.program);
    if (program.reading) move_to_environment(program, python);
  }
  return {discover(programs, request_.filter)};
}

void refuse_failed_commands(const built_side& side, const suite& unless_failed_in) {
  for (const suite_case& each : side.cases.cases) {
    const auto fails_too = [&](const suite_case& other) {
      return other.name == each.name && !other.listing_failure.empty();
    };
    if (!each.listing_failure.empty() && std::ranges::none_of(unless_failed_in.cases, fails_too)) {
      throw unbuildable_error(
          fmt::format("{} fails{}: {}", each.name,
                      side.build ? fmt::format(" at {:.10}", side.source.commit) : "",
                      without_secrets(each.listing_failure)) +
          (side.build && !side.build->pythons.empty() && side.build->config.build.empty()
               ? "; if the package needs building, have `build` in perfcheck.toml install it"
               : ""));
    }
  }
}

rename_table renames_between(const suite& baseline, const suite& candidate,
                             const gate_policy& policy) {
  return rename_table{
      policy.renames, {baseline.tests, candidate.tests}, {baseline.kernels, candidate.kernels}};
}

std::map<std::string, std::string> current_names(const suite& cases, const rename_table& renames) {
  std::vector<std::string> listed = cases.case_names();
  listed.insert(listed.end(), cases.unselected.begin(), cases.unselected.end());
  return renames.current_names(listed, cases.tests, cases.kernels);
}

std::set<std::string> selected_names(const suite& cases, const rename_table& renames) {
  const auto current = current_names(cases, renames);
  std::set<std::string> names;
  for (const suite_case& each : cases.cases) names.insert(current.at(each.name));
  return names;
}

void keep_only_case(built_side& side, const std::string& name, const rename_table& renames) {
  const bool is_current = selected_names(side.cases, renames).contains(name);
  keep_only_cases(side, {is_current ? name : renames.current_name(name)}, renames);
}

void keep_only_cases(built_side& side, const std::set<std::string>& names,
                     const rename_table& renames) {
  suite& cases = side.cases;
  const auto current = current_names(cases, renames);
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

}  // namespace perfcheck
