#include "app/workflows/paired/bisect.hpp"

#include "app/cli/measure_flags.hpp"
#include "app/cli/paired_flags.hpp"
#include "app/cli/policy_flags.hpp"
#include "app/cli/report_flags.hpp"
#include "reports/profile/bisect_formats.hpp"
#include "support/console.hpp"

namespace perfcheck {

void add_bisect_command(command& program) {
  command& bisect = program.subcommand("bisect", "Find the commit that slowed a case");
  auto& request = bisect.state<bisect_request>();
  auto& policy = bisect.state<policy_request>();
  auto& metric = bisect.state<std::optional<std::string>>();
  auto& format = bisect.state<std::string>();
  const auto settle_case = add_case_argument(bisect, request.case_name, request.pairs.measure);
  add_executable_arguments(bisect, request.pairs.measure);
  bisect.add({"--good", &request.good, "A commit at which the case was fast", "REF", {}, true});
  bisect.add({"--bad", &request.bad, "A later one at which it is slow (default: HEAD)", "REF"});
  bisect.add({"--metric", &metric,
              "A counter to bisect in place of the time, such as peak_device_bytes", "NAME"});
  add_filter_flag(bisect, request.pairs.measure);
  add_paired_flags(bisect, request.pairs);
  add_measure_all_flag(bisect, request.pairs);
  add_threshold_flag(bisect, policy);
  bisect.add({"--format",
              &format,
              "How to print the answer (default: table)",
              "FORMAT",
              {"table", "json"}});
  bisect.explain(
      "Builds the commits between `--good` and `--bad`, and [measures them in "
      "pairs](guides/finding-the-cause.md). Exits 3 if it cannot name one commit.");
  bisect.example("perfcheck bisect sum/textbook/20000000 --good v1.2");
  bisect.example("perfcheck bisect sum/textbook/20000000 --good v1.2 --metric launches");
  bisect.on_run([&, settle_case](const project& here) {
    settle_case();
    if (metric) request.metric = case_metric{*metric};
    request.policy = requested_policy(here, policy);
    const bisection result = bisect_case(here, request);
    print_result(format == "json" ? render_bisect_json(result)
                                  : render_bisect_table(result, stdout_style()));
    return exit_code_of(result.outcome == bisect_outcome::commit ? outcome_kind::pass
                                                                 : outcome_kind::unknown);
  });
}

}  // namespace perfcheck
