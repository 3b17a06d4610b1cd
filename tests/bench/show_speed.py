#!/usr/bin/env python3
"""Shows the speed of the tuned kernels and of the harness, and exits 1 if a target is missed.

The NVBench executable must hold the bundled suite's workloads under the same names, with the
arguments as int64 axes.
"""

import argparse
import json
import shutil
import statistics
import sys
from pathlib import Path

from gpu_shows import PIECES, SOURCE, Project, level_ns, run_shows, say, target, with_verdict
from nsight_readings import kernel_durations_ns

SPEEDUPS_OVER_CUB = {
    "add/{}/2097152": 0.99,
    "add/{}/134217728": 0.99,
    "sum/{}/20000000": 1.08,
    "sum/{}/268435456": 1.0,
    "dot/{}/33792": 1.1,
    "dot/{}/134217728": 1.0,
}


def kernels(options: argparse.Namespace) -> bool:
    project = Project(options, "kernels")
    say(project.perfcheck("run", "--device", "all"))
    run = project.runs()[0]
    met = True
    for pattern, goal in SPEEDUPS_OVER_CUB.items():
        tuned = run[pattern.format("tuned")]
        speedup = level_ns(run[pattern.format("cub")]) / level_ns(tuned)
        met &= target(f"{tuned['name']}: {speedup:.3f}× CUB", f"{goal}×", speedup >= goal)
        if tuned["bytes"] > 1e9:
            share = tuned["bytes"] / level_ns(tuned) / options.datasheet
            met &= target(f"{tuned['name']}: {share:.1%} of the datasheet", "90%", share >= 0.9)
    for name in ("roundtrip/{}/16777216", "streams/{}/16777216"):
        over = level_ns(run[name.format("overlapped")]) / level_ns(run[name.format("bare_copies")])
        figure = f"{name.format('overlapped')}: {over - 1:+.1%} on bare copies"
        met &= target(figure, "15%", over <= 1.15)
    return met


def nvbench_times_ns(project: Project, *command: object) -> dict[str, float]:
    """The time that NVBench reports for each case: the mean of its cold GPU times."""
    project.output(*command)
    times = {}
    for benchmark in json.loads((project.path / "nvbench.json").read_text())["benchmarks"]:
        for state in benchmark["states"]:
            name = "/".join([benchmark["name"], *(axis["value"] for axis in state["axis_values"])])
            mean = next(row for row in state["summaries"] if row["tag"] == "nv/cold/time/gpu/mean")
            times[name] = float(mean["data"][0]["value"]) * 1e9
    return times


def spread(times: list[float]) -> float:
    return statistics.stdev(times) / statistics.mean(times)


def error_and_spread(options: argparse.Namespace) -> bool:
    project = Project(options, "error_and_spread")
    project.perfcheck("run")
    first = project.runs()[0]
    names = [
        name for name, case in first.items() if case["kind"] == "device" and case["batch"] == 1
    ]
    # NVBench's second, warm measurement plays no part in the time that it reports.
    nvbench = [options.nvbench.resolve(), "--json", "nvbench.json", "--no-batch"]
    for family in sorted({name.rpartition("/")[0] for name in names}):
        nvbench += ["--benchmark", family]
    theirs = [nvbench_times_ns(project, *nvbench)]
    for _ in range(options.repeats - 1):
        project.perfcheck("run")
        theirs.append(nvbench_times_ns(project, *nvbench))
    ours = project.runs()

    say(f"{'µs':28} {'ncu':>8} {'perfcheck':>9} {'NVBench':>8}  spread of {options.repeats} runs")
    closer = 0
    for name, durations in kernel_durations_ns(project, names).items():
        both = [level_ns(run[name]) for run in ours], [run[name] for run in theirs]
        errors = [(statistics.mean(times) - sum(durations)) / 1e3 for times in both]
        closer += abs(errors[0]) <= abs(errors[1])
        say(
            f"{name:28} {sum(durations) / 1e3:8.2f} {errors[0]:+9.2f} {errors[1]:+8.2f}  "
            f"{spread(both[0]):.3%} {spread(both[1]):.3%}"
        )
    say(f"{closer} of {len(names)} device cases read no further from ncu than in NVBench")
    return bool(names)


def batched(options: argparse.Namespace) -> bool:
    project = Project(options, "batched")
    project.take_cases(PIECES / "short_kernel.cu")
    say(project.perfcheck("run"))
    project.git("switch", "--quiet", "--create", "longer")
    project.replace("cases/short_kernel.cu", "extra_steps = 0", "extra_steps = 20")
    project.commit("Make the kernel 40 ns longer")
    project.perfcheck("run")
    comparison = project.compare()
    for case in comparison["cases"]:
        times = f"{case['baseline_ns']:.0f} to {case['candidate_ns']:.0f} ns"
        say(f"       {case['name']}: {times}, {case['verdict']}, {case['interval']}")
    named = with_verdict(comparison, "regressed")
    return target(f"regressed: {named}", "the batched case", "batched/400" in named)


def walk_through(options: argparse.Namespace) -> bool:
    project = Project(options, "walk_through")
    shutil.copytree(
        SOURCE / "kernels", project.path / "kernels", ignore=shutil.ignore_patterns("cub_*")
    )
    project.take_cases(PIECES / "walk_through.cpp")
    say(project.perfcheck("run"))
    met = True
    for old, new, subject, verdict, case in [
        ("sum = false", "sum = true", "Use the tuned sum", "improved", "sum/20000000"),
        ("add_textbook", "add_oversized_grid", "Use the largest grid", "regressed", "add/2097152"),
    ]:
        project.replace("cases/walk_through.cpp", old, new)
        project.commit(subject)
        project.perfcheck("run")
        say(project.perfcheck("compare", "--baseline", "main"))
        named = with_verdict(project.compare(), verdict)
        met &= target(f"{verdict}: {named}", case, named == [case])
    say(project.perfcheck("profile", "add/2097152", "--baseline", "HEAD~1"))
    return met


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nvbench", type=Path, help="its executable, for the shows that need it")
    parser.add_argument("--repeats", type=int, default=5, help="runs of each tool, for the spread")
    parser.add_argument("--datasheet", type=float, default=3350, help="GB/s (default: H100 SXM)")
    sys.exit(run_shows(parser, [kernels, error_and_spread, batched, walk_through]))
