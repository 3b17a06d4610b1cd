"""`history` and `backtest`."""

import json
import os
import random
from datetime import UTC, datetime, timedelta

import pytest
from gated_branch import GatedBranch
from pytest import approx

from doc_blocks import blocks_in
from sandbox import PERFCHECK


@pytest.fixture
def stored_nights(folder):
    return GatedBranch(folder)


def measure_nights(gate, levels, keys=lambda night: {}):
    for night, level in enumerate(levels):
        gate.measure(level, f"c{night}", **keys(night))
    return gate.stored()


def steps(sandbox):
    changes = sandbox.json("history")["changes"]
    return [(change["commit"], round(change["change"], 2)) for change in changes]


@pytest.mark.parametrize(
    ("levels", "expected"),
    [
        ([100] * 10 + [106] * 10, [("c10", 0.06)]),
        ([100] * 3 + [90] * 3, [("c3", -0.1)]),
        ([100] * 8 + [110] * 4 + [100] * 8, [("c8", 0.1), ("c12", -0.09)]),
        ([100] * 8 + [150, 100] + [110] * 8, [("c10", 0.1)]),
        ([100] * 8 + [130] + [100] * 8, []),
        ([100] * 8 + [130, 130] + [100] * 8, []),
        ([130] + [100] * 8 + [130], []),
        ([100] * 10 + [100.5] * 10, []),
    ],
)
def test_steps_are_change_points_and_spikes_are_not(stored_nights, levels, expected):
    assert steps(measure_nights(stored_nights, levels)) == expected


def test_finds_steps_in_noise_and_invents_none(stored_nights):
    rng = random.Random(1)
    nights = [
        {
            f"case{i}": (108 if i < 10 and night >= 25 else 100) * rng.gauss(1, 0.01)
            for i in range(20)
        }
        for night in range(50)
    ]
    changes = measure_nights(stored_nights, nights).json("history")["changes"]
    assert [(each["case"], each["commit"]) for each in changes] == [
        (f"case{i}", "c25") for i in range(10)
    ]


def test_cards_and_drivers_make_no_change_points_and_hide_none(stored_nights):
    def bench(night):
        return {"card": f"card-{night // 4 % 2}", "driver": "590.1" if night >= 30 else "580.1"}

    levels = [
        (100, 104)[night // 4 % 2] * (1.03 if night >= 14 else 1) * (1.2 if night >= 30 else 1)
        for night in range(36)
    ]
    assert steps(measure_nights(stored_nights, levels, bench)) == [("c14", 0.03)]


def test_points_follow_the_commits_and_other_branches_make_no_steps(repo, gate):
    late = repo.commit()
    commits = gate.nights(100, "failed", 100, 100)
    gate.measure(100, late)
    repo.git("switch", "--quiet", "--create", "topic")
    topic = gate.nights(120, 120, 120, branch="topic")
    history = gate.stored().json("history", "a")
    assert [point["commit"] for point in history["points"]] == [late, *commits, *topic]
    assert [point["median_ns"] for point in history["points"][:3]] == [100_000, 100_000, None]
    assert history["changes"] == []
    assert steps_on(repo, "topic") == [topic[0]]
    newest = repo.json("history", "--branch", "main", "--last", "2")["points"]
    assert [point["commit"] for point in newest] == commits[2:]
    assert "no stored case" in repo.perfcheck("history", "b", expect=2).stderr


def steps_on(repo, branch):
    return [change["commit"] for change in repo.json("history", "--branch", branch)["changes"]]


def test_backtest_tells_false_alarms_from_lasting_ones(stored_nights):
    levels = [100] * 10 + [110] + [100] * 10 + [105] * 5 + [112] * 5
    sandbox = measure_nights(stored_nights, [{"a": level, "calm": 100} for level in levels])
    (platform,) = sandbox.json("backtest")["platforms"]
    counts = [
        platform[key] for key in ("nights", "red_nights", "alarm_nights", "false_alarm_nights")
    ]
    assert counts == [30, 11, 3, 1]
    case, calm = platform["cases"]
    assert (case["alarms"], case["false_alarms"], case["alarm_rate"]) == (3, 1, approx(0.1))
    assert (calm["alarms"], calm["caught_at_5_percent"]) == (0, 1)
    assert calm["smallest_slowdown"] == approx(0.01, abs=1e-4)
    assert "11 of 30" in sandbox.perfcheck("backtest").stdout
    assert sandbox.json("backtest", "--threshold", "15%")["platforms"][0]["red_nights"] == 0


def test_backtest_agrees_with_compare_on_each_night(gate):
    red = 0
    gate.nights(*[100] * 8)
    for night, level in enumerate([100, 104, 100, 90, 90, 100, 100, 100, 100]):
        if night == 7:
            gate.accept("12%")
        gate.night(level)
        red += gate.compare(expect=None)["outcome"] == "fail"
    assert gate.stored().json("backtest")["platforms"][0]["red_nights"] == red == 3


def test_an_empty_database_has_no_history(folder):
    assert folder.json("history") == {
        "schema": 1,
        "points": [],
        "changes": [],
        "footprint_changes": [],
    }
    assert "Nothing to replay" in folder.perfcheck("backtest").stdout


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="the sanitizer's own memory is larger")
@pytest.mark.parametrize("form", ["json", "csv"])
def test_a_long_history_needs_less_memory_than_its_output(folder, form):
    cases = [{"type": "case", "name": f"c{n}", "rounds": [{"iqm_ns": 9}]} for n in range(200)]
    run = {"type": "run", "perfcheck_format": 1, "card": "x" * 8000}
    end = {"type": "end", "cases": len(cases)}
    lines = [line for n in range(40) for line in (run | {"id": f"r{n}"}, *cases, end)]
    folder.perfcheck("import", folder.write("runs.jsonl", "\n".join(map(json.dumps, lines))))
    limit = 50_000_000
    output = folder.call(
        "prlimit", f"--data={limit}", PERFCHECK, "history", "--format", form
    ).stdout
    assert len(output) > limit
    rows = json.loads(output)["points"] if form == "json" else output.splitlines()[1:]
    assert len(rows) == 8000


def test_a_selection_without_runs_is_not_an_empty_database(repo, gate):
    assert "found no results" in repo.perfcheck("list", "runs").stderr
    gate.night(100)
    for flags in [("runs", "--since", "2999-01-01"), ("cases", "--gpu", "other")]:
        assert "matches these flags" in gate.stored().perfcheck("list", *flags).stderr


def test_the_guides_check_for_a_missed_night_asks_only_for_the_branchs_newest_run(repo, gate):
    [script] = [block.text for block in blocks_in("sh") if "36 * 3600" in block.text]
    repo.env["PATH"] = f"{PERFCHECK.parent}:{repo.env['PATH']}"

    def check(expect):
        gate.stored().call("sh", "-c", script.removeprefix("perfcheck sync\n"), expect=expect)

    def hours_ago(hours):
        return (datetime.now(UTC) - timedelta(hours=hours)).isoformat()

    check(expect=1)
    gate.night(100, date=hours_ago(37))
    repo.git("switch", "--quiet", "--create", "topic")
    gate.night(100, branch="topic", date=hours_ago(1))
    repo.git("switch", "--quiet", "main")
    check(expect=1)
    gate.night(100, date=hours_ago(35))
    repo.commit(message="Landed since the night")
    check(expect=0)
    repo.write(".perfcheck/results.db", "damaged")
    check(expect=1)
