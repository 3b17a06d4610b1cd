"""What the gate and the reports make of stored footprints."""

import csv
import io
from xml.etree import ElementTree

import pytest
from footprints import MEMORY_GATE, case, nights
from stored_results import default_database, sql

from sandbox import PERFCHECK

SPILLING = case(150, registers=32, local_memory_bytes=152, spill_bytes=152, code_hash="beef")


def printed(gate, *flags, expect):
    result = gate.stored().perfcheck("compare", "--baseline", "main", *flags, expect=expect)
    return " ".join(result.stdout.split())


@pytest.mark.parametrize("form", ["table", "markdown", "junit"])
def test_a_red_row_gives_its_cause(gate, form):
    nights(gate, case(), case(), SPILLING)
    text = printed(gate, "--format", form, expect=1)
    assert "likely cause: mix: registers 58 → 32, spills 152 B" in text.replace("\\", "")


@pytest.mark.parametrize(
    ("added", "hint"),
    [
        ({"b": case(120), "c": case(name="other")}, "same kernels and reads 120.0 µs against"),
        ({"b": case(102, name="other")}, "b, which is new and reads 102.0 µs against its 100.0 µs"),
        ({"b": case(200), "c": case(101)}, "renamed to c"),
        ({"b": case(120, name="other")}, None),
        ({"b": case(grid=[9, 1, 1])}, None),
        ({"b": 120}, None),
        ({"b": 99, "c": 101}, None),
    ],
)
def test_a_rename_is_offered_only_on_good_evidence(gate, added, hint):
    nights(gate, case())
    gate.night(added)
    row = gate.row(expect=1)
    assert row["config_lines"].startswith("[[rename]]" if hint else "[[remove]]")
    assert hint in row["reason"] if hint else "renamed" not in row["reason"]


def test_causes_are_a_list_empty_or_null(gate):
    gate.night({"a": case(), "same": case(), "old": 100})
    gate.night({"a": SPILLING, "same": case(150), "old": case(150)})
    rows = {row["name"]: row for row in gate.compare(expect=1)["cases"]}
    first = {"subject": "mix", "quantity": "registers", "baseline": 58, "candidate": 32}
    assert rows["a"]["causes"][0] == first
    assert (rows["same"]["causes"], rows["old"]["causes"]) == ([], None)
    assert "look at the input, the host code or the card" in rows["same"]["cause"]
    assert rows["old"]["cause"] is None


def test_an_open_regression_keeps_its_cause(gate):
    nights(gate, case(), case(), case(150, grid=[9, 1, 1]), case(150, grid=[9, 1, 1], syncs=1))
    assert gate.row(expect=1)["cause"] == "likely cause: mix: grid 8 → 9; 1 more synchronisation"


def test_a_kernels_name_stays_text(gate):
    nights(gate, case(), case(150, name="k<a&b>|*x*\x1b[2J", code_hash="beef"))
    assert "\x1b" not in printed(gate, expect=1)
    assert "k<a&b>|*x*" not in printed(gate, "--format", "markdown", expect=1)
    failure = ElementTree.fromstring(printed(gate, "--format", "junit", expect=1)).find(
        ".//failure"
    )
    assert "k<a&b>|*x*" in failure.text


@pytest.mark.parametrize("form", ["table", "markdown"])
def test_greater_use_is_listed_but_not_red(gate, form):
    gate.night({"a": case(), "b": case(), "c": case()})
    gate.night({"a": case(), "b": case(peak=269_435_456, syncs=1), "c": case(peak=5)})
    text = printed(gate, "--format", form, expect=0).partition("<details>")[0]
    assert "uses more: 1 more synchronisation; peak device memory 1.000 MB → 269.4 MB" in text
    assert text.count("uses more") == 1


def test_gated_memory_is_red_until_it_is_accepted(gate):
    gate.configure(MEMORY_GATE)
    nights(gate, case(), case(), case(peak=1_020_000), case(peak=1_020_000))
    row = gate.row(metric="peak_device_bytes", expect=1)
    assert (row["verdict"], row["change"]) == ("regressed", pytest.approx(0.02))
    gate.sandbox.call("sh", "-c", row["accept_step"].replace("perfcheck", str(PERFCHECK), 1))
    gate.sandbox.commit({"perfcheck.toml": (gate.sandbox.path / "perfcheck.toml").read_text()})
    nights(gate, case(peak=1_020_000))
    assert gate.compare(expect=0)["outcome"] == "pass"


@pytest.mark.parametrize("keys", [{}, {"card": "another"}])
def test_a_first_synchronisation_is_red_on_any_card(gate, keys):
    gate.configure(MEMORY_GATE.replace("peak_device_bytes", "syncs"))
    nights(gate, case())
    nights(gate, case(syncs=1), **keys)
    assert gate.row(metric="syncs", expect=1)["cause"] == "likely cause: 1 more synchronisation"


def test_a_counter_over_several_commits_is_bisected(gate):
    gate.configure('benchmarks = ["bench"]\n' + MEMORY_GATE)
    nights(gate, case())
    gate.sandbox.commit()
    nights(gate, case(peak=2_000_000))
    step = gate.row(metric="peak_device_bytes", expect=1)["next_step"]
    assert step.startswith("perfcheck bisect a --metric peak_device_bytes --good")


