import importlib.util
import statistics
import sys

import pytest

from harness.cases import stored_runs
from sandbox import SOURCE_DIR, Sandbox

pytestmark = pytest.mark.skipif(
    not all(map(importlib.util.find_spec, ["torch", "cupy", "triton"])),
    reason="needs PyTorch, CuPy and Triton",
)
PROGRAM = ["--read", "python", sys.executable, "--", SOURCE_DIR / "tests/programs/python_cases.py"]


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    folder = Sandbox(tmp_path_factory.mktemp("python") / "folder")
    folder.perfcheck("run", "--rounds", "2", *PROGRAM, expect=1)
    [run] = stored_runs(folder)
    return {name.partition("/")[2]: case for name, case in run["cases"].items()}


def mean(case, key):
    return statistics.mean((each | each["counters"])[key] for each in case["rounds"])


@pytest.mark.parametrize(
    ("name", "kind", "most_overhead_ns"),
    [
        ("default", "device", 5_000),
        ("given", "device", 5_000),
        ("current", "device", 5_000),
        ("slow_host", "device", 5_000),
        ("batched", "device", 2_000),
        ("escaping", "device", 12_000),
        ("waiting", "transfer", 80_000),
    ],
)
def test_a_spin_of_known_length_reads_as_that(cases, name, kind, most_overhead_ns):
    case = cases[f"spin/{name}"]
    assert (case["kind"], len(case["rounds"])) == (kind, 2)
    assert -1_000 < mean(case, "iqm_ns") - 100_000 < most_overhead_ns


def test_the_hosts_time_is_a_metric_of_its_own(cases):
    assert mean(cases["spin/slow_host"], "host") > 1e6 > mean(cases["spin/default"], "host")


def test_a_callable_without_gpu_work_is_a_host_case(cases):
    assert cases["host"]["kind"] == "host" and mean(cases["host"], "iqm_ns") >= 20e6


def test_what_no_graph_can_take_is_held_instead(cases):
    methods = [cases[f"python_cases/{name}"]["method"] for name in ("relu", "dropout")]
    assert methods == ["graph/2 python", "events/2 python"]


def test_each_failure_is_its_own(cases):
    failed = {name: case["message"] for name, case in cases.items() if case["status"] != "ok"}
    assert set(failed) == {"escaping_batch", "wrong", "fault"}
    assert "escapes" in failed["escaping_batch"] and "illegal" in failed["fault"]


def test_memory_in_the_pool_and_kernels_are_in_the_footprint(cases):
    assert mean(cases["copy"], "peak_allocated_bytes") == 4 << 20
    assert cases["copy"]["footprint"]["peak_device_bytes"] == 4 << 20
    [kernel] = cases["spin/default"]["footprint"]["kernels"]
    assert (kernel["name"], kernel["launches"]) == ("spin", 1)
    assert len(cases["python_cases/backward"]["footprint"]["kernels"]) > 2
