#include "support/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <random>

#include "support/descriptor.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"

namespace perfcheck {

namespace fs = std::filesystem;

namespace {

void throw_if_out_of_room(int error, const fs::path& folder) {
  if (error != ENOSPC && error != EDQUOT && error != EFBIG) return;
  std::error_code ignored;
  const fs::path temporary = fs::absolute(fs::temp_directory_path(ignored), ignored);
  const fs::path within = fs::absolute(folder).lexically_relative(temporary);
  const bool is_temporary = !within.empty() && *within.begin() != "..";
  const char* remedy = error == EFBIG ? "Raise the limit on file sizes (`ulimit -f`)" : "Make room";
  throw machine_error(fmt::format(
      "there is no room in {}: {}. {}{}",
      is_temporary ? "TMPDIR (" + temporary.string() + ")" : folder.string(), std::strerror(error),
      remedy, is_temporary && error != EFBIG ? ", or set TMPDIR to another folder" : ""));
}

// Gives errno, or 0. The bytes are random, as a file system may compress others to nothing.
int error_of_writing(int file, std::size_t bytes) {
  std::string block(std::size_t{1} << 20, '\0');
  std::ranges::generate(block, std::minstd_rand{std::random_device{}()});
  while (bytes > 0) {
    const ssize_t count = write(file, block.data(), std::min(bytes, block.size()));
    if (count < 0) return errno;
    bytes -= count;
  }
  return fsync(file) == 0 ? 0 : errno;  // NFS tells only now
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t limit_bytes) {
  const descriptor file{open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0)
    throw system_failure("cannot read " + path.string());
  const auto refuse_beyond_limit = [&](std::size_t bytes) {
    if (bytes <= limit_bytes) return;
    throw user_error(fmt::format("cannot read {}: it is larger than the limit of {} MiB",
                                 path.string(), limit_bytes >> 20));
  };
  refuse_beyond_limit(status.st_size);
  std::string content;
  content.reserve(status.st_size);
  char buffer[65536];
  while (const ssize_t count = read(file.get(), buffer, sizeof buffer)) {
    if (count < 0) throw system_failure("cannot read " + path.string());
    content.append(buffer, count);
    refuse_beyond_limit(content.size());
  }
  return content;
}

void write_all(int file, std::string_view content, const std::string& name) {
  while (!content.empty()) {
    const ssize_t count = write(file, content.data(), content.size());
    if (count < 0) throw system_failure("cannot write " + name);
    content.remove_prefix(count);
  }
}

void write_file(const fs::path& path, std::string_view content) {
  write_file(path, [&](int file) { write_all(file, content, path.string()); });
}

void write_file(const fs::path& path, const std::function<void(int)>& fill) {
  std::error_code ignored;  // whatever matters fails again, by name, in `open`
  const fs::file_status old = fs::status(path, ignored);
  if (exists(old) && !is_regular_file(old)) {  // such as /dev/stdout, which must not be replaced
    const descriptor file{open(path.c_str(), O_WRONLY | O_CLOEXEC)};
    if (!file) throw system_failure("cannot write " + path.string());
    return fill(file.get());
  }

  const fs::path target = exists(old) ? fs::canonical(path) : fs::absolute(path);
  fs::create_directories(target.parent_path(), ignored);
  const fs::path draft = target.parent_path() / (".perfcheck-draft-" + random_id());
  const descriptor file{open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)};
  if (!file) throw system_failure("cannot write " + path.string());
  try {
    if (exists(old)) fs::permissions(draft, old.permissions(), ignored);
    fill(file.get());
    if (fsync(file.get()) != 0 || rename(draft.c_str(), target.c_str()) != 0) {
      throw system_failure("cannot write " + path.string());
    }
  } catch (...) {
    fs::remove(draft, ignored);
    throw;
  }
}

void require_room_in(const fs::path& folder) { require_room_in(folder, std::size_t{4} << 20); }

void require_room_in(const fs::path& folder, std::size_t bytes) {
  std::string name = folder / ".perfcheck-probe-XXXXXX";
  const descriptor probe{mkostemp(name.data(), O_CLOEXEC)};
  if (!probe) return throw_if_out_of_room(errno, folder);
  unlink(name.c_str());
  throw_if_out_of_room(error_of_writing(probe.get(), bytes), folder);
}

void remove_folder(const fs::path& folder) {
  std::error_code ignored;  // whatever matters fails again, by name, in `remove_all`
  for (const auto& each : fs::recursive_directory_iterator{
           folder, fs::directory_options::skip_permission_denied, ignored}) {
    if (each.is_directory(ignored) && !each.is_symlink(ignored))
      fs::permissions(each, fs::perms::owner_all, fs::perm_options::add, ignored);
  }
  fs::remove_all(folder);
}

temporary_folder::temporary_folder() {
  std::string pattern = fs::absolute(fs::temp_directory_path() / "perfcheck-XXXXXX");
  if (mkdtemp(pattern.data()) == nullptr) {
    throw_if_out_of_room(errno, pattern);
    throw system_failure("cannot create " + pattern);
  }
  path_ = pattern;
}

temporary_folder::~temporary_folder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace perfcheck