@pytest.mark.parametrize("earlier", [case(), 100])
def test_a_gate_without_a_footprint_is_neither_red_nor_green(gate, earlier):
    gate.configure(MEMORY_GATE)
    gate.night({"a": earlier, "b": case()})
    gate.night({"a": 100, "b": case()})
    assert gate.row(metric="peak_device_bytes", expect=3)["reason_code"] == "no_footprint"


def test_the_first_night_with_footprints_passes(gate):
    gate.configure(MEMORY_GATE)
    nights(gate, 100, 100, case())
    assert gate.row(metric="peak_device_bytes", expect=0)["verdict"] == "new"


def test_a_gate_on_footprints_spares_the_host_but_not_a_typo(gate):
    gate.configure(MEMORY_GATE + 'case = "typo"\n')
    gate.nights(100, 100, driver="host", gpu="A CPU")
    gate.compare(expect=0)
    nights(gate, case(), case())
    assert "unmatched_gate" in gate.obstacles()


def test_clear_counters_do_not_make_up_for_unclear_times(gate):
    gate.configure(MEMORY_GATE)
    noisy = case() | {"scatter": (-0.3, 0, 0.3)}
    nights(gate, noisy, noisy)
    assert "too_many_inconclusive" in gate.obstacles()


def test_a_cases_own_counter_comes_before_the_footprints(gate):
    gate.configure(MEMORY_GATE.replace("peak_device_bytes", "launches"))
    own = {"us": 100, "counters": {"launches": 7}}
    gate.night({"a": own, "b": 100})
    gate.night({"a": own, "b": 100})
    gate.compare(expect=0)
    gate.night({"a": case() | own, "b": case()})
    assert gate.row(metric="launches", expect=0)["candidate_value"] == 7
    gate.night({"a": case() | own, "b": 100})
    assert gate.row(name="b", metric="launches", expect=3)["reason_code"] == "no_footprint"
    gate.night({"a": case(), "b": case() | own})
    rows = gate.compare(expect=1)["cases"]
    assert {row["name"]: row["verdict"] for row in rows if row["metric"] == "launches"} == {
        "a": "missing",
        "b": "new",
    }


def test_another_way_of_timing_hides_no_growth(gate):
    gate.configure(MEMORY_GATE)
    nights(gate, case(), case(), case(peak=3e8) | {"method": "graph/2"})
    assert gate.row(metric="peak_device_bytes", expect=1)["verdict"] == "regressed"


@pytest.mark.parametrize(("peak", "exit_code"), [(1e6, 0), (3e8, 3)])
def test_leaving_footprints_behind_drops_no_open_regression(gate, peak, exit_code):
    gate.configure(MEMORY_GATE)
    foreign = {"us": 100, "method": "gbench"}
    nights(gate, case(), case(), case(peak=peak), foreign, foreign)
    gate.compare(expect=exit_code)


def test_pairs_bring_their_own_footprints(gate):
    gate.configure(MEMORY_GATE)
    old, new = nights(gate, case(), case(peak=2_000_000))
    for commit, other, side in [(old, new, case(peak=4)), (new, old, case(peak=8))]:
        pairing = {"id": "pair", "is_baseline": commit == old, "other_commit": other}
        gate.measure({"a": side}, commit, purpose="paired", pairing=pairing)
    row = gate.row(metric="peak_device_bytes", expect=1)
    assert (row["paired"], row["cause"]) == (True, "likely cause: peak device memory 4 B → 8 B")


def test_history_marks_where_a_footprint_changed(gate):
    commits = nights(gate, 100, case(), case(name="renamed"), 100, case(name="renamed", syncs=2))
    nights(gate, case(syncs=9), dirty=True)
    history = gate.stored().json("history")
    (change,) = history["footprint_changes"]
    assert (change["previous_commit"], change["commit"]) == (commits[2], commits[4])
    assert [each["counters"]["syncs"] for each in history["points"]] == [None, 0, 0, None, 2, 9]
    for arguments in (["a"], []):
        assert "2 more synchronisations" in gate.sandbox.perfcheck("history", *arguments).stdout
    rows = list(
        csv.DictReader(io.StringIO(gate.sandbox.perfcheck("history", "--format", "csv").stdout))
    )
    assert (rows[4]["footprint_change"], rows[4]["syncs"]) == ("2 more synchronisations", "2")


def test_history_has_a_cases_gated_counter(gate):
    gate.configure(MEMORY_GATE.replace("peak_device_bytes", "misses"))
    nights(gate, *({"us": 100, "counters": {"misses": count}} for count in (3, 3, 5)))
    points = gate.stored().json("history")["points"]
    assert [each["counters"] for each in points] == [{"misses": 3}, {"misses": 3}, {"misses": 5}]


def test_a_footprint_is_stored_once_and_exported_with_each_run(gate):
    nights(gate, case(), SPILLING, case(), case())
    sandbox = gate.stored()
    assert sql(default_database(sandbox), "SELECT count(*) FROM footprints") == [(2,)]
    export = sandbox.perfcheck("export").stdout
    assert export.count('"footprint":') == 4
    sandbox.perfcheck("import", sandbox.write("../export.jsonl", export), "--db", "../copy.db")
    assert sandbox.perfcheck("export", "--db", "../copy.db").stdout == export
    table = sandbox.perfcheck("export", "--format", "csv", "--counters").stdout
    rows = [
        row for row in csv.DictReader(io.StringIO(table)) if row["metric"] == "peak_device_bytes"
    ]
    assert [float(row["value"]) for row in rows] == [1e6] * 4
