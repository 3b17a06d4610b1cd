#include "app/workflows/paired/builds/write_guard.hpp"

#include "app/workflows/inputs/file_kinds.hpp"

namespace perfcheck {

namespace fs = std::filesystem;

write_guard::write_guard(const built_place& place, const working_tree& tree, writer who)
    : place_(place.folder),
      root_(tree.root()),
      temporary_(weakly_canonical(fs::temp_directory_path())),
      who_(who) {}

bool write_guard::operator()(const fs::path& name, const fs::path& target) {
  std::error_code absent;
  if (is_within(target, place_) || is_machinery(target) || created_.wrote(target)) return false;
  // A large file of the user's is only linked, until it is to change.
  if (is_within(name, place_) && is_within(target, root_) && is_regular_file(target, absent))
    return !remove(name, absent) || !copy_file(target, name, absent);
  if (const auto site = site_folder_of(target))
    return !is_in_cache(target.lexically_relative(*site));
  const bool is_in_tree =
      is_within(target, root_) && !(is_within(temporary_, root_) && is_within(target, temporary_));
  if (is_in_cache(is_in_tree && is_in_cache(root_) ? target.lexically_relative(root_) : target))
    return false;
  if (is_in_tree && who_ == for_build) return true;
  if (!exists(symlink_status(target, absent))) created_.written.insert(target);
  return (who_ == for_build && is_symlink(target, absent)) ||
         (is_regular_file(target, absent) &&
          (is_code(target) || is_script(target) || is_compiled(target)));
}

}  // namespace perfcheck
