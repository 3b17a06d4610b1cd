"""What a night on a cluster decides. test_slurm.py has what needs a real scheduler."""

import inline_slurm
import pytest

from sandbox import PERFCHECK


@pytest.fixture
def calls(project):
    project.commit("a spin 30", "b spin 30")
    project.repo.perfcheck("run")
    project.commit("a spin 30", "b spin 30")
    return inline_slurm.install(project)


def submitted(calls):
    """sbatch's arguments, by stage."""
    return {
        call["arguments"][-2]: call["arguments"] for call in calls() if call["name"] == "sbatch"
    }


def test_a_slowdown_is_confirmed_and_the_users_words_stay_words(project, calls):
    project.commit("a spin 30", "b spin 300")
    group = """--comment='a "b"' --x=$(false)\\ * "--y='" """
    flags = ["--group", group, "--shards=2", "--profiles=0", "--", "--filter", "b|'$(exit) \n"]
    env = {"SQUEUE_STATES": "S", "SBATCH_WAIT": "1", "SBATCH_ACCOUNT": "ours"}
    project.job("slurm", *flags, env=env, expect=1)
    assert project.results.verdicts == {"b": "regressed"} and project.results.cases["b"]["paired"]

    stages = submitted(calls)
    assert list(stages) == ["build", "measure", "collect", "confirm", "conclude"]
    assert stages["confirm"][1:4] == ['--comment=a "b"', "--x=$(false) *", "--y='"]
    waits = [word for words in stages.values() for word in words if "--dependency" in word]
    assert [word.split("=")[1] for word in waits] == [
        "afterok:1",
        "afterany:1:2",
        "afterany:3",
        "afterany:4",
    ]
    assert calls()[0]["variables"] == calls()[-1]["variables"] == ["SBATCH_ACCOUNT"]


def test_a_new_driver_needs_pairs_and_without_them_there_is_no_pass(project, calls):
    project.job("slurm", "--group=--comment=refuse-confirm")
    assert "confirm" not in submitted(calls)
    older_driver = f'"{PERFCHECK}" "$@" | sed "/^platform/s/host$/1.0/"'
    project.intercept(f'case "$*" in *"--format tsv") {older_driver}; exit; esac')
    project.job("slurm", "--group=--comment=refuse-confirm", expect=3)
    assert "confirms group 1 did not finish" in project.results.summary
    assert set(project.results.verdicts.values()) == {"unchanged"}
    assert not project.results.junit_is_green


def test_a_shard_that_is_damaged_or_cut_short_is_named(project, calls):
    project.intercept(
        f'[ "$1" != run ] || {{ "{PERFCHECK}" "$@"; case $4 in 1/*) echo "{{" >"$6" ;;\n'
        """*) sed -i '1s/"finished":true/"finished":false/' "$6"; esac; exit; }"""
    )
    project.job("slurm", "--shards=2", expect=3)
    assert "Shard 1 of 2 in group 1 was lost: see `measure-1-1.log`" in project.results.summary
    assert "Shard 2 of 2 in group 1 was cut short" in project.results.summary
    assert list(project.results.path.glob("slurm/*/measure-1-1.log"))


def test_a_checkout_that_moves_is_not_judged(project, calls):
    project.intercept('[ "$1" != build ] || git reset --quiet HEAD~1')
    project.job("slurm", expect=2)
    assert "checkout moved" in project.results.summary


def test_an_unmatched_quote_submits_nothing(project):
    refusal = project.job("slurm", "--group", "--comment='a", expect=2).stderr
    assert "unmatched quote" in refusal and not project.results.path.exists()
