"""Which runs a candidate is judged against, in real git repositories."""

import pytest
from gated_branch import GatedBranch
from pytest import approx

from sandbox import Sandbox


def clone_of(gate, *flags):
    """The same history and database, seen from a clone."""
    origin = gate.stored()
    origin.git("clone", "--quiet", *flags, origin.path.as_uri(), "../clone")
    clone = Sandbox(origin.path.parent / "clone")
    clone.env["PERFCHECK_DB"] = str(origin.path / ".perfcheck" / "results.db")
    return GatedBranch(clone)


def test_a_branch_is_judged_against_its_merge_base_and_never_newer_commits(repo, gate):
    base = gate.night(100)
    gate.nights(80, 80)
    repo.git("switch", "--quiet", "--create", "topic", base)
    candidate = gate.night(100, branch="topic")
    result = gate.compare(expect=0)
    assert (result["baseline"]["commit"], result["candidate"]["commit"]) == (base, candidate)
    assert result["platforms"][0]["baseline_choice"] == "the merge base with main"


def test_an_unmeasured_merge_base_gives_way_to_its_nearest_first_parent(repo, gate):
    measured = gate.night(100)
    repo.git("switch", "--quiet", "--create", "side")
    gate.night(50, branch="side")
    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--quiet", "--no-ff", "--no-edit", "side")
    repo.commit()
    repo.git("switch", "--quiet", "--create", "topic")
    gate.night(100, branch="topic")
    result = gate.compare(expect=0)
    assert result["baseline"]["commit"] == measured
    assert "not measured; this is 2 commits earlier" in result["platforms"][0]["baseline_choice"]


def test_a_branch_is_not_blamed_for_the_regression_that_main_has_open(repo, gate):
    gate.nights(100, 100, 100, 110)
    repo.git("switch", "--quiet", "--create", "topic")
    gate.night(110, branch="topic")
    assert gate.verdicts(expect=0) == {"a": "unchanged"}
    gate.night(121, branch="topic")
    assert gate.row(expect=1)["change"] == approx(0.1, abs=0.001)


@pytest.mark.parametrize("update", [("rebase", "--quiet", "main"), ("merge", "--no-edit", "main")])
def test_the_merge_base_moves_when_a_branch_catches_up(repo, gate, update):
    gate.night(100)
    repo.git("switch", "--quiet", "--create", "topic")
    repo.commit({"topic": "work"})
    repo.git("switch", "--quiet", "main")
    newer = gate.night(80)
    repo.git("switch", "--quiet", "topic")
    repo.git(*update)
    gate.measure(100, branch="topic")
    row = gate.row(expect=1)
    assert (row["baseline_commit"], row["change"]) == (newer, approx(0.25))


def test_a_merged_branch_is_judged_against_where_it_forked(repo, gate):
    fork = gate.night(100)
    repo.git("switch", "--quiet", "--create", "topic")
    gate.night(110, branch="topic")
    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--quiet", "--no-ff", "--no-edit", "topic")
    gate.measure(110)
    assert gate.row("--candidate", "topic", expect=1)["baseline_commit"] == fork
    assert gate.row(expect=1)["baseline_commit"] == fork


def test_commits_that_a_force_push_dropped_are_no_baseline(repo, gate):
    kept = gate.night(100)
    gate.nights(80, 80, 80)
    repo.git("reset", "--quiet", "--hard", kept)
    gate.night(100)
    assert gate.row(expect=0)["baseline_commit"] == kept


def test_a_detached_commit_of_main_sees_only_what_came_before_it(repo, gate):
    good, bad, *_ = gate.nights(100, 110, 50, 50)
    repo.git("switch", "--quiet", "--detach", bad)
    assert gate.row(expect=1)["baseline_commit"] == good


def test_a_checkout_without_a_local_main_uses_the_remote_one(repo, gate):
    base = gate.night(100)
    repo.git("switch", "--quiet", "--create", "topic")
    gate.night(110, branch="topic")
    clone = clone_of(gate)
    clone.sandbox.git("switch", "--quiet", "--detach")
    assert clone.sandbox.git("branch", "--list", "main") == ""
    assert clone.row(expect=1)["baseline_commit"] == base


@pytest.mark.parametrize("branches", ["--single-branch", "--no-single-branch"])
def test_a_shallow_clone_that_hides_the_merge_base_names_the_fix(repo, gate, branches):
    gate.night(100)
    repo.git("switch", "--quiet", "--create", "topic")
    gate.night(100, branch="topic")
    assert "fetch-depth: 0" in clone_of(gate, "--depth=1", branches).obstacles()["shallow_clone"]


@pytest.mark.parametrize(("depth", "exit_code"), [(1, 3), (2, 1)])
def test_a_shallow_nightly_clone_does_not_lose_an_open_regression(gate, depth, exit_code):
    gate.nights(100, 100, 110, 110, 110)
    clone_of(gate, f"--depth={depth}").compare(expect=exit_code)


def test_uncommitted_changes_are_judged_against_their_commit_and_are_no_baseline(gate):
    commit = gate.nights(100, 110)[-1]
    gate.measure(55, dirty=True)
    gate.row(expect=1)  # the tree is clean, so that run is of other code
    gate.sandbox.write("edit", "")
    gate.sandbox.git("add", "edit")
    row = gate.row(expect=0)
    assert (row["verdict"], row["baseline_commit"], row["change"]) == (
        "improved",
        commit,
        approx(-0.5),
    )
    gate.night(110)
    assert gate.row(baseline="HEAD~1", expect=0)["verdict"] == "unchanged"


