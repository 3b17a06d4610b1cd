#include "app/project/config_keys.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>

#include "app/project/config.hpp"
#include "harness/runner/measurement.hpp"

namespace perfcheck {

const char* const config_introduction = R"md(
`perfcheck.toml` says how to build your benchmarks, which ones to run, and which changes fail a
comparison. The file is optional, and `perfcheck init` writes a first one. This file builds a
project, measures one executable and one Python script, and allows one noisy family of cases a
larger change:

```toml
build = "cmake --build build"
benchmarks = ["build/bench"]
max_age = "36h"
expected_gpus = ["H100", "H200"]

[[command]]
name = "kernels"
run = ["python3", "bench.py"]
read = "python"

[[thresholds]]
case = "streams/*"
threshold = "5%"
```

perfcheck looks for the file in the current folder, and then in each parent up to the repository's
root. The first folder that has one is the project's root. If there is no file, the repository's
root is the project's root, and outside a repository the current folder is.

An unknown key or a wrong value is an error that names its line. Flags and environment variables
override the file. The words used here, such as case, round and margin, are defined in
[Concepts](concepts.md). The tables below give each key one of these types:

- Text is written in quotes. A boolean is `true` or `false`, without quotes.
- A list is written in square brackets. A single value counts as a list of one.
- A percentage is written in quotes and with its sign, as in `"0.5%"`.
- A duration is a number of seconds, or text such as `"90s"`. Its unit is `ms`, `s`, `m` or `min`,
  `h`, `d` or `w`.
- A pattern is text in which `*` stands for any text, `?` for one character, and all else for
  itself.
- A model is text with whole words of a GPU model's name, in upper or lower case. So `"H100"`
  matches an NVIDIA H100 80GB HBM3, and `"A10"` does not match an A100.
- Entries are tables that each start with the key in double brackets, as `[[command]]` does above.
)md";

namespace {

constexpr const char* required_key = "Required";

template <class Value>
std::string as_quoted_code(const Value& value, std::string_view unit = "") {
  return fmt::format("`\"{}{}\"`", value, unit);
}

config_key case_pattern_key() { return {"case", "Pattern", required_key, "The cases' names."}; }

config_key gpu_model_key() {
  return {"gpu", "Model", "Every model", "The GPU model on which the entry applies."};
}

config_key not_workload_key() {
  return {
      "not_workload", "List", "None",
      "Arguments and variables that change without changing the problem, as in "
      "`[\"--out\", \"HF_TOKEN\"]`. The others are part of the workload, and times of unlike "
      "workloads are not compared. A flag takes its value along, after `=` or as the next word."};
}

config_section top_level_section() {
  const project_config usual;
  return {
      .title = "Top-level keys",
      .before_keys = R"md(
Keep these keys above all entries, because TOML puts a key into the entry above it.
)md",
      .keys =
          {{"build", "Text", "None",
            "A shell command that runs at the project's root before measuring. `ab`, `bisect` and "
            "`compare --confirm` build another commit with that commit's own command, or with this "
            "one if it has none or that fails."},
           {"benchmarks", "List", "The bundled suite, if there is no command",
            "The executables to measure. Each is a path from the project's root, or a table."},
           {"common_libraries", "List of patterns", "None",
            "The file names of libraries, programs and other files that are not your code. Two "
            "commits may share such a file when they are measured in pairs, and it is never taken "
            "for a stale build."},
           {"db", "Text", as_quoted_code(default_database),
            "The path of the database, from the project's root."},
           {"rounds", "Whole number", "As many as needed",
            "The exact number of rounds, or fresh processes, that `run` gives each case. Without "
            "it, a case gets six, and a noisy one up to 60. A program that is slow to start may "
            "get only three."},
           {"budget", "Duration", "2 s, or more",
            "The time that `run` spends on the extra rounds of all noisy cases, unless `rounds` is "
            "set. Without it, that is 2 s (4 s with NVBench), or a third of what the first rounds "
            "took if that is more."},
           {"timeout", "Duration", as_quoted_code(measure_settings{}.timeout_seconds, "s"),
            "How long a case may take in one round before it fails."},
           {"footprints", "Boolean", fmt::format("`{}`", usual.footprints),
            "Whether a run records what one call of each case launches, copies and allocates. That "
            "takes one more pass, and lets a report name the cause of a slowdown."},
           {"threshold", "Percentage", as_quoted_code(100 * usual.policy.threshold, "%"),
            "The smallest change that counts."},
           {"strict", "Boolean", fmt::format("`{}`", usual.policy.strict),
            "Whether a comparison exits 3 if any case is inconclusive or was left out by a "
            "filter."},
           {"max_age", "Duration", "No limit",
            "A comparison exits 3 if the candidate was measured longer ago than this."},
           {"expected_gpus", "List of models", "None",
            "A comparison exits 3 if the candidate has no results on one of these models. With "
            "`--gpu`, only that model is expected."},
           {"command", "Entries", "None", "Any other programs to measure."},
           {"thresholds", "Entries", "None", "Other thresholds for some of the cases."},
           {"accept", "Entries", "None", "The slowdowns that are intended."},
           {"rename", "Entries", "None", "The cases that have a new name."},
           {"remove", "Entries", "None", "The cases that are gone on purpose."},
           {"counter", "Entries", "None", "The counters that may not get worse."}},
      .after_keys = R"md(
A pull request cannot loosen its own gate unnoticed. A report starts with the acceptances,
removals, renames and thresholds that the candidate adds. With `--policy-from REF`, as in the
[pull-request job](guides/ci.md), the thresholds, gates, workloads and `common_libraries` come from
that ref's file. Of the rules, only acceptances, renames and removals then come from the working
tree's file.
)md"};
}

