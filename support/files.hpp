#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace perfcheck {

// Reads a file or pipe, and refuses one of more than `limit_bytes`.
std::string read_file(const std::filesystem::path& path,
                      std::size_t limit_bytes = std::size_t{1} << 30);

// Replaces the file whole or not at all, and creates the folders above it.
void write_file(const std::filesystem::path& path, std::string_view content);
// The same, for content too large to hold: `fill` writes it to a descriptor.
void write_file(const std::filesystem::path& path, const std::function<void(int)>& fill);

// Writes every byte to an open descriptor. `name` is for the error message.
void write_all(int file, std::string_view content, const std::string& name);

// With all that it holds, read-only folders too. It may be absent.
void remove_folder(const std::filesystem::path& folder);

// A private folder that goes, with its contents, when this does.
class temporary_folder {
 public:
  temporary_folder();
  ~temporary_folder();
  temporary_folder(const temporary_folder&) = delete;
  temporary_folder& operator=(const temporary_folder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace perfcheck
