"""The GitHub and GitLab files that `init` writes: linted, and their shell steps run."""

import shutil

import pytest
import yaml
from jobs import BASH, Results

needs_actionlint = pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")


def written_by_init(project, system, name):
    project.repo.perfcheck("init", "--ci", system)
    return yaml.safe_load((project.repo.path / name).read_text())


@pytest.fixture
def action(project):
    return written_by_init(project, "github", ".github/actions/perfcheck/action.yml")


@needs_actionlint
def test_the_workflows_and_the_steps_of_the_action_are_clean(project, action):
    # actionlint reads only workflows, so the action's steps are put into one.
    inputs = {name: {"type": "string"} for name in action["inputs"]}
    job = {"runs-on": "self-hosted", "steps": action["runs"]["steps"]}
    workflow = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}
    project.repo.write(".github/workflows/steps.yml", yaml.safe_dump(workflow, width=1000))
    assert "in 3 files" in project.repo.call("actionlint", "-verbose").stderr


def run_action(project, action, expect, **variables):
    """Runs the shell steps as a runner does, and returns the outputs and the job's summary."""
    temp = project.repo.path.parent / "runner"
    shutil.rmtree(temp, ignore_errors=True)
    temp.mkdir()
    env = {"RUNNER_TEMP": temp, "GITHUB_OUTPUT": temp / "out", "GITHUB_STEP_SUMMARY": temp / "sum"}
    measure, summarize = (step for step in action["runs"]["steps"] if "run" in step)
    env |= dict.fromkeys(measure["env"], "") | variables
    project.repo.call(*BASH, measure["run"], env=env, expect=expect)
    passed = project.repo.call(*BASH, summarize["run"], env=env, expect=None).returncode == 0
    outputs = dict(line.split("=") for line in (temp / "out").read_text().splitlines())
    assert passed == (outputs["outcome"] == "pass")
    return outputs, (temp / "sum").read_text()


def test_the_action_runs_a_night_or_a_pull_request(project, action):
    project.commit("a spin 30")
    outputs, summary = run_action(
        project, action, 3, GITHUB_REF_NAME="main", FLAGS="-- --filter 'a| '"
    )
    assert outputs == {"outcome": "unknown", "save": "true"} and "seed the history" in summary
    [saved] = (step for step in action["runs"]["steps"] if "cache/save" in step.get("uses", ""))
    project.repo.write(".perfcheck/results.db-journal", "")
    assert len(list(project.repo.path.glob(saved["with"]["path"]))) == 2

    project.repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    project.repo.git("checkout", "--quiet", "--detach")
    project.commit("a spin 31")
    assert run_action(project, action, 0, GITHUB_BASE_REF="main")[0] == {"outcome": "pass"}

    outputs, summary = run_action(project, action, 3, QUEUE_BASE="HEAD")
    assert outputs == {"outcome": "unknown"} and "part of the base" in summary
    assert run_action(project, action, 0, GITHUB_BASE_REF="main", FLAGS="--help")[0] == {
        "outcome": "error"
    }

    event = {"GITHUB_BASE_REF": "main", "GITHUB_EVENT_NAME": "pull_request_target"}
    outputs, summary = run_action(project, action, 2, **event)
    assert outputs == {"outcome": "error"} and "nothing was checked" in summary


def test_the_gitlab_jobs_run_and_leave_their_artifacts(project):
    jobs = written_by_init(project, "gitlab", ".gitlab/perfcheck.yml")
    artifacts = jobs[".perfcheck"]["artifacts"]
    results = Results(project.repo.path / artifacts["paths"][0])
    base = project.commit("a spin 30")
    project.repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    project.repo.git("checkout", "--quiet", "--detach")

    [script] = jobs["perfcheck-nightly"]["script"]
    project.repo.call("sh", "-c", script, env={"CI_COMMIT_BRANCH": "main"}, expect=3)
    assert "seed the history" in results.summary

    project.commit("a spin 31")
    [script] = jobs["perfcheck-merge-request"]["script"]
    project.repo.call("sh", "-c", script, env={"CI_MERGE_REQUEST_DIFF_BASE_SHA": base})
    assert results.verdicts == {"a": "unchanged"}
    assert len(list(project.repo.path.glob(artifacts["reports"]["junit"]))) == 2
