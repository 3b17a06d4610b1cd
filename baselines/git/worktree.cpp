#include "baselines/git/worktree.hpp"

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

// Inside a git hook, these variables would send a checkout to the user's own index and tree.
process_result try_git_in(const std::filesystem::path& folder,
                          const std::vector<std::string>& arguments, std::string input = "") {
  // Not /dev/null, as Git LFS installs its hooks wherever git looks for them.
  const temporary_folder no_hooks;
  process_request request{
      .arguments = {"env", "-u", "GIT_DIR", "-u", "GIT_INDEX_FILE", "-u", "GIT_WORK_TREE", "git",
                    "-c", "core.hooksPath=" + no_hooks.path().string()},
      .directory = folder,
      .environment = {{"GIT_TERMINAL_PROMPT", "0"}},
      .input = std::move(input)};
  request.arguments.insert(request.arguments.end(), arguments.begin(), arguments.end());
  return run_process(request);
}

std::string git_in(const std::filesystem::path& folder, const std::vector<std::string>& arguments) {
  process_result result = try_git_in(folder, arguments);
  if (result.succeeded()) return std::move(result.out);
  throw user_error("git " + arguments.front() + " failed in " + folder.string() + ": " +
                   result.complaint());
}

// Makes `copy` a checkout of `commit` that borrows the objects of the repository at `source`, if
// they suffice. `git clone --shared` will not do: of a shallow repository it takes only what the
// branches reach, and it refuses a submodule that `safe.directory` does not name. Only paths and
// tags are read from `source`, so nothing that its configuration names is run.
bool check_out_borrowed(const std::filesystem::path& source, const std::filesystem::path& copy,
                        const std::string& commit) {
  create_directories(copy);  // a sparse checkout may have left it out
  const std::string lender = "--git-dir=" + (source / ".git").string();
  const process_result layout =
      try_git_in(copy, {lender, "rev-parse", "--show-object-format", "--git-common-dir"});
  if (!layout.succeeded()) return false;
  const std::vector<std::string> answers = split(layout.out, '\n');
  const std::filesystem::path store = copy / answers.at(1);

  git_in(copy, {"init", "--quiet", "--object-format=" + answers.at(0)});
  write_file(copy / ".git/objects/info/alternates", (store / "objects").string() + "\n");
  if (exists(store / "shallow")) copy_file(store / "shallow", copy / ".git/shallow");
  // Git LFS fetches from the origin, and builds ask `git describe` for their version.
  git_in(copy, {"remote", "add", "origin", source});
  const process_result tags = try_git_in(
      copy, {lender, "for-each-ref", "--format=create %(refname) %(objectname)", "refs/tags"});
  try_git_in(copy, {"update-ref", "--stdin"}, tags.out);

  // Unlike `checkout`, `reset` fails on the files that a partial clone lacks.
  if (try_git_in(copy, {"update-ref", "--no-deref", "HEAD", commit}).succeeded() &&
      try_git_in(copy, {"reset", "--quiet", "--hard"}).succeeded()) {
    return true;
  }
  remove_all(copy);
  create_directory(copy);
  return false;
}

void add_submodules(const std::filesystem::path& source, const std::filesystem::path& copy) {
  if (!exists(copy / ".gitmodules")) return;
  // An entry reads "160000 <commit> 0\t<path>".
  for (const std::string& entry : split(git_in(copy, {"ls-files", "--stage", "-z"}), '\0')) {
    if (!entry.starts_with("160000 ")) continue;
    const std::string commit = split(entry, ' ').at(1);
    const std::string path = entry.substr(entry.find('\t') + 1);
    if (check_out_borrowed(source / path, copy / path, commit)) {
      add_submodules(source / path, copy / path);
    } else {
      git_in(copy, {"submodule", "update", "--init", "--recursive", "--", path});
    }
  }
}

}  // namespace

void add_worktree(const repository& git, const std::string& commit,
                  const std::filesystem::path& folder) {
  git_in(git.root(), {"worktree", "add", "--quiet", "--force", "--detach", folder, commit});
  add_submodules(git.root(), folder);
}

void remove_worktree(const repository& git, const std::filesystem::path& folder) {
  remove_folder(folder);
  // Twice, for a checkout that was cut short and is still locked.
  try_git_in(git.root(), {"worktree", "remove", "--force", "--force", folder});
}

}  // namespace perfcheck