config_section executables_section() {
  return {.table = "benchmarks",
          .title = "Executables",
          .before_keys = R"md(
`benchmarks` lists the programs that can name their own cases: those that
[link perfcheck](guides/cpp.md), and those of Google Benchmark and NVBench. Write one as a table
when it needs more than a path.

```toml
benchmarks = ["build/bench", { path = "build/legacy", prefix = "legacy/", arguments = ["--small"] }]
```
)md",
          .keys = {{"path", "Text", required_key, "The executable, from the project's root."},
                   {"prefix", "Text", "None", "Text that goes before each of its cases' names."},
                   {"arguments", "List", "None", "Arguments that are passed on to it."},
                   not_workload_key()}};
}

std::vector<config_key> keys_of_a_command() {
  using enum reading_kind;
  return {
      {"name", "Text", required_key,
       "The command's name, which no other may have. Its cases are `NAME` and `NAME/...`."},
      {"run", "List", required_key,
       "The program and its arguments, which no shell reads. The program is looked for from "
       "`cwd`, from the project's root, and on `PATH` if its name has no slash."},
      {"matrix", "Table of lists", "None",
       fmt::format("Makes a command for each combination of values, such as `solve/1000/cg`. "
                   "`{{key}}` stands for the value in `run`, `env` and `cwd`, and each key must be "
                   "used. A file may give up to {} commands.",
                   most_commands)},
      {"cwd", "Text", "The project's root",
       "The folder in which the program starts. To measure another commit, it must exist in that "
       "commit's checkout after the build, or lie outside the repository."},
      {"env", "Table", "None",
       "Variables to add. A program that needs several cards gets them from "
       "`CUDA_VISIBLE_DEVICES` here."},
      not_workload_key(),
      {"timeout", "Duration", "The top-level `timeout`",
       "The limit for one run of the program. With `read = \"python\"` it is the limit for one "
       "case, or for the time between two. A trace's run on a rested card may take four times as "
       "long. `--timeout` overrides it."},
      {"read", "Text", as_quoted_code(name_of(command_reading{}.kind)),
       fmt::format("Where the times come from: one of `{}`.",
                   fmt::join(names_of(reading_kind{}), "`, `"))},
      {"pattern",
       "Text",
       required_key,
       "A regular expression in RE2's syntax, which is searched for in each line of stdout and "
       "then of stderr. Each match is a row, and each named group is a field.",
       {text}},
      {"heading",
       "Text",
       "None",
       "A regular expression for the lines above the rows. The groups of the last line that "
       "matched count as groups of the rows below it, and go first in their names. For two "
       "levels, join two expressions with `|`, the outer one first.",
       {text}},
      {"rows",
       "Text",
       "The whole document",
       "The JSON pointer to the array of rows, such as `\"/results\"`.",
       {json}},
      {"case",
       "List",
       "None",
       "The fields that make up a case's name. It needs each field that the program sweeps.",
       {csv, json}},
      {"value",
       "Text or list",
       "The group `value` in text; else required",
       "The field that has the number. With a list, each field is a case, and ends its name.",
       {csv, json, text}},
      {"unit",
       "Text",
       "Required, unless `pattern` has a group `unit`",
       "`ps`, `ns`, `us`, `ms`, `s` or a rate, which is any text that ends in `/s`. Spellings such "
       "as `msec`, `MB/sec`, `GFLOPS` and `s/it` work too. When a commit prints another unit, "
       "change this key with it, and the history goes on.",
       {text, csv, json}},
      {"decimal_mark",
       "Text",
       "Told from the numbers",
       "`\".\"` or `\",\"`. A value with the other mark then fails. Without it, `1,234` is 1234, "
       "unless other values have decimal commas or semicolons separate the cells. Output such as "
       "`0,998` needs it.",
       {text, csv}},
      {"where",
       "Table",
       "Every row",
       "Only rows with these values are read, as in `{ metric = \"speed\" }`. A list allows "
       "several values.",
       {csv, json, text}},
      {"require",
       "Table",
       "None",
       "A row with any other value fails its case, as in `{ status = \"passed\" }`, so that a "
       "wrong result is never a gain. A list allows several values.",
       {csv, json, text}},
      {"counters",
       "List",
       "None",
       "Fields to store as counters, which a `[[counter]]` can gate. Of several rows, the mean "
       "counts.",
       {csv, json, text}},
      {"ranges",
       "List of patterns",
       "Every range",
       "Only the matching NVTX ranges, and the work in them, are measured. A pattern that matches "
       "nothing fails the command.",
       {trace}},
      {"kernels",
       "List of patterns",
       "Every kernel",
       "Only the matching kernels count, also in the times of the ranges and the whole program. "
       "There is then no `elapsed`. A pattern that matches nothing fails the command.",
       {trace}},
      {"overlap",
       "Boolean",
       fmt::format("`{}`", trace_settings{}.overlap),
       "Whether kernels of several streams may run at once. Set it to measure the overlap, or if "
       "kernels wait for each other, as NCCL's do. The card then gets no rest between launches, "
       "so it is another timing method.",
       {trace}}};
}

