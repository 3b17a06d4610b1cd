import json
import shlex
import shutil

import pytest

from steered_project import GENEROUS, STEERED_CASES, SteeredProject, verdicts


@pytest.fixture
def project(repo):
    return SteeredProject(repo)


def as_steered(case):
    """The case with exactly the time that it was steered to, however busy the machine was."""
    if not case["rounds"]:
        return case
    (measured,) = case["rounds"]
    time_ns = 1000 * measured["counters"]["microseconds"]
    exact = {
        "count": 8,
        "iqm_ns": time_ns,
        "median_ns": time_ns,
        "standard_error_ns": 0,
        "samples_ns": [time_ns] * 8,
    }
    return case | {"median_ns": time_ns, "rounds": [exact | {"index": n} for n in range(10)]}


def store_night(repo, *cases, **keys):
    """Stores a run of HEAD in which the cases read as given, with `keys` in its header."""
    shutil.copy(STEERED_CASES, repo.write("build/bench.cases", "\n".join(cases)).with_suffix(""))
    night = repo.path / "build/night.jsonl"
    repo.perfcheck("run", "--no-build", "--rounds", "1", "--output", night, expect=None)
    header, *measured, end = map(json.loads, night.read_text().splitlines())
    records = [header | keys, *map(as_steered, measured), end]
    night.write_text("".join(json.dumps(record) + "\n" for record in records))
    repo.perfcheck("import", night)


def commit_and_store(project, *cases, **keys):
    commit = project.commit(*cases)
    store_night(project.repo, *cases, **keys)
    return commit


def compare(repo, *flags, **options):
    return repo.json("compare", "--baseline", "main", *GENEROUS, *flags, **options)


def case(comparison, name):
    return next(each for each in comparison["cases"] if each["name"] == name)


def test_tells_slow_code_from_a_bad_night_and_has_the_last_word(repo, project):
    commit_and_store(project, "code spin 50", "night spin 50", "calm spin 50")
    project.commit("code spin 100", "night spin 50", "calm spin 50")
    store_night(repo, "code spin 100", "night spin 100", "calm spin 50")
    assert verdicts(compare(repo, expect=1))["night"] == "regressed"
    for flags in (["--confirm"], []):
        result = compare(repo, *flags, expect=1)
        assert verdicts(result) == {"code": "regressed", "night": "unchanged", "calm": "unchanged"}
        assert {each["name"] for each in result["cases"] if each["paired"]} == {"code", "night"}


def test_builds_nothing_when_all_is_well(repo, project):
    commit_and_store(project, "a spin 50")
    commit_and_store(project, "a spin 50")
    compare(repo, "--confirm")
    assert not project.build_log.exists()


def test_under_strict_it_measures_what_is_inconclusive(repo, project):
    commit_and_store(project, "a spin 50", card="another host")
    commit_and_store(project, "a spin 50")
    arguments = [
        "compare",
        "--baseline",
        "main",
        "--threshold",
        "5%",
        "--confirm",
        "--budget",
        "1s",
    ]
    assert verdicts(repo.json(*arguments, expect=3)) == {"a": "inconclusive"}
    assert not project.build_log.exists()
    row = case(repo.json(*arguments, "--strict", expect=None), "a")
    assert row["paired"] or "pairs of rounds" in row["reason"]


def test_an_old_regression_is_measured_against_the_commit_before_it(repo, project):
    good = commit_and_store(project, "a spin 50")
    commit_and_store(project, "a spin 100")
    commit_and_store(project, "a spin 100")
    row = case(compare(repo, "--confirm", expect=1), "a")
    assert (row["verdict"], row["paired"], row["baseline_commit"]) == ("regressed", True, good)


def test_tells_the_driver_from_the_code_and_carries_history_across(repo, project):
    # The new driver doubles the time of `driver` alone.
    project.commit("driver spin 100", "code spin 50", "calm spin 50")
    store_night(repo, "driver spin 50", "code spin 50", "calm spin 50", driver="570.1")
    project.commit("driver spin 100", "code spin 100", "calm spin 50")
    store_night(repo, "driver spin 50", "code spin 100", "calm spin 50", driver="570.1")
    commit_and_store(project, "driver spin 100", "code spin 100", "calm spin 50")

    expected = {"driver": "inconclusive", "code": "regressed", "calm": "unchanged"}
    result = compare(repo, "--confirm", expect=1)
    assert verdicts(result) == expected
    assert all(each["paired"] for each in result["cases"])
    blamed = case(result, "driver")
    assert blamed["reason_code"] == "driver_slowdown"
    assert "the driver did it" in blamed["reason"]
    assert blamed["change"] == pytest.approx(1, abs=0.2)

    commit_and_store(project, "driver spin 100", "code spin 100", "calm spin 50")
    assert verdicts(compare(repo, expect=1)) == expected
    commit_and_store(project, "driver spin 100", "code spin 50", "calm spin 50")
    assert case(compare(repo, "--confirm", expect=3), "driver")["reason_code"] == "driver_slowdown"

    accept = '[[accept]]\ncase = "driver"\nsize = "100%"\nreason = "came with the driver"\n'
    repo.write("perfcheck.toml", project.config(accept))
    repo.git("add", "perfcheck.toml")
    commit_and_store(project, "driver spin 100", "code spin 50", "calm spin 50")
    compare(repo, "--confirm")
    commit_and_store(project, "driver spin 200", "code spin 50", "calm spin 50")
    assert verdicts(compare(repo, "--confirm", expect=1))["driver"] == "regressed"


