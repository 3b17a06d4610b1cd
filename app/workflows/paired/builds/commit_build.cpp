#include "app/workflows/paired/builds/commit_build.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <filesystem>

#include "app/project/cmake_cache.hpp"
#include "app/workflows/inputs/file_kinds.hpp"
#include "app/workflows/inputs/run_inputs.hpp"
#include "app/workflows/inputs/tree_build.hpp"
#include "app/workflows/paired/builds/build_cache.hpp"
#include "app/workflows/paired/builds/same_code.hpp"
#include "app/workflows/paired/builds/write_guard.hpp"
#include "baselines/git/worktree.hpp"
#include "support/console.hpp"
#include "support/files.hpp"
#include "support/secrets.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

namespace fs = std::filesystem;

// A commit's checkout lacks what git ignores: data, an unpacked SDK, a build's local settings. It
// gets the user's, but no cache and nothing that a build has made.

constexpr std::uintmax_t largest_copy = std::uintmax_t{4} << 20;
constexpr std::size_t most_files_in_a_copy = 2000;

bool is_no_input(const fs::path& path, const working_tree& tree) {
  static const RE2 output_file{R"(.*\.(?:o|obj|d|pyc|gcda))"};
  static const RE2 own_folder{R"(\.git|\.perfcheck|perfcheck-results.*)"};
  if (tree.is_cached(path) || tree.builds().at(tree_ledger::made).contains(path) ||
      path.native().starts_with(tree.here().database_path.native()))
    return true;
  std::error_code unreadable;
  if (!is_directory(path, unreadable)) return RE2::FullMatch(path.filename().native(), output_file);
  const auto has = [&](const char* name) { return exists(path / name, unreadable); };
  // A Python environment gets a counterpart of its own.
  if (has("pyvenv.cfg") || has("conda-meta") || has(".rustc_info.json") || has("meson-private"))
    return true;
  if (!has("CMakeCache.txt"))
    return is_named_for_outputs(path) || RE2::FullMatch(path.filename().native(), own_folder);
  const fs::path sources =
      read_cmake_cache(path / "CMakeCache.txt")["CMAKE_HOME_DIRECTORY:INTERNAL"];
  return tree.tracks_below(weakly_canonical(sources, unreadable));
}

// The files that stand for an entry; the folder itself if it has too many.
std::vector<fs::path> parts_of(const fs::path& entry, const working_tree& tree) {
  std::error_code unreadable;
  if (is_symlink(entry) || !is_directory(entry, unreadable)) return {entry};
  std::vector<fs::path> parts;
  for (fs::recursive_directory_iterator each{entry, unreadable}, end; each != end;
       each.increment(unreadable)) {
    if (is_no_input(each->path(), tree)) {
      each.disable_recursion_pending();
    } else if (each->is_symlink() || !each->is_directory() || fs::is_empty(*each, unreadable)) {
      parts.push_back(each->path());
    }
    if (parts.size() > most_files_in_a_copy) return {entry};
  }
  return parts;
}

// What cannot be read is left out, as the user's own programs cannot read it either.
void supply_one(const fs::path& from, const fs::path& to, const built_place& place,
                const working_tree& tree) {
  std::error_code unreadable;
  create_directories(to.parent_path(), unreadable);
  if (is_symlink(from)) {
    const fs::path target = weakly_canonical(from, unreadable);
    create_symlink(
        tree.holds(target) ? place.checkout / target.lexically_relative(tree.root()) : target, to,
        unreadable);
  } else if (is_directory(from) && fs::is_empty(from, unreadable)) {
    create_directory(to, unreadable);
  } else if (is_regular_file(from) && file_size(from) <= largest_copy) {
    if (copy_file(from, to, unreadable)) last_write_time(to, last_write_time(from));
  } else {
    create_symlink(from, to, unreadable);
  }
}

// The ignored files and folders that could be inputs.
path_set ignored_inputs(const working_tree& tree) {
  path_set entries;
  fs::path last;
  for (const fs::path& path : tree.others("--ignored")) {
    // git also lists the files of a folder that holds nothing else.
    if (is_within(path, last)) continue;
    last = path;
    if (!is_no_input(path, tree)) entries.insert(path);
  }
  return entries;
}

