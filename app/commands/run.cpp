#include <algorithm>

#include "app/cli/measure_flags.hpp"
#include "app/cli/report_flags.hpp"
#include "app/workflows/measure/measure_runs.hpp"
#include "reports/lists/run_table.hpp"
#include "support/console.hpp"

namespace perfcheck {

void add_run_command(command& program) {
  command& run = program.subcommand("run", "Measure the benchmarks and store the results");
  auto& request = run.state<run_request>();
  add_executable_arguments(run, request.measuring);
  add_filter_flag(run, request.measuring);
  add_measure_flags(run, request.measuring);
  run.add({"--budget", &request.measuring.budget,
           "Without --rounds, noisy cases get more rounds for this long (default: 2s to 4s, or a "
           "third of what the first rounds took)",
           "DURATION"});
  run.add({"--shard", &request.shard, "Measure share I of N, from 1", "I/N"});
  run.add({"--times", &request.times, "Write how long each case took, to balance later shards",
           "FILE"});
  run.add({"--output", &request.output, "Write a file for `import`, and leave the database alone",
           "FILE"});
  run.add(
      {"--resume", &request.resumes, "Go on from this commit's interrupted run, if there is one"});
  run.add({"--branch", &request.branch, "The branch to record, where HEAD is detached", "NAME"});
  run.explain(
      "Builds, then [measures in rounds](concepts.md#samples-rounds-and-runs), and takes "
      "[footprints](guides/finding-the-cause.md#footprints). `--budget` overrides `rounds` in "
      "perfcheck.toml, but not `--rounds`. Exits 1 if a case failed, and 2 if the filter matches "
      "nothing.");
  run.explain(
      "Shards are split [by time](guides/ci.md#slurm) if `shard-times.tsv` lies beside the "
      "database, and else by name. `--times` writes lines for that file: seconds, program and "
      "name, between tabs. The cases of one NVBench or Google Benchmark process share its time "
      "equally.");
  run.example("perfcheck run --filter '^sum/' --rounds 20");
  run.example("perfcheck run build/bench -- --benchmark_repetitions=5");
  run.example("perfcheck run --read trace python3 -- train.py");

  run.on_run([&request](const project& here) {
    bool any_failed = false;
    measure_runs(here, request, [&](const run_record& kept) {
      print_result(render_run_table(kept, stdout_style()));
      print_note("stored run " + kept.header.id + " in " +
                 request.output.value_or(here.database_path));
      any_failed = any_failed ||
                   std::any_of(kept.cases.begin(), kept.cases.end(),
                               [](auto& result) { return result.status == case_status::failed; });
    });
    return any_failed ? 1 : 0;
  });
}

}  // namespace perfcheck
