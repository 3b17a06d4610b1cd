#include "baselines/git/repository.hpp"

#include <algorithm>
#include <map>

#include "support/error.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

std::optional<std::string> answer_of(const process_result& result) {
  if (!result.succeeded()) return std::nullopt;
  return std::string{trim(result.out)};
}

}  // namespace

bool is_full_hash(const std::string& commit) {
  return commit.size() >= 40 && commit.find_first_not_of("0123456789abcdef") == std::string::npos;
}

std::optional<repository> repository::containing(const std::filesystem::path& folder) {
  const process_result result = repository{folder}.run({"rev-parse", "--show-toplevel"});
  if (const auto root = answer_of(result)) return repository{*root};
  if (result.err.find("not a git repository") != std::string::npos) return std::nullopt;
  // Such as dubious ownership in a CI container: carrying on would key results to no commit.
  throw user_error("git cannot read this repository: " + result.complaint());
}

repository repository::with_project_at(const std::filesystem::path& folder) const {
  repository same{root_};
  if (folder != root_) same.project_prefix_ = folder.lexically_relative(root_) / "";
  return same;
}

process_result repository::run(std::vector<std::string> arguments, std::string input) const {
  arguments.insert(arguments.begin(), "git");
  return run_process({.arguments = std::move(arguments),
                      .directory = root_,
                      .environment = {{"LC_ALL", "C"}, {"GIT_OPTIONAL_LOCKS", "0"}},
                      .input = std::move(input)});
}

std::string repository::output(std::vector<std::string> arguments, std::string input) const {
  const std::string subcommand = arguments.front();
  process_result result = run(std::move(arguments), std::move(input));
  if (result.succeeded()) return std::move(result.out);
  throw user_error("git " + subcommand + " failed: " + result.complaint());
}

std::optional<std::string> repository::resolve(const std::string& ref) const {
  for (const std::string& name : {ref, "origin/" + ref}) {
    auto hash = answer_of(
        run({"rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}"}));
    if (hash) return hash;
  }
  return std::nullopt;
}

bool repository::is_branch(const std::string& ref) const {
  if (ref == "HEAD" || ref == "@") return false;
  for (const std::string& name : {ref, "origin/" + ref}) {
    const auto full = answer_of(run(
        {"rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", name}));
    if (full) return full->starts_with("refs/heads/") || full->starts_with("refs/remotes/");
  }
  return false;
}

std::optional<std::string> repository::current_branch() const {
  auto branch = answer_of(run({"branch", "--show-current"}));
  return branch == "" ? std::nullopt : branch;
}

bool repository::is_dirty() const {
  return !output({"status", "--porcelain", "--untracked-files=no"}).empty();
}

bool repository::is_shallow() const {
  return answer_of(run({"rev-parse", "--is-shallow-repository"})) == "true";
}

std::optional<std::string> repository::merge_base(const std::string& one,
                                                  const std::string& other) const {
  return answer_of(run({"merge-base", "--end-of-options", one, other}));
}

std::vector<std::string> repository::first_parents(const std::string& commit) const {
  return split(output({"rev-list", "--first-parent", "--end-of-options", commit, "--"}), '\n');
}

std::vector<std::string> repository::ancestors(const std::string& commit) const {
  return split(output({"rev-list", "--end-of-options", commit, "--"}), '\n');
}

std::optional<std::string> repository::file_at(const std::string& commit,
                                               const std::string& path) const {
  process_result result = run({"cat-file", "blob", commit + ":" + project_prefix_ + path});
  if (!result.succeeded()) return std::nullopt;
  return std::move(result.out);
}

std::vector<file_version> repository::versions_at(const std::vector<std::string>& commits,
                                                  const std::string& path) const {
  std::string asked;
  for (const std::string& commit : commits) {
    const std::string name = is_full_hash(commit) ? commit : std::string(40, '0');
    asked += name + "\n" + name + ":" + project_prefix_ + path + "\n";
  }
  // Two lines a commit, each of them an object's id or a name and "missing".
  const std::vector<std::string> ids =
      split(output({"cat-file", "--batch-check=%(objectname)"}, asked), '\n');
  const auto is_missing = [](const std::string& id) { return id.ends_with("missing"); };
  std::map<std::string, std::shared_ptr<std::string>> contents;
  std::vector<file_version> versions;
  std::vector<std::string*> to_read;
  asked.clear();
  for (std::size_t i = 0; i < commits.size(); ++i) {
    const std::string id = is_missing(ids.at(2 * i + 1)) ? "" : ids[2 * i + 1];
    const auto [entry, is_new] = contents.try_emplace(id, std::make_shared<std::string>());
    versions.push_back(is_missing(ids[2 * i]) ? nullptr : entry->second);
    if (!is_new || id.empty()) continue;
    asked += id + "\n";
    to_read.push_back(entry->second.get());
  }
  // Each answer is its size on a line, and then its content.
  const std::string answers = output({"cat-file", "--buffer", "--batch=%(objectsize)"}, asked);
  std::size_t start = 0;
  for (std::string* content : to_read) {
    const std::size_t end = answers.find('\n', start);
    *content = answers.substr(end + 1, std::stoull(answers.substr(start, end - start)));
    start = end + content->size() + 2;
  }
  return versions;
}

std::vector<path_commit> commit_path(const repository& git, const std::string& ancestor,
                                     const std::string& descendant) {
  std::map<std::string, path_commit> between;
  const std::string listing = git.output(
      {"rev-list", "--ancestry-path", "--format=%H %P%x09%s", ancestor + ".." + descendant, "--"});
  for (const std::string& line : split(listing, '\n')) {
    const std::size_t tab = line.find('\t');
    if (tab == std::string::npos) continue;  // rev-list's own "commit <hash>"
    const std::vector<std::string> hashes = split(line.substr(0, tab), ' ');
    between[hashes.front()] = {
        hashes.front(), {hashes.begin() + 1, hashes.end()}, line.substr(tab + 1)};
  }

  std::vector<path_commit> path;
  for (auto next = between.find(descendant); next != between.end();) {
    const std::vector<std::string>& parents = path.emplace_back(next->second).parents;
    const auto way = std::find_if(parents.begin(), parents.end(), [&](const std::string& parent) {
      return parent == ancestor || between.contains(parent);
    });
    next = way == parents.end() ? between.end() : between.find(*way);
  }
  std::reverse(path.begin(), path.end());
  return path;
}

}  // namespace perfcheck
