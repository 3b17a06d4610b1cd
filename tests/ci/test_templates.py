"""The GitHub and GitLab files that `init` writes: linted, and their shell steps run."""

import shutil

import pytest
import yaml
from action_runner import ActionRunner
from git_server import READING, WRITING, GitServer
from jobs import Results

from doc_blocks import example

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
    project.repo.perfcheck("init", "--ordinary-runners", "--image", "cuda:13")
    project.repo.write(".github/actionlint.yaml", "self-hosted-runner: {labels: [gpu]}")
    assert "in 5 files" in project.repo.call("actionlint", "-verbose").stderr


@pytest.fixture
def server(project):
    """The project's origin. The runner has a helper of its own, which must not get a token."""
    stored = project.repo.path.parent / "stored-credentials"
    with GitServer(project.repo) as running:
        project.repo.git("config", "credential.helper", f"store --file {stored}")
        project.repo.env["GITHUB_SERVER_URL"] = running.url
        yield running
    assert not stored.exists()


def spy_on_steps(project):
    """The file that gets the variables that builds and benchmarks inherit."""
    seen = project.repo.path.parent / "seen"
    project.build += f" && env >>{seen}"
    project.configure()
    return seen


def start_afresh(project):
    shutil.rmtree(project.repo.path / ".perfcheck", ignore_errors=True)


def run_action(project, action, expect, inputs=None, **variables):
    """Runs it in a job of its own, which has nothing of earlier jobs."""
    start_afresh(project)
    inputs = {"token": WRITING} | (inputs or {})
    variables = {"GITHUB_REF_NAME": "main"} | variables
    return ActionRunner(project.repo, action).use(expect, inputs, variables)


def test_a_regression_stays_red_on_runners_that_keep_nothing(project, action, server):
    seen = spy_on_steps(project)
    quickly = {"flags": "--profiles 0 --bisect-budget 0"}
    for time, code in (30, 3), (300, 1), (300, 1):
        project.commit(f"a spin {time}")
        use = run_action(project, action, code, quickly)
    assert set(server.branches()) == {"perfcheck-data"}
    assert all(path.is_file() for path in use.artifacts["perfcheck-summary-1 "])
    assert WRITING not in use.log + seen.read_text()
    project.repo.call("grep", "-r", WRITING, use.results.path, ".git", ".perfcheck", expect=1)


def test_the_manuals_steps_bring_an_open_regression_to_the_branch(project, action, server):
    database = ("--db", project.repo.path.parent / "results.db")
    for time, code in (30, 3), (300, 1):
        project.commit(f"a spin {time}")
        project.job("nightly", *database, "--profiles", "0", "--bisect-budget", "0", expect=code)
    steps = example("guides/ci.md", "Moving a history to the branch", "sh")
    lend_token = ("bash", ".github/actions/perfcheck/lend-token", "origin")
    script = steps.replace("results.db", "../results.db")
    project.repo.call(*lend_token, "sh", "-ec", script, env={"PERFCHECK_SYNC_TOKEN": WRITING})
    run_action(project, action, 1, {"flags": "--profiles 0 --bisect-budget 0"})


def test_uses_of_the_action_in_one_run_share_nothing(project, action, server):
    project.commit("a spin 30")
    runner = ActionRunner(project.repo, action)
    night = {"GITHUB_REF_NAME": "main"}
    # Each exits 3 as a first night, so none has seen another's history.
    uses = [runner.use(3, {"name": name, "token": WRITING}, night) for name in ("", "cuda-13.0")]
    assert set(server.branches()) == {"perfcheck-data", "perfcheck-data-cuda-13.0"}
    assert len({name for use in uses for name in use.artifacts}) == 4
    assert len({use.results.path for use in uses if use.results.outcome == "unknown"}) == 2

    wrong = {"PERFCHECK_DATA_BRANCH": "main"}
    assert "perfcheck-data-NAME" in project.repo.perfcheck("sync", env=wrong, expect=2).stderr

    for name, complaint in ("cuda-13.0", "of its own"), ("../a", "only letters"):
        refused = runner.use(2, {"name": name}, night)
        assert complaint in refused.log and not refused.artifacts
        assert refused.outputs["summary"] == {"outcome": "error"}


