"""The pass that takes footprints, with a scripted benchmark in place of a GPU."""

import json
import shutil
from pathlib import Path

import pytest

from cuda_project import SPILLING_MIX, compile_cuda, mix
from harness.cases import stored_runs
from sandbox import BUILD_DIR

SCRIPT = Path(__file__).with_name("scripted_library")

pytestmark = pytest.mark.skipif(
    not list(BUILD_DIR.glob("lib*/**/libperfcheck_tracer.so")), reason="built without the tracer"
)


def commit_cases(project, more="", **cases):
    config = f'build = "true"\nbenchmarks = ["bench"]\nrounds = 2\n{more}'
    shutil.copy(SCRIPT, project.path / "bench")
    project.git("add", "bench")
    return project.commit({"cases.json": json.dumps(cases), "perfcheck.toml": config})


def run_of(project, **cases):
    """The run, each case's peak in MiB, and the cases of each process of the pass."""
    commit_cases(project, **cases)
    project.perfcheck("run")
    run = stored_runs(project)[-1]
    peaks = {
        name: case["footprint"]["peak_device_bytes"] / 2**20
        for name, case in run["cases"].items()
        if "footprint" in case
    }
    return run, peaks, (project.path.parent / "passes").read_text().split()


def test_cases_share_a_process_until_one_keeps_memory(with_card):
    _, peaks, passes = run_of(with_card, a=[], b=["keeps"], c=["keeps"], d=[], e=[])
    assert peaks == {"a": 0, "b": 256, "c": 256, "d": 0, "e": 0}
    assert passes == ["abcde", "cde", "de"]


@pytest.mark.parametrize(("trait", "why"), [("crashes", "cannot bear"), ("loses", "no record")])
def test_trouble_in_the_pass_costs_one_footprint_and_no_case(with_card, trait, why):
    run, peaks, _ = run_of(with_card, a=[], b=[trait], c=[], d=[])
    assert list(peaks) == ["a", "c", "d"]
    assert run["cases"]["b"]["status"] == "ok"
    assert any("no footprint of b" in note and why in note for note in run["notes"])


def test_without_cupti_the_pass_gives_up_at_once(with_card):
    run, peaks, passes = run_of(with_card, a=["unavailable"], b=[], c=[])
    assert (peaks, passes) == ({}, ["abc"])
    assert "no footprints of bench: CUPTI was not found" in run["notes"]


@pytest.mark.parametrize(
    ("setting", "flags"), [("footprints = false", []), ("", ["--no-footprints"])]
)
def test_it_can_be_left_out(with_card, setting, flags):
    commit_cases(with_card, setting, a=[])
    with_card.perfcheck("run", *flags)
    assert not (with_card.path.parent / "passes").exists()


@pytest.mark.skipif(not shutil.which("nvcc"), reason="needs nvcc")
def test_spills_come_from_the_cubin_that_was_loaded(with_card):
    for source, traits in [(mix(), []), (SPILLING_MIX, ["tight"])]:
        compile_cuda(with_card, "kernels.cubin", source)
        commit_cases(with_card, a=traits)
        with_card.perfcheck("run")
    (row,) = with_card.json("compare", "--baseline", "main", expect=1)["cases"]
    assert row["cause"].startswith("likely cause: mix: registers 64 → 32, spills ")
    assert row["causes"][-1]["quantity"] == "code"


def test_the_same_code_needs_one_process_a_side_and_no_footprint(with_card):
    before = commit_cases(with_card, '[[counter]]\nname = "syncs"\nbetter = "lower"\n', a=[])
    with_card.commit({"README": "words"})
    [row] = with_card.json("ab", "--baseline", before)["cases"]
    assert row["reason_code"] == "same_code"
    assert not list(with_card.path.parent.rglob("passes"))


def test_pairs_gate_a_counter_and_bisect_tries_stored_changes_first(with_card):
    gate = '[[counter]]\nname = "syncs"\nbetter = "lower"\n'
    commits = []
    for number in range(9):
        commits.append(commit_cases(with_card, gate, a=["waits"] * (number >= 7)))
        if number in (6, 7):
            with_card.perfcheck("run")
    red = with_card.json("ab", "--baseline", commits[6], expect=1)["cases"][0]
    assert (red["metric"], red["cause"]) == ("syncs", "likely cause: 1 more synchronisation")
    found = with_card.json("bisect", "a", "--good", commits[0], "--metric", "syncs")
    assert [commits.index(probe["commit"]) for probe in found["probes"]] == [8, 6, 7, 7]
    assert found["commit"] == commits[7]
