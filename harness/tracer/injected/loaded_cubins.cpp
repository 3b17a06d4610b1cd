#include "harness/tracer/injected/loaded_cubins.hpp"

#include <unistd.h>

#include <fstream>

#include "harness/tracer/injected/trace_writer.hpp"

namespace perfcheck::tracer {

void keep_cubin(const CUpti_ResourceData& loaded) {
  const auto& module = *static_cast<const CUpti_ModuleResourceData*>(loaded.resourceDescriptor);
  std::ofstream file{
      cubins_folder() + "/" + std::to_string(getpid()) + "-" + std::to_string(module.moduleId),
      std::ios::binary};
  if (!file.write(module.pCubin, static_cast<std::streamsize>(module.cubinSize)).flush())
    trace_writer::instance().write(line::error, "its kernels' code found no room in TMPDIR");
}

}  // namespace perfcheck::tracer
