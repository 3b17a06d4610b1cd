from pathlib import Path

import pytest

from harness.cases import run_on_host, statuses, stored_runs
from harness.test_footprint_pass import pytestmark as needs_tracer

NVBENCH = Path(__file__).with_name("scripted_nvbench")
WARM_UP = ["--cold-warmup-runs", "--cold-max-warmup-walltime"]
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


@pytest.mark.parametrize(
    ("config", "arguments", "env", "method", "flags"),
    [
        ("", [], {}, "nvbench/2", {"--timeout", "--throttle-threshold", "--no-batch", *WARM_UP}),
        ("", [], {"OLD_RELEASE": "1"}, "nvbench/2", {"--timeout", "--min-time"}),
        ("", [], {"OWN_HELP": "usage: bench"}, "nvbench", set()),
        ("", ["-b", "copy", "--min-time", "2"], {}, "nvbench", {"--min-time"}),
        ('[[counter]]\nname = "batch_ns"\nbetter = "lower"\n', [], {}, "nvbench", set()),
    ],
)
def test_rounds_are_short_unless_the_user_asks_otherwise(
    repo, config, arguments, env, method, flags
):
    repo.write("perfcheck.toml", config)
    run_on_host(repo, NVBENCH, "--", *arguments, rounds=1, env=env)
    case = stored_runs(repo)[0]["cases"]["copy/N=1"]
    assert (case["method"], set(case["rounds"][0].get("counters", {}))) == (method, flags)


def test_a_gate_on_batches_holds_for_a_change_that_drops_it(repo):
    gated = repo.commit({"perfcheck.toml": '[[counter]]\nname = "batch_ns"\nbetter = "lower"\n'})
    repo.commit({"perfcheck.toml": ""})
    pairs = ("ab", NVBENCH, "--baseline-exe", NVBENCH, "--device", "host", "--rounds", "2")
    repo.perfcheck(*pairs, "--policy-from", gated, expect=3)
    assert [run["cases"]["copy/N=1"]["method"] for run in stored_runs(repo)] == ["nvbench"] * 2


def test_a_state_that_drains_the_card_slows_no_other(repo):
    run_on_host(repo, NVBENCH, env={"DRAINING": "1 2"})
    [run] = stored_runs(repo)
    assert times_us(run) == TIMES_US | {"copy/N=1": 10_000, "copy/N=2": 10_000}
    for case in run["cases"].values():
        assert [each["iqm_ns"] for each in case["rounds"]] == [case["median_ns"]] * 2


def test_draining_namesakes_keep_their_names_and_the_others_their_process(repo):
    run_on_host(repo, NVBENCH, env={"DRAINING": "5"})
    [run] = stored_runs(repo)
    assert times_us(run) == TIMES_US | {"fill/N=5": 10_000, "fill/N=5#2": 10_000}
    assert not run["notes"]


def commit_slower_states(project):
    """The commit before `copy` gets ten times the blocks, and takes ten times as long."""
    script = NVBENCH.read_text()
    config = 'build = "chmod +x bench"\nbenchmarks = ["bench"]\nrounds = 2\n'
    project.write("bench", script)
    (project.path / "bench").chmod(0o755)
    project.git("add", "bench")
    before = project.commit({"perfcheck.toml": config})
    project.perfcheck("run")
    project.commit({"bench": script.replace("index == 2", "index != 1")})
    return before


def causes_of(comparison):
    return {row["name"]: row["cause"] for row in comparison["cases"] if row["cause"]}


GRIDS = {f"copy/N={n}": f"likely cause: copy: grid {n} → {n}0" for n in (1, 2, 3)}


@needs_tracer
def test_marked_calls_give_stored_runs_their_causes(with_card):
    commit_slower_states(with_card)
    with_card.perfcheck("run")
    assert causes_of(with_card.json("compare", "--baseline", "main", expect=1)) == GRIDS
    footprint = stored_runs(with_card)[0]["cases"]["fill/N=5#2"]["footprint"]
    assert (footprint["kernels"][0]["grid"][0], footprint.get("syncs", 0)) == (50, 0)


@needs_tracer
def test_without_marks_only_the_red_rows_of_pairs_get_footprints(with_card):
    with_card.env["OLD_RELEASE"] = "1"
    before = commit_slower_states(with_card)
    assert causes_of(with_card.json("ab", "--baseline", before, expect=1)) == GRIDS
    stored, *pair = stored_runs(with_card)
    assert not any("footprint" in case for case in stored["cases"].values())
    for run in pair:
        assert {name for name, case in run["cases"].items() if "footprint" in case} == set(GRIDS)
