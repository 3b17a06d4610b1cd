import json
from pathlib import Path

import pytest

from sandbox import TEST_PROGRAMS
from steered_project import SteeredProject

HERE = Path(__file__).parent


def export(name):
    return (HERE / "nsys_exports" / f"{name}.sql").read_text()


@pytest.fixture
def project(repo):
    """A project whose `nsys` replays the commit's trace.sql."""
    tools = repo.path.parent / "tools"
    tools.mkdir()
    (tools / "nsys").symlink_to(HERE / "replaying_nsys")
    repo.env["PATH"] = f"{tools}:{repo.env['PATH']}"
    steered = SteeredProject(repo)
    steered.commit("a spin", "other crash")
    return steered


def profile_of(repo, trace):
    repo.commit({"trace.sql": trace})
    return repo.json("profile", "a")["candidate"]


def test_shows_the_workloads_kernel_and_none_of_the_harnesss(repo, project):
    profile = profile_of(repo, export("add"))
    (kernel,) = profile["operations"]
    assert (kernel["name"], kernel["launches"], kernel["registers"]) == ("add_elements", 1, 16)
    assert (kernel["grids"], kernel["blocks"]) == ([[8192, 1, 1]], [[256, 1, 1]])
    assert 8289 < kernel["time_ns"] < 8416  # the shortest and the longest of the three
    assert (profile["samples"], profile["gaps_ns"]) == (3, 0)
    runs = [json.loads(line) for line in repo.perfcheck("export").stdout.splitlines()]
    assert [run["purpose"] for run in runs if run["type"] == "run"] == ["profiled"]


def test_counts_copies_and_their_overlap_on_two_streams(repo, project):
    profile = profile_of(repo, export("streams"))
    assert {op["name"]: (op["launches"], op.get("bytes")) for op in profile["operations"]} == {
        "copy host to device": (8, 2 * 4 * 2**20),
        "copy device to host": (4, 4 * 2**20),
        "add_elements": (4, None),
    }
    busy_ns = profile["span_ns"] - profile["gaps_ns"]
    assert 0 < busy_ns < sum(op["time_ns"] for op in profile["operations"])


def test_a_sample_that_was_taken_again_counts_once(repo, project):
    retaken = "UPDATE NVTX_EVENTS SET uint64Value = 1 WHERE uint64Value = 0;"
    profile = profile_of(repo, export("add") + retaken)
    assert (profile["samples"], profile["operations"][0]["time_ns"]) == (2, (8384 + 8416) / 2)


def test_lists_what_changed_since_the_baseline(repo, project):
    old = repo.commit({"trace.sql": export("add")})
    repo.commit({"trace.sql": export("streams")})
    changes = repo.json("profile", "a", "--baseline", old)["changes"]
    assert [(each["name"], each["baseline"] is None, each["quantities"]) for each in changes] == [
        ("copy host to device", True, []),
        ("copy device to host", True, []),
        ("add_elements", False, ["launches", "grid"]),
    ]
    table = " ".join(repo.perfcheck("profile", "a", "--baseline", old).stdout.split())
    assert "add_elements launches 1 4 grid 8192 1024" in table
    assert "first start to last end time" in table


def test_never_denies_a_slowdown_outside_the_gpus_work(repo, project):
    old = repo.commit({"trace.sql": export("add")})
    project.commit("a spin 500")
    changes = repo.perfcheck("profile", "a", "--baseline", old).stdout.partition("what changed")[2]
    assert "the whole call" in changes
    assert "add_elements" not in changes
    assert "on the host" in " ".join(changes.split())


def test_the_report_holds_no_variable_that_was_not_asked_for(repo, project):
    repo.commit({"trace.sql": export("add")})
    env = {"CI_TOKEN": "hunter2", "MODEL_PATH": "weights"}
    result = repo.json("profile", "a", "--env", "MODEL_PATH", "--output-dir", "out", env=env)
    report = Path(result["candidate"]["report"])
    assert (report.parent, report.suffix) == (repo.path / "out", ".nsys-rep")
    assert "weights" in report.read_text()
    assert "hunter2" not in report.read_text()


@pytest.mark.parametrize(
    ("flags", "trace", "message"),
    [
        (["typo"], "", "no case named 'typo'"),
        (["a", "--samples", "0"], "", "--samples must be"),
        (["a", "--env", "A=1"], "", "name alone"),
        (["a", "--tool", "ncu"], "", "a host case has none"),
        (["a"], None, "install libdw1"),
        (["a"], "CREATE TABLE StringIds (id, value);", "holds no sample"),
        (["a"], "CREATE TABLE NVTX_EVENTS (start);", "cannot read the Nsight Systems export"),
    ],
)
def test_names_the_cause_of_a_failure(repo, project, flags, trace, message):
    if trace is not None:
        repo.write("trace.sql", trace)
    assert message in repo.perfcheck("profile", *flags, expect=2).stderr


@pytest.mark.skipif(not (TEST_PROGRAMS / "libnvtx_logger.so").exists(), reason="built without NVTX")
def test_the_real_nsys_captures_the_samples_alone(repo):
    SteeredProject(repo).commit("a spin")
    result = repo.perfcheck("profile", "a", "--samples", "7", "--format", "json", expect=None)
    if "cannot find nsys" in result.stderr:
        assert "install Nsight Systems" in result.stderr
        pytest.skip("no Nsight Systems")
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)["candidate"]["samples"] == 7
