#include <algorithm>

#include "app/cli/command.hpp"
#include "app/cli/report_flags.hpp"
#include "app/workflows/measure/examine_node.hpp"
#include "reports/lists/node_findings.hpp"
#include "support/console.hpp"

namespace perfcheck {

void add_doctor_command(command& program) {
  command& doctor = program.subcommand("doctor", "Say whether this node is fit to measure");
  auto& request = doctor.state<measure_request>();
  auto& format = doctor.state<std::string>();
  doctor.add({"--device", &request.device,
              "A GPU's ordinal or UUID, `host` or `all` (default: PERFCHECK_DEVICE, or 0)",
              "DEVICE"});
  doctor.add(
      {"--format", &format, "How to print it (default: table)", "FORMAT", {"table", "json"}});
  doctor.explain(
      "Exits 0 if it is, 3 if the GPU is busy or throttled, and 2 if there is no GPU or something "
      "is broken.");
  doctor.example("perfcheck doctor --device all");

  doctor.on_run([&](const project& here) {
    const std::vector<node_finding> findings = examine_node(here, request);
    fitness worst = fitness::ok;
    for (const node_finding& finding : findings) worst = std::max(worst, finding.state);
    print_result(format == "json" ? render_findings_json(findings, worst)
                                  : render_findings_table(findings, worst, stdout_style()));
    if (worst == fitness::broken) return 2;
    return worst == fitness::disturbed ? 3 : 0;
  });
}

}  // namespace perfcheck
