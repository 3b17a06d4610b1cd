#!/usr/bin/env python3
"""Shows `ab`, `bisect` and `profile` at work on a real GPU, and exits 1 if a target is missed.
`--device host` rehearses `identical`, `sensitive`, `bisect` and `day` without one."""

import argparse
import json
import statistics
import sys
from pathlib import Path
from typing import Any

from gpu_shows import Project, run_shows, say, target
from planted import PlantedProject, answer


def describe(case: Any) -> str:
    change = "" if case["change"] is None else f" {case['change']:+.2%}"
    return f"{case['name']} {case['verdict']}{change} ({case['reason']})"


def identical(options: argparse.Namespace) -> bool:
    project = Project(options, "identical")
    flags = ["--baseline-exe", options.prefix / "bin/perfcheck-suite", "--budget", options.budget]
    outcomes, times, verdicts = [], [], []
    for attempt in range(1, options.repeats + 1):
        result = answer(project, "ab", *flags, "--device", options.device, "--seed", attempt)
        outcomes.append(result["outcome"])
        times.append(project.seconds)
        verdicts += [case["verdict"] for case in result["cases"]]
        say(f"       {attempt}: {outcomes[-1]}, {len(result['cases'])} cases, {times[-1]:.1f} s")
        for case in result["cases"]:
            if case["verdict"] not in ("unchanged", "skipped"):
                say(f"         {describe(case)}")
    figure = (
        f"{outcomes.count('fail')} red and {outcomes.count('unknown')} unknown of {len(outcomes)}; "
        f"{verdicts.count('unchanged')} of {len(verdicts)} verdicts unchanged; median "
        f"{statistics.median(times):.1f} s with --budget {options.budget}"
    )
    return target(figure, "at most 1 red of 20", outcomes.count("fail") <= 1 and "pass" in outcomes)


def sensitive(options: argparse.Namespace) -> bool:
    project = PlantedProject(options, "sensitive")
    project.plant("Do 1% more work", work=101)
    command = ["ab", "--baseline", project.sound, "--threshold", "0.5%", "--filter", "^work$"]
    say(project.perfcheck(*command))
    say(f"       {project.seconds:.1f} s for a first try, not counted, that builds both sides")
    caught, times = 0, []
    for attempt in range(1, 11):
        (case,) = answer(project, *command, "--seed", attempt)["cases"]
        times.append(project.seconds)
        caught += case["verdict"] == "regressed" and times[-1] <= 15
        microseconds = case["baseline_ns"] / 1000
        say(f"       {attempt}: {microseconds:.1f} us, {describe(case)}, {times[-1]:.1f} s")
    figure = f"{caught} of 10 caught in time; the slowest took {max(times):.1f} s"
    return target(figure, "9, each within 15 s", caught >= 9)


def bisect(options: argparse.Namespace) -> bool:
    project = PlantedProject(options, "bisect")
    # The broken commit is the middle one, so the search must meet it.
    commits = [
        project.plant(f"Commit {n}", work=103 if n >= 11 else 100, broken=n == 8)
        for n in range(1, 17)
    ]
    result = answer(project, "bisect", "work", "--good", project.sound)
    named = [each["subject"] for each in result["suspects"]]
    skipped = sum(probe["finding"] == "skipped" for probe in result["probes"])
    figure = (
        f"named {named}, change {result['change'] or 0:+.2%}; {len(result['probes'])} probes, "
        f"{skipped} skipped; {project.seconds:.0f} s with the builds"
    )
    return target(figure, "Commit 11", result["commit"] == commits[10] and skipped == 1)


def day(options: argparse.Namespace) -> bool:
    """Each night is a fresh clone, whose history comes from the remote."""
    project = PlantedProject(options, "day")
    remote = options.work / "day.git"
    project.git("clone", "--quiet", "--bare", ".", str(remote))

    def night(number: int) -> Path:
        project.git("push", "--quiet", str(remote), "main")
        clone = options.work / f"night-{number}"
        project.git("clone", "--quiet", str(remote), str(clone))
        job = [options.prefix / "bin/perfcheck-nightly", "--sync", "origin"]
        project.call("env", "--chdir", clone, *job, "--device", options.device)
        results: Path = clone / "perfcheck-results"
        outcome = (results / "outcome").read_text().strip()
        say(f"       night {number}: {outcome}, {project.seconds:.0f} s")
        return results

    night(1)
    commits = [project.plant(f"Commit {n}", work=105 if n >= 7 else 100) for n in range(1, 11)]
    results = night(2)
    say((results / "summary.md").read_text())
    findings = json.loads((results / "comparison.json").read_text())["findings"]
    named = [each["culprit"] for each in findings]
    figure = f"named {named} in {project.seconds:.0f} s, from the job's start to its end"
    is_right = [each and each["commit"] for each in named] == [commits[6]]
    return target(figure, "Commit 7", is_right)


def profile(options: argparse.Namespace) -> bool:
    project = PlantedProject(options, "profile")
    project.plant("Plant three faults", faults="grid spill copy")
    planted = [
        ("grid", "add_vectors", "grid", "grids"),
        ("spill", "mix_values", "local_memory", "local_memory_bytes"),
        ("copy", "copy device to device", "bytes", "bytes"),
    ]
    flags = ["--baseline", project.sound, "--output-dir", options.work / "reports"]
    found = 0
    for case, operation, quantity, field in planted:
        changes = answer(project, "profile", case, *flags)["changes"]
        say(f"       {case}: {[(each['name'], each['quantities']) for each in changes]}")
        if changes and changes[0]["name"] == operation and quantity in changes[0]["quantities"]:
            found += 1
            before, after = changes[0]["baseline"], changes[0]["candidate"]
            for name in (field, "time_ns"):
                say(f"         {name}: {before[name]} to {after[name]}")
    say(project.perfcheck("profile", "spill", "--baseline", project.sound))
    reports = len(list((options.work / "reports").glob("*.nsys-rep")))
    met = target(f"{reports} reports of Nsight Systems", "6", reports == 6)
    return target(f"{found} of 3 faults named first, with their quantity", "3", found == 3) and met


def ncu(options: argparse.Namespace) -> bool:
    text = PlantedProject(options, "ncu").perfcheck("profile", "spill", "--tool", "ncu")
    kernels = ["mix_values", "add_vectors", "fill_values", "perfcheck_"]
    seen = [kernel for kernel in kernels if kernel in text]
    return target(f"profiled {seen}", str(kernels[:2]), seen == kernels[:2])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="0")
    parser.add_argument("--repeats", type=int, default=20, help="of `identical`")
    parser.add_argument("--budget", default="3s", help="of each `ab` in `identical`")
    sys.exit(run_shows(parser, [sensitive, profile, bisect, day, ncu, identical]))
