#!/usr/bin/env python3
"""Shows footprints and causes on a real GPU, and exits 1 if a target is missed."""

import argparse
import json
import statistics
import sys
from pathlib import Path
from typing import Any

from gpu_shows import SOURCE, Project, run_shows, say, target
from planted import PlantedProject, answer

MEMORY_GATE = '[[counter]]\nname = "peak_device_bytes"\nbetter = "lower"\n'

# The case, and the first cause's subject with a quantity that it must have.
FAULTS = [
    ("grid", "add_vectors", "grid"),
    ("spill", "mix_values", "spill_bytes"),
    ("tile", "transpose<4>", "shared_memory_bytes"),
    ("copy", "copy device to device", "copies"),
    ("sync", "host", "syncs"),
    ("workspace", "device memory", "peak_device_bytes"),
    ("loop", "add_vectors", "launches"),
    ("access", "scale_matrix", "code"),
]


def gated_project(options: argparse.Namespace, name: str) -> PlantedProject:
    project = PlantedProject(options, name)
    with (project.path / "perfcheck.toml").open("a") as config:
        config.write(MEMORY_GATE)
    project.sound = project.commit("Gate memory")
    return project


def names_fault(row: Any, subject: str, quantity: str) -> bool:
    causes = row["causes"] or []
    own = [each["quantity"] for each in causes if each["subject"] == subject]
    return bool(causes) and causes[0]["subject"] == subject and quantity in own


def quiet_nights(project: PlantedProject) -> bool:
    project.perfcheck("run")
    clean = 0
    for night in range(1, 11):
        project.commit(f"Night {night}")
        project.perfcheck("run", "--seed", night + 1)
        result = project.compare()
        clean += result["outcome"] == "pass" and all(row["causes"] == [] for row in result["cases"])
    return target(f"{clean} of 10 unchanged nights pass and name no cause", "10", clean == 10)


def planted(options: argparse.Namespace) -> bool:
    project = gated_project(options, "planted")
    quiet = quiet_nights(project)
    named = 0
    for count, (case, subject, quantity) in enumerate(FAULTS, 1):
        so_far = [fault[0] for fault in FAULTS[:count]]
        project.plant(f"Spoil {case}", faults=" ".join(so_far))
        project.perfcheck("run")
        rows = project.compare()["cases"]
        red = [row for row in rows if row["name"] == case and row["verdict"] == "regressed"]
        others = [row["name"] for row in rows if row["causes"] and row["name"] not in so_far]
        named += bool(red) and names_fault(red[0], subject, quantity) and not others
        for row in rows:
            if row["name"] == case:
                say(f"       {case} [{row['metric']}] {row['verdict']}: {row['cause']}")
    say(project.perfcheck("compare", "--baseline", "main"))
    say(project.perfcheck("history", "workspace"))
    project.perfcheck("report", "--output", options.work / "planted.html")
    found = target(f"{named} of 8 red, with subject and quantity", "8", named == 8)
    return all([quiet, found, counters_of_access(project), profile_of_sync(project)])


def counters_of_access(project: PlantedProject) -> bool:
    command = ["profile", "access", "--baseline", "HEAD~1", "--tool", "ncu"]
    say(project.perfcheck(*command))
    first = [each["label"] for each in answer(project, *command)["counters"][:3]]
    return target(f"ncu's first: {first}", "uncoalesced sectors", "uncoalesced sectors" in first)


def profile_of_sync(project: PlantedProject) -> bool:
    text = project.perfcheck("profile", "sync", "--baseline", project.sound)
    say(text)
    changes = text.partition("what changed")[2]
    both = "synchronisations" in changes and "the whole call" in changes
    return target("`profile` of the added synchronisation", "it and the whole call", both)


def bisect(options: argparse.Namespace) -> bool:
    """Only the stored nights around the fault tell the search where to look."""
    project = gated_project(options, "bisect")
    commits = []
    for number in range(1, 17):
        commits.append(project.plant(f"Commit {number}", faults="sync loop" * (number >= 13)))
        if number in (12, 13):
            project.perfcheck("run", "--rounds", 1)
    met = True
    for case, metric in [("loop", "time"), ("sync", "syncs")]:
        result = answer(project, "bisect", case, "--good", project.sound, "--metric", metric)
        tried = [commits.index(probe["commit"]) + 1 for probe in result["probes"]]
        is_right = result["commit"] == commits[12] and tried[1:3] == [12, 13]
        met &= target(f"{case} [{metric}]: tried {tried}", "12 and 13 first; 13", is_right)
    return met