config_section commands_section() {
  return {.table = "command",
          .title = "Commands",
          .before_keys = R"md(
A `[[command]]` entry measures [any program](guides/any-program.md), which needs no change for it.

```toml
[[command]]
name = "solve"
run = ["build/solver", "--size", "{size}", "--method={method}"]
matrix = { size = [1000, 100000], method = ["cg"] }
cwd = "data"
env = { OMP_NUM_THREADS = "1" }
timeout = "5m"
read = "text"
pattern = '^(?P<case>setup|iterate): (?P<value>\S+) ms'
unit = "ms"
```

The key `read` says where the times come from:

- `time` takes the wall time of the process, as one case.
- `text`, `csv` and `json` take rows from what the program prints. A row's fields are a pattern's
  named groups, a table's columns or an object's keys.
- `python` times each call of `perfcheck.measure`, Triton's `do_bench` or pytest's `benchmark`
  fixture in a [Python program](guides/python.md).
- `pytest-benchmark` takes the times that pytest-benchmark itself measures, as a case for each test.
- `trace` times the GPU's work in a CUDA program: all of it, each NVTX range and each kernel.
)md",
          .keys = keys_of_a_command(),
          .after_keys = R"md(
`{output}` in `run` or `env` stands for a fresh file, which perfcheck reads in place of what the
program prints. The program may add an ending to the file's name.

In a `pattern`, match a number loosely, as with `\S+`, so that `nan` fails the case. A group named
`unit` replaces the key `unit`. The groups that `value`, `require` and `counters` do not name make
up the case's name, joined by `/`. In JSON, a field may be a pointer such as `"/stats/median"`, and
an array gives several values.

`perfcheck try` runs the commands once, shows what each key made of each line, and stores nothing.
)md"};
}

