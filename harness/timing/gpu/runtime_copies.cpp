#include "harness/timing/gpu/runtime_copies.hpp"

#include <dlfcn.h>
#include <link.h>

#include <map>

#include "harness/binary/elf_file.hpp"

namespace perfcheck {
namespace {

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

}  // namespace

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

}  // namespace perfcheck
