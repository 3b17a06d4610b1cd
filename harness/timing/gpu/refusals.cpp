#include "harness/timing/gpu/refusals.hpp"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <link.h>

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "harness/binary/elf_file.hpp"
#include "harness/timing/gpu/cuda_handles.hpp"

namespace perfcheck {
namespace {

// The CUDA runtimes that shared libraries bring into this process: libcudart.so, and a hidden one
// in each library that links it statically. Each keeps its own last error.
class runtime_copies {
 public:
  struct last_error {
    cudaError_t status = cudaSuccess;
    std::string library;
  };

  // Looks through the libraries that were loaded since the last call. It misses stripped copies.
  void find_new();
  // Clears every copy's last error, and gives one of them.
  last_error take_last_error() const;

 private:
  struct copy {
    cudaError_t (*get_last_error)();
    std::string library;
  };
  std::set<std::string> seen_;
  std::vector<copy> copies_;
};

using load_addresses = std::map<std::string, ElfW(Addr)>;

load_addresses loaded_libraries() {
  load_addresses loaded;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* found) {
        static_cast<load_addresses*>(found)->emplace(object->dlpi_name, object->dlpi_addr);
        return 0;
      },
      &loaded);
  return loaded;
}

void runtime_copies::find_new() {
  for (const auto& [path, base] : loaded_libraries()) {
    if (!seen_.insert(path).second) continue;
    const auto address = elf_file{path}.function_address("cudaGetLastError");
    // The handle stays open, so that a plug-in cannot be unloaded under its function.
    if (!address || dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD) == nullptr) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a hidden function has nothing but its address
    copies_.push_back(
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers
        {reinterpret_cast<cudaError_t (*)()>(base + *address), path.substr(path.rfind('/') + 1)});
  }
}

runtime_copies::last_error runtime_copies::take_last_error() const {
  last_error found;
  for (const copy& each : copies_) {
    if (const cudaError_t status = each.get_last_error(); status != cudaSuccess)
      found = {status, each.library};
  }
  return found;
}

struct refusal_watch {
  runtime_copies copies;
  std::mutex lock;  // the driver logs from the thread that called it
  std::string refused_launch;
  std::string missing_code;
};

// It is never destroyed, as the driver may log while the process exits.
refusal_watch& watched_refusals() {
  static auto* const watch = new refusal_watch;
  return *watch;
}

void on_driver_log(void*, int, char* message, std::size_t) {
  const std::string_view text{message};
  const bool is_launch = text.find(" from cuLaunch") != text.npos;
  if (!is_launch && text.find("(CUDA_ERROR_NO_BINARY_FOR_GPU) from") == text.npos) return;
  refusal_watch& watch = watched_refusals();
  const std::lock_guard guard{watch.lock};
  (is_launch ? watch.refused_launch : watch.missing_code) = text.substr(0, text.find('\n'));
}

std::string take_logged(std::string refusal_watch::*line) {
  refusal_watch& watch = watched_refusals();
  const std::lock_guard guard{watch.lock};
  return std::exchange(watch.*line, {});
}

}  // namespace

bool follow_driver_log() {
  static void* handle = nullptr;
  static const bool follows = cuda_driver().call("cuLogsRegisterCallback", &on_driver_log,
                                                 static_cast<void*>(nullptr), &handle) == 0;
  return follows;
}

void find_runtime_copies() { watched_refusals().copies.find_new(); }

void check_refusals(const char* action) {
  const cudaError_t own = cudaGetLastError();
  const auto [status, library] = watched_refusals().copies.take_last_error();
  std::string logged = take_logged(&refusal_watch::missing_code);
  if (logged.empty()) logged = take_logged(&refusal_watch::refused_launch);
  check_cuda(own, action);
  if (status != cudaSuccess) check_cuda(status, (action + (" in " + library)).c_str());
  if (!logged.empty())
    throw std::runtime_error(action + (": the driver refused a call (" + logged + ")"));
}

void forget_refusals() {
  (void)cudaGetLastError();
  watched_refusals().copies.take_last_error();
  take_logged(&refusal_watch::refused_launch);
}

void forget_missing_code() { take_logged(&refusal_watch::missing_code); }

}  // namespace perfcheck
