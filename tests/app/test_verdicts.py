"""Each verdict, margin and exit code of `compare`."""

import pytest
from gated_branch import GatedBranch
from pytest import approx

NOISY = [-0.08, 0.07, -0.03, 0.09, 0, -0.06, 0.04, -0.05, 0.02, 0]


def test_each_verdict_with_its_figures(gate):
    same = {"same": 100, "never": "skipped", "noisy": {"us": 100, "scatter": NOISY}}
    gate.night(same | {"slow": 100, "fast": 100, "gone": 7, "broke": 100, "now skipped": 100})
    gate.night(
        same | {"slow": 106, "fast": 90, "fresh": 1, "broke": "failed", "now skipped": "skipped"}
    )
    assert gate.verdicts(expect=1) == {
        "broke": "failed",
        "slow": "regressed",
        "gone": "missing",
        "now skipped": "missing",
        "noisy": "inconclusive",
        "fast": "improved",
        "fresh": "new",
        "never": "skipped",
        "same": "unchanged",
    }
    slow = gate.row(name="slow", expect=1)
    assert (slow["baseline_ns"], slow["candidate_ns"]) == approx((100_000, 106_000))
    assert 0.05 < slow["interval"][0] < slow["change"] == approx(0.06)
    assert slow["change"] < slow["interval"][1] < 0.07
    assert gate.row(name="noisy", expect=1)["next_step"].startswith("perfcheck ")


def test_the_example_that_the_manual_works_by_hand(gate):
    one_percent = [0.01 * 0.9**0.5, -0.01 * 0.9**0.5] * 5
    suite = {f"case{i}": {"us": 100, "scatter": one_percent} for i in range(19)}
    gate.nights(*(suite | {"a": {"us": us, "scatter": one_percent}} for us in (100, 103)))
    row = gate.row(expect=1)
    assert [row["margin"], *row["interval"]] == approx([0.0183, 0.0196, 0.0405], abs=5e-5)


def test_inconclusive_cases_block_a_pass_when_most_are_or_with_strict(gate):
    noisy = {"us": 100, "scatter": NOISY}
    gate.nights(*[{"a": 100, "b": noisy}] * 2)
    gate.compare(expect=0)
    assert "too_many_inconclusive" in gate.obstacles("--strict")
    gate.nights(*[{"a": 100, "b": noisy, "c": noisy}] * 2)
    assert "too_many_inconclusive" in gate.obstacles()


def test_thresholds_by_pattern_give_way_to_the_flag(gate):
    gate.configure('threshold = "3%"\n[[thresholds]]\ncase = "b*"\nthreshold = "10%"\n')
    gate.night({"a": 100, "b": 100, "c": 100})
    gate.night({"a": 102, "b": 106, "c": 106})
    assert gate.verdicts(expect=1) == {"a": "unchanged", "b": "unchanged", "c": "regressed"}
    assert set(gate.verdicts("--threshold", "1%", expect=1).values()) == {"regressed"}


def test_a_pattern_that_matches_nothing_is_noted(gate):
    gate.configure('[[thresholds]]\ncase = "A"\nthreshold = "10%"\n')
    gate.nights(100, 100)
    assert gate.compare(expect=0)["notes"] == ["no stored case matches 'A' in perfcheck.toml"]


@pytest.mark.parametrize("metric", ["time", "launches", "bytes", "bites"])
def test_an_acceptance_of_a_metric_that_its_cases_lack_is_noted(gate, metric):
    gate.configure(f'[[accept]]\ncase = "a"\nmetric = "{metric}"\nsize = "9%"\nreason = "why"\n')
    for _ in range(2):
        gate.night({"a": {"us": 100, "counters": {"bytes": 1}}})
    note = "the [[accept]] of 'a' in perfcheck.toml does nothing: no such case has the metric"
    assert gate.compare(expect=0)["notes"] == [f"{note} 'bites'"] * (metric == "bites")


def test_the_timer_floor_holds_for_a_timed_region_and_not_for_a_call(gate):
    for us in (2, 2.06):
        gate.night({"single": us, "batched": {"us": us, "batch": 50}})
    verdicts = gate.verdicts(expect=1)
    assert verdicts["batched"] == "regressed" != verdicts["single"]


@pytest.mark.parametrize(
    ("kind", "slower", "verdict"),
    [
        ("device", 120, "regressed"),
        ("host", 120, "regressed"),
        ("transfer", 120, "inconclusive"),
        ("device", 108, "inconclusive"),
    ],
)
def test_one_round_a_side_has_a_conservative_margin_and_says_so(gate, kind, slower, verdict):
    gate.nights(*({"a": {"us": us, "kind": kind, "scatter": [0]}} for us in (100, slower)))
    result = gate.compare(expect=None)
    assert result["cases"][0]["verdict"] == verdict
    assert "conservative margin" in result["notes"][0]


