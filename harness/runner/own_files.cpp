#include "harness/runner/own_files.hpp"

namespace perfcheck {
namespace {

std::filesystem::path from_program(const char* path) {
  return (std::filesystem::read_symlink("/proc/self/exe").parent_path() / path).lexically_normal();
}

}  // namespace

std::filesystem::path tracer_library() {
  return from_program(PERFCHECK_BUNDLE_FROM_BIN "/libperfcheck_tracer.so");
}

std::filesystem::path python_package_folder() { return from_program(PERFCHECK_PACKAGE_FROM_BIN); }

}  // namespace perfcheck
