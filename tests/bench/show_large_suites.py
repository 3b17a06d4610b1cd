#!/usr/bin/env python3
"""Shows what a verdict costs beside NVBench's own run, and exits 1 if a target is missed.

--nvbench-real is the start of three paths, which end in _0, _2 and _5: NVBench executables of the
workloads in real_kernels/, with that many percent more work.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

from gpu_shows import PIECES, Project, run_shows, say, target, with_verdict
from show_real_kernels import more_work, suite, unchanged_nights, use_program
from show_tracing import report_of


@cache
def own_seconds(program: Path, limit: float | None = None) -> float:
    """Of its default run, which is stopped at the limit."""
    start = time.monotonic()
    try:
        subprocess.run([program], check=True, capture_output=True, timeout=limit)
    except subprocess.TimeoutExpired:
        say(f"       {program.name} had not ended after {limit:.0f} s")
    return time.monotonic() - start


def share_of(ours: float, theirs: float, goal: float) -> bool:
    figure = f"{ours:.1f} s against {theirs:.1f} s, {ours / theirs:.3f}×"
    return target(figure, f"{goal}×", ours / theirs <= goal)


def nvbench_suite(options: argparse.Namespace, extra_percent: int) -> Path:
    return Path(f"{options.nvbench_real}_{extra_percent}")


def linked(options: argparse.Namespace) -> bool:
    project = Project(options, "linked")
    seconds = []
    for _ in range(3):
        project.perfcheck("run", suite(options, 0))
        seconds.append(project.seconds)
    return share_of(statistics.median(seconds), own_seconds(nvbench_suite(options, 0)), 0.12)


def nvbench(options: argparse.Namespace) -> bool:
    project = Project(options, "nvbench")
    use_program(project, nvbench_suite(options, 0))
    met, seconds = unchanged_nights(project, options.nights, fewest_unchanged=0)
    met &= more_work(project, {2: 8, 5: 11}, lambda percent: nvbench_suite(options, percent))
    say(report_of(project))
    return share_of(seconds, own_seconds(nvbench_suite(options, 0)), 0.3) and met


def google_benchmark(options: argparse.Namespace) -> bool:
    project = Project(options, "google_benchmark")
    program = options.programs / "real_kernels_google_0"
    use_program(project, program)
    project.perfcheck("run")
    say(f"       {project.seconds:.1f} s against {own_seconds(program):.1f} s")
    use_program(project, options.programs / "real_kernels_google_5")
    report = project.perfcheck("ab", "--baseline", "HEAD~", "--filter", "gather")
    say(report)
    return target("5% more work, in pairs", "red, with a cause", "likely cause" in report)


def pull_request(options: argparse.Namespace) -> bool:
    project = Project(options, "pull_request")
    names = [f"part{number}" for number in range(10)]
    lines = ["cmake_minimum_required(VERSION 3.25)", "project(parts LANGUAGES CXX CUDA)"]
    lines.append("find_package(perfcheck REQUIRED)")
    for name in names:
        (project.path / f"{name}.cu").write_text((PIECES / "one_of_many.cu").read_text())
        lines.append(f"add_executable({name} {name}.cu)")
        lines.append(f"target_link_libraries({name} PRIVATE perfcheck::perfcheck)")
    (project.path / "CMakeLists.txt").write_text("\n".join(lines))
    project.build_by_cmake([f'{{ path = "build/{name}", prefix = "{name}/" }}' for name in names])
    project.git("switch", "--quiet", "--create", "change")
    project.replace("part3.cu", "extra_percent = 0", "extra_percent = 5")
    project.commit("Give one part more work")

    pairs = ["ab", "--baseline", "main", "--format", "json"]
    project.perfcheck(*pairs, "--filter", "part0/chain/200", "--rounds", 2)  # builds both sides
    verdicts, seconds = [], []
    for flags in ((), ("--measure-all",)):
        comparison = json.loads(project.perfcheck(*pairs, *flags))
        verdicts.append({case["name"]: case["verdict"] for case in comparison["cases"]})
        seconds.append(project.seconds)
        say(f"       regressed: {with_verdict(comparison, 'regressed')}")
    same = sum(verdicts[0][name] == verdict for name, verdict in verdicts[1].items())
    met = target(f"{same} of {len(verdicts[1])} verdicts agree", "all", verdicts[0] == verdicts[1])
    return share_of(seconds[0], seconds[1], 0.35) and met


def cub(options: argparse.Namespace) -> bool:
    project = Project(options, "cub")
    use_program(project, options.cub)
    met, seconds = unchanged_nights(project, 3, fewest_unchanged=0)
    use_program(project, options.cub_mistuned)
    project.perfcheck("run")
    say(report_of(project))
    findings = project.compare()["findings"]
    named = {cause["subject"] for finding in findings for cause in finding["causes"][:1]}
    figure = f"another tuning gives {len(findings)} findings, by {named}"
    met &= target(figure, "red, with its kernel", any("Reduce" in name for name in named))
    limit = None if options.whole_cub_run else seconds / 0.29
    return share_of(seconds, own_seconds(options.cub, limit), 0.3) and met


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for flag, meaning in {
        "--programs": "what the target real_kernels builds",
        "--nvbench-real": "see above",
        "--cub": "CUB's benchmark reduce/sum",
        "--cub-mistuned": "the same, with fewer items a thread in its tuning",
    }.items():
        parser.add_argument(flag, type=lambda text: Path(text).resolve(), help=meaning)
    parser.add_argument("--nights", type=int, default=10, help="of unchanged code")
    parser.add_argument("--whole-cub-run", action="store_true", help="not only to the target")
    sys.exit(run_shows(parser, [linked, nvbench, google_benchmark, pull_request, cub]))
