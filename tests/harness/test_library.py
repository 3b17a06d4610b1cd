import json

import pytest

from harness.cases import run_on_host, statuses, steered, stored_runs
from sandbox import TEST_PROGRAMS

NVTX_LOGGER = TEST_PROGRAMS / "libnvtx_logger.so"


def test_slips_fail_with_their_fix_and_ordinary_registration_works(repo):
    run_on_host(repo, TEST_PROGRAMS / "misused_cases", rounds=1, expect=1)
    [run] = stored_runs(repo)
    right = [name for name, status in statuses(run).items() if status == "ok"]
    assert right == [
        "right/aggregates/repeats:3",
        r"right/caf\xe8",
        r"right/caf\xe9",
        "right/fixture/1/2",
        "right/range/64",
        "right/range/8",
        "right/thrice/repeats:3",
    ]
    for name, fix in {
        "wrong/unmarked": "Apply(perfcheck::on_host)",
        "wrong/threads/threads:2": "Threads()",
        "wrong/late_skip": "wrong result",
        "wrong/loop": "outside any loop",
        "wrong/no_time": "no usable time",
    }.items():
        assert fix in run["cases"][name]["message"]
    [renamed] = [case for name, case in run["cases"].items() if name.startswith("wrong/pid")]
    assert "differs in each process" in renamed["message"]


def test_it_remains_a_google_benchmark_program(folder):
    bench = steered(folder, ["fine spin 200", "bad wrong"])
    assert len(folder.call(bench, "--benchmark_list_tests").stdout.splitlines()) == 2
    folder.call(bench, "--benchmark_filter=fine", "--benchmark_out=out.json")
    [row] = json.loads((folder.path / "out.json").read_text())["benchmarks"]
    assert row["time_unit"] == "ns" and row["real_time"] >= 200_000
    assert "wrong result" in folder.call(bench, expect=1).stdout


@pytest.mark.skipif(not NVTX_LOGGER.exists(), reason="NVTX comes with the CUDA toolkit")
def test_a_profiler_sees_each_phase_inside_its_case(folder):
    bench = steered(folder, ["one/8 spin", "two spin"])
    log = folder.call(bench, env={"NVTX_INJECTION64_PATH": str(NVTX_LOGGER)}).stderr
    prefix = "nvtx perfcheck: "
    ranges = [line.removeprefix(prefix) for line in log.splitlines() if line.startswith(prefix)]
    expected = []
    for case in ("one/8", "two"):
        samples = sum(one.startswith(f"{case} > measure > ") for one in ranges)
        assert samples >= 4
        inner = ["set-up", "warm-up", "measure"]
        inner += [f"measure > sample #{index}" for index in range(samples)] + ["check"]
        expected += [case] + [f"{case} > {name}" for name in inner]
    assert ranges == expected
