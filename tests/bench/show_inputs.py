#!/usr/bin/env python3
"""Shows on a GPU which inputs each kind of program has and what watching them costs, and follows a
slowdown in an installed Python package through the nightly job and `bisect`."""

import argparse
import json
import os
import statistics
import sys
from pathlib import Path
from typing import Any

from gpu_shows import SOURCE, Project, run_shows, say, target

PACKAGE = """[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"
[project]
name = "layers"
version = "1"
[tool.setuptools.packages.find]
where = ["src"]
"""
LAYER = """import torch
def forward(x):
    for _ in range(4):
        x = torch.tanh(x)
    return x
"""
TRAIN = """import layers, torch
x = torch.rand(1 << 24, device="cuda")
for _ in range(30):
    with torch.cuda.nvtx.range("step"):
        layers.forward(x)
torch.cuda.synchronize()
"""
CONFIG = """build = "python3 -m pip install --quiet --no-index --no-build-isolation --no-deps ."
[[command]]
name = "train"
run = ["python3", "train.py"]
read = "trace"
"""


def last_run(project: Project) -> Any:
    records = map(json.loads, project.perfcheck("export").splitlines())
    return [record for record in records if record["type"] == "run"][-1]


def cost(options: argparse.Namespace, name: str, most: float | None, *arguments: object) -> bool:
    """Times `run` beside that of an install that does not watch, in turn."""
    project = Project(options, name)
    seconds: dict[Path, list[float]] = {options.unwatched: [], options.prefix: []}
    for turn in range(options.repeats + 1):
        for prefix in list(seconds)[:: 1 if turn % 2 else -1] if turn else [options.prefix]:
            database = project.path.with_suffix(".db") if prefix == options.unwatched else None
            flags = ["--db", database] if database else []
            project.output(prefix / "bin/perfcheck", "run", *flags, *arguments)
            seconds[prefix] += [project.seconds] * (turn > 0)  # the first fills caches
    run = last_run(project)
    (inputs,) = run["inputs"]
    names = [f"{each['name']} {each.get('version', '')}".strip() for each in inputs["dependencies"]]
    say(f"{len(names)} dependencies: {', '.join(names)}")
    (platform,) = project.compare()["platforms"]
    say(f"notes: {run['notes']}; the same inputs as the run before: {platform['same_binaries']}")
    for prefix, times in seconds.items():
        say(f"{prefix.name}: {' '.join(f'{each:.2f}' for each in times)} s")
    before, after = (statistics.median(times) for times in seconds.values())
    added = after / before - 1
    goal = f"{most:.0%}" if most else "none"
    return target(f"watching adds {added:+.1%}", goal, bool(names) and added <= (most or added))


def bundled_suite(options: argparse.Namespace) -> bool:
    # A fixed number of rounds, since noise decides how many more a run takes.
    suite = options.prefix / "bin/perfcheck-suite"
    return cost(options, "suite", 0.05, "--rounds", "6", suite)


def torch(options: argparse.Namespace) -> bool:
    script = SOURCE / "tests/bench/traced_layer.py"
    return cost(options, "torch", 0.1, "--rounds", "3", "--read", "trace", "python3", "--", script)


def nvbench(options: argparse.Namespace) -> bool:
    return cost(options, "nvbench", None, "--rounds", "6", options.nvbench.resolve())


def python_project(options: argparse.Namespace) -> bool:
    project = Project(options, "python")
    project.output("python3", "-m", "venv", "--without-pip", ".venv")
    find_site = "import os, torch; print(os.path.dirname(os.path.dirname(torch.__file__)))"
    site = next(project.path.glob(".venv/lib/*/site-packages"))
    (site / "machine.pth").write_text(project.output("python3", "-c", find_site))
    os.environ["PATH"] = f"{project.path}/.venv/bin:{os.environ['PATH']}"
    (project.path / "src/layers").mkdir(parents=True)
    files = {"pyproject.toml": PACKAGE, "src/layers/__init__.py": LAYER, "train.py": TRAIN}
    files |= {"perfcheck.toml": CONFIG, ".gitignore": ".venv\nbuild\n*.egg-info\n"}
    for name, text in files.items():
        (project.path / name).write_text(text)
    good = project.commit("Add the layers")
    project.perfcheck("run")
    project.replace("src/layers/__init__.py", "range(4)", "range(6)")
    slow = project.commit("Make the layer deeper")
    project.commit("Change nothing")

    night = project.call(options.prefix / "bin/perfcheck", "job", "nightly", "--profiles", "1")
    say(f"{night.stdout[-4000:]}{night.stderr[-1500:]}the night took {project.seconds:.0f} s")
    rows = json.loads((project.path / "perfcheck-results/comparison.json").read_text())["cases"]
    step = next(row for row in rows if row["name"] == "train/step")
    found = json.loads(
        project.perfcheck("bisect", "train/step", "--good", good, "--format", "json")
    )
    say(f"bisect took {project.seconds:.0f} s")
    installed = (site / "layers/__init__.py").read_text()
    confirmed = (night.returncode, step["reason_code"]) == (1, "paired_slower")
    return all(
        [
            target(f"train/step is {step['change']:+.1%}", "red, by pairs", confirmed),
            target(f"bisect names {found['commit']}", slow, found["commit"] == slow),
            target("the installed package", "the user's", "range(6)" in installed),
        ]
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--unwatched", type=lambda text: Path(text).resolve(), help="0.1's install")
    parser.add_argument("--nvbench", type=Path, help="any NVBench executable")
    parser.add_argument("--repeats", type=int, default=3, help="timed runs of each install")
    sys.exit(run_shows(parser, [bundled_suite, torch, nvbench, python_project]))
