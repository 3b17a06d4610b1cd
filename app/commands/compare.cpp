#include <algorithm>

#include "app/cli/command.hpp"
#include "app/cli/measure_flags.hpp"
#include "app/cli/paired_flags.hpp"
#include "app/cli/policy_flags.hpp"
#include "app/cli/report_flags.hpp"
#include "app/workflows/compare/compare_stored.hpp"
#include "app/workflows/compare/confirm.hpp"
#include "app/workflows/compare/origins.hpp"
#include "app/workflows/jobs/comparison_digest.hpp"
#include "baselines/verdict/gate/outcome.hpp"
#include "support/console.hpp"
#include "support/error.hpp"

namespace perfcheck {
namespace {

struct compare_flags {
  compare_request request;
  policy_request policy;
  report_request report;
  bool confirm = false;
  std::string bisect_budget = "0";
  paired_request pairs;
  std::vector<std::string> earlier_comparisons;
};

// People type two cases here, in the hope of comparing them.
void check_names(const compare_flags& flags, bool bisects) {
  const measure_request& measure = flags.pairs.measure;
  const auto is_file = [](const std::string& name) { return std::filesystem::exists(name); };
  const bool has_use = flags.confirm || bisects || measure.skip_build;  // as the jobs pass
  const bool has_idle_names =
      !has_use && !measure.read && !std::ranges::all_of(measure.executables, is_file);
  const std::string advice =
      "names after `compare` are executables, which only --confirm runs; to set two cases side by "
      "side, use `perfcheck versus A B`";
  if (flags.request.baseline.empty())
    throw user_error("--baseline is required" +
                     (measure.executables.empty() ? "" : ", and " + advice));
  if (has_idle_names) print_warning(advice);
}

int run_compare(const project& here, compare_flags& flags) {
  const double bisect_seconds = parse_bisect_budget(flags.bisect_budget);
  check_names(flags, bisect_seconds > 0);
  check_report_request(here, flags.report);
  flags.request.policy = requested_policy(here, flags.policy);
  flags.pairs.rules = requested_rules(here, flags.policy);
  invocation& typed = flags.request.typed;
  typed.threshold = flags.policy.threshold;
  typed.executables = flags.pairs.measure.executables;
  typed.arguments = flags.pairs.measure.arguments;
  typed.read = flags.pairs.measure.read;
  comparison result =
      compare_stored(here, database::open_for_reading(here.database_path), flags.request);
  if (flags.confirm) {
    result = confirm_comparison(here, std::move(result), flags.request, flags.pairs);
  }
  for (const std::string& file : flags.earlier_comparisons)
    take_over_notes(result, read_comparison_digest(file));
  decide_outcome(result, flags.request.policy.strict);
  if (bisect_seconds > 0)
    bisect_findings(result, here, flags.pairs, flags.request.policy, bisect_seconds);
  // Opening a database of an older schema copies it.
  if (!result.findings.empty())
    recall_origins(result, here, database::open_for_reading(here.database_path));
  return report_comparison(result, flags.report);
}

}  // namespace

void add_compare_command(command& program) {
  command& compare = program.subcommand(
      "compare", "Judge stored results. Exits 0 for pass, 1 for fail and 3 for unknown");
  auto& flags = compare.state<compare_flags>();
  compare.add({"--baseline", &flags.request.baseline,
               "A branch, commit, tag or pinned name. Required", "REF"});
  compare.add({"--candidate", &flags.request.typed.candidate, "The commit to judge (default: HEAD)",
               "REF"});
  compare.add(
      {"--as-committed", &flags.request.typed.as_committed,
       "Hold uncommitted changes to the branch's agreed level, as if they were the commit's"});
  compare.add({"--gpu", &flags.request.gpu, "Only this GPU model, such as H100", "MODEL"});
  compare.add({"--max-age", &flags.policy.max_age,
               "Exit 3 if the candidate was measured longer ago, such as 36h (default: no limit)",
               "DURATION"});
  add_policy_flags(compare, flags.policy);
  add_report_flags(compare, flags.report);
  compare.add(
      {"--confirm", &flags.confirm,
       "Build the baseline and measure in pairs with it what is red or looks slower, or all "
       "after a new driver or timing method."});
  compare.add({"--bisect-budget", &flags.bisect_budget,
               "Bisect the red findings for at most this long, and store the answers (default: 0)",
               "DURATION"});
  // For the jobs, which confirm in one process and write their reports in another.
  compare.add({"--notes-of", &flags.earlier_comparisons});
  add_executable_arguments(compare, flags.pairs.measure);
  add_paired_flags(compare, flags.pairs);
  compare.explain(
      "Gives each case a [verdict](concepts.md#verdicts), and prints a "
      "[report](reference/json.md). `--confirm` [measures suspect cases "
      "again](guides/finding-the-cause.md#compare---confirm), and with `--strict` the inconclusive "
      "ones too. `--bisect-budget` [bisects the findings](guides/ci.md#the-nightly-job) that have "
      "no answer yet; every later `compare` and `report` gives the answers. EXE and the flags for "
      "measuring apply only with one of these two.");
  compare.example("perfcheck compare --baseline main");
  compare.example("perfcheck compare --baseline v2.1 --threshold 3% --output junit=perf.xml");
  compare.example("perfcheck compare --baseline main --confirm --budget 5m");
  compare.on_run([&flags](const project& here) { return run_compare(here, flags); });
}

}  // namespace perfcheck
