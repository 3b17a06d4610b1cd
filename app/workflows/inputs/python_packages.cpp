#include "app/workflows/inputs/python_packages.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <fstream>

#include "harness/binary/elf_file.hpp"
#include "support/hash.hpp"

namespace perfcheck {
namespace {

// PEP 610 has an installer say where a package came from.
std::filesystem::path origin_in(const std::filesystem::path& metadata) {
  static const RE2 local_folder{R"re("url"\s*:\s*"file://([^"]*)")re"};
  const mapped_file file{metadata / "direct_url.json"};
  std::string url;
  if (file.bytes().find("dir_info") == std::string_view::npos ||
      !RE2::PartialMatch(file.bytes(), local_folder, &url))
    return {};
  for (std::size_t at = 0; (at = url.find('%', at)) != url.npos && at + 2 < url.size(); ++at) {
    const long byte = std::strtol(url.substr(at + 1, 2).c_str(), nullptr, 16);
    url.replace(at, 3, 1, static_cast<char>(byte));
  }
  std::error_code gone;
  return weakly_canonical(std::filesystem::path{url}, gone);
}

python_package read_package(const std::filesystem::path& metadata) {
  const std::string stem = metadata.stem();  // NAME-VERSION
  const std::size_t dash = stem.find('-');
  python_package package{normal_package_name(stem.substr(0, dash)),
                         dash == stem.npos ? "" : stem.substr(dash + 1), metadata,
                         origin_in(metadata)};
  std::string contents;
  std::ifstream record{metadata / "RECORD"};
  for (std::string line; std::getline(record, line);) {  // PATH,HASH,SIZE
    const std::size_t size = line.rfind(',');
    std::string path = line.substr(0, line.rfind(',', size - 1));
    if (size == line.npos || path.ends_with(".pyc")) continue;
    if (path.size() > 1 && path.front() == '"') path = path.substr(1, path.size() - 2);
    // Scripts name their environment, and the metadata its installer.
    if (!path.starts_with("..") && path.find(".dist-info/") == path.npos)
      contents += line.substr(0, size);
    package.files.push_back(std::move(path));
  }
  package.digest = hash_text(contents);
  return package;
}

}  // namespace

std::string normal_package_name(std::string name) {
  std::ranges::transform(name, name.begin(), [](unsigned char c) {
    return static_cast<char>(c == '_' || c == '.' ? '-' : std::tolower(c));
  });
  return name;
}

std::optional<std::filesystem::path> site_folder_of(const std::filesystem::path& file) {
  const std::string& text = file.native();
  for (const std::string_view name : {"/site-packages/", "/dist-packages/"}) {
    if (const std::size_t at = text.rfind(name); at != text.npos)
      return text.substr(0, at + name.size() - 1);
  }
  return std::nullopt;
}

bool is_package_metadata(const std::filesystem::path& file) {
  static const RE2 name{R"(\.(?:dist|egg)-info(?:/|$)|-packages/[^/]*\.pth$|/pyvenv\.cfg$|)"
                        R"(/__editable__\w*\.py$|-packages/_\w+_editable\.py$)"};
  return RE2::PartialMatch(file.native(), name);
}

bool is_in_python_environment(const std::filesystem::path& file) {
  if (site_folder_of(file)) return true;
  for (auto folder = file.parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    std::error_code unreachable;
    if (exists(folder / ".git", unreachable)) return false;  // a project may lie in one
    if (exists(folder / "pyvenv.cfg", unreachable) || exists(folder / "conda-meta", unreachable))
      return true;
  }
  return false;
}

const python_packages::site_index& python_packages::index_of(
    const std::filesystem::path& site) const {
  const auto [entry, is_new] = sites_.try_emplace(site);
  site_index& index = entry->second;
  if (!is_new) return index;
  std::error_code unreadable;
  for (const auto& each : std::filesystem::directory_iterator{site, unreadable}) {
    if (each.path().extension() == ".dist-info") index.packages.push_back(read_package(each));
  }
  std::ranges::sort(index.packages, {}, &python_package::metadata);
  for (const python_package& package : index.packages) {
    for (const std::string& file : package.files) index.owners.emplace(file, &package);
  }
  return index;
}

const std::vector<python_package>& python_packages::in(const std::filesystem::path& site) const {
  return index_of(site).packages;
}

const python_package* python_packages::owner_of(const std::filesystem::path& file) const {
  const auto site = site_folder_of(file);
  if (!site) return nullptr;
  const auto& owners = index_of(*site).owners;
  const auto found = owners.find(std::string_view{file.native()}.substr(site->native().size() + 1));
  return found == owners.end() ? nullptr : found->second;
}

}  // namespace perfcheck