config_section thresholds_section() {
  return {.table = "thresholds",
          .title = "Thresholds",
          .before_keys = R"md(
A `[[thresholds]]` entry replaces the top-level `threshold` for some of the cases.

```toml
[[thresholds]]
case = "streams/*"
gpu = "H100"
threshold = "5%"
```
)md",
          .keys = {case_pattern_key(),
                   gpu_model_key(),
                   {"threshold", "Percentage", required_key, "The smallest change that counts."}},
          .after_keys = R"md(
The last entry that matches a case wins, and `--threshold` replaces all entries. A low threshold
does not make a noisy case stricter, because a change must also pass the
[margin](reference/formulas.md) that the case's noise needs.
)md"};
}

config_section acceptances_section() {
  return {
      .table = "accept",
      .title = "Accepting a slowdown",
      .before_keys = R"md(
When a slowdown is intended, record it with `perfcheck accept`. The failing report prints the
command for you, with `--also` for each further row that has the same cause. The command needs no
database. It appends an `[[accept]]` entry to the file, and leaves the rest untouched.

```sh
perfcheck accept 'sum/*' --size 6% --reason 'The total no longer overflows'
```

```toml
[[accept]]
case = "sum/*"
size = "6%"
reason = "The total no longer overflows"
date = 2026-12-25T09:30:00Z
```
)md",
      .keys = {case_pattern_key(),
               gpu_model_key(),
               {"metric", "Text", as_quoted_code(acceptance{}.metric.text()),
                "What got worse: the time, a trace's `elapsed`, a Python case's `host` or a gated "
                "counter."},
               {"size", "Percentage", required_key,
                "How much worse it got. For a rate this is the change in time, so a fall from 100 "
                "to 95 GB/s is 5.3%."},
               {"reason", "Text", required_key, "Why the slowdown is worth it. Reports quote it."},
               {"date", "Date, without quotes", "None", "When the entry was written."}},
      .after_keys = R"md(
These rules say what an entry covers:

- An entry covers one slowdown of each matching case, of up to `size` plus the case's margin. A
  later slowdown fails again, even if the first was smaller than `size`.
- That slowdown must be present when the entry reaches the branch, or arrive with it. If the first
  run that has the entry is not slower, the entry expires.
- Entries that arrive between the same two runs add up.
- An entry that is too small stays pending while the case is slow. The report then prints a command
  that accepts the rest.
- Against a merge base, a tag or a pinned baseline, all changes since that commit count as one
  slowdown. All entries added since then add up.
- An entry follows its case through renames.
- A counter that moves from or to zero has no relative change. Accept it with a `size` of 100%, or
  50% for a rate, however far it moved.

A commit that only adds entries needs no new run. perfcheck asks git when an entry arrived, so the
entry survives a squash merge or a rebase. `date` is used only where git cannot tell, as outside a
repository or once a rewrite has deleted the commits.

Keep old entries: if you delete one, its slowdown fails again. An entry that you edit, move or copy
stays bound to the slowdown that it covered, so a further slowdown needs a further entry. An entry
counts as edited if it replaces one that has:

- the same `date`;
- another `date`, but the same `case` and either the same `size` or the same `reason`;
- the same `case` or `reason`, where one of the two has no `date`.
)md"};
}

