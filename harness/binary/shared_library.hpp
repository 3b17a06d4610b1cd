#pragma once

#include <dlfcn.h>

#include <optional>
#include <string>

namespace perfcheck {

// One of the driver's libraries, opened at run time so that perfcheck starts on a machine without
// them. It stays open: they do not survive being unloaded.
class shared_library {
 public:
  explicit shared_library(const char* name) : handle_(dlopen(name, RTLD_NOW)) {
    if (handle_ == nullptr) failure_ = dlerror();
  }

  // Why it could not be opened; empty if it was.
  const std::string& failure() const { return failure_; }

  // Null if it lacks the symbol.
  void* find(const char* name) const { return handle_ == nullptr ? nullptr : dlsym(handle_, name); }

  // The status that the function returns, or nothing if this driver lacks it. The arguments must
  // have exactly the parameters' types.
  template <class... Arguments>
  std::optional<int> call(const char* name, Arguments... arguments) const {
    void* symbol = find(name);
    if (symbol == nullptr) return std::nullopt;
    return reinterpret_cast<int (*)(Arguments...)>(symbol)(arguments...);
  }

 private:
  void* handle_;
  std::string failure_;
};

}  // namespace perfcheck