def test_a_database_on_the_runner_is_published_only_on_request(project, action, server):
    project.commit("a spin 30")
    database = {"database": str(project.repo.path.parent / "kept.db")}
    run_action(project, action, 3, database)
    assert not server.targets
    run_action(project, action, 0, database | {"sync": "origin"})
    assert not run_action(project, action, 0).has_failed


def test_a_token_that_cannot_push_fails_the_job_and_leaves_the_runs(project, action, server):
    project.commit("a spin 30")
    run_action(project, action, 3)
    before = server.branches()
    use = run_action(project, action, 0, {"token": READING})
    assert use.has_failed and "contents: write" in use.log
    assert server.branches() == before and use.results.text("unsynced.jsonl")


def test_the_token_is_offered_to_no_other_server(project, action, server):
    project.commit("a spin 30")
    start_afresh(project)
    elsewhere = {"GITHUB_REF_NAME": "main", "GITHUB_SERVER_URL": "https://example.invalid"}
    use = ActionRunner(project.repo, action).use(None, {"token": WRITING}, elsewhere)
    assert server.targets and not server.branches() and use.results.outcome != "pass"


def test_the_action_runs_a_night_or_a_pull_request(project, action, server):
    project.commit("a spin 30")
    use = run_action(project, action, 3, {"flags": "-- --filter 'a| '"})
    assert use.outputs["summary"] == {"outcome": "unknown"} and "seed the history" in use.summary

    server.targets.clear()
    project.repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    project.repo.git("checkout", "--quiet", "--detach")
    project.commit("a spin 31")
    run_action(project, action, 0, GITHUB_BASE_REF="main")
    assert not server.targets
    run_action(project, action, 0, {"baseline": "main"}, GITHUB_BASE_REF="main")
    assert server.targets and "git-receive-pack" not in "".join(server.targets)

    assert "part of the base" in run_action(project, action, 3, QUEUE_BASE="HEAD").summary
    use = run_action(project, action, 0, {"flags": "--help"}, GITHUB_BASE_REF="main")
    assert use.outputs["summary"] == {"outcome": "error"}

    event = {"GITHUB_BASE_REF": "main", "GITHUB_EVENT_NAME": "pull_request_target"}
    use = run_action(project, action, 2, **event)
    assert use.outputs["summary"] == {"outcome": "error"} and "nothing was checked" in use.summary


def test_the_gitlab_jobs_run_and_leave_their_artifacts(project, server):
    jobs = written_by_init(project, "gitlab", ".gitlab/perfcheck.yml")
    artifacts = jobs[".perfcheck"]["artifacts"]
    results = Results(project.repo.path / artifacts["paths"][0])
    seen = spy_on_steps(project)
    base = project.commit("a spin 30")
    project.repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    project.repo.git("checkout", "--quiet", "--detach")
    # As the runner does, to give git the job's token.
    with_job_token = server.remote.replace("//", f"//gitlab-ci-token:{READING}@")
    project.repo.git("config", f"url.{with_job_token}.insteadOf", server.remote)

    script = "\n".join(["set -e", *jobs["perfcheck-nightly"]["script"]])
    night = {"CI_COMMIT_BRANCH": "main", "CI_SERVER_PROTOCOL": "http"}
    night |= {"CI_PROJECT_URL": server.remote.removesuffix(".git"), "PERFCHECK_SYNC_TOKEN": WRITING}
    for code in 3, 0:
        start_afresh(project)
        log = project.repo.call("sh", "-c", script, env=night, expect=code)
    assert WRITING not in log.stdout + log.stderr + seen.read_text()

    start_afresh(project)
    project.repo.git("config", "--unset", "credential.helper")
    project.repo.call("sh", "-c", script, env=night | {"PERFCHECK_SYNC_TOKEN": ""}, expect=2)
    assert results.verdicts == {"a": "unchanged"} and results.text("unsynced.jsonl")

    project.commit("a spin 31")
    [script] = jobs["perfcheck-merge-request"]["script"]
    project.repo.call("sh", "-c", script, env={"CI_MERGE_REQUEST_DIFF_BASE_SHA": base})
    assert results.verdicts == {"a": "unchanged"}
    assert len(list(project.repo.path.glob(artifacts["reports"]["junit"]))) == 2
