#include "app/cli/measure_flags.hpp"
#include "app/cli/paired_flags.hpp"
#include "app/cli/report_flags.hpp"
#include "app/workflows/diff/diff_builds.hpp"
#include "reports/kernel_diff/diff_formats.hpp"
#include "support/text.hpp"

namespace perfcheck {
namespace {

std::vector<code_gate> gates_named(const std::vector<std::string>& flags) {
  std::set<code_gate> gates;
  for (const std::string& list : flags) {
    const std::vector<std::string> names = split(list, ',');
    for (const std::string& name : names.empty() ? std::vector{list} : names) {
      const auto gate = enum_named<code_gate>(trim(name));
      if (!gate) throw user_error("--fail-on takes spills, registers or code, not '" + name + "'");
      gates.insert(*gate);
    }
  }
  return {gates.begin(), gates.end()};
}

}  // namespace

void add_diff_command(command& program) {
  command& diff =
      program.subcommand("diff", "Compare the kernels of two builds, without running them");
  auto& request = diff.state<diff_request>();
  auto& report = diff.state<report_request>();
  auto& gates = diff.state<std::vector<std::string>>();
  report.formats = {"table", "json", "markdown"};
  diff.add({"FILE", &request.sources.files,
            "OLD and NEW: executables, libraries, objects or cubins. With --baseline, this tree's "
            "files (default: the benchmarks and their libraries)"});
  add_commit_flags(diff, request.sources.baseline, request.sources.candidate);
  diff.add({"--no-build", &request.sources.skip_build, "Leave the working tree's build as it is"});
  add_verbose_flag(diff, request.sources.shows_build);
  diff.add({"--fail-on", &gates,
            "Exit 1 on more spills, more registers, or any other code: spills, registers or code. "
            "Repeatable, or a list with commas",
            "WHAT"});
  diff.add({"--show", &request.shown,
            "Also print how this kernel's disassembly differs. Repeatable; takes * and ?",
            "KERNEL"});
  diff.add({"--arch", &request.arch, "Only this architecture, such as sm_90", "ARCH"});
  diff.add({"--block-size", &request.block_size,
            "Threads a block, for the occupancy (default: a kernel's launch bounds, or 256)", "N"});
  add_report_flags(diff, report);
  diff.explain(
      "`diff OLD NEW` [compares two files](guides/finding-the-cause.md#diff), and `diff --baseline "
      "REF` builds the old side. Neither needs a GPU. Only a "
      "[gate](reference/measurement.md#kernel-diff) of `--fail-on` makes a change exit 1.");
  diff.example("perfcheck diff old/libkernels.so build/libkernels.so --show gemm");
  diff.example("perfcheck diff --baseline main --fail-on spills");
  diff.on_run([&](const project& here) {
    request.gates = gates_named(gates);
    check_report_request(here, report);
    const kernel_diff result = diff_builds(here, request);
    write_reports(report, [&](const std::string& format, const terminal_style& style) {
      if (format == "json") return render_diff_json(result);
      if (format == "markdown") return render_diff_markdown(result);
      return render_diff_table(result, style, report.all_cases);
    });
    return exit_code_of(result.outcome);
  });
}

}  // namespace perfcheck
