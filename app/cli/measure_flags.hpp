#pragma once

#include "app/cli/command.hpp"
#include "app/workflows/measure/measure_request.hpp"

namespace perfcheck {

// --rounds, --device, --timeout, --seed and --no-build.
void add_measure_flags(command& target, measure_request& request);
// Those of them that matter for a single process: --device, --timeout and --no-build.
void add_process_flags(command& target, measure_request& request);
// EXE... and the arguments after `--`. Declare other positional arguments first.
void add_executable_arguments(command& target, measure_request& request);
// The first positional argument or, for a name that starts with a dash, `--case`. Call the result
// once the flags are parsed.
std::function<void()> add_case_argument(command& target, std::string& name,
                                        measure_request& request);
void add_verbose_flag(command& target, bool& shows_build);
void add_filter_flag(command& target, measure_request& request);

}  // namespace perfcheck
