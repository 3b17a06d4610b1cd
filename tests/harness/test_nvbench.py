from pathlib import Path

import pytest

from harness.cases import run_on_host, statuses, stored_runs

NVBENCH = Path(__file__).with_name("scripted_nvbench")
TIMES_US = {"copy/N=1": 1, "copy/N=2": 2, "copy/N=3": 3, "fill/N=5": 5, "fill/N=5#2": 50}


def times_us(run):
    return {name: round(case["median_ns"] / 1000) for name, case in run["cases"].items()}


def test_every_state_is_measured_in_rounds(repo):
    run_on_host(repo, NVBENCH)
    [run] = stored_runs(repo)
    assert times_us(run) == TIMES_US
    assert {len(case["rounds"]) for case in run["cases"].values()} == {2}


def test_the_users_benchmark_and_axis_are_obeyed(repo):
    run_on_host(repo, NVBENCH, "--", "-b", "copy", "-a", "N=[3,8]", rounds=1)
    [run] = stored_runs(repo)
    assert times_us(run) == {"copy/N=3": 3, "copy/N=8": 8}
    assert set(run["unselected_cases"]) == set(TIMES_US) - {"copy/N=3"}


def test_a_namesake_keeps_its_time_when_it_runs_without_the_first(repo):
    run_on_host(repo, NVBENCH, "--filter", "#2|N=1", rounds=1)
    assert times_us(stored_runs(repo)[0]) == {"copy/N=1": 1, "fill/N=5#2": 50}


@pytest.mark.parametrize("trouble", ["crash", "poison", "vanish", "flake"])
def test_a_broken_state_fails_alone(repo, trouble):
    run_on_host(repo, NVBENCH, "--filter", "copy", rounds=1, expect=1, env={"TROUBLE": trouble})
    expected = {"copy/N=1": "ok", "copy/N=2": "failed", "copy/N=3": "ok"}
    [run] = stored_runs(repo)
    assert statuses(run) == expected
    assert ("it reported copy/M=0" in run["cases"]["copy/N=2"]["message"]) == (trouble == "vanish")