// Brings the place's copies of them up to date, and lists them in its ledger. A large file or
// folder is linked.
void supply_ignored_files(built_place& place, const path_set& ignored, const working_tree& tree) {
  ledger::table& supplied = place.record[place_ledger::supplied];
  std::map<fs::path, fs::path> originals;
  for (const fs::path& entry : ignored) {
    if (is_within(place.folder, entry)) continue;
    for (const fs::path& part : parts_of(entry, tree))
      originals[place.checkout / part.lexically_relative(tree.root())] = part;
  }
  std::erase_if(supplied, [&](const auto& each) {
    const auto original = originals.find(each.first);
    if (original != originals.end() && stamp_of(original->second) == each.second) return false;
    std::error_code in_use;
    fs::remove(each.first, in_use);
    return true;
  });
  for (const auto& [copy, original] : originals) {
    if (std::error_code absent; exists(symlink_status(copy, absent))) continue;
    supply_one(original, copy, place, tree);
    supplied[copy] = stamp_of(original);
    if (is_symlink(copy) && !is_symlink(original) && is_regular_file(original))
      place.record[place_ledger::linked][copy];
  }
}

// Of the user's ignored files and folders: what the build took for inputs, and for its outputs.
constexpr const char* entries_table = "ignored";
constexpr const char* input_mark = "input";
constexpr const char* output_mark = "output";

std::string first_error_line(const std::string& log) {
  const std::vector<std::string> lines = split(log, '\n');
  const auto error = std::find_if(lines.begin(), lines.end(), [](const std::string& line) {
    return line.find("error") != std::string::npos || line.find("Error") != std::string::npos;
  });
  if (lines.empty()) return "";
  return fmt::format(": {:.300}",
                     trim(without_secrets(error == lines.end() ? lines.back() : *error)));
}

void check_out(const built_place& place, const build_order& order, const working_tree& tree) {
  const repository& git = *tree.here().git;
  remove_worktree(git, place.checkout);
  for (const fs::path& each : path_set{fs::directory_iterator{place.folder}, {}}) {
    if (is_directory(each)) remove_folder(each);
  }
  try {
    add_worktree(git, order.commit, place.checkout);
  } catch (const user_error& cause) {
    throw unbuildable_error(
        fmt::format("{:.10} cannot be checked out: {}", order.commit, cause.what()));
  }
  for (const fs::path& edit : order.edits) {
    const fs::path own = place.checkout / edit.lexically_relative(tree.root());
    remove_all(own);
    create_directories(own.parent_path());
    if (exists(symlink_status(edit))) copy(edit, own, fs::copy_options::copy_symlinks);
  }
  if (!is_directory(place.checkout / git.project_prefix())) {
    throw unbuildable_error(
        fmt::format("{:.10} has no folder {}", order.commit, git.project_prefix()));
  }
}

path_set inputs_among_ignored(const built_place& place, const working_tree& tree) {
  path_set ignored = ignored_inputs(tree);
  std::erase_if(ignored, [&](const fs::path& entry) {
    return place.record.value(entries_table, entry) == output_mark;
  });
  return ignored;
}

// Finds the ignored entries that the build wrote over. Returns whether they may have swayed it.
bool mark_outputs(built_place& place, const path_set& ignored, const file_uses& uses,
                  const working_tree& tree) {
  bool was_swayed = false;
  for (const fs::path& entry : ignored) {
    const fs::path copy = place.checkout / entry.lexically_relative(tree.root());
    const auto has_supplied = [&](const path_set& files) {
      auto file = files.lower_bound(copy);
      while (file != files.end() && is_within(*file, copy) && !place.was_supplied(*file)) ++file;
      return file != files.end() && is_within(*file, copy);
    };
    // A large folder is only linked, so the build is stopped when it writes there.
    const bool was_stopped = is_within(uses.trespass, entry);
    const bool is_output = was_stopped || has_supplied(uses.written);
    place.record[entries_table][entry] = is_output ? output_mark : input_mark;
    was_swayed |= is_output && (was_stopped || is_directory(entry) || has_supplied(uses.read));
  }
  return was_swayed;
}

