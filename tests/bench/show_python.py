#!/usr/bin/env python3
"""Shows the gate on Python programs, and exits 1 if a target is missed.

The programs are those of python_programs/, and Liger-Kernel's benchmark of its group norm.
"""

import argparse
import json
import statistics
import sys
from pathlib import Path
from typing import Any

from gpu_shows import SOURCE, Project, level_ns, run_shows, say, target, with_verdict
from show_tracing import quiet_nights, report_of

PROGRAMS = SOURCE / "tests/bench/python_programs"
GATE_ON_MEMORY = '[[counter]]\nname = "peak_allocated_bytes"\nbetter = "lower"\n'
LIGER_SPEED_UP = "dea3a772"
LIGER_KERNEL = "src/liger_kernel/ops/group_norm.py"


def configure(project: Project, *arguments: object, more: str = "") -> None:
    run = json.dumps(["python3", *map(str, arguments)])
    recipe = f'[[command]]\nname = "py"\nrun = {run}\nread = "python"\n{more}'
    (project.path / "perfcheck.toml").write_text(recipe)
    project.commit("Gate it")


def deviation(values: list[float]) -> float:
    return statistics.stdev(values) / statistics.mean(values)


def same_kernel(options: argparse.Namespace) -> bool:
    project = Project(options, "same_kernel")
    library = options.programs / "libreal_kernels_for_python.so"
    configure(project, PROGRAMS / "real_kernels.py", library)
    project.perfcheck("run", "--rounds", 3, "--no-footprints")
    project.perfcheck("run", "--rounds", 3, "--no-footprints", options.programs / "real_kernels_0")
    from_python, linked = project.runs()
    near = 0
    for name, case in linked.items():
        gap_ns = level_ns(from_python[f"py/{name}"]) - level_ns(case)
        near += abs(gap_ns) <= max(300, level_ns(case) / 100)
        say(f"       {name:17}{level_ns(case) / 1e3:8.1f} µs linked, {gap_ns / 1e3:+.2f} µs")
    return target(f"{near} of {len(linked)} agree", "all, within 0.3 µs or 1%", near == len(linked))


def first_cause(comparison: Any) -> Any:
    findings = comparison["findings"]
    return findings[0]["causes"][0] if findings and findings[0]["causes"] else {}


def suite(options: argparse.Namespace) -> bool:
    project = Project(options, "suite")
    project.take(".", PROGRAMS / "triton_suite.py")
    configure(project, "triton_suite.py", more=GATE_ON_MEMORY)
    plain, plain_seconds = [], []
    for _ in range(options.plain_runs):  # the first also fills Triton's cache
        plain.append(json.loads(project.output("python3", "triton_suite.py")))
        plain_seconds.append(project.seconds)
    met = quiet_nights(project, 1)
    project.perfcheck("run")
    figure = f"a run takes {project.seconds:.1f} s, and the script {min(plain_seconds):.1f} s"
    met &= target(figure, "twice", project.seconds <= 2 * min(plain_seconds))

    runs, ours = project.runs(), []
    for name in plain[0]:
        times = [each["iqm_ns"] for run in runs for each in run[f"py/{name}"]["rounds"]]
        theirs = deviation([each[name] for each in plain])
        level = f"{name:26}{times[0] / 1e3:7.1f} µs"
        say(f"       {level} {deviation(times):.2%}; do_bench {theirs:.2%}")
        ours += [deviation(times)] * (times[0] >= 10e3)
    figure = f"{len(times)} processes differ by at most {max(ours):.2%} from 10 µs on"
    met &= target(figure, "0.5%", max(ours) <= 0.005)

    project.replace("triton_suite.py", "[256, 1024, 2048, 4096]", "[32, 64]")
    project.commit("Leave the autotuner bad choices")
    project.replace("triton_suite.py", "SCRATCH = 1000", "SCRATCH = 1110")
    project.commit("Take 10% more memory")
    project.perfcheck("run")
    say(report_of(project))
    red = [row for row in project.compare()["cases"] if row["verdict"] == "regressed"]
    pooled = sum(row["metric"] == "peak_allocated_bytes" for row in red)
    met &= target(f"10% more memory in the pool: red in {pooled} of 2", "both", pooled == 2)
    named = [row["causes"][0]["subject"] for row in red if row["metric"] == "time"]
    return target(f"a bad choice: {named}", "its kernel", set(named) == {"add_kernel"}) and met


