#include "app/workflows/inputs/run_inputs.hpp"

#include <fmt/format.h>
#include <re2/re2.h>
#include <sys/stat.h>

#include <algorithm>
#include <chrono>

#include "app/workflows/inputs/build_systems.hpp"
#include "app/workflows/inputs/file_kinds.hpp"
#include "app/workflows/inputs/stale_code.hpp"
#include "support/hash.hpp"

namespace perfcheck {
namespace {

constexpr std::size_t most_files_named_in_a_folder = 10;

// Sorts a program's inputs into the project's own files and its dependencies.
class input_sorter {
 public:
  input_sorter(const working_tree& tree, const built_place* place, path_set alike = {})
      : tree_(tree), place_(place), alike_(std::move(alike)) {}

  program_inputs sort(const path_set& files, const path_set& subjects,
                      std::map<std::string, std::string>& binaries) {
    own_.clear();
    found_.clear();
    loose_.clear();
    also_own_ = subjects;
    for (const auto& [copy, original] : copies_among(tree_, files)) {
      if (!tree_.holds(copy) && (place_ == nullptr || !is_within(copy, place_->folder)))
        also_own_.insert(copy);
    }
    for (const std::filesystem::path& file : files) add(file, binaries);
    for (const auto& [folder, inner] : loose_) {
      // A data set would fill the database with its names.
      const bool is_set = inner.size() > most_files_named_in_a_folder;
      for (const std::filesystem::path& file : inner)
        add_dependency(name_of_loose(is_set ? folder : file), {}, digest_of(file));
    }
    for (auto& [name, each] : found_) each.digest = hash_text(each.digest).substr(0, 8);
    return {.checkout = hash_text(fmt::to_string(fmt::join(own_, "\n"))).substr(0, 16),
            .dependencies = found_};
  }

 private:
  const std::string& digest_of(const std::filesystem::path& file, bool is_whole = false) {
    const auto [known, is_new] = digests_.try_emplace({file, is_whole});
    if (is_new) known->second = is_whole ? content_digest(file) : sampled_digest(file);
    return known->second;
  }

  // The same in every checkout.
  std::string name_of_loose(const std::filesystem::path& path) const {
    if (place_ != nullptr && is_within(path, place_->checkout))
      return path.lexically_relative(place_->checkout);
    if (tree_.holds(path)) return path.lexically_relative(tree_.root());
    return path.parent_path().filename() / path.filename();
  }

  void add_dependency(const std::string& name, const dependency& kind, const std::string& digest) {
    found_.try_emplace(name, kind).first->second.digest += digest;
  }

  bool is_own(const std::filesystem::path& file) const {
    if (const python_package* package = tree_.packages().owner_of(file))
      return tree_.owns(*package) ||
             (place_ != nullptr && is_within(package->origin, place_->checkout));
    if (is_in_python_environment(file)) return false;
    if (place_ != nullptr) return place_->holds_own(file);
    if (tree_.tracked().contains(file) || tree_.builds().at(tree_ledger::made).contains(file))
      return true;
    if (!tree_.holds(file))
      return !tree_.is_foreign(file) && is_configured_from(file, tree_.root());
    return !is_common(file, tree_.here().config.common_libraries) &&
           (!tree_.here().git || tree_.was_built(file) || tree_.is_untracked(file) ||
            is_compiled(file));
  }

  void add(const std::filesystem::path& file, std::map<std::string, std::string>& binaries) {
    static const RE2 library{R"((.*\.so)(?:\.([\d.]+))?)"};
    const bool is_in_place = place_ != nullptr && is_within(file, place_->folder);
    // What is gone by now was a temporary file, such as the runner's plan.
    if (std::error_code gone; !exists(file, gone) || is_package_metadata(file) ||
                              (is_in_place ? is_in_cache(file.lexically_relative(place_->folder))
                                           : !tree_.tracked().contains(file) &&
                                                 (is_machinery(file) || tree_.is_cached(file))))
      return;
    if (is_own(file) || also_own_.contains(file)) {
      if (const std::string inner = name_of_loose(file); alike_.contains(inner)) {
        own_.insert(inner);
        return;
      }
      const bool is_binary = is_compiled(file);
      const std::string digest = is_binary ? hash_file(file) : digest_of(file, true);
      if (is_binary) binaries.try_emplace(file.filename(), digest);
      own_.insert(file.filename().string() + " " + digest);
    } else if (const auto site = site_folder_of(file)) {
      add_of_package(file, *site);
    } else if (file.native().find("/lib/python3") != std::string::npos ||
               (is_script(file) && is_in_python_environment(file))) {
      return;  // the interpreter stands for its library, and a package for its scripts
    } else if (std::string name, version;
               // A linker's script may have a library's name.
               RE2::FullMatch(file.filename().native(), library, &name, &version) &&
               is_compiled(file)) {
      add_dependency(name, {version}, digest_of(file));
    } else {
      loose_[file.parent_path()].insert(file);
    }
  }

