"""The baseline's submodules, in checkouts such as CI systems make."""

import os
import shutil

import pytest

FILE_URLS = {
    "GIT_CONFIG_COUNT": "1",
    "GIT_CONFIG_KEY_0": "protocol.file.allow",
    "GIT_CONFIG_VALUE_0": "always",
}
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="gives files to another user")


def bump_submodule(project, origin, *clone_flags):
    """Commits a submodule, cloned with these flags, and then a newer commit of it."""
    repo = project.repo
    repo.env |= FILE_URLS
    origin.git("init", "--quiet")
    origin.git("config", "uploadpack.allowFilter", "true")
    origin.commit({"cases.txt": "first spin 30"})
    origin.commit({"cases.txt": "old spin 30\nboth spin 30"})
    origin.git("tag", "v1")
    repo.git("clone", "--quiet", *clone_flags, origin.path.as_uri(), "kernels")
    repo.git("submodule", "add", origin.path.as_uri(), "kernels")
    repo.git("submodule", "absorbgitdirs")
    build = project.build.replace("cases.txt", "kernels/cases.txt")
    build += " && git --git-dir=kernels/.git log --oneline"
    repo.commit({"perfcheck.toml": project.config('rounds = 3\nthreshold = "900%"', build)})
    origin.commit({"cases.txt": "both spin 30"})


def update(repo, *fetch_flags):
    repo.git("-C", "kernels", "fetch", "--quiet", *fetch_flags)
    repo.git("-C", "kernels", "reset", "--quiet", "--hard", "FETCH_HEAD")
    repo.git("commit", "--quiet", "--all", "--message", "Update")


def assert_baseline_has_its_own_cases(repo):
    cases = repo.json("ab", "--baseline", "HEAD~1", expect=1)["cases"]
    assert [case["name"] for case in cases if case["verdict"] == "missing"] == ["old"]


def test_a_shallow_submodule_lends_a_commit_that_no_branch_reaches(project, folder):
    bump_submodule(project, folder, "--depth=1")
    project.repo.git("-C", "kernels", "tag", "--delete", "v1")
    update(project.repo, "--depth=1", "--no-tags")
    shutil.rmtree(folder.path)
    assert_baseline_has_its_own_cases(project.repo)


def test_what_a_partial_clone_lacks_comes_from_its_origin(project, folder):
    repo = project.repo
    bump_submodule(project, folder)
    update(repo)
    shutil.rmtree(repo.path / "kernels")
    shutil.rmtree(repo.path / ".git/modules")
    repo.git("clone", "--quiet", "--filter=blob:none", folder.path.as_uri(), "kernels")
    assert_baseline_has_its_own_cases(repo)


@needs_root
def test_it_is_enough_that_the_root_is_a_safe_directory(project, folder):
    repo = project.repo
    bump_submodule(project, folder)
    update(repo)
    shutil.rmtree(folder.path)
    repo.call("chown", "-R", "12345", ".")
    refusal = repo.perfcheck("ab", "--baseline", "HEAD~1", expect=2).stderr
    assert "call: git config --global --add safe.directory" in refusal

    repo.env["GIT_CONFIG_GLOBAL"] = str(repo.path.parent / "gitconfig")
    repo.git("config", "--global", "safe.directory", repo.path)
    assert_baseline_has_its_own_cases(repo)
    [copy] = project.builds_of_other_commits()
    assert repo.git("-C", f"{copy}/kernels", "describe", "--tags") == "v1"


def test_gits_complaint_reads_as_one_line(project, folder):
    bump_submodule(project, folder)
    update(project.repo)
    for gone in folder.path, project.repo.path / ".git/modules":
        shutil.rmtree(gone)
    (project.repo.path / "kernels/.git").unlink()
    project.repo.commit({"perfcheck.toml": project.config(), "cases.txt": "both spin 30"})
    [obstacle] = project.repo.json("ab", "--baseline", "HEAD~2", expect=3)["obstacles"]
    assert obstacle["message"].count("fatal:") > 1 and obstacle["message"].isprintable()
