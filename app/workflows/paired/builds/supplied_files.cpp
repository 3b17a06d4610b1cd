#include "app/workflows/paired/builds/supplied_files.hpp"

#include <re2/re2.h>

#include "app/project/cmake_cache.hpp"
#include "app/workflows/inputs/file_kinds.hpp"

namespace perfcheck {
namespace {

namespace fs = std::filesystem;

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

}  // namespace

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

}  // namespace perfcheck