void note_uses(built_place& place, const file_uses& uses, const working_tree& tree) {
  for (const fs::path& file : uses.written) {
    place.record[place_ledger::supplied].erase(file);
    if (stamp_of(file) != "absent") place.record[place_ledger::made][file];
  }
  const auto is_lasting = [&](const fs::path& path) {
    return !is_machinery(path) && !uses.wrote(path) &&
           (is_within(path, place.folder) ? !is_in_cache(path.lexically_relative(place.folder))
                                          : !tree.is_cached(path));
  };
  for (const fs::path& file : uses.read) {
    if (is_lasting(file)) place.record[place_ledger::read][file];
  }
  for (const path_set* paths : {&uses.read, &uses.sought}) {
    for (const fs::path& path : *paths) {
      if (is_lasting(path.lexically_normal()))
        place.record[place_ledger::stamps][path] = stamp_of(path);
    }
  }
  if (uses.is_known) place.record[place_ledger::stamps]["/"] = stamp_of("/");
}

// What cannot be stopped, or is no code, is put right by the user's own build.
void restore_users_build(const built_place& place, const file_uses& uses,
                         const working_tree& tree) {
  const auto is_users = [&](const fs::path& file) {
    return !is_within(file, place.folder) && file.extension() != ".log" &&
           tree.builds().at(tree_ledger::made).contains(file);
  };
  if (!uses.is_known || std::ranges::any_of(uses.written, is_users)) build_project(tree.here(), {});
}

unbuildable_error failure_of(const build_order& order, const process_result& result,
                             const file_uses& uses, const fs::path& log) {
  if (!uses.trespass.empty()) {
    return unbuildable_error{fmt::format(
        "the build of {:.10} was stopped before it could write {}, which your own code uses too; "
        "have `build` write inside the repository, by relative paths, and have the programs run "
        "from there",
        order.commit, uses.trespass.string())};
  }
  return unbuildable_error{fmt::format(
      "{:.10} does not build in a fresh checkout: the build command {}{} (see {})", order.commit,
      result.describe(), first_error_line(result.out + result.err), log.string())};
}

}  // namespace

void build_in(built_place& place, const build_order& order, const working_tree& tree,
              const std::vector<python_environment>& pythons) {
  print_note(fmt::format("building {:.10} in {}", order.commit, place.folder.string()));
  const fs::path folder = (place.checkout / tree.here().git->project_prefix()).parent_path();
  const relocation moved{tree, place, pythons};
  // An ignored file that turns out to be a stale output means another try, without it.
  for (ledger::table entries;; entries = place.record.at(entries_table)) {
    place.record = {};
    place.record[entries_table] = entries;
    check_out(place, order, tree);
    const path_set ignored = inputs_among_ignored(place, tree);
    supply_ignored_files(place, ignored, tree);
    for (const python_environment& python : pythons) make_counterpart(python, moved);
    if (order.command.empty()) return note_uses(place, {.is_known = true}, tree);

    file_watch watch;
    watch.sees_steps = true;
    watch.forbids_writing = write_guard{place, tree, write_guard::for_build};
    const process_result result =
        run_build(prepare_cmake_folder(order.cmake, folder, moved) + moved(order.command), folder,
                  moved.environment(), process_output::capture_tail, watch);
    if (mark_outputs(place, ignored, watch.uses(), tree)) continue;
    write_file(place.folder / "build.log", without_secrets(result.out + result.err));
    restore_users_build(place, watch.uses(), tree);
    if (!result.succeeded() || !watch.uses().trespass.empty())
      throw failure_of(order, result, watch.uses(), place.folder / "build.log");
    note_build_steps(place, watch.uses());
    return note_uses(place, watch.uses(), tree);
  }
}

bool is_up_to_date(built_place& place, const working_tree& tree) {
  const ledger::table& stamps = place.record.at(place_ledger::stamps);
  if (!stamps.contains("/") || !exists(place.checkout)) return false;
  const path_set ignored = inputs_among_ignored(place, tree);
  supply_ignored_files(place, ignored, tree);
  // A pattern finds a file without asking for it by name.
  const auto could_be_found = [&](const fs::path& entry) {
    return stamps.size() > 1 && place.record.value(entries_table, entry).empty() &&
           (is_code(entry) || is_directory(entry));
  };
  return std::ranges::none_of(ignored, could_be_found) &&
         std::ranges::all_of(stamps,
                             [](auto& each) { return stamp_of(each.first) == each.second; });
}

}  // namespace perfcheck