config_section renames_section() {
  return {.table = "rename",
          .title = "Renames",
          .before_keys = R"md(
A case that disappears is `missing`, and fails the comparison until you record a rename or a
removal. The report prints the lines to add. It offers a rename, with both times, if just one new
case launches the same kernels, or else if just one is within 5% in time and is not known to launch
other shapes. A case that a `[[rename]]` entry names keeps its history.

```toml
[[rename]]
from = "reduce/*"
to = "sum/*"
```
)md",
          .keys = {{"from", "Text", required_key, "The case's old name."},
                   {"to", "Text", required_key, "Its new name."}},
          .after_keys = R"md(
If both names end in `*`, the rest of the name carries over: above, `reduce/1024` becomes
`sum/1024`. Renames apply in the file's order. If the code still has both names, the case with the
old name counts as a new case.
)md"};
}

config_section removals_section() {
  return {.table = "remove",
          .title = "Removals",
          .before_keys = R"md(
A `[[remove]]` entry says that a case is gone on purpose. You can also record one for a case that
your filter always leaves out, so that it no longer counts as `not measured`.

```toml
[[remove]]
case = "dot/legacy/*"
reason = "Replaced by dot/tuned"
```
)md",
          .keys = {case_pattern_key(),
                   gpu_model_key(),
                   {"reason", "Text", "None", "Why the cases are gone."}},
          .after_keys = R"md(
If a GPU model stops running while it is not passing, comparisons exit 3. To retire the model,
remove all of its cases. Delete the entry if the model returns.

```toml
[[remove]]
case = "*"
gpu = "A100"
```
)md"};
}

config_section counters_section() {
  return {
      .table = "counter",
      .title = "Gating counters",
      .before_keys = R"md(
A `[[counter]]` entry gates a counter: a comparison then fails if the counter gets worse, as it does
for time. The counter gets a row of its own in the report.

```toml
[[counter]]
name = "peak_device_bytes"
better = "lower"
case = "sum/*"
threshold = "0%"
```
)md",
      .keys = {{"name", "Text", required_key,
                "A footprint's counter, or one that a case reports itself, as in Google "
                "Benchmark's `state.counters` or a command's `counters`. If both have the name, "
                "the case's own counts."},
               {"better", "Text", required_key,
                "The direction in which the counter improves: `\"lower\"` or `\"higher\"`."},
               {"case", "Pattern", as_quoted_code(gated_counter{time_metric}.pattern),
                "The cases to gate."},
               {"threshold", "Percentage", "The top-level `threshold`",
                "The smallest change that counts. Raise it where the counter depends on timing or "
                "chance, as with an autotuner."}},
      .after_keys = R"md(
A footprint has these counters, each for one call of the case:

- `peak_device_bytes` is the most device memory in use.
- `launches` counts the kernels launched, those of graphs too.
- `syncs` counts the synchronisations.
- `copied_bytes` counts the bytes copied to, from and within the card, but not fills or copies
  between cards.

A gated case that lacks a footprint is `inconclusive`, and the exit code is 3. If only the stored
baseline lacks one, the counter is `new`. These four gates do not apply to a run on the host.

With PyTorch, a Python case reports `peak_allocated_bytes`. NVBench measures its `batch_ns` when an
entry gates it, and then keeps its own, longer rounds.

If a case stops reporting one of its own counters, that row is `missing`. An entry that has never
matched a case checks nothing, and gives exit 3.
)md"};
}

}  // namespace

const std::vector<config_section>& config_sections() {
  static const std::vector<config_section> sections{
      top_level_section(),   executables_section(), commands_section(), thresholds_section(),
      acceptances_section(), renames_section(),     removals_section(), counters_section()};
  return sections;
}

const std::vector<config_key>& keys_of_table(std::string_view table) {
  const auto found = std::ranges::find(config_sections(), table, &config_section::table);
  if (found == config_sections().end())
    throw std::logic_error(fmt::format("perfcheck.toml declares no table `{}`", table));
  return found->keys;
}

}  // namespace perfcheck
