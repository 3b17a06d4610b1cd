"""Jobs whose history is on a git remote. Each starts without a database, as on a new runner."""

import shutil

import inline_slurm
import pytest

from sandbox import Sandbox


@pytest.fixture
def origin(project):
    path = project.repo.path.parent / "origin.git"
    project.repo.git("init", "--quiet", "--bare", path)
    project.repo.git("remote", "add", "origin", path)
    project.commit("a spin 30")
    project.repo.perfcheck("run")
    project.repo.perfcheck("sync", "--all")
    project.commit("a spin 30")
    return path


def job(project, name, *arguments, **options):
    shutil.rmtree(project.repo.path / ".perfcheck", ignore_errors=True)
    return project.job(name, "--profiles=0", "--sync", "origin", *arguments, **options)


def pushed_commits(project):
    project.repo.perfcheck("sync", "--read-only", "--db=../seen.db")
    return {run["commit"] for run in project.repo.json("list", "runs", "--db=../seen.db")["runs"]}


def test_a_new_runner_knows_the_regression_and_its_commit(project, origin):
    slow = project.commit("a spin 300")
    inline_slurm.install(project)
    for name, bisects in ("slurm", True), ("nightly", False):
        project.repo.commit()
        log = job(project, name, expect=1).stderr
        log += "".join(file.read_text() for file in project.results.path.glob("slurm/*/*.log"))
        assert ("bisecting a" in log) == bisects
        assert project.results.finding["culprit"]["commit"] == slow


@pytest.mark.parametrize("name", ["nightly", "slurm"])
def test_a_refused_push_is_said_and_loses_no_run(project, origin, name):
    inline_slurm.install(project)
    hook = project.repo.write(origin / "hooks/pre-receive", "#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    job(project, name)
    assert "could not be pushed" in project.results.summary

    hook.unlink()
    project.repo.perfcheck("import", project.results.path / "unsynced.jsonl", "--db=../kept.db")
    project.repo.perfcheck("sync", "--all", "--db=../kept.db")
    assert project.repo.git("rev-parse", "HEAD") in pushed_commits(project)
    job(project, name)
    assert "pushed" not in project.results.summary
    assert not (project.results.path / "unsynced.jsonl").exists()


def test_a_history_that_cannot_be_fetched_is_no_pass(project, origin):
    project.job("nightly", "--sync", "../absent.git", expect=3)
    assert project.results.verdicts == {"a": "unchanged"}
    assert "could not be fetched" in project.results.summary
    job(project, "nightly", "--sync", "../absent.git", expect=3)
    assert "seed the history" not in project.results.summary


def test_a_damaged_file_of_the_history_is_in_the_summary(project, origin):
    editor = Sandbox(origin.parent / "editor")
    editor.git("clone", "--quiet", "--branch", "perfcheck-data", origin, ".")
    editor.commit({f"runs/2025-01/{'0' * 32}.jsonl.zst": "damaged"})
    editor.git("push", "--quiet")
    job(project, "nightly")
    assert "could not be read" in project.results.summary


def test_a_history_that_is_mostly_damaged_is_no_pass(project, origin):
    editor = Sandbox(origin.parent / "editor")
    editor.git("clone", "--quiet", "--branch", "perfcheck-data", origin, ".")
    editor.commit({f"runs/2025-01/{n:032}.jsonl.zst": "damaged" for n in range(20)})
    editor.git("push", "--quiet")
    for _ in range(2):
        assert "most of the history" in job(project, "nightly", expect=3).stderr


def test_later_nights_do_not_outgrow_a_damaged_history(project, origin):
    editor = Sandbox(origin.parent / "editor")
    editor.git("clone", "--quiet", "--branch", "perfcheck-data", origin, ".")
    editor.commit({f"runs/2025-01/{n:032}.jsonl.zst": "damaged" for n in range(4)})
    editor.git("push", "--quiet")
    nights = [job(project, "nightly", expect=3) for _ in range(5)]
    assert "too much of the history" in nights[-1].stderr


@pytest.mark.parametrize("ending", ["kill -KILL $PPID", "exit 2"])
def test_a_night_that_ends_early_has_pushed_what_it_measured(project, origin, ending):
    project.intercept(f'[ "$1" != compare ] || {ending}')
    assert job(project, "nightly", expect=None).returncode != 0
    assert project.repo.git("rev-parse", "HEAD") in pushed_commits(project)


def test_a_pull_request_reads_the_pins_and_pushes_nothing(project, origin):
    project.repo.perfcheck("baseline", "set", "release", "HEAD~1")
    project.repo.perfcheck("sync")
    before = project.repo.git("ls-remote", "origin")
    job(project, "pull-request", "--baseline", "release")
    assert project.repo.git("ls-remote", "origin") == before
