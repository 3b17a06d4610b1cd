#include "app/workflows/compare/versus.hpp"

#include "app/cli/report_flags.hpp"
#include "app/cli/selection_flags.hpp"
#include "reports/versus/versus_formats.hpp"

namespace perfcheck {

void add_versus_command(command& program) {
  command& versus = program.subcommand("versus", "Set cases of one run side by side");
  auto& request = versus.state<versus_request>();
  auto& report = versus.state<report_request>();
  report.formats = {"table", "json", "markdown"};
  versus.add({"BASELINE",
              &request.baseline_pattern,
              "The cases to measure against, with * for what varies",
              "",
              {},
              true});
  versus.add({"CANDIDATE",
              &request.candidate_pattern,
              "Their counterparts, with as many *",
              "",
              {},
              true});
  add_selection_flags(versus, request.selection);
  add_format_flags(versus, report);
  versus.explain(
      "Compares [variants of a kernel](guides/finding-the-cause.md#tuning-a-kernel) with each "
      "other, at each size.");
  versus.example("perfcheck versus 'gemm/cublas/*' 'gemm/ours/*'");
  versus.on_run([&](const project& here) {
    check_report_request(here, report);
    const versus_result result = compare_variants(here, request);
    write_reports(report, [&](const std::string& format, const terminal_style& style) {
      if (format == "json") return render_versus_json(result);
      return format == "markdown" ? render_versus_markdown(result)
                                  : render_versus_table(result, style);
    });
    return 0;
  });
}

}  // namespace perfcheck