def test_a_harmless_driver_is_green_at_once(repo, project):
    commit_and_store(project, "a spin 50", driver="570.1")
    commit_and_store(project, "a spin 50")
    assert case(compare(repo, "--confirm"), "a")["paired"]


def test_pairs_settle_a_slower_card_without_blaming_the_driver(repo, project):
    project.commit("a spin 100")
    store_night(repo, "a spin 50", card="old card")
    for _ in range(2):
        commit_and_store(project, "a spin 100")
    compare(repo, expect=3)
    compare(repo, "--confirm")
    commit_and_store(project, "a spin 100")
    assert verdicts(compare(repo)) == {"a": "unchanged"}


def test_blames_the_code_for_a_slowdown_that_arrives_with_a_driver(repo, project):
    commit_and_store(project, "a spin 50", driver="570.1")
    commit_and_store(project, "a spin 100")
    compare(repo, expect=3)
    assert verdicts(compare(repo, "--confirm", expect=1)) == {"a": "regressed"}
    commit_and_store(project, "a spin 100")
    assert verdicts(compare(repo, expect=1)) == {"a": "regressed"}


def test_uncommitted_changes_are_not_cleared_by_later_ones(repo, project):
    # Each version of the cases gives another executable.
    repo.commit(
        {"perfcheck.toml": project.config(build=project.build + " && cat cases.txt >>build/bench")}
    )
    commit_and_store(project, "a spin 50")
    repo.write("cases.txt", "a spin 100")
    store_night(repo, "a spin 100")
    repo.write("cases.txt", "a spin 51")
    compare(repo, "--confirm", expect=3)
    repo.write("cases.txt", "a spin 100")
    report = repo.perfcheck("compare", "--baseline", "main", "--confirm", *GENEROUS, expect=1)
    assert "this tree has changed since" in " ".join(report.stdout.split())
    repo.perfcheck("run", "--rounds", "3")
    assert case(compare(repo, "--confirm", expect=1), "a")["paired"]


@pytest.mark.parametrize(
    ("broken", "keys", "cause"),
    [
        (True, {}, "does not build"),
        (False, {"gpu": "Other card"}, "this node has no Other card"),
        (False, {"driver": "570.1"}, "measured on driver 570.1"),
    ],
)
def test_the_stored_verdict_stands_if_pairs_cannot_be_measured(repo, project, broken, keys, cause):
    project.commit("a spin 50", broken=broken)
    store_night(repo, "a spin 50", **keys)
    project.commit("a spin 50")
    store_night(repo, "a spin 100", **keys)
    report = repo.perfcheck("compare", "--baseline", "main", "--confirm", expect=1).stdout
    assert cause in " ".join(report.split())


def test_an_acceptance_is_spent_once(repo, project):
    commit_and_store(project, "a spin 50")
    commit_and_store(project, "a spin 100")
    repo.perfcheck(*shlex.split(case(compare(repo, "--confirm", expect=1), "a")["accept_step"])[1:])
    compare(repo, "--confirm")
    repo.git("add", "perfcheck.toml")
    for _ in range(2):
        commit_and_store(project, "a spin 200")
        row = case(compare(repo, "--confirm", expect=1), "a")
        assert row["paired"] and row["change"] == pytest.approx(1, abs=0.2)


def test_every_printed_command_runs(repo, project):
    repo.env["PERFCHECK_DB"] = "elsewhere.db"
    commit_and_store(project, "-x spin 50", "it's spin 50", "gone spin 50", "breaks spin 50")
    commit_and_store(project, "-x spin 100", "it's spin 100", "breaks spin 50")
    commit_and_store(project, "-x spin 100", "it's spin 100", "breaks wrong")
    del repo.env["PERFCHECK_DB"], repo.env["PERFCHECK_DEVICE"]
    rows = compare(repo, "--db", "elsewhere.db", expect=1)["cases"]
    steps = [row[key] for row in rows for key in ("next_step", "accept_step") if row[key]]
    exits = {"run": 1, "bisect": 0, "history": 0, "accept": 0}
    assert {step.split()[1] for step in steps} == set(exits)
    for step in sorted(steps, reverse=True):
        repo.perfcheck(*shlex.split(step)[1:], expect=exits[step.split()[1]])


def test_pairs_do_not_speak_for_what_is_built_from_their_commit_later(repo, project):
    commit_and_store(project, "a spin 50")
    project.commit("a spin 50")
    store_night(repo, "a spin 100")
    assert verdicts(compare(repo, "--confirm", expect=0)) == {"a": "unchanged"}
    store_night(repo, "a spin 100", binaries={"bench": "of another toolkit"})
    assert verdicts(compare(repo, expect=1)) == {"a": "regressed"}
