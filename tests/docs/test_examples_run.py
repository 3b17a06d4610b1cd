"""The commands of the manual and of --help work, in a project that has what they name."""

import json
import re
import shlex
import shutil

import pytest
from example_calls import calls_in, calls_of_page

from doc_blocks import COMMAND_REFERENCE, PAGES, TUTORIAL
from sandbox import Sandbox
from steered_project import SteeredProject

# These need a GPU, a toolkit or another kind of project, and have tests of their own.
NEEDS_MORE = re.compile(
    r"^perfcheck-|^perfcheck (init|profile|diff|try) ?|--device all|--read trace|--metric launches"
    r"|python|nvbench|versus .kernels/"
)
CASES = ["gemm/cublas/1024", "gemm/ours/1024", "add/cub/1024", "add/tuned/1024", "copy/1024"]


def another_nodes_run(**keys):
    records = [
        {"type": "run", "perfcheck_format": 1, "date": "2026-12-02", "gpu": "H100"} | keys,
        {"type": "case", "name": "sum/textbook/20000000", "rounds": [{"samples_ns": [1000]}]},
        {"type": "end", "cases": 1},
    ]
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The sum became slower after the tag v1.2."""
    repo = Sandbox(tmp_path_factory.mktemp("examples") / "repo")
    repo.git("init", "--quiet", "--initial-branch", "main")
    repo.git("init", "--quiet", "--bare", "../origin.git")
    repo.git("remote", "add", "origin", "../origin.git")
    steered = SteeredProject(repo)
    repo.commit({"perfcheck.toml": steered.config('rounds = 2\nthreshold = "20%"\n')})
    for tag, microseconds in [("v1.2", 50), ("v2.1", 150)]:
        cases = [f"{name} spin 50" for name in CASES]
        steered.commit(f"sum/textbook/20000000 spin {microseconds}", *cases)
        repo.git("tag", tag)
        repo.perfcheck("run")
    shutil.copytree(repo.path / "build", repo.path / "old")
    runs = another_nodes_run(id="3fa9c2d1ff", card="GPU-8f6e2c1a-0")
    runs += another_nodes_run(id="released", commit="3fa9c2d0")
    repo.perfcheck("import", repo.write("shards/1.jsonl", runs))
    result = {"name": "a", "run_type": "iteration", "real_time": 1, "time_unit": "ns"}
    repo.write("round-1.json", json.dumps({"context": {}, "benchmarks": [result]}))
    return repo


def failures_of(calls, project):
    """Runs the calls in turn. A verdict may be any; an error may not."""
    failures = []
    for _, *words in (call for call in calls if not NEEDS_MORE.search(shlex.join(call))):
        arguments = []
        for word in words:
            arguments += (
                sorted(project.path.glob(word)) if ".json" in word and "*" in word else [word]
            )
        if "--budget" in arguments:
            arguments[arguments.index("--budget") + 1] = "0.1s"
        elif arguments[0] in ("ab", "bisect"):
            arguments[1:1] = ["--budget", "0.1s"]
        result = project.perfcheck(*arguments, expect=None)
        if result.returncode not in (0, 1, 3):
            failures.append(f"perfcheck {shlex.join(words)}: {result.stderr}")
    return failures


def test_an_example_that_parses_but_cannot_work_would_be_noticed(project):
    assert failures_of(calls_in("perfcheck history no/such/case"), project)


def test_every_example_of_the_manual_works(project):
    # The reference's examples are the helps', and the tutorial makes a project of its own.
    pages = [page for page in PAGES if page not in (COMMAND_REFERENCE, TUTORIAL)]
    assert not failures_of([call for page in pages for call in calls_of_page(page)], project)


def test_every_example_of_a_help_works(project, helps):
    project.perfcheck("exclude", "--run", "3fa9c2d1", "--reason", "an example takes this back")
    examples = [text.partition("\nExamples:\n")[2] for text in helps.values()]
    assert not failures_of([call for text in examples for call in calls_in(text)], project)
