#include "app/workflows/inputs/working_tree.hpp"

#include <re2/re2.h>
#include <sys/stat.h>

#include <algorithm>

#include "app/workflows/inputs/file_kinds.hpp"
#include "harness/binary/elf_file.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

// The first `name = …` of a package's description is its own, as authors come later.
std::set<std::string> package_names_in(const path_set& folders) {
  static const RE2 assignment{R"re((?m)(?:^|setup\()\s*name\s*=\s*["']?([\w.-]+))re"};
  std::set<std::string> names;
  for (const std::filesystem::path& folder : folders) {
    for (const char* description : {"pyproject.toml", "setup.cfg", "setup.py"}) {
      const mapped_file file{folder / description};
      if (std::string name; RE2::PartialMatch(file.bytes(), assignment, &name))
        names.insert(normal_package_name(name));
    }
  }
  return names;
}

std::string reversed(const std::string& text) { return {text.rbegin(), text.rend()}; }

}  // namespace

std::filesystem::path tree_ledger_file(const project& here) {
  return here.root / ".perfcheck/last-build";
}

working_tree::working_tree(const project& here)
    : here_(here),
      root_(canonical(here.git ? here.git->root() : here.root)),
      builds_(tree_ledger_file(here)),
      tracked_(listed({"ls-files", "-z", "--recurse-submodules"})),
      untracked_(others("--no-empty-directory")),
      package_names_(package_names_in({root_, here.root, here.root / "python"})) {
  for (const std::filesystem::path& file : tracked_) backwards_.insert(reversed(file));
}

path_set working_tree::listed(std::vector<std::string> arguments) const {
  path_set files;
  if (!here_.git) return files;
  for (const std::string& name : split(here_.git->output(std::move(arguments)), '\0'))
    files.insert(root_ / (name.ends_with('/') ? name.substr(0, name.size() - 1) : name));
  return files;
}

path_set working_tree::others(const std::string& flag) const {
  const std::string list = "ls-files -z --others --exclude-standard --directory " + flag;
  path_set found = listed(split(list, ' '));
  if (!here_.git || !exists(root_ / ".gitmodules")) return found;
  // Each submodule's names follow its own, which has a slash before it.
  const process_result inner = here_.git->run({"submodule", "--quiet", "foreach", "--recursive",
                                               R"(printf '/%s\0' "$displaypath"; git )" + list});
  std::filesystem::path folder;
  for (const std::string& name : split(inner.out, '\0')) {
    if (name.starts_with('/')) {
      folder = root_ / name.substr(1);
    } else {
      found.insert(folder / name.substr(0, name.find_last_not_of('/') + 1));
    }
  }
  return found;
}

bool working_tree::holds(const std::filesystem::path& file) const {
  return root_.has_relative_path() && is_within(file, root_) &&
         (file.native() + "/").find("/.perfcheck/", root_.native().size()) == std::string::npos;
}

bool working_tree::tracks_below(const std::filesystem::path& folder) const {
  const auto first = tracked_.lower_bound(folder);
  return first != tracked_.end() && is_within(*first, folder);
}

bool working_tree::is_untracked(const std::filesystem::path& path) const {
  const auto next = untracked_.upper_bound(path);
  if (next == untracked_.begin() || !is_within(path, *std::prev(next))) return false;
  const std::filesystem::path& folder = *std::prev(next);
  if (path == folder) return true;
  // The folder may hold ignored files too.
  const auto [inner, is_new] = untracked_below_.try_emplace(folder);
  if (is_new) {
    const process_result files =
        here_.git->run({"-C", folder, "ls-files", "-z", "--others", "--exclude-standard"});
    for (const std::string& name : split(files.out, '\0')) inner->second.insert(folder / name);
  }
  const auto first = inner->second.lower_bound(path);
  return first != inner->second.end() && is_within(*first, path);
}

bool working_tree::was_built(const std::filesystem::path& file) const {
  if (tracked_.contains(file)) return false;
  if (builds_.at(tree_ledger::made).contains(file)) return true;
  for (auto each = file.parent_path(); holds(each) && each != root_; each = each.parent_path()) {
    if (is_named_for_outputs(each) && !tracks_below(each) && !site_folder_of(each)) return true;
  }
  const auto folder = build_folder_of(file);
  return folder && !tracks_below(*folder);
}

