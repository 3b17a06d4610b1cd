#include "support/file_watch.hpp"

#include <fcntl.h>
#include <re2/re2.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>
#include <tuple>

#include "support/error.hpp"
#include "support/file_watcher.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

// PEP 552 has a kind of bytecode that Python never holds against its source.
bool is_unchecked_and_older(const std::filesystem::path& bytecode,
                            const std::filesystem::path& source) {
  std::error_code absent;
  if (last_write_time(bytecode, absent) >= last_write_time(source, absent) || absent) return false;
  std::ifstream header{bytecode, std::ios::binary};
  return header.seekg(4).get() == 1;
}

// Python reads `x.cpython-312.pyc` in place of `x.py`. It lies in `__pycache__` beside that, or
// under PYTHONPYCACHEPREFIX at the source's whole path.
std::filesystem::path source_or_self(const std::filesystem::path& file) {
  if (file.extension() != ".pyc") return file;
  const std::string name = file.filename();
  const std::string source = name.substr(0, name.find('.')) + ".py";
  const std::string folder = file.parent_path();
  if (folder.ends_with("/__pycache__")) {
    const std::filesystem::path beside = file.parent_path().parent_path() / source;
    return is_unchecked_and_older(file, beside) ? file : beside;
  }
  for (auto at = folder.find('/', 1); at != folder.npos; at = folder.find('/', at + 1)) {
    std::filesystem::path mirrored = folder.substr(at) + "/" + source;
    if (std::error_code absent; exists(mirrored, absent)) return mirrored;
  }
  return file;
}

// A program opens thousands of files in a few folders.
class link_resolver {
 public:
  // Only the links on the way to it, and not one that it is itself.
  std::filesystem::path name_of(const std::filesystem::path& path) {
    std::error_code unreachable;
    const auto [folder, is_new] = folders_.try_emplace(path.parent_path());
    if (is_new) folder->second = weakly_canonical(path.parent_path(), unreachable);
    return (folder->second / path.filename()).lexically_normal();
  }

  std::filesystem::path target_of(const std::filesystem::path& path) {
    std::error_code unreachable;
    const std::filesystem::path file = name_of(path);
    return is_symlink(file, unreachable) ? weakly_canonical(file, unreachable) : file;
  }

 private:
  std::map<std::string, std::filesystem::path> folders_;
};

bool has_changed_since(const std::filesystem::path& file, const std::timespec& time) {
  struct stat status {};
  return stat(file.c_str(), &status) != 0 ||
         std::tie(status.st_ctim.tv_sec, status.st_ctim.tv_nsec) >=
             std::tie(time.tv_sec, time.tv_nsec);
}

// A server that the program started has ended with it.
bool still_listens(const std::filesystem::path& server, const std::timespec& start) {
  if (!server.native().starts_with(':')) {
    std::error_code absent;
    return is_socket(server, absent) && !has_changed_since(server, start);
  }
  const RE2 listening{server.native() + " 0+:0000 0A "};
  return std::ranges::any_of(std::array{"/proc/net/tcp", "/proc/net/tcp6"}, [&](const char* table) {
    return std::filesystem::exists(table) && RE2::PartialMatch(read_file(table), listening);
  });
}

}  // namespace

bool file_uses::wrote(const std::filesystem::path& file) const {
  // A folder that was renamed into place brought its files along.
  for (auto path = file; !written.empty() && path.has_relative_path(); path = path.parent_path()) {
    if (written.contains(path)) return true;
  }
  return false;
}

path_set file_uses::inputs() const {
  path_set files = read;
  std::erase_if(files, [&](const std::filesystem::path& file) { return wrote(file); });
  return files;
}

watched_process::watched_process(file_watch& watch)
    : watch_(watch), log_(memfd_create("file uses", MFD_CLOEXEC)) {
  if (!log_ || fcntl(log_.get(), F_SETFL, O_APPEND) != 0)
    throw system_failure("cannot prepare to watch a program");
  clock_gettime(CLOCK_REALTIME_COARSE, &start_);  // the clock that dates files
}

void watched_process::attach() const { start_file_watcher(watch_, log_.get()); }

void watched_process::collect() {
  file_uses& uses = watch_.uses_;
  std::set<watch_event> seen;
  link_resolver resolved;
  for (const std::string& entry :
       split(read_file("/proc/self/fd/" + std::to_string(log_.get())), '\0')) {
    const auto event = static_cast<watch_event>(entry.front());
    const std::filesystem::path path = entry.substr(1);
    seen.insert(event);
    if (event == watch_event::read_in_step || event == watch_event::write_in_step) {
      build_step& step = uses.steps[std::stoi(path)];
      const std::filesystem::path file = entry.substr(entry.find(' ') + 1);
      if (event == watch_event::write_in_step) step.written.insert(resolved.name_of(file));
      if (event == watch_event::read_in_step)
        step.read.insert(resolved.target_of(source_or_self(file)));
    }
    if (event == watch_event::connect && still_listens(path, start_)) uses.called_server = true;
    if (event == watch_event::trespass) uses.trespass = path;
    if (event == watch_event::read || event == watch_event::update) {
      std::filesystem::path file = resolved.target_of(source_or_self(path));
      if (std::error_code absent; is_regular_file(file, absent)) uses.read.insert(std::move(file));
    }
    if (event == watch_event::read || event == watch_event::lookup) uses.sought.insert(path);
    if (event == watch_event::write ||
        (event == watch_event::update && has_changed_since(path, start_))) {
      // A link that was made is no change to the file that it leads to.
      uses.written.insert(resolved.name_of(path));
    }
  }
  was_hindered_ = seen.contains(watch_event::hindrance);
  uses.is_known = (uses.is_known || !watch_.has_watched_) && seen.contains(watch_event::attached) &&
                  !seen.contains(watch_event::blindness);
  watch_.has_watched_ = true;
}

}  // namespace perfcheck
