"""The GitHub and GitLab files that `init` writes: linted, and their shell steps run."""

import itertools
import shutil

import pytest
import yaml
from action_runner import ActionRunner
from jobs import Results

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


def run_action(project, action, expect, inputs=None, **variables):
    """Runs it in a job of its own, and returns the steps' outputs and the job's summary."""
    use = ActionRunner(project.repo, action).use(expect, inputs or {}, variables)
    return use.outputs["measure"] | use.outputs["summary"], use.summary


def test_uses_of_the_action_in_one_run_share_nothing(project, action):
    project.commit("a spin 30")
    runner = ActionRunner(project.repo, action)
    night = {"GITHUB_REF_NAME": "main"}
    # Each exits 3 as a first night, so none has seen another's database.
    uses = [runner.use(3, {"name": name}, night) for name in ("", "cuda", "cuda-13")]
    for one, other in itertools.permutations(uses, 2):
        assert not one.cache["key"].startswith(other.restored["restore-keys"])
    assert len({name for use in uses for name in use.artifacts}) == 6
    assert len({use.results.path for use in uses if use.results.outcome == "unknown"}) == 3
    for use in uses:
        assert use.cache["key"].startswith(use.restored["restore-keys"])
        assert len(list(project.repo.path.glob(use.cache["path"]))) == 1
    # Histories that are already in the cache have this key and path.
    assert uses[0].cache == {"key": "perfcheck-()-77-1", "path": ".perfcheck/results.db*"}

    for name, complaint in ("cuda", "of its own"), ("../a", "only letters"):
        refused = runner.use(2, {"name": name}, night)
        assert complaint in refused.log and not refused.artifacts
        assert refused.outputs["summary"] == {"outcome": "error"}


def test_the_action_runs_a_night_or_a_pull_request(project, action):
    project.commit("a spin 30")
    inputs = {"flags": "-- --filter 'a| '"}
    outputs, summary = run_action(project, action, 3, inputs, GITHUB_REF_NAME="main")
    assert outputs == {"outcome": "unknown", "save": "true"} and "seed the history" in summary

    project.repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    project.repo.git("checkout", "--quiet", "--detach")
    project.commit("a spin 31")
    assert run_action(project, action, 0, GITHUB_BASE_REF="main")[0] == {"outcome": "pass"}

    outputs, summary = run_action(project, action, 3, QUEUE_BASE="HEAD")
    assert outputs == {"outcome": "unknown"} and "part of the base" in summary
    outputs, _ = run_action(project, action, 0, {"flags": "--help"}, GITHUB_BASE_REF="main")
    assert outputs == {"outcome": "error"}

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
