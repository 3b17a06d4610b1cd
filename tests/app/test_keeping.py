"""export, list, exclude and prune."""

import csv
import io
import json

import pytest
from stored_results import default_database, exported_runs, import_times, listed_runs

PIN = {"type": "pin", "name": "v1", "commit": "c1"}


@pytest.fixture
def nights(folder):
    """Three runs of one day, an hour apart. c1 is pinned."""
    for commit, card, time in (("c1", "GPU-aa", 100), ("c2", "GPU-ab", 200), ("c3", "GPU-aa", 300)):
        keys = ("--commit", commit, "--branch", "main", "--gpu", "Example H100", "--card", card)
        times = {"a": [time, time + 1, time + 8], "broken": [0]}
        import_times(folder, times, *keys, date=f"2025-01-01T0{commit[1]}:00:00+00:00")
    folder.perfcheck("import", folder.write("pin.jsonl", json.dumps(PIN)))
    return folder


@pytest.mark.parametrize("source", ["backup.jsonl", ".perfcheck/results.db"])
def test_an_export_or_a_database_restores_everything(nights, source):
    nights.perfcheck("exclude", "--card", "GPU-ab", "--reason", "hot")
    nights.perfcheck("export", "--output", "backup.jsonl")
    nights.perfcheck("import", source, "--db", "copy.db")
    backup = (nights.path / "backup.jsonl").read_text()
    assert nights.perfcheck("export", "--db", "copy.db").stdout == backup
    assert json.loads(backup.splitlines()[-2]) == PIN
    for command in ("list", "history"):
        assert nights.json(command, "--db", "copy.db") == nights.json(command)


def test_an_import_does_not_move_a_pin(nights):
    moved = nights.write("moved.jsonl", json.dumps(PIN | {"commit": "c3"}))
    assert "stays at c1" in nights.perfcheck("import", moved).stderr
    assert [run["commit"] for run in listed_runs(nights, "--commit", "v1")] == ["c1"]


def test_flags_narrow_an_export(nights):
    def commits(*flags):
        return [run["commit"] for run in exported_runs(nights, *flags)]

    assert commits("--commit", "c2") == ["c2"]
    assert commits("--run", listed_runs(nights)[2]["id"][:8]) == ["c3"]
    assert commits("--gpu", "h100", "--since", "2025-01-01") == ["c1", "c2", "c3"]
    assert commits("--gpu", "A100") == commits("--since", "2025-01-02") == []


def test_the_database_is_never_the_output_or_its_own_input(nights):
    database = default_database(nights)
    before = database.read_bytes()
    nights.perfcheck("export", "--output", database, expect=2)
    nights.perfcheck("import", database, expect=2)
    assert database.read_bytes() == before


def test_users_text_stays_text(folder):
    import_times(
        folder, {'=cmd|"x",\x1b[2J': [0.4, 0.6, 0.9], "zero": [0]}, "--branch", "@b\n::error::"
    )
    rows = list(csv.DictReader(io.StringIO(folder.perfcheck("export", "--format", "csv").stdout)))
    assert rows[0]["case"].startswith('\'=cmd|"x",') and rows[0]["branch"].startswith("'@b")
    assert [(row["status"], row["median_ns"]) for row in rows] == [("ok", "0.6"), ("failed", "")]
    for command in (["list"], ["export"], ["export", "--format", "csv"]):
        shown = folder.perfcheck(*command).stdout
        assert "\x1b" not in shown and "\n::" not in shown


def test_list_shows_each_cases_newest_result_and_the_runs(nights):
    cases = nights.json("list", "cases")["cases"]
    assert [(case["name"], case["runs"], case["median_ns"], case["commit"]) for case in cases] == [
        ("a", 3, 301, "c3"),
        ("broken", 3, None, "c3"),
    ]
    assert [run["commit"] for run in listed_runs(nights, "--last", "2")] == ["c2", "c3"]
    table = nights.perfcheck("list").stdout
    assert all(word in table for word in ("301.0 ns", "failed", "GPU-ab", "Example H100"))


def test_exclusions_have_a_reason_and_can_be_undone(nights):
    def reasons():
        return [run["excluded"] for run in listed_runs(nights)]

    first = listed_runs(nights)[0]["id"]
    nights.perfcheck("exclude", "--run", first[:8], "--reason", "busy node")
    assert "2 stored runs" in nights.perfcheck("exclude", "--card=GPU-aa", "--reason=fan").stdout
    assert reasons() == ["busy node", None, "fan"]
    assert nights.perfcheck("exclude").stdout == f"card GPU-aa: fan\nrun {first}: busy node\n"
    assert "1 stored run " in nights.perfcheck("exclude", "--card", "GPU-aa", "--undo").stdout
    assert reasons() == ["busy node", None, None]


@pytest.mark.parametrize(
    "flags, cause",
    [
        (["--card", "GPU-aa"], "--reason"),
        (["--card", "GPU-a", "--reason", "r"], "give more"),
        (["--run", "nothing", "--reason", "r"], "no run"),
        (["--card", "GPU-aa", "--undo"], "is excluded"),
        (["--reason", "r"], "--run"),
    ],
)
def test_exclude_refuses_what_is_unclear(nights, flags, cause):
    assert cause in nights.perfcheck("exclude", *flags, expect=2).stderr


def test_prune_drops_only_old_unpinned_samples(nights):
    def sample_counts():
        runs = exported_runs(nights)
        return [len(run["cases"][0]["rounds"][0]["samples_ns"]) for run in runs]

    import_times(nights, {"a": [7, 8]}, "--commit", "c4", date="2999-01-01")
    compare = ("compare", "--baseline", "c2", "--candidate", "c3")
    history, verdicts = nights.json("history"), nights.json(*compare, expect=1)
    assert "Would drop 6" in nights.perfcheck("prune", "--dry-run").stdout
    nights.perfcheck("prune", "--older-than", "2024-12-31")
    for ambiguous in ("30", "6m"):
        nights.perfcheck("prune", "--older-than", ambiguous, expect=2)
    assert sample_counts() == [3, 3, 3, 2]
    nights.perfcheck("prune", "--older-than", "30d")
    assert sample_counts() == [3, 0, 0, 2]
    assert (nights.json("history"), nights.json(*compare, expect=1)) == (history, verdicts)


def test_without_a_database_none_is_created(folder):
    for command in ("list", "prune", "exclude"):
        folder.perfcheck(command)
    for command in (["history"], ["compare", "--baseline", "main"]):
        folder.perfcheck(*command, expect=None)
    folder.perfcheck("exclude", "--run", "x", "--reason", "r", expect=2)
    assert "no database" in folder.perfcheck("export", "--output", "backup", expect=2).stderr
    assert list(folder.path.iterdir()) == []
