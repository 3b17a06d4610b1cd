"""What keeps a turn of editing, building and measuring short and quiet."""

import pytest
from stored_results import default_database

from steered_project import GENEROUS, SteeredProject


@pytest.fixture
def project(repo):
    return SteeredProject(repo)


def test_a_build_shows_its_log_on_request_or_on_failure(repo):
    log = "printf 'comp%s\\\\n' iling; printf 'warn%s\\\\n' ing >&2"
    repo.write("perfcheck.toml", f'build = "{log}; test ! -e broken"')
    assert len(repo.perfcheck("build").stderr.splitlines()) == 1
    assert "compiling\nwarning\n" in repo.perfcheck("build", "--verbose").stderr
    repo.write("broken", "")
    assert "compiling\nwarning\n" in repo.perfcheck("build", expect=2).stderr


def test_an_edit_is_compared_with_head_and_leaves_nothing(repo, project):
    project.commit("a/16 spin 50", "a/4 spin 50", "b crash")
    repo.write("cases.txt", "a/16 spin 100\na/4 spin 50\nb crash")
    command = ["ab", "--baseline", "HEAD", "--filter", "a/16", "--no-store", *GENEROUS]
    for _ in range(2):
        assert [row["verdict"] for row in repo.json(*command, expect=1)["cases"]] == ["regressed"]
    assert len(project.builds_of_other_commits()) == 1
    assert not default_database(repo).exists()
    table = repo.perfcheck("run", "--filter", "a/", "--rounds", 1).stdout
    assert table.index("a/4 ") < table.index("a/16 ")


@pytest.mark.parametrize(
    ("edited", "flags", "builds"),
    [(None, [], 1), ("cases.txt", [], 2), ("untracked.txt", [], 2), (None, ["--no-build"], 2)],
)
def test_bisect_takes_head_only_from_a_clean_tree_that_it_builds(
    repo, project, edited, flags, builds
):
    good = project.commit("a spin 50")
    repo.perfcheck("build")
    bad = project.commit("a spin 100")
    if edited:
        repo.write(edited, "a spin 50")
    assert repo.json("bisect", "a", "--good", good, *GENEROUS, *flags)["commit"] == bad
    assert len(project.builds_of_other_commits()) == builds
