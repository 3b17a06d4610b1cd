#include "app/workflows/profile/profile.hpp"

#include "app/cli/measure_flags.hpp"
#include "app/cli/paired_flags.hpp"
#include "app/cli/report_flags.hpp"
#include "reports/profile/profile_formats.hpp"
#include "support/console.hpp"

namespace perfcheck {

void add_profile_command(command& program) {
  command& profile =
      program.subcommand("profile", "Show a case's kernels and copies, and which of them changed");
  auto& request = profile.state<profile_request>();
  auto& format = profile.state<std::string>();
  const auto settle_case = add_case_argument(profile, request.case_name, request.measure);
  add_executable_arguments(profile, request.measure);
  add_side_flags(profile, request.baseline, request.candidate);
  profile.add({"--tool",
               &request.tool,
               "Nsight Systems or Nsight Compute (default: nsys)",
               "TOOL",
               {"nsys", "ncu"}});
  profile.add({"--samples", &request.samples, "Samples to capture (default: 20; for ncu, 1)", "N"});
  profile.add({"--output-dir", &request.output_folder,
               "Where the tool's reports go (default: .perfcheck/profiles)", "FOLDER"});
  profile.add({"--env", &request.passed_variables,
               "A variable that the benchmark needs. The report records its value. Repeatable",
               "NAME"});
  add_filter_flag(profile, request.measure);
  add_measure_flags(profile, request.measure);
  add_common_library_flag(profile, request.common_libraries);
  profile.add({"--format",
               &format,
               "How to print the result (default: table)",
               "FORMAT",
               {"table", "json"}});
  profile.explain(
      "Leaves a [report of Nsight Systems or Nsight Compute](guides/finding-the-cause.md). With a "
      "baseline, it profiles both sides.");
  profile.example("perfcheck profile add/textbook/2097152");
  profile.example("perfcheck profile add/textbook/2097152 --baseline main");
  profile.on_run([&, settle_case](const project& here) {
    settle_case();
    request.measure.only_case = request.case_name;
    const profile_result result = profile_case(here, request);
    print_result(format == "json" ? render_profile_json(result)
                                  : render_profile_table(result, stdout_style()));
    return 0;
  });
}

}  // namespace perfcheck
