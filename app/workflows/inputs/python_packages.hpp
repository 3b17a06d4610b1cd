#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace perfcheck {

// An installed distribution, as its metadata describes it.
struct python_package {
  std::string name;  // in lower case, with `-` between its words
  std::string version;
  std::filesystem::path metadata;  // its .dist-info folder
  std::filesystem::path origin;    // the folder that it was installed from, if it was
  std::vector<std::string> files;  // relative to the site folder
  std::string digest;              // of what they held when they were installed
};

std::string normal_package_name(std::string name);

// The `site-packages` or `dist-packages` above a file.
std::optional<std::filesystem::path> site_folder_of(const std::filesystem::path& file);

// What only tells Python which packages there are, and where.
bool is_package_metadata(const std::filesystem::path& file);

// Whether it is anywhere in a virtual or a conda environment, or in a site folder.
bool is_in_python_environment(const std::filesystem::path& file);

// The packages of each site folder, read when it is first asked about.
class python_packages {
 public:
  const std::vector<python_package>& in(const std::filesystem::path& site) const;
  // Null for a file that no package lists.
  const python_package* owner_of(const std::filesystem::path& file) const;

 private:
  struct site_index {
    std::vector<python_package> packages;
    std::unordered_map<std::string_view, const python_package*> owners;
  };
  const site_index& index_of(const std::filesystem::path& site) const;

  mutable std::map<std::filesystem::path, site_index> sites_;
};

}  // namespace perfcheck
