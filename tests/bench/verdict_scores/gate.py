"""Drives perfcheck in a scratch repository, as a team that imports its results would."""

import json
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# One process: each case's samples in nanoseconds.
Process = Mapping[str, Sequence[float]]


@dataclass
class Score:
    what: str
    count: int
    total: int
    least: float = 0
    most: float = 1

    @property
    def is_met(self) -> bool:
        return self.total > 0 and self.least <= self.count / self.total <= self.most

    def __str__(self) -> str:
        target = f"at least {self.least:.1%}" if self.least > 0 else f"at most {self.most:.1%}"
        share = self.count / max(self.total, 1)
        verdict = f"{target}: {'met' if self.is_met else 'MISSED'}"
        has_target = self.least > 0 or self.most < 1
        return f"{self.what}: {self.count} of {self.total} ({share:.2%})" + (
            f"; {verdict}" if has_target else ""
        )


def scaled(processes: Sequence[Process], factor: float) -> list[Process]:
    return [
        {name: [sample * factor for sample in samples] for name, samples in process.items()}
        for process in processes
    ]


class Gate:
    """Night N is commit N of main, and every night is measured."""

    def __init__(self, perfcheck: Path, folder: Path) -> None:
        self.perfcheck = perfcheck
        self.folder = folder
        self.commits: list[str] = []
        self.nights = 0
        self.git("init", "--quiet", "--initial-branch", "main")

    def git(self, *arguments: str) -> str:
        identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.invalid"]
        command = ["git", *identity, *arguments]
        return subprocess.check_output(command, cwd=self.folder, text=True).strip()

    def call(self, *arguments: str) -> "subprocess.CompletedProcess[str]":
        command = [str(self.perfcheck), *arguments, "--db", "results.db"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        if done.returncode not in (0, 1, 3):
            raise RuntimeError(done.stderr)
        return done

    def forget(self) -> None:
        (self.folder / "results.db").unlink(missing_ok=True)
        self.nights = 0

    def start_night(self) -> str:
        """Moves main to the next night's commit, and returns that."""
        while len(self.commits) <= self.nights:
            parent = ["-p", self.commits[-1]] if self.commits else []
            self.commits.append(
                self.git("commit-tree", self.git("write-tree"), *parent, "-m", "Night")
            )
        self.git("update-ref", "refs/heads/main", self.commits[self.nights])
        self.nights += 1
        return self.commits[self.nights - 1]

    def store(
        self, processes: Sequence[Process], card: str = "card", gpu_timed: bool = True
    ) -> None:
        """Imports the next night, a Google Benchmark file a process."""
        self.start_night()
        suffix = "/manual_time" if gpu_timed else ""
        files = []
        for index, process in enumerate(processes):
            rows = [
                {"name": name + suffix, "iterations": 1, "real_time": sample, "time_unit": "ns"}
                for name, samples in process.items()
                for sample in samples
            ]
            files.append(f"{index}.json")
            (self.folder / files[-1]).write_text(json.dumps({"context": {}, "benchmarks": rows}))
        self.call("import", *files, "--card", card)

    def compare(self, baseline: str) -> tuple[int, list[dict[str, Any]]]:
        done = self.call("compare", "--baseline", baseline, "--format", "json")
        return done.returncode, json.loads(done.stdout)["cases"]

    @contextmanager
    def for_now(self) -> Iterator[None]:
        """Takes the nights that are stored meanwhile out of the history again."""
        nights = self.nights
        shutil.copy(self.folder / "results.db", self.folder / "before.db")
        yield
        (self.folder / "before.db").replace(self.folder / "results.db")
        self.nights = nights

    def trial(
        self,
        processes: Sequence[Process],
        baseline: str,
        card: str = "card",
        gpu_timed: bool = True,
    ) -> tuple[int, list[dict[str, Any]]]:
        with self.for_now():
            self.store(processes, card, gpu_timed)
            return self.compare(baseline)