  void add_of_package(const std::filesystem::path& file, const std::filesystem::path& site) {
    const python_package* package = tree_.packages().owner_of(file);
    if (package == nullptr) {
      const std::string name = file.lexically_relative(site).begin()->stem();
      return add_dependency(name, {.is_package = true}, digest_of(file));
    }
    // A file that was patched where it lies is newer than the list of its package.
    std::error_code gone;
    const bool is_patched = last_write_time(file, gone) - std::chrono::seconds{1} >
                            last_write_time(package->metadata / "RECORD", gone);
    add_dependency(package->name, {package->version, package->digest, true},
                   is_patched ? digest_of(file) : "");
  }

  const working_tree& tree_;
  const built_place* place_;
  path_set alike_;
  std::map<std::pair<std::filesystem::path, bool>, std::string> digests_;
  path_set also_own_;  // wherever they lie
  std::set<std::string> own_;
  std::map<std::string, dependency> found_;
  std::map<std::filesystem::path, path_set> loose_;  // by folder
};

// Empty if what the program measures is none of the project's.
path_set own_subject_of(const benchmark_program& program, const working_tree& tree) {
  const std::filesystem::path subject = weakly_canonical(subject_of(program));
  return tree.is_foreign(subject) || is_in_python_environment(subject) ? path_set{}
                                                                       : path_set{subject};
}

// The file of the working tree that one of the place's checkout is a copy of; any other as it is.
std::filesystem::path original_of(const std::filesystem::path& file, const working_tree& tree,
                                  const built_place* place) {
  const bool is_copy = place != nullptr && is_within(file, place->checkout);
  return is_copy ? tree.root() / file.lexically_relative(place->checkout) : file;
}

std::string source_changed_after(timestamp_us start, const std::vector<used_files>& programs,
                                 const working_tree& tree) {
  using namespace std::chrono;
  const auto since = file_clock::from_sys(sys_time<microseconds>{microseconds{start}});
  for (const used_files& each : programs) {
    for (const std::filesystem::path& file : each.uses.inputs()) {
      std::error_code gone;
      if (!tree.tracked().contains(file)) continue;
      // A date to come is that of another machine's clock.
      if (const auto time = last_write_time(file, gone); time > since && time <= file_clock::now())
        return "a change of " + file.filename().string() + " during the run";
    }
  }
  return "";
}

}  // namespace

bool built_place::was_supplied(const std::filesystem::path& file) const {
  return record.at(place_ledger::supplied).contains(file);
}

bool built_place::holds_own(const std::filesystem::path& file) const {
  return is_within(file, folder) && !was_supplied(file);
}

bool are_all_known(const std::vector<used_files>& programs) {
  return std::ranges::all_of(programs, [](const used_files& each) { return each.uses.is_known; });
}

void record_inputs(run_record& run, const std::vector<used_files>& programs,
                   const working_tree& tree, const built_place* place) {
  if (!are_all_known(programs)) {
    run.details.notes.emplace_back(
        "its inputs are unknown, as the programs could not be watched with ptrace");
    return;
  }
  std::map<std::string, file_uses> by_command;
  path_set subjects;
  for (const used_files& each : programs) {
    file_uses& uses = by_command[each.program.reading ? each.program.reading->name : ""];
    uses.read.merge(each.uses.inputs());
    subjects.merge(own_subject_of(each.program, tree));
    uses.called_server |= each.uses.called_server;
  }
  input_sorter sorter{tree, place};
  for (const auto& [command, uses] : by_command) {
    program_inputs own = sorter.sort(uses.read, subjects, run.details.binaries);
    // A server may have read any file of the commit for it.
    if (uses.called_server)
      own.checkout = hash_text(own.checkout + run.header.commit).substr(0, 16);
    auto like = std::ranges::find_if(run.details.inputs, [&](const program_inputs& other) {
      return !other.commands.empty() && other.checkout == own.checkout &&
             other.dependencies == own.dependencies;
    });
    if (like == run.details.inputs.end()) like = run.details.inputs.insert(like, std::move(own));
    if (!command.empty()) like->commands.push_back(command);
  }
}

std::vector<std::optional<program_inputs>> inputs_by_program(
    const std::vector<used_files>& programs, const working_tree& tree, const built_place* place,
    const path_set& alike) {
  input_sorter sorter{tree, place, alike};
  std::vector<std::optional<program_inputs>> found;
  for (const used_files& each : programs) {
    std::map<std::string, std::string> binaries;
    // A file that it read and then wrote may have differed.
    path_set files = each.uses.inputs();
    std::ranges::copy_if(each.uses.read, std::inserter(files, files.end()), [&](const auto& file) {
      return tree.tracked().contains(original_of(file, tree, place));
    });
    found.emplace_back();
    if (each.uses.is_known && !each.uses.called_server)
      found.back() = sorter.sort(files, own_subject_of(each.program, tree), binaries);
  }
  return found;
}

std::string change_of_inputs_since(const run_record& run, const std::vector<used_files>& programs,
                                   const working_tree& tree) {
  const auto& hashed = run.details.binaries;
  if (!are_all_known(programs)) return "inputs that could not be watched";
  for (const used_files& each : programs) {
    for (const std::filesystem::path& file :
         each.program.reading ? path_set{} : each.uses.inputs()) {
      struct stat status {};  // unlike its date, a file's time of change cannot be set back
      if (is_machinery(file) || tree.is_cached(file) || stat(file.c_str(), &status) != 0 ||
          status.st_ctim.tv_sec * 1'000'000 + status.st_ctim.tv_nsec / 1000 < run.header.date)
        continue;
      if (!hashed.contains(file.filename())) return "a change of " + file.filename().string();
    }
  }
  return "";
}

path_set untracked_sources_of(const std::vector<used_files>& programs, const working_tree& tree,
                              const built_place* place) {
  path_set files;
  for (const used_files& each : programs) {
    for (const std::filesystem::path& file : each.uses.inputs())
      files.insert(original_of(file, tree, place));
  }
  for (const auto& [path, nothing] : tree.builds().at(tree_ledger::untracked)) files.insert(path);
  std::erase_if(files, [&](const auto& file) { return !tree.is_untracked_source(file); });
  return files;
}

void check_run_of_tree(run_record& run, const std::vector<used_files>& programs,
                       const working_tree& tree, const built_place* place) {
  if (run.header.commit == unspecified_key) return;
  run.details.edits = tree.edits();
  const path_set untracked = untracked_sources_of(programs, tree, place);
  for (const std::filesystem::path& file : untracked)
    run.details.edits[file.lexically_relative(tree.root())] = edit_digest(file);
  if (!untracked.empty()) {
    run.header.dirty = true;
    run.details.notes.push_back(
        fmt::format("it read {}, which git does not track, so it is no baseline; commit that file, "
                    "or have git ignore it",
                    untracked.begin()->lexically_relative(tree.root()).string()));
  }
  if (run.header.disturbance.empty())
    run.header.disturbance = source_changed_after(run.header.date, programs, tree);
}

std::string edit_since(const working_tree& tree, const run_details& run) {
  std::map<std::string, std::string> edits = tree.edits();
  edits.insert(run.edits.begin(), run.edits.end());
  for (const auto& [path, any] : edits) {
    const std::filesystem::path file = tree.root() / path;
    if (file.filename() == config_file_name || is_documentation(file)) continue;
    if (!run.edits.contains(path) || run.edits.at(path) != edit_digest(file)) return path;
  }
  return "";
}

bool has_only_edits_of_build(const project& here, const run_details& run) {
  const working_tree tree{here};
  return !run.edits.empty() && std::ranges::all_of(run.edits, [&](const auto& edit) {
    return tree.builds().value(tree_ledger::rewritten, tree.root() / edit.first) == edit.second;
  });
}

bool has_edits_of(const working_tree& tree, const run_details& run) {
  const bool is_dirty = tree.here().git->is_dirty();
  if (run.edits.empty()) return is_dirty;  // nothing more is known of an imported run
  const auto is_untracked = [&](const auto& edit) {
    return tree.is_untracked(tree.root() / edit.first);
  };
  return (is_dirty || std::ranges::any_of(run.edits, is_untracked)) &&
         edit_since(tree, run).empty();
}

}  // namespace perfcheck
