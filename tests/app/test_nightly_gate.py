"""How the accepted level moves on main, and what perfcheck.toml does to it."""

import shlex

import pytest
from gated_branch import GatedBranch
from pytest import approx


def test_a_regression_stays_red_and_names_its_range_until_it_is_fixed(gate):
    commits = gate.nights(100, 100, 100, *[106] * 40)
    row = gate.row(expect=1)
    assert (row["began"]["last_good"], row["began"]["first_bad"]) == (commits[2], commits[3])
    assert row["change"] == approx(0.06)
    gate.night(100)
    assert gate.verdicts(expect=0) == {"a": "unchanged"}


@pytest.mark.parametrize("branch", ["main", "topic"])
@pytest.mark.parametrize(("unmeasured", "command"), [(0, "profile"), (1, "bisect")])
def test_the_next_step_finds_the_commit_or_else_the_kernel(repo, gate, branch, unmeasured, command):
    gate.configure('benchmarks = ["bench"]')
    good = gate.night(100)
    repo.git("switch", "--quiet", "--force-create", branch)
    for _ in range(unmeasured):
        repo.commit()
    gate.night(110)
    step = gate.row(expect=1)["next_step"]
    assert step.startswith(f"perfcheck {command} a ") and good[:12] in step


@pytest.mark.parametrize("red", [{"a": 110}, {}])
def test_the_last_line_is_about_a_red_case_outside_a_repository_too(folder, red):
    gate = GatedBranch(folder)
    noisy = {"noisy": {"us": 100, "scatter": [-0.1, 0, 0.1]}}
    gate.measure({"a": 100} | noisy, "unspecified")
    gate.measure(red | noisy, "unspecified")
    report = gate.stored().perfcheck("compare", "--baseline", "main", expect=1).stdout
    assert report.endswith("Next: perfcheck history a\n") and "unspecified.." not in report


def test_a_toolkit_that_came_with_an_old_regression_is_named(gate):
    gate.night({"a": 100, "b": 100, "c": 100}, environment={"cuda_runtime": "12.8"})
    gate.nights(*[{"a": 110, "b": 100, "c": 100}] * 2, environment={"cuda_runtime": "13.0"})
    assert "cuda_runtime from 12.8 to 13.0" in gate.compare(expect=1)["platforms"][0]["notes"][0]


def test_a_real_improvement_becomes_the_level(gate):
    gate.nights(100, 100, 100, 90)
    assert gate.verdicts(expect=0) == {"a": "improved"}
    gate.nights(90, 90)
    assert gate.verdicts(expect=0) == {"a": "unchanged"}
    gate.night(100)
    assert gate.row(expect=1)["change"] == approx(1 / 9)


def test_one_lucky_night_does_not_become_the_level(gate):
    gate.nights(100, 100, 100, 90, 100)
    assert gate.verdicts(expect=0) == {"a": "unchanged"}


def test_creep_is_caught_as_its_total_passes_the_margin(gate):
    gate.nights(*(100 * 1.003**night for night in range(15)))
    assert gate.row(expect=1)["reason_code"] == "creep"


def test_the_printed_command_accepts_one_step_and_no_more(repo, gate):
    gate.nights(100, 100, 110, 110)
    repo.perfcheck(*shlex.split(gate.row(expect=1)["accept_step"])[1:])
    assert gate.verdicts(expect=0) == {"a": "accepted"}
    repo.git("add", "perfcheck.toml")
    gate.night(110)
    assert gate.verdicts(expect=0) == {"a": "accepted"}
    gate.night(110)
    assert gate.verdicts(expect=0) == {"a": "unchanged"}
    gate.night(115)
    assert gate.row(expect=1)["change"] == approx(5 / 110)


def test_an_acceptance_is_no_standing_allowance(gate):
    gate.nights(100, 100)
    gate.accept("10%")
    gate.nights(110, 110, 100, 100, 100, 110)
    assert gate.verdicts(expect=1) == {"a": "regressed"}


def test_what_an_acceptance_has_to_spare_covers_no_second_step(gate):
    gate.nights(100, 100)
    gate.accept("20%")
    gate.nights(105, 110)
    assert gate.row(expect=1)["change"] == approx(5 / 105)


