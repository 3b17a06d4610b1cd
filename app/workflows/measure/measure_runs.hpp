#pragma once

#include <functional>
#include <optional>
#include <string>

#include "app/workflows/measure/measure_request.hpp"

namespace perfcheck {

struct run_request {
  measure_request measuring;
  std::optional<std::string> shard;   // I/N
  std::optional<std::string> output;  // a file in place of the database
  std::optional<std::string> times;   // a file for how long each case took
  std::optional<std::string> branch;
  bool resumes = false;
};

// Builds, then measures and keeps one run for each requested device. `on_kept` sees each once it is
// safe. After Ctrl-C the partial run is kept too, and then `interrupted_error` goes on.
void measure_runs(const project& here, const run_request& request,
                  const std::function<void(const run_record&)>& on_kept);

}  // namespace perfcheck
