#include "app/cli/measure_flags.hpp"

#include "support/error.hpp"

namespace perfcheck {

void add_measure_flags(command& target, measure_request& request) {
  target.add({"--rounds", &request.rounds,
              "Fresh processes for each case (default: 6, and more for a noisy case; in pairs, at "
              "least 3)",
              "N"});
  target.add({"--seed", &request.seed, "Decides the order of the cases (default: 1)", "N"});
  target.add({"--no-footprints", &request.skip_footprints,
              "Leave out the untimed pass that records each case's kernels, copies and memory"});
  add_process_flags(target, request);
}

void add_process_flags(command& target, measure_request& request) {
  target.add(
      {"--device", &request.device,
       "A GPU's ordinal or UUID, `host`, or for `run` `all` (default: PERFCHECK_DEVICE, or 0)",
       "DEVICE"});
  target.add({"--timeout", &request.timeout,
              "A case fails if one round of it takes longer (default: 60s)", "DURATION"});
  target.add(
      {"--no-build", &request.skip_build, "Do not run perfcheck.toml's build command first"});
  add_verbose_flag(target, request.shows_build);
}

void add_verbose_flag(command& target, bool& shows_build) {
  target.add({"--verbose", &shows_build,
              "Show the working tree's build as it runs, and not only if it fails"});
}

void add_executable_arguments(command& target, measure_request& request) {
  target.add({"EXE", &request.executables,
              "Benchmark executables (default: those of perfcheck.toml, else the bundled suite). "
              "They get the arguments after `--`"});
  target.add({"--read",
              &request.read,
              "For any program as EXE: measure its wall time, trace its kernels and NVTX ranges, "
              "or time its Python cases",
              "HOW",
              {"time", "trace", "python"}});
  target.pass_through(request.arguments);
}

std::function<void()> add_case_argument(command& target, std::string& name,
                                        measure_request& request) {
  auto& flag = target.state<std::optional<std::string>>();
  target.add({"CASE", &name, "The case's full name"});
  target.add(
      {"--case", &flag, "In place of CASE, as --case=NAME where that starts with a dash", "NAME"});
  return [&] {
    if (flag && !name.empty()) request.executables.insert(request.executables.begin(), name);
    name = flag.value_or(name);
    if (name.empty()) throw user_error("CASE is required; see `perfcheck list cases`");
  };
}

void add_filter_flag(command& target, measure_request& request) {
  target.add({"--filter", &request.filter, "Only the cases whose names match", "REGEX"});
}

}  // namespace perfcheck