def test_two_accepted_steps_between_two_nights_add_up(repo, gate):
    gate.nights(100, 100)
    for size in ("5%", "10%"):
        gate.accept(size)
        repo.commit()
    gate.night(115.5)
    assert gate.verdicts(expect=0) == {"a": "accepted"}
    gate.night(121)
    gate.compare(expect=1)


def test_an_acceptance_covers_only_its_size_cases_and_gpu_model(gate):
    gate.night({"a": 100, "b/1": 100, "b/2": 100, "c": 100})
    gate.accept("10%", "--gpu", "model y")
    gate.accept("10%", "--gpu", "model x", pattern="b/*")
    gate.night({"a": 110, "b/1": 110, "b/2": 115, "c": 110})
    verdicts = gate.verdicts(expect=1)
    assert [name for name in verdicts if verdicts[name] != "regressed"] == ["b/1"]


def test_an_acceptance_survives_a_squash_merge(repo, gate):
    gate.nights(100, 100)
    repo.git("switch", "--quiet", "--create", "topic")
    gate.accept("10%")
    gate.night(110, branch="topic")
    result = gate.compare(expect=0)
    assert result["policy_changes"] == ["accepts 10% worse time for a: worth it"]
    repo.git("switch", "--quiet", "main")
    gate.night(100)
    repo.git("merge", "--squash", "topic")
    gate.night(110)
    repo.git("branch", "--delete", "--force", "topic")
    assert gate.verdicts(expect=0) == {"a": "accepted"}
    repo.git("switch", "--quiet", "--create", "next")
    gate.night(121, branch="next")
    assert gate.verdicts(expect=1) == {"a": "regressed"}


def test_an_acceptance_outside_a_repository_covers_one_step(folder):
    gate = GatedBranch(folder)
    gate.measure(100, "first")
    gate.measure(110, "second")
    folder.perfcheck("accept", "a", "--size", "10%", "--reason", "worth it")
    assert gate.verdicts(expect=0) == {"a": "accepted"}
    gate.measure(116, "third")
    gate.compare(expect=1)


@pytest.mark.parametrize(
    "text", ["# Why\nthreshold = '2%'  # so", "\ufeff# Why\r\nstrict = true\r\n"]
)
def test_accept_keeps_the_file_and_needs_no_database(repo, text):
    config = repo.write("perfcheck.toml", text)
    for _ in range(2):
        repo.perfcheck("accept", 'a<"b">', "--size", "2.5%", "--reason", "one\n[[remove]]\\")
    written = config.read_bytes().decode()
    assert written.startswith(text) and written.count("[[accept]]") == 1
    assert written.count("\r\n") == (written.count("\n") if "\r" in text else 0)
    assert r'reason = "one\u000A[[remove]]\\"' in written
    assert not (repo.path / ".perfcheck").exists()


@pytest.mark.parametrize(
    ("text", "size", "reason", "cause"),
    [
        ("", "5", "why", "% sign"),
        ("", "5%", " ", "--reason"),
        ("accept = []", "5%", "why", "left as it was"),
    ],
)
def test_accept_refuses_and_changes_nothing(repo, text, size, reason, cause):
    config = repo.write("perfcheck.toml", text)
    assert (
        cause in repo.perfcheck("accept", "a", "--size", size, "--reason", reason, expect=2).stderr
    )
    assert config.read_text() == text


def test_a_missing_case_stays_red_until_the_printed_lines_record_its_removal(gate):
    gate.night({"a": 100, "b": 50})
    gate.nights(100, 100)
    row = gate.row(name="b", expect=1)
    assert row["verdict"] == "missing"
    gate.configure(row["config_lines"])
    gate.measure(100)
    gate.compare(expect=0)


def test_history_follows_the_printed_rename(gate):
    gate.night({"a": 100, "old": 50})
    gate.night({"a": 100, "new": 52})
    gate.configure(gate.row(name="old", expect=1)["config_lines"])
    gate.measure({"a": 100, "new": 52})
    assert gate.verdicts(expect=1) == {"a": "unchanged", "new": "regressed"}
    assert len(gate.stored().json("history", "new")["points"]) == 3


def test_a_slowdown_across_a_driver_change_is_reported_until_accepted(gate):
    gate.nights(100, 100)
    for _ in range(3):
        gate.night(110, driver="590.1")
        row = gate.row(expect=3)
        assert (row["verdict"], row["reason_code"]) == ("inconclusive", "other_driver")
    gate.accept("10%")
    gate.nights(110, 110, driver="590.1")
    assert gate.verdicts(expect=0) == {"a": "unchanged"}


