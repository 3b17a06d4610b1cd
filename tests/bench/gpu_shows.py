"""What the scripts that show perfcheck on a GPU share: scratch projects, and a command line."""

import argparse
import json
import shlex
import shutil
import subprocess
import tempfile
import time
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).resolve().parents[2]
PIECES = SOURCE / "tests/bench/suite_project"

Show = Callable[[argparse.Namespace], bool]


def say(text: str) -> None:
    print(text, flush=True)


def target(figure: str, goal: str, met: bool) -> bool:
    say(f"{'met   ' if met else 'MISSED'} {figure} (target: {goal})")
    return met


class Project:
    """A git repository in which the installed program runs."""

    def __init__(self, options: argparse.Namespace, name: str) -> None:
        self.prefix: Path = options.prefix
        self.path: Path = options.work / name
        self.path.mkdir(parents=True)
        self.seconds = 0.0  # that the last call took
        self.git("init", "--quiet", "--initial-branch", "main")
        self.commit("Start")

    def call(self, *command: object) -> subprocess.CompletedProcess[str]:
        start = time.monotonic()
        words = [str(word) for word in command]
        result = subprocess.run(words, cwd=self.path, capture_output=True, text=True)
        self.seconds = time.monotonic() - start
        return result

    def output(self, *command: object, expect: Sequence[int] = (0,)) -> str:
        result = self.call(*command)
        if result.returncode not in expect:
            printed = result.stdout[-3000:] + result.stderr[-3000:]
            raise RuntimeError(f"{command} exited with {result.returncode}\n{printed}")
        return result.stdout

    def git(self, *arguments: str) -> str:
        identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.invalid"]
        return self.output("git", *identity, *arguments).strip()

    def commit(self, subject: str) -> str:
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", subject)
        return self.git("rev-parse", "HEAD")

    def perfcheck(self, *arguments: object) -> str:
        return self.output(self.prefix / "bin/perfcheck", *arguments, expect=(0, 1, 3))

    def compare(self, baseline: str = "main", *flags: str) -> Any:
        printed = self.perfcheck("compare", "--baseline", baseline, "--format", "json", *flags)
        return json.loads(printed)

    def runs(self) -> list[dict[str, Any]]:
        """The stored runs, oldest first, each as its cases by name."""
        runs: list[dict[str, Any]] = []
        for record in map(json.loads, self.perfcheck("export").splitlines()):
            if record["type"] == "run":
                runs.append({})
            elif record["type"] == "case":
                runs[-1][record["name"]] = record
        return runs

    def take(self, folder: str, *files: Path) -> None:
        (self.path / folder).mkdir(parents=True, exist_ok=True)
        for file in files:
            shutil.copy(file, self.path / folder)

    def take_cases(self, *files: Path) -> None:
        """Makes it a CMake project of these cases, and commits it."""
        self.take("cases", *files)
        self.take(".", PIECES / "CMakeLists.txt")
        self.build_by_cmake(['"build/bench"'])

    def build_by_cmake(self, benchmarks: Sequence[str]) -> None:
        """Commits a perfcheck.toml with these entries, which are in TOML."""
        configure = ["cmake", "-S", ".", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}"]
        configure += ["-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CUDA_ARCHITECTURES=native"]
        build = json.dumps(shlex.join(configure) + " && cmake --build build --parallel 16")
        config = f"build = {build}\nbenchmarks = [{', '.join(benchmarks)}]\n"
        (self.path / "perfcheck.toml").write_text(config)
        (self.path / ".gitignore").write_text("build\n")
        self.commit("Add the cases")

    def replace(self, file: str, old: str, new: str) -> None:
        text = (self.path / file).read_text()
        if old not in text:
            raise RuntimeError(f"{file} no longer has `{old}`")
        (self.path / file).write_text(text.replace(old, new, 1))

    def steered_suite(self, names: Sequence[str], words: str) -> list[str]:
        """The command that runs these bundled cases in one process, as `words` plan them."""
        folder = Path(tempfile.mkdtemp(dir=self.path))
        plan = folder / "plan"
        plan.write_text("".join(f"{words}\t{name}/iterations:1/manual_time\n" for name in names))
        steering = [f"PERFCHECK_PLAN={plan}", f"PERFCHECK_RECORDS={folder / 'records'}"]
        return ["env", *steering, str(self.prefix / "bin/perfcheck-suite")]


def level_ns(case: Any) -> float:
    times = [float(each["iqm_ns"]) for each in case["rounds"]]
    return sum(times) / len(times)


def with_verdict(comparison: Any, verdict: str) -> list[str]:
    return [case["name"] for case in comparison["cases"] if case["verdict"] == verdict]


def run_shows(parser: argparse.ArgumentParser, shows: Sequence[Show]) -> int:
    by_name = {show.__name__: show for show in shows}
    parser.add_argument("prefix", type=lambda text: Path(text).resolve(), help="of the install")
    parser.add_argument("shows", nargs="*", help=f"any of {', '.join(by_name)} (default: all)")
    parser.add_argument("--work", type=Path, help="a new folder in which to keep everything")
    options = parser.parse_intermixed_args()
    if unknown := set(options.shows) - set(by_name):
        parser.error(f"no such show: {', '.join(unknown)}")

    missed = []
    with tempfile.TemporaryDirectory() as scratch:
        options.work = (options.work or Path(scratch)).resolve()
        for name in options.shows or by_name:
            say(f"\n== {name}")
            try:
                if not by_name[name](options):
                    missed.append(name)
            except Exception:  # GPU time is dear, so the other shows still run
                say(traceback.format_exc())
                missed.append(name)
    say(f"\nmissed: {', '.join(missed)}" if missed else "\nall targets met")
    return 1 if missed else 0
