import pytest

from harness.cases import stored_runs
from sandbox import TEST_PROGRAMS

MIB = 1 << 20


def run_known(folder, *flags):
    folder.perfcheck("run", "--rounds=1", *flags, TEST_PROGRAMS / "known_footprints")
    return stored_runs(folder)[-1]


def totals(footprint):
    launches = sum(kernel["launches"] for kernel in footprint["kernels"])
    return launches, footprint["syncs"], footprint["allocations"], footprint["peak_device_bytes"]


def test_each_case_has_the_footprint_of_its_code_whatever_else_runs(folder):
    run = run_known(folder)
    found = {name: case["footprint"] for name, case in run["cases"].items() if "footprint" in case}
    assert {name: totals(footprint) for name, footprint in found.items()} == {
        "plain": (1, 0, 0, MIB),
        "batched": (1, 0, 0, MIB),
        "helped": (1, 0, 0, MIB),
        "waits": (1, 4, 0, MIB),
        "pool": (2, 0, 2, 8 * MIB),
        "graph": (2, 0, 2, 8 * MIB),
        "graph_output": (3, 0, 3, 8 * MIB),
        "arrays": (1, 0, 0, 9 * MIB),
        "mapped": (1, 0, 0, 17 * MIB),
        "mapped_and_released": (1, 0, 0, 17 * MIB),
        "small_workspace/1": (1, 0, 0, MIB),
        "small_workspace/2": (1, 0, 0, MIB),
        "large_workspace/1": (1, 0, 0, 257 * MIB),
        "large_workspace/2": (1, 0, 0, 257 * MIB),
    }
    assert found["plain"]["copies"] == []
    assert {each["name"]: each["bytes"] for each in found["waits"]["copies"]} == {
        "copy device to device": 1024,
        "copy device to host (pageable)": 4,
        "memset": 2048,
    }
    (one,), (two,) = found["plain"]["kernels"], found["helped"]["kernels"]
    assert (two["name"], two["grid"], two["shared_memory_bytes"]) == ("count_up<2>", [2, 3, 1], 512)
    assert "" != one["code_hash"] != two["code_hash"]
    assert run["cases"]["dies_when_traced"]["status"] == "ok"
    assert any("no footprint of dies_when_traced" in note for note in run["notes"])

    alone = run_known(folder, "--filter=/2$")["cases"]
    assert [case["footprint"] for case in alone.values()] == [found[name] for name in alone]


def test_they_can_be_left_out(folder):
    assert (
        "footprint" not in run_known(folder, "--filter=plain", "--no-footprints")["cases"]["plain"]
    )


@pytest.mark.parametrize(("name", "calls"), [("traced_shapes/step", 1), ("traced_shapes", 10)])
def test_a_traced_program_has_them_too(folder, name, calls):
    program = TEST_PROGRAMS / "traced_shapes"
    folder.perfcheck("run", "--read=trace", "--rounds=1", program, "--", "shapes")
    launches, syncs, _, peak = totals(stored_runs(folder)[0]["cases"][name]["footprint"])
    assert (launches, syncs, peak) == (2 * calls, calls, 4 * 65535 * 256)
