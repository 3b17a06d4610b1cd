"""Has the built program write a fixture of each stored format, named after its version.

usage: PERFCHECK_BUILD_DIR=build-ci /usr/bin/python3 tests/write_release_fixtures.py

Run it once for a release. It needs pytest, the tracer and the tests' programs, and no GPU: the
card, the linked benchmark and the trace are stand-ins. baselines/test_release_fixtures.py reads
the files.
"""

import json
import os
import shutil
import tempfile
from pathlib import Path

from harness.test_tracing import REPLAY, trace_of
from inputs.test_stored_runs import install
from sandbox import SOURCE_DIR, TEST_PROGRAMS, Sandbox

BASELINES = SOURCE_DIR / "tests/baselines"

CONFIG = r"""build = "true"
benchmarks = ["bench"]
rounds = 3

[[command]]
name = "train"
run = ["python3", "-S", "train.py"]
read = "trace"
kernels = ["soft*"]

[[command]]
name = "step"
run = ["python3", "-S", "train.py"]
read = "trace"

[[command]]
name = "copy"
run = ["python3", "-S", "copy_rate.py", "{size}"]
matrix = { size = [1024] }
env = { OMP_NUM_THREADS = "1" }
read = "text"
pattern = '^(?P<value>\S+) GB/s in (?P<peak_mb>\S+) MB'
unit = "GB/s"
counters = ["peak_mb"]

[[counter]]
name = "syncs"
better = "lower"
"""
COPY_RATE = "import dep, os\nprint(dep.T + os.getpid() % 10 / 10, 'GB/s in 64 MB')\n"
PYTHON_CASES = """import perfcheck, time
perfcheck.measure("nap", lambda: time.sleep(0.002), counters={"naps": 1}, time_budget=0.01)
perfcheck.measure("wrong", lambda: time.sleep(0.002), check=lambda: False, time_budget=0.01)
"""
PYTEST_BENCHMARK = {
    "machine_info": {"node": "laptop"},
    "benchmarks": [
        {"name": "test_mm", "fullname": "test_ops.py::test_mm", "stats": {"data": [1e-3, 2e-3]}}
    ],
}


def start_project(scratch):
    repo = Sandbox(scratch / "repo")
    for name in ("libcuda.so.1", "libnvidia-ml.so.1"):
        (scratch / name).symlink_to(TEST_PROGRAMS / "liblisted_card.so")
    repo.env |= {"LD_LIBRARY_PATH": str(scratch), "PYTHONPATH": str(scratch / "site-packages")}
    repo.env["PATH"] = os.defpath  # a launcher such as pyenv's would be among the inputs
    repo.git("init", "--quiet", "--initial-branch", "main")
    shutil.copy(SOURCE_DIR / "tests/harness/scripted_library", repo.path / "bench")
    repo.git("add", "bench")
    files = {
        ".gitignore": "__pycache__\n",
        "perfcheck.toml": CONFIG,
        "cases.json": json.dumps({"mix": [], "sum": ["waits"]}),
        "train.py": REPLAY,
        "trace": "".join(trace_of({"softmax": (50_000, 256)}, launches=4, upload_ns=900)),
        "copy_rate.py": COPY_RATE,
        "naps.py": PYTHON_CASES,
    }
    repo.commit(files, "Start")
    return repo


def play_history(repo, scratch):
    """One slowdown is accepted. Another stays open, and is confirmed and bisected."""
    install(scratch / "site-packages", "1.0", 1000)
    repo.perfcheck("run")
    repo.perfcheck("baseline", "set", "v1.0", "HEAD")
    repo.perfcheck("baseline", "set", "withdrawn", "HEAD")
    repo.perfcheck("baseline", "remove", "withdrawn")
    python = ("--device", "host", "--read", "python", "python3", "--", "naps.py")
    repo.perfcheck("run", *python, expect=1)
    foreign = repo.write("../pytest.json", json.dumps(PYTEST_BENCHMARK))
    repo.perfcheck("import", foreign, "--commit", "HEAD", "--gpu", "Laptop GPU")
    repo.perfcheck("exclude", "--card", "laptop", "--reason", "not the team's")

    repo.write("cases.json", json.dumps({"mix": ["waits"], "sum": ["waits"]}))
    repo.perfcheck("run", "--filter", "mix")
    [edited] = [run for run in repo.json("list", "runs")["runs"] if run["dirty"]]
    repo.perfcheck("exclude", "--run", edited["id"], "--reason", "an experiment")

    install(scratch / "site-packages", "1.1", 1000)
    repo.commit({"cases.json": json.dumps({"mix": ["tight"], "sum": ["waits"]})}, "Slow mix")
    repo.perfcheck("accept", "mix", "--size", "100%", "--reason", "It no longer overflows")
    repo.git("commit", "--quiet", "--all", "--message", "Accept mix")
    repo.commit({"cases.json": json.dumps({"mix": ["tight"], "sum": ["waits", "tight"]})}, "Slow")
    repo.commit(message="Change nothing")
    repo.perfcheck("run")
    flags = ("--baseline", "main", "--gpu", "Listed Card")
    repo.perfcheck("compare", *flags, "--confirm", "--bisect-budget", "5m", expect=1)
    return repo.perfcheck("compare", *flags, "--format", "json", expect=1).stdout


def write_fixtures(scratch):
    repo = start_project(scratch)
    comparison = play_history(repo, scratch)
    repo.git("init", "--quiet", "--bare", "../origin.git")
    repo.perfcheck("sync", "--all", scratch / "origin.git")
    repo.git("clone", "--quiet", "--branch", "perfcheck-data", "../origin.git", "../branch")
    shutil.rmtree(scratch / "branch/.git")

    release = "release-" + repo.perfcheck("--version").stdout.split()[-1]
    files = {
        "results.db": (repo.path / ".perfcheck/results.db").read_bytes(),
        "export.jsonl": repo.perfcheck("export").stdout.encode(),
        "comparison.json": comparison.encode(),
        "commits.fast-export": repo.call("git", "fast-export", "main").stdout.encode(),
    }
    for name, content in files.items():
        for path in (scratch, SOURCE_DIR):
            assert bytes(path) not in content, f"{name} names {path}"
    stored = BASELINES / "store/fixtures" / release
    stored.mkdir()  # a release's fixtures are never written again
    for name, content in files.items():
        (stored / name).write_bytes(content)
    shutil.copytree(scratch / "branch", BASELINES / "sync/fixtures" / release)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write_fixtures(Path(folder))