bool working_tree::holds_outputs(const std::filesystem::path& path) const {
  const ledger::table& made = builds_.at(tree_ledger::made);
  const auto inner = made.lower_bound(path / "");
  return was_built(path) || was_built(path / "any") ||
         (inner != made.end() && is_within(inner->first, path));
}

bool working_tree::is_untracked_source(const std::filesystem::path& file) const {
  return holds(file) && !tracked_.contains(file) && !is_cached(file) &&
         !is_in_python_environment(file) && file.filename() != config_file_name &&
         is_regular_file(file) && is_text(file) && !was_built(file) && is_untracked(file);
}

bool working_tree::is_cached(const std::filesystem::path& file) const {
  if (tracked_.contains(file)) return false;
  // Poetry keeps its environments in a cache, and a project may lie in one.
  if (const auto site = site_folder_of(file)) return is_in_cache(file.lexically_relative(*site));
  return is_in_cache(file) &&
         (!holds(file) || !is_in_cache(root_) || is_in_cache(file.lexically_relative(root_)));
}

bool working_tree::owns(const python_package& package) const {
  return package_names_.contains(package.name) ||
         (is_within(package.origin, root_) && tracks_below(package.origin));
}

bool working_tree::is_foreign(const std::filesystem::path& file) const {
  if (const python_package* package = packages_.owner_of(file)) return !owns(*package);
  return !site_folder_of(file) && !holds(file) && is_installed_by_system(file);
}

std::filesystem::path working_tree::nearest_namesake(const std::filesystem::path& file) const {
  const std::string wanted = reversed(file);
  std::string nearest;
  for (std::size_t end = 0; (end = wanted.find('/', end)) != wanted.npos;) {
    const std::string ending = wanted.substr(0, ++end);
    const auto found = backwards_.lower_bound(ending);
    if (found == backwards_.end() || !found->starts_with(ending)) break;
    nearest = *found;
  }
  return reversed(nearest);
}

std::filesystem::path working_tree::twin_of(const std::filesystem::path& file) const {
  const std::string ending = reversed("/" + file.filename().native());
  const auto [known, is_new] = twins_.try_emplace(ending);
  for (auto each = backwards_.lower_bound(ending);
       is_new && each != backwards_.end() && each->starts_with(ending); ++each)
    known->second.emplace(content_digest(reversed(*each)), reversed(*each));
  const auto twin = known->second.find(content_digest(file));
  return twin == known->second.end() ? "" : twin->second;
}

path_set working_tree::changed_since(const std::string& commit, const std::string& until) const {
  std::vector<std::string> words{
      "diff", "--name-only", "--no-renames", "-z", "--ignore-submodules=untracked", commit};
  if (!until.empty()) words.push_back(until);
  words.emplace_back("--");
  path_set changed;
  for (const std::filesystem::path& path : listed(std::move(words))) {
    // git names only the submodule, any of whose files may have changed.
    auto inner = tracked_.upper_bound(path);
    if (inner == tracked_.end() || !is_within(*inner, path)) changed.insert(path);
    for (; inner != tracked_.end() && is_within(*inner, path); ++inner) changed.insert(*inner);
  }
  return changed;
}

std::map<std::string, std::string> working_tree::edits() const {
  std::map<std::string, std::string> digests;
  if (!here_.git || !here_.git->resolve("HEAD")) return digests;
  for (const std::filesystem::path& file : changed_since("HEAD"))
    digests[file.lexically_relative(root_)] = edit_digest(file);
  return digests;
}

std::vector<std::string> working_tree::checked_out_at(const std::filesystem::path& file) const {
  struct stat status {};
  if (!here_.git || stat(file.c_str(), &status) != 0) return {};
  static const RE2 move{R"((\w+) HEAD@\{(\d+)\})"};
  std::vector<std::string> commits;
  const process_result log = here_.git->run(
      {"log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%H %gd", "HEAD"});
  for (const std::string& line : split(log.out, '\n')) {
    std::string commit;
    std::int64_t time = 0;
    if (!RE2::FullMatch(line, move, &commit, &time) || time > status.st_mtime) continue;
    commits.push_back(commit);
    if (time < status.st_mtime) return commits;
  }
  if (!commits.empty()) return commits;
  // The file is older than the clone, as a restored cache is.
  return split(here_.git
                   ->run({"rev-list", "-1", "--first-parent",
                          "--before=@" + std::to_string(status.st_mtime), "HEAD", "--"})
                   .out,
               '\n');
}

}  // namespace perfcheck
