#!/usr/bin/env python3
"""Shows the gate on the workloads of real_kernels/, and exits 1 if a target is missed.

The NVBench executable must hold the bundled suite's workloads.
"""

import argparse
import json
import shlex
import statistics
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from gpu_shows import Project, level_ns, run_shows, say, target, with_verdict

CHAIN = "launch_chain"


def use_program(project: Project, program: Path) -> None:
    """Commits a build that copies the program, so that old commits can be built too."""
    build = json.dumps(shlex.join(["install", "-D", str(program), "build/bench"]))
    (project.path / "perfcheck.toml").write_text(f'build = {build}\nbenchmarks = ["build/bench"]\n')
    (project.path / ".gitignore").write_text("build\n")
    project.commit(f"Measure {program.name}")


def suite(options: argparse.Namespace, extra_percent: int) -> Path:
    programs: Path = options.programs
    return programs / f"real_kernels_{extra_percent}"


def summary(comparison: Any) -> str:
    counts = Counter(case["verdict"] for case in comparison["cases"])
    return f"{comparison['outcome']}, {dict(counts)}"


def say_rows(comparison: Any, but: str) -> None:
    for case in comparison["cases"]:
        if case["verdict"] != but:
            say(f"       {case['name']}: {case['verdict']} {case['change']:+.2%}; {case['reason']}")


def unchanged_nights(project: Project, count: int, fewest_unchanged: int) -> tuple[bool, float]:
    """Whether they all pass, and the median time of a run."""
    good = 0
    seconds = []
    for night in range(count + 1):
        project.commit(f"Night {night}")
        project.perfcheck("run", "--seed", night + 1)
        seconds.append(project.seconds)
        if night > 0:
            comparison = project.compare()
            unchanged = len(with_verdict(comparison, "unchanged"))
            good += comparison["outcome"] == "pass" and unchanged >= fewest_unchanged
            say(f"       night {night + 1}: {summary(comparison)}")
            if comparison["outcome"] != "pass":
                say(project.perfcheck("compare", "--baseline", "main"))
    say("       the runs took " + ", ".join(f"{each:.1f}" for each in seconds) + " s")
    figure = f"{good} of {count} nights pass with {fewest_unchanged} or more unchanged"
    return target(figure, "all", good == count), statistics.median(seconds)


def steady_levels(runs: list[dict[str, Any]]) -> bool:
    deviations = {}
    for name in runs[0]:
        levels = [level_ns(run[name]) for run in runs]
        middle = statistics.median(levels)
        deviations[name] = statistics.stdev(levels) / middle
        furthest = max(abs(level / middle - 1) for level in levels)
        rounds = statistics.mean(len(run[name]["rounds"]) for run in runs)
        say(
            f"       {name:17}{middle / 1e3:8.1f} µs ±{deviations[name]:.2%}, "
            f"furthest {furthest:.2%}, {rounds:.0f} rounds"
        )
    worst = max(value for name, value in deviations.items() if name != CHAIN)
    return target(f"levels deviate by at most {worst:.2%} between runs", "0.3%", worst <= 0.003)


def more_work(project: Project, goals: dict[int, int], program_of: Callable[[int], Path]) -> bool:
    """`goals` says how many cases must be red for each percentage."""
    met = True
    for percent, goal in goals.items():
        project.git("switch", "--quiet", "--create", f"more-{percent}", "main")
        use_program(project, program_of(percent))
        project.perfcheck("run")
        comparison = project.compare()
        say_rows(comparison, but="regressed")
        caught = len(with_verdict(comparison, "regressed"))
        met &= target(f"{percent}% more work: {caught} regressed", f"{goal}", caught >= goal)
    return met


def alone(project: Project, options: argparse.Namespace, runs: list[dict[str, Any]]) -> bool:
    """Each case by itself, against its level among the others in shuffled order."""
    moves = {}
    for name in runs[0].keys() - {CHAIN}:
        project.perfcheck("run", suite(options, 0), "--no-build", "--filter", f"^{name}$")
        usual = statistics.mean(level_ns(run[name]) for run in runs)
        moves[name] = level_ns(project.runs()[-1][name]) / usual - 1
    say("       " + ", ".join(f"{name} {move:+.2%}" for name, move in sorted(moves.items())))
    worst = max(abs(move) for move in moves.values())
    return target(f"--filter moves a level by at most {worst:.2%}", "0.5%", worst <= 0.005)


def nights(options: argparse.Namespace) -> bool:
    project = Project(options, "nights")
    use_program(project, suite(options, 0))
    met, _ = unchanged_nights(project, options.nights, fewest_unchanged=10)
    runs = project.runs()
    met &= steady_levels(runs)
    met &= more_work(project, {2: 9, 5: 11}, lambda percent: suite(options, percent))
    return alone(project, options, runs) and met


def wall_time(options: argparse.Namespace) -> bool:
    project = Project(options, "wall_time")
    project.output(options.nvbench_bundled)
    theirs = project.seconds
    project.perfcheck("run")
    share = project.seconds / theirs
    return target(
        f"{project.seconds:.1f} s against {theirs:.1f} s, {share:.3f}×", "0.2×", share <= 0.2
    )


def strict(options: argparse.Namespace) -> bool:
    project = Project(options, "strict")
    use_program(project, options.prefix / "bin/perfcheck-suite")
    project.perfcheck("run")
    project.commit("Change nothing")
    project.perfcheck("run")
    say(f"       a run took {project.seconds:.1f} s")
    say(f"       without --confirm: {summary(project.compare())}")
    comparison = project.compare("main", "--confirm", "--strict")
    say_rows(comparison, but="unchanged")
    left = len(with_verdict(comparison, "inconclusive"))
    figure = f"{left} of {len(comparison['cases'])} inconclusive after {project.seconds:.0f} s"
    return target(figure, "2", left <= 2 and comparison["outcome"] != "fail")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for flag, meaning in {
        "--programs": "the folder that has real_kernels_0, _2 and _5",
        "--nvbench-bundled": "NVBench's executable of the bundled suite",
    }.items():
        parser.add_argument(flag, type=lambda text: Path(text).resolve(), help=meaning)
    parser.add_argument("--nights", type=int, default=10, help="of unchanged code")
    sys.exit(run_shows(parser, [nights, wall_time, strict]))