def test_a_driver_change_hides_neither_an_open_regression_nor_a_later_one(gate):
    gate.nights(*[{"a": 100, "b": 100}] * 2, *[{"a": 110, "b": 100}] * 2)
    gate.nights(*[{"a": 110, "b": 100}] * 2, driver="590.1")
    assert gate.verdicts(expect=1) == {"a": "regressed", "b": "unchanged"}
    gate.night({"a": 100, "b": 105}, driver="590.1")
    assert gate.verdicts(expect=1) == {"a": "unchanged", "b": "regressed"}


def test_a_fix_on_a_slower_driver_is_not_forgotten_at_the_next_driver(gate):
    gate.nights(100, 100)
    gate.nights(110, 115, 110, driver="590.1")
    gate.night(110, driver="600.1")
    assert gate.row(expect=3)["reason_code"] == "other_driver"


def test_an_accepted_step_on_a_slower_driver_is_not_red_and_does_not_settle_the_driver(gate):
    gate.nights(100, 100)
    gate.night(120, driver="590.1")
    gate.accept("5%")
    for _ in range(2):
        gate.night(126, driver="590.1")
        assert gate.row(expect=3)["change"] == approx(0.2)


@pytest.mark.parametrize("settled_by", ["a fix", "an acceptance"])
def test_a_slowdown_across_a_change_of_card_is_reported_until_settled(gate, settled_by):
    good = gate.nights(100, 100)[-1]
    for card in ("card-b", "card-b", "card-c", "card-b"):
        gate.night(108, card=card)
    row = gate.row(expect=3)
    assert (row["reason_code"], row["baseline_commit"]) == ("other_card", good)
    assert row["change"] == approx(0.08)
    if settled_by == "an acceptance":
        gate.accept("8%")
    level = 100 if settled_by == "a fix" else 108
    gate.nights(level, level, card="card-b")
    assert gate.verdicts(expect=0) == {"a": "unchanged"}
    gate.night(level * 1.03, card="card-b")
    assert gate.row(expect=1)["change"] == approx(0.03)


@pytest.mark.parametrize("old_card_shows_it", [False, True])
def test_a_slowdown_accepted_on_a_new_card_is_accepted_on_the_old(gate, old_card_shows_it):
    good = gate.nights(100, 100)[-1]
    gate.nights(108, 108, card="card-b")
    if old_card_shows_it:
        gate.night(108)
        assert gate.row(expect=1)["began"]["last_good"] == good
        gate.night(108, card="card-b")
    gate.accept("8%")
    gate.night(108, card="card-b")
    gate.night(108)
    assert gate.verdicts(expect=0) == {"a": "unchanged"}


def test_cards_in_doubt_widen_the_margin_of_the_next_and_do_not_move_the_level(gate):
    for card, level in enumerate([100, 108, 108, 120]):
        gate.night(level, card=f"card-{card}")
    assert gate.row(expect=3)["change"] == approx(0.2)


def test_a_fix_closes_a_regression_where_each_night_has_a_new_card(gate):
    levels = [100, 100, 100, 110, 110, 100, 106]
    commits = [gate.night(level, card=f"card-{night}") for night, level in enumerate(levels)]
    began = gate.row(expect=1)["began"]
    assert (began["last_good"], began["first_bad"]) == (commits[5], commits[6])


def test_a_small_regression_is_not_lost_in_a_change_of_card(gate):
    gate.nights(100, 100, 102.5, 102.5)
    for _ in range(2):
        gate.night(102.5, card="card-b")
        assert gate.verdicts(expect=3) == {"a": "inconclusive"}
    gate.night(100, card="card-b")
    gate.compare(expect=0)


def test_a_regression_stays_red_as_the_nights_move_between_cards(gate):
    cards = {"card-a": 100, "card-b": 101, "card-c": 100.5}
    for card in ["card-a", "card-b"] * 3:
        gate.night(cards[card], card=card)
    for card in ["card-a", "card-c", "card-b", "card-c"]:
        gate.night(cards[card] * 1.08, card=card)
        assert gate.verdicts(expect=1) == {"a": "regressed"}
    gate.night(cards["card-c"], card="card-c")
    gate.compare(expect=0)


