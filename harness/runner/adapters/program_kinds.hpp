#pragma once

#include <array>
#include <optional>

#include "harness/runner/adapters/listing_probe.hpp"
#include "harness/runner/adapters/program_adapter.hpp"

namespace perfcheck {

// Each is in the file of its name, and gives nothing for a program of another kind.
std::optional<case_listing> open_traced_command(listing_probe& probe);
std::optional<case_listing> open_python_command(listing_probe& probe);
std::optional<case_listing> open_timed_command(listing_probe& probe);
std::optional<case_listing> open_printing_command(listing_probe& probe);
std::optional<case_listing> open_perfcheck_library(listing_probe& probe);
std::optional<case_listing> open_google_benchmark(listing_probe& probe);
std::optional<case_listing> open_nvbench(listing_probe& probe);

// In the order in which they are tried.
inline constexpr std::array program_kinds{
    open_traced_command,    open_python_command,   open_timed_command, open_printing_command,
    open_perfcheck_library, open_google_benchmark, open_nvbench};

}  // namespace perfcheck
