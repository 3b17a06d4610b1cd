import pytest


def check(project, *arguments, **options):
    return project.job("pull-request", "--baseline", "main", "--profiles=0", *arguments, **options)


@pytest.fixture
def branch(project):
    """A branch of a main that has since made `a` slower."""
    project.commit("a spin 30", "b spin 30")
    project.repo.git("branch", "topic")
    project.commit("a spin 300", "b spin 30")
    project.repo.git("checkout", "--quiet", "topic")
    project.repo.commit({"README": "A harmless change"})
    return project


def test_what_main_did_is_not_laid_on_the_branch_merged_or_not(branch):
    check(branch)
    assert branch.results.verdicts == {"a": "unchanged", "b": "unchanged"}
    branch.repo.git("checkout", "--quiet", "--detach", "main")
    branch.repo.git("merge", "--quiet", "--no-edit", "topic")
    check(branch)
    assert branch.results.verdicts == {"a": "unchanged", "b": "unchanged"}
    assert branch.results.junit_is_green


def test_a_branch_cannot_loosen_its_threshold_and_its_acceptance_is_shown_first(branch):
    branch.commit("a spin 30", "b spin 150")
    branch.configure(settings='rounds = 3\nthreshold = "900%"\n')
    check(branch, expect=1)
    assert branch.results.verdicts["b"] == "regressed"

    branch.configure('[[accept]]\ncase = "b"\nsize = "600%"\nreason = "more exact"\n')
    check(branch)
    assert branch.results.verdicts["b"] == "accepted"
    assert "more exact" in branch.results.summary.split("|")[0]


def test_rewording_an_old_acceptance_lets_no_second_slowdown_through(project):
    accepted = '[[accept]]\ncase = "a"\nsize = "600%"\nreason = "{}"\n'
    project.commit("a spin 30")
    project.configure(accepted.format("corect"))
    project.repo.git("checkout", "--quiet", "-b", "topic")
    project.commit("a spin 150")
    project.configure(accepted.format("correct"))
    check(project, expect=1)
    project.configure(accepted.format("corect") + accepted.format("safer"))
    check(project)


def test_the_database_is_left_as_it_was(branch):
    database = branch.repo.path.parent / "nights.db"
    branch.repo.perfcheck("run", "--db", database)
    before = database.read_bytes()
    scratch = branch.repo.path.parent / "scratch"
    scratch.mkdir()
    check(branch, "--db", database, env={"TMPDIR": str(scratch)})
    assert database.read_bytes() == before
    assert not list(scratch.iterdir())
    assert not (branch.repo.path / ".perfcheck/results.db").exists()


def test_a_branch_that_does_not_build_is_an_error(branch):
    branch.commit("a spin 30", broken=True)
    check(branch, expect=2)
    assert "build failed" in branch.results.summary


def test_a_checkout_of_the_base_itself_is_no_pass(branch):
    branch.repo.git("checkout", "--quiet", "--detach", "main~1")
    check(branch, expect=3)
    assert "already part of the base" in branch.results.summary
    # CI systems fetch the base without making a local branch of it.
    branch.repo.git("update-ref", "refs/remotes/origin/main", "main")
    branch.repo.git("branch", "--delete", "--force", "main")
    check(branch, expect=3)
    assert "already part of the base" in branch.results.summary


def test_an_exit_of_zero_without_a_comparison_is_no_pass(branch):
    check(branch, "--", "--help", expect=2)
    assert "wrote no comparison" in branch.results.summary


def test_the_base_must_be_named(project):
    assert "--baseline" in project.job("pull-request", expect=2).stderr
