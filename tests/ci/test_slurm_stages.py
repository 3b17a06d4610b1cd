"""What a night on a cluster decides. test_slurm.py has what needs a real scheduler."""

import re

import inline_slurm
import pytest

from harness.cases import runs_in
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
    slow = project.commit("a spin 30", "b spin 300")
    group = """--comment='a "b"' --x=$(false)\\ * "--y='" """
    flags = ["--group", group, "--shards=2", "--profiles=0", "--", "--filter", "b|'$(exit) \n"]
    env = {"SQUEUE_STATES": "S", "SBATCH_WAIT": "1", "SBATCH_ACCOUNT": "ours"}
    project.job("slurm", *flags, env=env, expect=1)
    assert project.results.verdicts == {"b": "regressed"} and project.results.cases["b"]["paired"]
    assert project.results.finding["culprit"]["commit"] == slow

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


@pytest.mark.parametrize(("key", "former"), [("driver", "1.0"), ("method", "clock/0")])
def test_a_new_set_up_needs_pairs_and_without_them_there_is_no_pass(project, calls, key, former):
    history = project.repo.perfcheck("export").stdout
    project.job("slurm", "--group=--comment=refuse-confirm")
    assert "confirm" not in submitted(calls)

    project.repo.write("../old.jsonl", re.sub(f'"{key}":"[^"]*"', f'"{key}":"{former}"', history))
    project.repo.perfcheck("import", "../old.jsonl", "--db=../old.db")
    project.job("slurm", "--group=--comment=refuse-confirm", "--db=../old.db", expect=3)
    assert "confirms group 1 did not finish" in project.results.summary
    assert all(case["needs_pairs"] for case in project.results.cases.values())
    assert not project.results.junit_is_green


def test_the_clusters_that_took_the_jobs_are_asked_and_told_to_cancel(project, calls):
    def asked(name):
        return sorted(call["arguments"][-1] for call in calls() if call["name"] == name)

    project.job("slurm", "--group=--clusters=gpus", "--cpu-jobs=--clusters=cpus")
    assert asked("squeue") == ["--clusters=cpus", "--clusters=gpus"]
    refused = "--cpu-jobs=--clusters=cpus --comment=refuse-collect"
    project.job("slurm", "--group=--clusters=gpus", refused, expect=2)
    assert asked("scancel") == ["--clusters=cpus", "--clusters=gpus"]


def test_a_night_is_split_by_the_times_of_the_last(project, calls):
    times = project.repo.path / ".perfcheck/shard-times.tsv"
    project.job("slurm", "--shards=2")
    assert not times.exists()
    project.job("slurm", "--shards=2")
    assert sorted(line.split("\t")[2] for line in times.read_text().splitlines()) == ["a", "b"]
    shards = runs_in(project.repo.perfcheck("export").stdout)
    assert [list(run["cases"]) for run in shards if "shard_times" in run["settings"]] == [
        ["a"],
        ["b"],
    ]


def test_an_empty_group_takes_no_other_word(project, calls):
    project.job("slurm", "--group=", "--shards=02")
    assert submitted(calls)["measure"][1] == "--array=1-2"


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