@pytest.mark.parametrize(("later", "verdict"), [(100.5, "unchanged"), (105, "inconclusive")])
def test_one_round_is_unchanged_only_if_five_percent_would_stand_out(gate, later, verdict):
    for us in (100, later):
        samples = [1000 * us + step for step in (-500, 0, 0, 0, 500)]
        gate.night(
            {
                "a": {"us": us, "rounds": [{"samples_ns": samples}]},
                "bare": {"us": 100, "scatter": [0]},
            }
        )
    assert gate.verdicts(expect=None) == {"a": verdict, "bare": "inconclusive"}


@pytest.mark.parametrize("kind", ["host", "transfer"])
@pytest.mark.parametrize(("nights", "verdict"), [(1, "inconclusive"), (15, "regressed")])
def test_history_earns_a_narrower_margin(gate, kind, nights, verdict):
    gate.nights(*({"a": {"us": us, "kind": kind}} for us in [100] * nights + [106]))
    assert gate.verdicts(expect=None) == {"a": verdict}


def test_noise_between_runs_widens_the_margin_and_real_steps_do_not(gate):
    for night in range(20):
        gate.night(
            {"jumpy": 100 + (0, 3, 1, 4, 2)[night % 5], "stepped": (400, 300, 200, 100)[night // 5]}
        )
    gate.night({"jumpy": 105, "stepped": 103})
    assert gate.verdicts(expect=1) == {"jumpy": "inconclusive", "stepped": "regressed"}


@pytest.mark.parametrize(("level", "exit_code"), [(102.5, 0), (106, 3), (150, 1)])
def test_a_card_without_results_of_its_own_has_a_wider_margin(gate, level, exit_code):
    gate.night(100)
    gate.night(level, card="card-b")
    assert gate.row(expect=exit_code)["margin"] >= 0.03


def test_the_spread_over_cards_sets_a_new_cards_margin(gate):
    for card, wide in enumerate([100, 115, 108] * 3):
        gate.night({"tight": 100, "wide": wide}, card=f"card-{card % 3}")
    gate.night({"tight": 105, "wide": 120}, card="card-new")
    assert gate.verdicts(expect=1) == {"tight": "regressed", "wide": "inconclusive"}


def test_a_change_of_kind_stays_in_the_series_and_one_of_method_is_not_blamed(gate):
    gate.night({"a": 100, "b": 100})
    gate.night({"a": {"us": 105, "kind": "transfer"}, "b": {"us": 105, "cache": "warm"}})
    assert "is now a transfer case" in gate.row(expect=1)["reason"]
    assert gate.row(name="b", expect=1)["reason_code"] == "other_method"


def test_gated_counters_have_a_direction(gate):
    gate.configure(
        '[[counter]]\nname = "peak"\nbetter = "lower"\n'
        '[[counter]]\nname = "hits"\nbetter = "higher"\n'
    )
    gate.night({"a": {"us": 100, "counters": {"peak": 1000, "hits": 50, "free": 1}}})
    gate.night({"a": {"us": 100, "counters": {"peak": 1020, "hits": 60, "free": 9}}})
    rows = {row["metric"]: row for row in gate.compare(expect=1)["cases"]}
    verdicts = {metric: row["verdict"] for metric, row in rows.items()}
    assert verdicts == {"time": "unchanged", "peak": "regressed", "hits": "improved"}
    assert (rows["peak"]["baseline_value"], rows["peak"]["candidate_value"]) == (1000, 1020)
    assert rows["hits"]["change"] == approx(-0.2)
    gate.night(100)
    assert gate.row(metric="peak", expect=1)["verdict"] == "missing"


def test_cases_that_a_filter_left_out_are_not_missing(gate):
    gate.night({"a1": 100, "a2": 100, "b": 100})
    gate.night({"a1": 100}, filter="^a", unselected_cases=["b"])
    assert gate.verdicts(expect=1) == {"a1": "unchanged", "a2": "missing"}


def test_a_negative_filter_does_not_hide_a_deleted_case(gate):
    gate.night({"a": 100, "b": 100, "slow": 100})
    gate.night({"a": 100}, filter="-slow", unselected_cases=["slow"])
    assert gate.verdicts(expect=1) == {"a": "unchanged", "b": "missing"}


@pytest.mark.parametrize("keys", [{"filter": "a"}, {}], ids=["ours", "the program's own"])
def test_what_a_filter_left_out_is_counted_and_hides_nothing(gate, keys):
    def filtered_night():
        gate.night({"a": 100}, unselected_cases=["b"], **keys)

    gate.night({"a": 100, "b": 100})
    filtered_night()
    report = gate.stored().perfcheck("compare", "--baseline", "main").stdout
    assert report.endswith("PASS: 1 unchanged, 1 not measured\n")
    assert gate.compare(expect=0)["platforms"][0]["not_measured"] == ["b"]
    assert "left_out" in gate.obstacles("--strict")
    for problem in ({"b": 120}, {"b": "failed"}, {}):
        gate.nights({"a": 100, "b": 100}, {"a": 100} | problem)
        filtered_night()
        assert "hidden_problem" in gate.obstacles()


def test_a_gate_that_matches_nothing_is_no_pass(gate):
    gate.configure('[[counter]]\nname = "peak"\nbetter = "lower"\ncase = "b"\n')
    gate.nights(*[{"a": {"us": 100, "counters": {"peak": 1}}}] * 2)
    assert "'peak'" in gate.obstacles()["unmatched_gate"]


@pytest.mark.parametrize("shown_as", ["table", "json", "markdown", "junit", "tsv"])
def test_a_change_of_kind_shows_on_an_unchanged_row(gate, shown_as):
    gate.nights(100, {"a": {"us": 100, "kind": "transfer"}})
    report = gate.stored().perfcheck("compare", "--baseline", "main", "--format", shown_as).stdout
    assert "device" in report and "transfer" in report


@pytest.mark.parametrize("order", [1, -1])
def test_runs_of_one_date_are_judged_alike_in_any_order(repo, gate, order):
    gate.night(100)
    repo.commit()
    for name, level in [("first", 100), ("second", 200)][::order]:
        gate.measure(level, id=name, date="2025-06-01")
    assert gate.row(expect=1)["candidate_run"] == "second"


def test_runs_that_nothing_orders_are_not_compared(folder):
    gate = GatedBranch(folder)
    for level in (100, 200):
        gate.measure(level, "unspecified", date="2025-06-01")
    assert "--date" in gate.obstacles()["ambiguous_order"]


@pytest.mark.parametrize(
    ("keys", "flags", "code"),
    [
        ({}, ["--max-age", "36h"], "stale"),
        ({"finished": False}, [], "unfinished"),
        ({"disturbance": "another process"}, [], "disturbed"),
    ],
)
def test_a_candidate_that_was_not_properly_checked_is_not_green(gate, keys, flags, code):
    gate.night(100)
    gate.night(100, **keys)
    assert code in gate.obstacles(*flags)


def test_a_lost_or_repeated_shard_is_never_a_pass(gate):
    gate.night({"a": 100, "b": 100})
    gate.night({"a": 100}, shard=[1, 2])
    assert "shard 2 of 2" in gate.obstacles()["lost_shard"]
    gate.measure({"b": 100}, shard=[2, 2])
    gate.compare(expect=0)
    gate.measure({"b": 100}, shard=[2, 2])
    assert "repeated_shard" in gate.obstacles()


def test_shards_that_were_split_by_other_times_are_never_a_pass(gate):
    gate.night({"a": 100, "b": 100})
    gate.night({"a": 100}, shard=[1, 2], settings={"shard_times": "1f"})
    gate.measure({"b": 100}, shard=[2, 2])
    assert "unlike_shards" in gate.obstacles()


def test_each_gpu_model_is_judged_alone_and_the_worst_outcome_wins(gate):
    gate.configure('expected_gpus = ["Model X", "Model Y"]\n')
    gate.measure(100)
    gate.measure(50, gpu="Model Y")
    gate.night(100)
    assert "Model Y" in gate.obstacles()["expected_gpu"]
    gate.measure(55, gpu="Model Y")
    assert [each["outcome"] for each in gate.compare(expect=1)["platforms"]] == ["pass", "fail"]
    gate.compare("--gpu", "x", expect=0)


def test_says_what_differs_and_when_the_binaries_do_not(gate):
    binaries = {"bench": "0123456789abcdef"}
    gate.night(100, binaries=binaries, environment={"cuda_runtime": "12.8"})
    gate.night(100, binaries=binaries, environment={"cuda_runtime": "13.0"}, card="card-b")
    platform = gate.compare(expect=0)["platforms"][0]
    assert [each["what"] for each in platform["differences"]] == ["card", "cuda_runtime"]
    assert platform["same_binaries"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\ntreshold = '1%'", "line 2"),
        ("threshold = 1", "line 1"),
        ("[[accept]]\ncase = 'a'\nsize = '1%'", "reason"),
        ("build = ", "not valid TOML"),
    ],
)
def test_a_faulty_configuration_is_refused_with_its_cause(repo, text, cause):
    repo.write("perfcheck.toml", text)
    assert cause in repo.perfcheck("compare", "--baseline", "main", expect=2).stderr
