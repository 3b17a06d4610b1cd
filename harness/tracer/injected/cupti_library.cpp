#include "harness/tracer/injected/cupti_library.hpp"

#include <cupti.h>
#include <link.h>

#include <sstream>
#include <vector>

#include "harness/tracer/trace_format.hpp"
#include "harness/turn.hpp"

namespace perfcheck::tracer {
namespace {

constexpr int oldest_cuda = 12;

int note_if_cupti(dl_phdr_info* library, std::size_t /*size*/, void* found) {
  const std::string path = library->dlpi_name;
  if (path.substr(path.rfind('/') + 1).starts_with("libcupti"))
    static_cast<std::vector<std::string>*>(found)->push_back(path);
  return 0;
}

// Two copies in one process would compete for the driver. A program that loads CUPTI later gets
// this one, since it has the same name.
std::vector<std::string> candidates() {
  std::vector<std::string> files;
  dl_iterate_phdr(note_if_cupti, &files);
  int driver = 0;
  shared_library{"libcuda.so.1"}.call("cuDriverGetVersion", &driver);
  for (int cuda = driver / 1000; cuda >= oldest_cuda; --cuda)
    files.push_back("libcupti.so." + std::to_string(cuda));
  const char* others = turn::setting(trace_format::cupti_variable);
  std::istringstream list{others == nullptr ? "" : others};
  for (std::string file; std::getline(list, file, ':');) files.push_back(file);
  return files;
}

shared_library open_cupti() {
  for (const std::string& file : candidates()) {
    if (shared_library library{file.c_str()}; library.failure().empty()) return library;
  }
  throw std::runtime_error(
      "CUPTI was not found; install it, and add the folder of libcupti.so to LD_LIBRARY_PATH");
}

}  // namespace

const shared_library& cupti() {
  static const auto* const library = new shared_library{open_cupti()};
  return *library;
}

std::string describe_cupti_failure(const char* function, int status) {
  if (status == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED)
    return "another profiler holds CUPTI; run the program without it";
  if (status == CUPTI_ERROR_CONFIDENTIAL_COMPUTING_NOT_SUPPORTED)
    return "confidential computing forbids tracing; use a GPU that has it off";
  if (status == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES)
    return "the driver does not let this user trace; run as root";
  const char* name = "an unknown error";
  cupti().call("cuptiGetResultString", static_cast<CUptiResult>(status), &name);
  return std::string{function} + " failed with " + name + "; does this CUPTI suit the driver?";
}

}  // namespace perfcheck::tracer