def test_a_lone_commit_is_judged_against_its_earlier_run(gate):
    first = gate.measure(100)
    assert "no_baseline" in gate.obstacles()
    gate.measure(110)
    assert gate.row(expect=1)["baseline_run"] == first


def test_each_case_has_its_newest_result_at_the_commit(gate):
    gate.night({"a": 100, "b": 100})
    gate.night({"a": 110, "b": 110})
    gate.measure({"a": 100}, filter="^a$")
    assert gate.verdicts(expect=1) == {"a": "unchanged", "b": "regressed"}


def test_a_hash_tag_pin_or_expression_means_the_level_at_that_commit(repo, gate):
    _, release, _ = gate.nights(100, 110, 110)
    repo.git("tag", "--annotate", "--message", "Release", "v1", release)
    gate.stored().perfcheck("baseline", "set", "shipped", release)
    gate.compare(expect=1)
    for ref in (release, release[:8], "v1", "shipped", "main~1"):
        assert gate.row(baseline=ref, expect=0)["baseline_commit"] == release


def test_a_pin_goes_before_a_git_ref_and_can_be_taken_back(repo, gate):
    old, new, _ = gate.nights(100, 110, 110)
    repo.git("tag", "v1", new)
    gate.stored().perfcheck("baseline", "set", "v1")
    assert [pin["commit"] for pin in repo.json("baseline", "list")["baselines"]] == [new]
    assert "in place of" in repo.perfcheck("baseline", "set", "v1", old).stdout
    gate.compare(baseline="v1", expect=1)
    assert old[:8] in repo.perfcheck("baseline", "list").stdout
    repo.perfcheck("baseline", "remove", "v1")
    gate.compare(baseline="v1", expect=0)
    assert "no baseline is pinned" in repo.perfcheck("baseline", "remove", "v1", expect=2).stderr


def test_only_a_commit_with_a_usable_run_can_be_pinned(repo, gate):
    assert "never measured" in repo.perfcheck("baseline", "set", "v1", expect=2).stderr
    assert not (repo.path / ".perfcheck").exists()
    gate.measure(100, dirty=True)
    assert "uncommitted" in gate.stored().perfcheck("baseline", "set", "v1", expect=2).stderr


def test_the_same_card_is_preferred_to_a_newer_run(gate):
    own = gate.night(100)
    gate.night(102, card="card-b")
    gate.night(102)
    row = gate.row(expect=1)
    assert (row["baseline_commit"], row["change"]) == (own, approx(0.02, abs=0.0005))


def test_another_gpu_model_is_no_baseline(gate):
    gate.night(100)
    gate.night(100, gpu="Model Y")
    assert "only from Model X" in gate.obstacles()["other_gpu_only"]


@pytest.mark.parametrize("keys", [{"disturbance": "too hot"}, {"purpose": "profiled"}, {}])
def test_disturbed_profiled_and_excluded_runs_are_no_baseline(gate, keys):
    good = gate.night(100)
    gate.night(200, **keys)
    if not keys:
        gate.stored().perfcheck("exclude", "--run", "run-0002", "--reason", "a loose cable")
    gate.night(110)
    assert gate.row(baseline="HEAD~1", expect=1)["baseline_commit"] == good


def test_outside_a_repository_stored_branches_and_commits_serve(folder):
    gate = GatedBranch(folder)
    gate.measure(100, "aaaa1")
    gate.measure(110, "bbbb2")
    gate.measure(110, "cccc3")
    assert gate.row(expect=1)["baseline_commit"] == "aaaa1"
    gate.measure(110, "dddd4", branch="topic")
    assert gate.row(expect=0)["baseline_commit"] == "cccc3"
    gate.compare("--candidate", "cccc3", baseline="aaaa1", expect=1)
    assert "no_baseline" in gate.obstacles(baseline="trunk")


def test_a_mistyped_ref_is_an_error_and_an_unmeasured_head_is_unknown(repo, gate):
    gate.nights(100, 100)
    assert "'mian'" in gate.stored().perfcheck("compare", "--baseline", "mian", expect=2).stderr
    repo.commit()
    assert "no_candidate" in gate.obstacles()


@pytest.mark.parametrize("first", [{"a": "failed"}, {"a": "skipped"}, {"command": "failed"}])
def test_commits_that_timed_nothing_leave_a_commit_to_its_own_runs(gate, first):
    gate.night(first)
    fixed = gate.night(100)
    assert "starts its history" in gate.obstacles()["no_baseline"]
    gate.measure(100)
    row = gate.row(expect=0)
    assert (row["verdict"], row["baseline_commit"]) == ("unchanged", fixed)
    gate.measure(150)
    assert gate.row(expect=1)["change"] == approx(0.5, abs=0.001)
    gate.measure("failed")
    assert gate.verdicts(expect=1) == {"a": "failed"}


def test_a_failed_commit_does_not_hide_the_times_before_it(gate):
    good, *_ = gate.nights(100, "failed", 150)
    gate.measure(150)
    row = gate.row(expect=1)
    assert (row["verdict"], row["baseline_commit"]) == ("regressed", good)