def test_a_gain_that_was_lost_years_ago_is_still_red(folder):
    gate = GatedBranch(folder)
    for night in range(900):
        gate.measure(80 if 298 <= night <= 300 else 100, f"commit-{night}")
    began = gate.row(expect=1)["began"]
    assert (began["last_good"], began["first_bad"]) == ("commit-300", "commit-301")


def test_a_commit_that_only_accepts_needs_no_run(repo, gate):
    measured = gate.nights(100, 100, 110)[-1]
    gate.accept("10%")
    repo.commit()
    result = gate.compare(expect=0)
    assert (result["candidate"]["commit"], result["cases"][0]["verdict"]) == (measured, "accepted")
    assert "changes only the gate" in result["notes"][0]
    gate.configure('build = "make FAST=1"\n' + (repo.path / "perfcheck.toml").read_text())
    assert "no_candidate" in gate.obstacles()


def test_an_acceptance_follows_a_rename_but_not_a_reused_name(repo, gate):
    gate.nights(100, 100)
    gate.accept("20%")
    gate.nights(120, 120)
    config = (repo.path / "perfcheck.toml").read_text()
    gate.configure(config + '[[rename]]\nfrom = "a"\nto = "b"\n')
    gate.nights({"b": 120}, {"a": 50, "b": 120})
    assert gate.verdicts(expect=0) == {"a": "new", "b": "unchanged"}
    gate.accept("20%")
    gate.night({"a": 60, "b": 144})
    assert gate.verdicts(expect=1) == {"a": "accepted", "b": "regressed"}


@pytest.mark.parametrize("rewrite", [str.lower, lambda text: text.replace("\n", "\r\n")])
def test_an_old_acceptance_does_not_arrive_again_when_the_file_is_edited(repo, gate, rewrite):
    gate.nights(100, 100)
    entry = '[[accept]]\ncase = "a"\nsize = "20%"\nreason = """so\n[as] to fit"""\n'
    gate.configure("# Gate\n" + entry)
    gate.nights(120, 120)
    gate.configure(rewrite('# Gate\n[[remove]]\ncase = "x"\n' + entry))
    gate.night(144)
    assert gate.row(expect=1)["change"] == approx(0.2)


def test_runs_that_a_pull_moved_off_the_first_parents_still_count(repo, gate):
    gate.nights(100, 100)
    repo.git("branch", "laptop")
    gate.nights(70, 70)
    repo.git("switch", "--quiet", "laptop")
    repo.commit()
    repo.git("merge", "--quiet", "--no-edit", "main")
    repo.git("switch", "--quiet", "--force-create", "main")
    gate.night(100)
    assert gate.row(expect=1)["change"] == approx(3 / 7)


def test_the_printed_size_is_what_waiting_acceptances_leave(repo, gate):
    gate.nights(100, 100, 100)
    repo.git("checkout", "-qb", "feature")
    for level in (120, 144):
        gate.night(level, branch="feature")
        repo.perfcheck(*shlex.split(gate.row(expect=1)["accept_step"])[1:])
        repo.git("add", "perfcheck.toml")
        assert gate.verdicts(expect=0) == {"a": "accepted"}
    gate.night(170, branch="feature")
    assert gate.verdicts(expect=1) == {"a": "regressed"}


def test_a_star_in_a_name_is_accepted_for_that_case_alone(repo, gate):
    for level in (100, 100, 120):
        gate.night({"sum<float>": level, "sum<float*>": level})
    repo.perfcheck(*shlex.split(gate.row(name="sum<float*>", expect=1)["accept_step"])[1:])
    assert gate.verdicts(expect=1) == {"sum<float>": "regressed", "sum<float*>": "accepted"}


def test_a_run_with_uncommitted_changes_does_not_serve_a_later_commit(repo, gate):
    gate.nights(100, 100)
    repo.commit({"kernel.cu": "slower"})
    gate.measure(100, dirty=True)
    gate.accept("3%")
    repo.commit()
    assert "no_candidate" in gate.obstacles()


def test_a_filter_does_not_hide_the_failure_of_a_case_that_never_passed(gate):
    gate.nights(100, 100, {"a": 100, "b": "failed"})
    gate.night(100, filter="a", unselected_cases=["b"])
    assert gate.verdicts(expect=3) == {"a": "unchanged", "b": "inconclusive"}
