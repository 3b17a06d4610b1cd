#include "app/project/work_folder.hpp"

#include "support/files.hpp"

namespace perfcheck {

std::filesystem::path work_folder(const project& here, const std::string& name) {
  const std::filesystem::path ours = here.root / ".perfcheck";
  if (!exists(ours / ".gitignore")) write_file(ours / ".gitignore", "*\n");
  create_directories(ours / name);
  return ours / name;
}

}  // namespace perfcheck
