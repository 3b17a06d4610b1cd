#!/usr/bin/env python3
"""Shows the gate on traced programs, and exits 1 if a target is missed.

The programs are those of traced_programs/, and the eleven workloads of real_kernels/.
"""

import argparse
import json
import shlex
import statistics
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from gpu_shows import SOURCE, Project, level_ns, run_shows, say, target


def traced_project(options: argparse.Namespace, name: str, *command: str) -> Project:
    project = Project(options, name)
    recipe = f'[[command]]\nname = "{name}"\nrun = {json.dumps(command)}\nread = "trace"\n'
    recipe += 'timeout = "3m"\n'  # for a first compilation
    (project.path / "perfcheck.toml").write_text(recipe)
    return project


def script_project(options: argparse.Namespace, name: str, script: str) -> Project:
    project = traced_project(options, name, "python3", script)
    project.take(".", SOURCE / "tests/bench/traced_programs" / script)
    return project


def report_of(project: Project) -> str:
    return project.perfcheck("compare", "--baseline", "main")


def quiet_nights(project: Project, count: int) -> bool:
    """The first night is one more, as it has nothing to pass against."""
    passed, longest, seconds = 0, 0, []
    for night in range(count + 1):
        project.commit(f"Night {night}")
        project.perfcheck("run")
        seconds.append(project.seconds)
        if night == 0:
            continue
        report = report_of(project)
        has_passed = project.compare()["outcome"] == "pass"
        passed += has_passed
        longest = max(longest, len(report.splitlines()))
        if not has_passed or night == count:
            say(report)
    say(f"       a run takes {statistics.median(seconds):.1f} s")
    return target(
        f"{passed} of {count} nights pass, in at most {longest} lines",
        "all, in 25",
        passed == count and longest <= 25,
    )


def on_branch(project: Project, file: str, old: str, new: str) -> Any:
    """Measures one edit of main, and leaves its branch checked out."""
    project.git("checkout", "--quiet", "--force", "main")
    project.git("checkout", "--quiet", "-b", f"edit-{len(project.runs())}")
    project.replace(file, old, new)
    project.commit(new)
    project.perfcheck("run")
    return project.compare()


def one_finding(project: Project, comparison: Any, what: str, quantity: str = "") -> bool:
    """With a `quantity`, the host must be the first cause, and for that reason."""
    say(report_of(project))
    findings = comparison["findings"]
    first = findings[0]["causes"][0] if findings and findings[0]["causes"] else {}
    is_right = not quantity or (first.get("subject"), first.get("quantity")) == ("host", quantity)
    return target(
        f"{what}: {comparison['outcome']}, {len(findings)} findings, first cause {first}",
        "red, as one finding with the right cause",
        comparison["outcome"] == "fail" and len(findings) == 1 and is_right,
    )


def elapsed_ns(project: Project, case: str) -> float:
    taken = [each["counters"]["elapsed"] for run in project.runs() for each in run[case]["rounds"]]
    say(f"       {case}: elapsed ms by round " + " ".join(f"{each / 1e6:.2f}" for each in taken))
    return float(statistics.median(taken))


def eager(options: argparse.Namespace) -> bool:
    project = script_project(options, "eager", "train.py")
    met = quiet_nights(project, options.nights)
    seconds = elapsed_ns(project, "eager/step") / 1e10
    edit = on_branch(project, "train.py", "HOST_SECONDS = 0.0", f"HOST_SECONDS = {seconds:.6f}")
    return one_finding(project, edit, "10% more host time", "host_time") and met


def logging(options: argparse.Namespace) -> bool:
    """A wait costs only where the host ran ahead, here by loading the next batch."""
    project = script_project(options, "logging", "train.py")
    project.replace("train.py", "BATCH = 8", "BATCH = 128")
    project.replace("train.py", "HOST_SECONDS = 0.0", "HOST_SECONDS = 0.003")
    met = quiet_nights(project, 1)
    edit = on_branch(project, "train.py", "LOGS_LOSS = False", "LOGS_LOSS = True")
    return one_finding(project, edit, ".item()", "syncs") and met


def compiled(options: argparse.Namespace) -> bool:
    project = script_project(options, "compiled", "train.py")
    project.replace("train.py", "COMPILED = False", "COMPILED = True")
    met = quiet_nights(project, options.nights)
    elapsed_ns(project, "compiled/step")
    edit = on_branch(project, "train.py", "BREAKS_GRAPH = False", "BREAKS_GRAPH = True")
    return one_finding(project, edit, "a graph break", "launches") and met


def plain(options: argparse.Namespace) -> bool:
    program = shlex.quote(str(options.programs / "real_kernels_plain"))
    project = traced_project(options, "plain", "sh", "run.sh")
    (project.path / "run.sh").write_text(f"exec {program} 100\n")
    met = quiet_nights(project, options.nights)
    unsure = Counter(
        row["metric"] for row in project.compare()["cases"] if row["verdict"] == "inconclusive"
    )
    met &= target(f"inconclusive rows: {dict(unsure)}", "no time", unsure["time"] == 0)

    traced = project.runs()[-1]
    linked = Project(options, "linked")
    linked.perfcheck("run", options.programs / "real_kernels_0")
    gaps = {}
    for name, case in linked.runs()[0].items():
        gaps[name] = level_ns(traced[f"plain/{name}"]) / level_ns(case) - 1
        say(f"       {name:17}{level_ns(case) / 1e3:8.1f} µs linked, traced {gaps[name]:+.1%}")
    near = sum(abs(gap) <= 0.03 for gap in gaps.values())
    met &= target(f"{near} within 3% of the linked case", "all", near == len(gaps))

    for percent, goal in ((5, len(gaps)), (2, 9)):
        rows = on_branch(project, "run.sh", " 100\n", f" {100 + percent}\n")["cases"]
        ranges = [r for r in rows if r["metric"] == "time" and r["name"][len("plain/") :] in gaps]
        for row in ranges:
            if row["verdict"] != "regressed":
                say(f"       {row['name']}: {row['verdict']} {row['change']:+.2%}; {row['reason']}")
        caught = sum(row["verdict"] == "regressed" for row in ranges)
        met &= target(f"+{percent}% caught in {caught}", str(goal), caught >= goal)
    return met


def cupy(options: argparse.Namespace) -> bool:
    project = script_project(options, "cupy", "cupy_step.py")
    met = quiet_nights(project, 1)
    edit = on_branch(project, "cupy_step.py", "SUMMED = 1 << 26", "SUMMED = (1 << 26) * 6 // 5")
    met &= one_finding(project, edit, "a library's sum, 20% slower")
    project.perfcheck(*shlex.split(edit["findings"][0]["accept_step"])[1:])
    project.commit("Accept it")
    outcome = project.compare()["outcome"]
    return target(f"after its one command: {outcome}", "pass", outcome == "pass") and met


def jax(options: argparse.Namespace) -> bool:
    project = script_project(options, "jax", "jax_step.py")
    met = quiet_nights(project, 1)
    edit = on_branch(project, "jax_step.py", "LAYERS = 4", "LAYERS = 5")
    return one_finding(project, edit, "a further layer") and met


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--programs",
        type=lambda text: Path(text).resolve(),
        help="the folder that has what the target real_kernels builds",
    )
    parser.add_argument("--nights", type=int, default=10)
    sys.exit(run_shows(parser, [eager, logging, compiled, plain, cupy, jax]))
