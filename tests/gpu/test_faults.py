import pytest

from harness.cases import stored_runs
from sandbox import TEST_PROGRAMS

FAULTS = TEST_PROGRAMS / "gpu_faults"


def what_happened(case):
    """In the words with which the case's name starts."""
    if case["status"] == "failed":
        return "escape" if "escapes the timed stream" in case["message"] else "broken"
    if not case["held"]:
        return "unheld"
    return "device" if case["kind"] == "device" else "held_transfer"


def test_each_fault_is_told_from_the_others(repo):
    repo.perfcheck("run", FAULTS, "--rounds", "1", "--timeout", "3s", expect=1)
    cases = stored_runs(repo)[0]["cases"]
    assert {name: what_happened(case) for name, case in cases.items()} == {
        name: name.split("/")[0] for name in cases
    }
    assert "timer's floor" in cases["device/tiny"]["message"]
    assert "illegal memory access" in cases["broken/illegal_address"]["message"]
    assert "timed out" in cases["broken/never_ends"]["message"]


@pytest.mark.parametrize("runtime", ["static", "shared"])
def test_a_launch_that_is_refused_in_a_library_fails_its_case(repo, runtime):
    repo.perfcheck("run", TEST_PROGRAMS / f"library_cases_{runtime}", "--rounds", "1", expect=1)
    cases = stored_runs(repo)[0]["cases"]
    assert {name: case["status"] for name, case in cases.items()} == {
        name: name.split("/")[0] for name in cases
    }
    assert not [name for name, case in cases.items() if "escapes" in case.get("message", "")]


def test_the_bundled_suite_passes_its_checks(repo):
    repo.perfcheck("run", "--rounds", "1")
    [run] = stored_runs(repo)
    assert run["card"].startswith(("GPU-", "MIG-")) and "cuda_runtime" in run["environment"]
    assert run["cases"]["roundtrip/textbook/16777216"]["rounds"][0]["counters"]["polls"] > 0


def test_blocking_launches_disturb_a_run(repo):
    blocking = {"CUDA_LAUNCH_BLOCKING": "1"}
    repo.perfcheck("doctor", expect=3, env=blocking)
    repo.perfcheck("run", "--rounds", "1", "--filter", "^dot/textbook", env=blocking)
    [run] = stored_runs(repo)
    assert run["disturbance"] and not run["cases"]["dot/textbook/33792"]["held"]
