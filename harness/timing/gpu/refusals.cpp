#include "harness/timing/gpu/refusals.hpp"

#include <mutex>
#include <utility>

#include "harness/timing/gpu/cuda_handles.hpp"
#include "harness/timing/gpu/runtime_copies.hpp"

namespace perfcheck {
namespace {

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
