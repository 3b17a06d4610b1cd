#include "app/project/project.hpp"

#include "support/environment.hpp"
#include "support/files.hpp"

namespace perfcheck {
namespace {

std::filesystem::path project_folder_in(const repository& git) {
  for (auto inner = std::filesystem::current_path().lexically_relative(git.root());
       !inner.empty() && inner != "." && *inner.begin() != ".."; inner = inner.parent_path()) {
    if (exists(git.root() / inner / config_file_name)) return git.root() / inner;
  }
  return git.root();
}

}  // namespace

std::string read_config_text(const std::filesystem::path& root) {
  const std::filesystem::path path = root / config_file_name;
  return std::filesystem::exists(path) ? read_file(path, config_limit_bytes) : "";
}

project open_project(const std::optional<std::string>& database_flag) {
  project here{.database_flag = database_flag};
  here.git = repository::containing(std::filesystem::current_path());
  here.root = here.git ? project_folder_in(*here.git) : std::filesystem::current_path();
  if (here.git) here.git = here.git->with_project_at(here.root);
  here.config = parse_config(read_config_text(here.root), config_file_name);
  const auto chosen = database_flag ? database_flag : environment_variable("PERFCHECK_DB");
  here.database_path = chosen ? std::filesystem::absolute(*chosen)
                              : here.root / here.config.db.value_or(default_database);
  return here;
}

}  // namespace perfcheck
