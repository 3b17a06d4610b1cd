#!/usr/bin/env python3
"""Times `run` and `compare` on scripted host cases, and exits 1 unless both grow in proportion."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CASES_IN_AN_EXECUTABLE = 200


def cost_of(command: list[str], folder: Path) -> tuple[float, float]:
    """The CPU seconds and the peak megabytes of perfcheck itself, without its benchmarks."""
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    megabytes = 0.0
    while os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None:
        status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()
        megabytes = int(status[0]) / 1000 if status else megabytes
        time.sleep(0.005)
    ticks = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    if process.wait() not in (0, 1, 3):  # the cases are too short for a steady verdict
        sys.exit(f"{command} failed")
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), megabytes


def costs_with(executables: int, options: argparse.Namespace) -> dict[str, tuple[float, float]]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        names = [f"bench{number}" for number in range(executables)]
        for name in names:
            shutil.copy(options.steered_cases, folder / name)
            lines = (f"{name}/{case} spin 1\n" for case in range(CASES_IN_AN_EXECUTABLE))
            (folder / f"{name}.cases").write_text("".join(lines))
        (folder / "perfcheck.toml").write_text(f"benchmarks = {names}\n")
        identity = "-c user.name=Bench -c user.email=bench@example.invalid"
        start = f"git init -qb main && git add *.cases *.toml && git {identity} commit -qm Start"
        subprocess.run(start, shell=True, cwd=folder, check=True)
        run = [options.perfcheck, "run", "--device", "host", "--rounds", "1"]
        cost_of(run, folder)
        return {
            "run": cost_of(run, folder),
            "compare": cost_of([options.perfcheck, "compare", "--baseline", "main"], folder),
        }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("perfcheck", type=lambda text: os.path.abspath(text))
    parser.add_argument("steered_cases", help="the test program of that name")
    parser.add_argument("--executables", type=int, default=100)
    arguments = parser.parse_args()
    small, large = (costs_with(arguments.executables // part, arguments) for part in (10, 1))
    for step, (seconds, megabytes) in large.items():
        print(f"{step}: {seconds:.2f} s and {megabytes:.0f} MB; a tenth takes", end=" ")
        print("{:.2f} s and {:.0f} MB".format(*small[step]))
    grew = [
        big / max(tenth, 0.02)
        for step in large
        for big, tenth in zip(large[step], small[step], strict=True)
    ]
    sys.exit(max(grew) > 15)
