#include "app/workflows/paired/builds/toolchain.hpp"

#include <set>

#include "support/environment.hpp"
#include "support/hash.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace perfcheck {

std::string describe_toolchain() {
  // The timing library that a build finds comes with this program.
  std::string text = hash_file("/proc/self/exe");
  std::set<std::string> tools{"c++", "cc", "g++", "clang++", "nvcc", "cmake"};
  for (const char* name : {"CC", "CXX", "CUDACXX", "CUDAHOSTCXX"}) {
    for (const std::string& word : split(environment_variable(name).value_or(""), ' ')) {
      tools.insert(word);
    }
  }
  tools.insert(environment_variable("CUDA_HOME").value_or("/usr/local/cuda") + "/bin/nvcc");
  for (const std::string& tool : tools) {
    if (const auto path = find_on_path(tool)) {
      text += canonical(*path).string() + "\n";
      text +=
          run_process({.arguments = {*path, "--version"}, .environment = {{"LC_ALL", "C"}}}).out;
    }
  }
  for (const char* name : {"CC",
                           "CXX",
                           "CUDACXX",
                           "CUDAHOSTCXX",
                           "CPPFLAGS",
                           "CFLAGS",
                           "CXXFLAGS",
                           "CUDAFLAGS",
                           "LDFLAGS",
                           "CUDAARCHS",
                           "NVCC_PREPEND_FLAGS",
                           "NVCC_APPEND_FLAGS",
                           "CUDA_HOME",
                           "CUDA_PATH",
                           "CPATH",
                           "LIBRARY_PATH",
                           "CMAKE_BUILD_TYPE",
                           "CMAKE_PREFIX_PATH",
                           "CMAKE_TOOLCHAIN_FILE",
                           "perfcheck_DIR"}) {
    text += std::string{name} + "=" + environment_variable(name).value_or("") + "\n";
  }
  return text;
}

}  // namespace perfcheck
