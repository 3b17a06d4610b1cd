#pragma once

#include <cstddef>
#include <exception>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace perfcheck {

// The machine is at fault, as with a full disk, and no case or file. It is no `runtime_error`, so
// that it passes their handlers on its way to `main`, which exits with 2.
class machine_error : public std::exception {
 public:
  explicit machine_error(std::string message) : message_(std::move(message)) {}
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  std::string message_;
};

// Reads a file or pipe, and refuses one of more than `limit_bytes`.
std::string read_file(const std::filesystem::path& path,
                      std::size_t limit_bytes = std::size_t{1} << 30);

// Replaces the file whole or not at all, and creates the folders above it.
void write_file(const std::filesystem::path& path, std::string_view content);
// The same, for content too large to hold: `fill` writes it to a descriptor.
void write_file(const std::filesystem::path& path, const std::function<void(int)>& fill);

// Writes every byte to an open descriptor. `name` is for the error message.
void write_all(int file, std::string_view content, const std::string& name);

// Call this before blaming a program that failed, or left a file short, while it wrote to `folder`.
// Throws `machine_error` if no more can be written there, because of the disk, a quota, inodes or
// a limit on file sizes. The program may have removed what it wrote, so room is asked for a whole
// file: one of `bytes`, or of a few MiB.
void require_room_in(const std::filesystem::path& folder);
void require_room_in(const std::filesystem::path& folder, std::size_t bytes);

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
