#include "app/workflows/paired/builds/same_code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "app/workflows/inputs/file_kinds.hpp"

namespace perfcheck {
namespace {

namespace fs = std::filesystem;

// Follows changed files through the steps of the baseline's build. Whatever is no compiler or
// linker may have passed a file on in ways that no watcher sees, so if it used one, nothing is
// known.
class change_tracker {
 public:
  explicit change_tracker(const built_place& place) {
    // As `note_build_steps` wrote them.
    for (const auto& [entry, nothing] : place.record.at(place_ledger::steps)) {
      const std::size_t space = entry.find(' ');
      build_step& step = steps_[std::stoi(entry.substr(1, space))];
      (entry.front() == 'r' ? step.read : step.written).insert(entry.substr(space + 1));
    }
    if (auto node = steps_.extract(outside_steps)) others_ = std::move(node.mapped());
    for (const auto& [number, step] : steps_)
      outputs_.insert(step.written.begin(), step.written.end());
  }

  // The steps' outputs into which none of these went. None, too, if that is unknown.
  path_set spared_by(path_set touched) const {
    std::map<int, build_step> waiting = steps_;
    const auto reads_touched = [&](const auto& entry) { return meet(entry.second.read, touched); };
    for (auto next = std::ranges::find_if(waiting, reads_touched); next != waiting.end();
         next = std::ranges::find_if(waiting, reads_touched)) {
      const auto step = waiting.extract(next);
      if (!leaves_product(step.key(), step.mapped())) return {};  // it wrote to a pipe
      std::ranges::remove_copy_if(step.mapped().written, std::inserter(touched, touched.end()),
                                  lists_dependencies);
    }
    for (fs::path path : touched) {
      for (; path.has_relative_path(); path = path.parent_path()) {  // a folder may be moved too
        if (others_.read.contains(path)) return {};
      }
    }
    path_set spared = outputs_;
    std::erase_if(spared, [&](const fs::path& file) { return touched.contains(file); });
    return spared;
  }

 private:
  static bool lists_dependencies(const fs::path& file) { return file.extension() == ".d"; }
  bool leaves_product(int number, const build_step& step) const {
    return std::ranges::any_of(step.written,
                               [](auto& file) { return exists(file) && is_compiled(file); }) ||
           std::ranges::any_of(steps_, [&](const auto& other) {
             return other.first != number && meet(step.written, other.second.read);
           });
  }
  static bool meet(const path_set& few, const path_set& many) {
    return std::ranges::any_of(few, [&](const fs::path& file) { return many.contains(file); });
  }

  std::map<int, build_step> steps_;
  build_step others_;
  path_set outputs_;
};

// By their paths in the repository.
path_set spared_outputs(const working_tree& tree, const side_files& baseline,
                        const side_files& candidate, const path_set& changed) {
  const fs::path& checkout = baseline.build->place.checkout;
  const fs::path& other = candidate.build ? candidate.build->place.checkout : tree.root();
  if (baseline.build->config.build !=
      (candidate.build ? candidate.build->config : tree.here().config).build)
    return {};
  path_set touched{checkout / ".git"};  // a build may ask git which commit it has
  for (const fs::path& file : changed) {
    const fs::path inner = file.lexically_relative(tree.root());
    // A pattern or a search path may find a file that comes or goes.
    const bool is_edit = is_regular_file(checkout / inner) && is_regular_file(other / inner) &&
                         !is_symlink(checkout / inner) && !is_symlink(other / inner);
    if (!is_edit) return {};
    touched.insert(checkout / inner);
  }
  path_set spared;
  for (const fs::path& file : change_tracker{baseline.build->place}.spared_by(std::move(touched))) {
    if (is_within(file, checkout)) spared.insert(file.lexically_relative(checkout));
  }
  return spared;
}

// Or a copy of it. Inputs go by their files' names, and would miss two namesakes that change
// places. Nor are they files of which it only asks the size or the mode.
bool uses_one_of(const path_set& changed, const file_uses& uses, const working_tree& tree) {
  const auto ending_of = [](const fs::path& file) {
    return file.parent_path().filename() / file.filename();
  };
  path_set endings;
  path_set data;  // not sources, which any search for tests or modules looks up
  for (const fs::path& file : changed) {
    endings.insert(ending_of(file));
    if (!is_code(file) && !is_documentation(file)) data.insert(file.filename());
  }
  const auto is_changed = [&](const fs::path& file) {
    return endings.contains(ending_of(file)) && !tree.is_foreign(file);
  };
  const auto is_changed_data = [&](const fs::path& file) {
    return data.contains(file.filename()) && !tree.is_foreign(file);
  };
  return std::ranges::any_of(uses.read, is_changed) ||
         std::ranges::any_of(uses.sought, is_changed_data);
}

}  // namespace

void note_build_steps(built_place& place, const file_uses& uses) {
  if (!uses.is_known || uses.called_server) return;
  for (const auto& [number, step] : uses.steps) {
    for (const fs::path& file : step.written)
      place.record[place_ledger::steps][fmt::format("w{} {}", number, file.native())];
    for (const fs::path& file : step.read) {
      if (is_within(file, place.folder) || uses.written.contains(file))
        place.record[place_ledger::steps][fmt::format("r{} {}", number, file.native())];
    }
  }
}

std::set<std::size_t> programs_with_same_code(const working_tree& tree, const side_files& baseline,
                                              const side_files& candidate) {
  path_set changed = tree.changed_since(baseline.commit, candidate.commit);
  changed.merge(untracked_sources_of(candidate.programs, tree));
  const path_set spared = spared_outputs(tree, baseline, candidate, changed);
  const auto answers_of = [&](const side_files& side) {
    return inputs_by_program(side.programs, tree, side.build ? &side.build->place : nullptr,
                             spared);
  };
  const std::vector<std::optional<program_inputs>> before = answers_of(baseline);
  const std::vector<std::optional<program_inputs>> now = answers_of(candidate);
  std::set<std::size_t> same;
  for (std::size_t own = 0; own < now.size(); ++own) {
    const benchmark_program& program = candidate.programs[own].program;
    if (uses_one_of(changed, candidate.programs[own].uses, tree)) continue;
    for (std::size_t other = 0; now[own] && other < before.size(); ++other) {
      const benchmark_program& old = baseline.programs[other].program;
      if (before[other] == now[own] && old.workload == program.workload &&
          old.reading == program.reading && old.prefix == program.prefix &&
          shown_name(old) == shown_name(program))
        same.insert(candidate.programs[own].position);
    }
  }
  return same;
}

}  // namespace perfcheck