def take_liger(project: Project, clone: Path, commit: str) -> str:
    archive = project.path.parent / "liger.tar"
    project.git("-C", str(clone), "archive", "--output", str(archive), commit, "src", "benchmark")
    project.output("tar", "--extract", "--touch", "--file", archive)
    return project.commit(f"As at {commit}")


def liger_project(options: argparse.Namespace, name: str) -> Project:
    project = Project(options, name)
    take_liger(project, options.liger, LIGER_SPEED_UP)
    # The benchmark asks for the package's version, as an editable install would give it.
    installed = options.work / f"{name}-site/liger_kernel-0.7.0.dist-info"
    installed.mkdir(parents=True)
    (installed / "METADATA").write_text("Name: liger_kernel\nVersion: 0.7.0\n")
    (project.path / ".gitignore").write_text("__pycache__\n")
    more = f'env = {{ PYTHONPATH = "src:{installed.parent}" }}\n'
    configure(project, "benchmark/scripts/benchmark_group_norm.py", more=more)
    return project


def liger(options: argparse.Namespace) -> bool:
    return quiet_nights(liger_project(options, "liger"), options.nights)


def liger_slower(options: argparse.Namespace) -> bool:
    project = liger_project(options, "liger_slower")
    only = ["--filter", "=forward/.*=liger/"]
    project.perfcheck("run", *only)
    # Further blocks do the first groups again, which have left L2 by then.
    is_further = "tl.program_id(1) * X_col_stride >= X_row_stride"
    group = f"tl.where({is_further}, tl.num_programs(1) - 1 - tl.program_id(1), tl.program_id(1))"
    project.replace(LIGER_KERNEL, "tl.program_id(1)", group)
    project.replace(LIGER_KERNEL, "num_groups)](", "num_groups * 105 // 100)](")
    project.commit("Do 5% more work")
    project.perfcheck("run", *only)
    edit = project.compare()
    for row in edit["cases"]:
        if row["metric"] == "time" and row["change"] is not None:
            say(f"       {row['name'].rpartition('/')[2]}: {row['verdict']} {row['change']:+.1%}")
    named = first_cause(edit).get("subject")
    figure = f"5% more work: {len(edit['findings'])} findings, by {named}"
    return target(figure, "red, with its kernel", named == "_group_norm_forward_kernel")


def backwards(options: argparse.Namespace) -> bool:
    """Liger's commits in reverse, of which the first undoes a speed-up."""
    project = liger_project(options, "backwards")
    only = ["--filter", "=forward/.*=liger/x=1024"]
    project.perfcheck("run", *only)
    commits = [take_liger(project, options.liger, f"{LIGER_SPEED_UP}~{n}") for n in (1, 2, 3)]
    project.perfcheck("run", *only)
    say(report_of(project))
    [case] = set(with_verdict(project.compare(), "regressed"))
    project.git("checkout", "--", ".")  # the script rewrites a table of results
    found = project.perfcheck("bisect", case, "--good", f"{commits[0]}~", "--format", "json")
    named = json.loads(found)["commit"]
    return target(
        f"bisect names {named} in {project.seconds:.0f} s", commits[0], named == commits[0]
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    absolute = lambda text: Path(text).resolve()  # noqa: E731
    parser.add_argument("--programs", type=absolute, help="what the target real_kernels builds")
    parser.add_argument("--liger", type=absolute, help="a clone of linkedin/Liger-Kernel")
    parser.add_argument("--nights", type=int, default=10)
    parser.add_argument("--plain-runs", type=int, default=4, help="of the suite, for do_bench")
    sys.exit(run_shows(parser, [same_kernel, suite, liger, liger_slower, backwards]))