def footprints_of(run: dict[str, Any]) -> dict[str, Any]:
    return {name: case.get("footprint") for name, case in run.items() if case["status"] == "ok"}


def cost(options: argparse.Namespace) -> bool:
    met = True
    for name, programs in [("bundled", []), ("real", [options.programs / "real_kernels_0"])]:
        project = Project(options, "cost_" + name)
        seconds: dict[bool, list[float]] = {True: [], False: []}
        for seed in range(options.repeats):
            for takes in (seed % 2 == 0, seed % 2 == 1):
                project.perfcheck(
                    "run", "--seed", seed, *programs, *["--no-footprints"] * (not takes)
                )
                seconds[takes].append(project.seconds)
        for takes, times in seconds.items():
            say(f"       {name}, footprints {takes}: {[round(each, 2) for each in times]}")
        on, off = statistics.mean(seconds[True]), statistics.mean(seconds[False])
        figure = f"{name}: {off:.2f} s without, {on:.2f} s with, {on / off - 1:+.1%}"
        met &= target(figure, "none" if programs else "15%", bool(programs) or on <= 1.15 * off)

        taken = [each for each in map(footprints_of, project.runs()) if any(each.values())]
        same = sum(
            all(each[case] == own for each in taken) and bool(own) for case, own in taken[0].items()
        )
        figure = f"{name}: {same} of {len(taken[0])} footprints are the same in {len(taken)} runs"
        met &= target(figure, "all", same == len(taken[0]))
        last = list(taken[0])[-1] if not programs else "gemm/4096"
        project.perfcheck("run", "--rounds", 1, "--filter", f"^{last}$", *programs)
        alone = footprints_of(project.runs()[-1])[last]
        met &= target(f"{last} alone", "the same", alone == taken[0][last])
    return met


def torch(options: argparse.Namespace) -> bool:
    project = Project(options, "torch")
    script = SOURCE / "tests/bench/traced_layer.py"
    run = ["run", "--rounds", 1, "--read", "trace", sys.executable, "--", script]
    for _ in range(2):
        project.perfcheck(*run)
    # With this, PyTorch's allocator takes its blocks with cuMemCreate.
    expandable = "PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True"
    project.output("env", expandable, options.prefix / "bin/perfcheck", *run)
    first, second, third = map(footprints_of, project.runs())
    usual, mapped = (each[script.name]["peak_device_bytes"] for each in (first, third))
    figure = f"a peak of {usual / 1e6:.0f} MB, and {mapped / 1e6:.0f} MB with expandable segments"
    is_alike = target(figure, "0.7 to 1.2 times as much", 0.7 < mapped / usual < 1.2)
    kernels = [kernel for own in first.values() if own for kernel in own["kernels"]]
    hashed = sum(bool(kernel["code_hash"]) for kernel in kernels)
    same = sum(bool(own) and second.get(case) == own for case, own in first.items())
    figure = f"{same} of {len(first)} footprints repeat; {hashed} of {len(kernels)} kernels hashed"
    return target(figure, "all", same == len(first) and hashed == len(kernels)) and is_alike


def real_commit(options: argparse.Namespace) -> bool:
    project = Project(options, "real_commit")
    (project.path / ".gitignore").write_text("build\n")
    for program in (options.before, options.after):
        project.commit(program.name)
        project.take("build", program)
        (project.path / "build" / program.name).rename(project.path / "build/program")
        project.perfcheck("run", "--read", "trace", "build/program", "--", *options.argument)
    say(project.perfcheck("compare", "--baseline", "main", "--all"))
    causes = {json.dumps(each) for row in project.compare()["cases"] for each in row["causes"]}
    say("\n".join(sorted(causes)))
    return target("causes as above", options.quantity, any(options.quantity in c for c in causes))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    absolute = lambda text: Path(text).resolve()  # noqa: E731
    parser.add_argument("--device", default="0")
    parser.add_argument("--programs", type=absolute, help="the folder of the test programs")
    parser.add_argument("--repeats", type=int, default=6, help="of each side of `cost`")
    parser.add_argument("--before", type=absolute, help="a public program, for `real_commit`")
    parser.add_argument("--after", type=absolute, help="the same, one commit later")
    parser.add_argument("--argument", action="append", default=[], help="for that program")
    parser.add_argument("--quantity", default="shared_memory_bytes", help="that the commit changes")
    sys.exit(run_shows(parser, [planted, bisect, cost, torch, real_commit]))
