#include "app/workflows/paired/ab.hpp"

#include "app/cli/measure_flags.hpp"
#include "app/cli/paired_flags.hpp"
#include "app/cli/policy_flags.hpp"
#include "app/cli/report_flags.hpp"

namespace perfcheck {

void add_ab_command(command& program) {
  command& ab = program.subcommand("ab", "Build a baseline and measure it in pairs with this tree");
  auto& request = ab.state<ab_request>();
  auto& policy = ab.state<policy_request>();
  auto& report = ab.state<report_request>();
  add_executable_arguments(ab, request.pairs.measure);
  add_side_flags(ab, request.baseline, request.candidate);
  add_filter_flag(ab, request.pairs.measure);
  add_paired_flags(ab, request.pairs);
  add_measure_all_flag(ab, request.pairs);
  ab.add({"--no-store", &request.pairs.skip_storing, "Leave the database alone, as while editing"});
  add_policy_flags(ab, policy);
  add_report_flags(ab, report);
  ab.explain(
      "The baseline is the old code, and the candidate the new. They are [judged by their "
      "pairs](reference/formulas.md#pairs), and only [what "
      "changed](guides/finding-the-cause.md#ab) is measured in full. The baseline can also be "
      "[another Python environment](guides/python.md#two-environments). The output and exit codes "
      "are those of `compare`.");
  ab.example("perfcheck ab --baseline main");
  ab.example("perfcheck ab --baseline v1.2 --filter '^sum/' --threshold 0.5%");
  ab.example("perfcheck ab --baseline HEAD --filter gemm/ours/1024 --no-store");
  ab.example("perfcheck ab --baseline-exe old/bench build/bench");
  ab.on_run([&](const project& here) {
    check_report_request(here, report);
    request.policy = requested_policy(here, policy);
    request.pairs.rules = requested_rules(here, policy);
    request.typed_threshold = policy.threshold;
    return report_comparison(compare_in_pairs(here, request), report);
  });
}

}  // namespace perfcheck
