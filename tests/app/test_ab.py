import json
import shutil

import pytest

from sandbox import TEST_PROGRAMS
from steered_project import GENEROUS, STEERED_CASES, SteeredProject, verdicts


@pytest.fixture
def project(repo):
    return SteeredProject(repo)


def ab(repo, baseline, *flags, **options):
    return repo.json("ab", "--baseline", baseline, *GENEROUS, *flags, **options)


def stored_runs(repo):
    lines = [json.loads(line) for line in repo.perfcheck("export").stdout.splitlines()]
    return [line for line in lines if line["type"] == "run"]


def test_names_what_changed_and_stores_both_sides(repo, project):
    old = project.commit(
        "same spin 50", "slower spin 50", "faster spin 100", "gone spin", "x wrong"
    )
    new = project.commit("same spin 50", "slower spin 100", "faster spin 50", "new spin", "x wrong")
    result = ab(repo, old, expect=1)
    assert verdicts(result) == {
        "same": "unchanged",
        "slower": "regressed",
        "faster": "improved",
        "gone": "missing",
        "new": "new",
        "x": "inconclusive",
    }
    assert result["cases"][0]["change"] == pytest.approx(1, abs=0.2)
    assert result["cases"][0]["next_step"] == (
        f"perfcheck bisect slower --good {old[:12]} --bad {new[:12]} --threshold 20% --device host"
    )
    assert (result["baseline"]["commit"], result["candidate"]["commit"]) == (old, new)
    assert sorted((run["commit"], run["purpose"]) for run in stored_runs(repo)) == sorted(
        [(old, "paired"), (new, "paired")]
    )


def test_measures_uncommitted_changes_and_leaves_them_alone(repo, project):
    project.commit("a spin 50")
    repo.write("cases.txt", "a spin 100")
    repo.git("add", "cases.txt")
    hook = repo.write(".git/hooks/post-checkout", "#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    # As inside a pre-commit hook.
    ab(repo, "HEAD", expect=1, env={"GIT_INDEX_FILE": str(repo.path / ".git/index")})
    assert repo.git("status", "--porcelain") == "M  cases.txt"


def test_an_edit_during_the_build_is_not_stored_as_the_commit(repo, project):
    repo.commit({"perfcheck.toml": project.config(build=f"echo >>cases.txt; {project.build}")})
    project.commit("a spin")
    repo.perfcheck("ab", "--baseline-exe", "build/bench", *GENEROUS)
    assert [run["dirty"] for run in stored_runs(repo) if run["commit"] != "unspecified"] == [True]


@pytest.mark.parametrize(
    "command", [("ab", "--baseline-exe", STEERED_CASES), ("profile", "a")], ids=lambda each: each[0]
)
def test_an_unusable_database_is_refused_before_the_build(repo, project, command):
    project.commit("a spin")
    notes = repo.write("notes.txt", "Not a database, but long enough to pass for one." * 20)
    assert "notes.txt" in repo.perfcheck(*command, "--db", notes, expect=2).stderr
    assert not project.build_log.exists()


def test_a_commit_that_is_compared_with_itself_was_not_checked(repo, project):
    project.commit("a spin")
    report = repo.perfcheck("ab", "--baseline", "main", *GENEROUS, expect=3).stdout
    assert "the same commit" in report


def test_a_build_is_reused_until_the_toolchain_changes(repo, project):
    repo.commit({"perfcheck.toml": project.config(build=f"nvcc && {project.build}")})
    project.commit("a spin")
    repo.write("cases.txt", "a spin\n")
    compiler = repo.write("../tools/nvcc", "#!/bin/sh\necho 12.9\n")
    compiler.chmod(0o755)
    repo.env["PATH"] = f"{compiler.parent}:{repo.env['PATH']}"
    ab(repo, "HEAD")
    ab(repo, "HEAD")
    assert len(project.builds_of_other_commits()) == 1
    compiler.write_text("#!/bin/sh\necho 13.0\n")
    ab(repo, "HEAD")
    assert len(project.builds_of_other_commits()) == 2
    shutil.rmtree(repo.path / ".perfcheck/builds")
    ab(repo, "HEAD")
    assert len(project.builds_of_other_commits()) == 3


def test_a_branch_stands_for_its_merge_base_and_a_hash_for_itself(repo, project):
    fork = project.commit("a spin 100")
    newer = project.commit("a spin 50")
    repo.git("checkout", "--quiet", "-b", "feature", fork)
    repo.commit()
    assert ab(repo, "main")["baseline"]["commit"] == fork
    assert ab(repo, newer, "--merge-base")["baseline"]["commit"] == fork
    assert ab(repo, newer, expect=1)["baseline"]["commit"] == newer


def test_a_pull_request_cannot_loosen_its_gate_but_can_accept_in_the_open(repo, project):
    project.commit("a spin 50")
    base = repo.commit({"perfcheck.toml": project.config('threshold = "20%"')})
    repo.commit({"perfcheck.toml": project.config('threshold = "500%"')})
    project.commit("a spin 100")
    flags = ("ab", "--baseline", base, "--policy-from", base)
    repo.perfcheck(*flags, expect=1)
    accept = '[[accept]]\ncase = "a"\nsize = "100%"\nreason = "exact now"\n'
    repo.commit({"perfcheck.toml": project.config(accept)})
    assert "exact now" in repo.perfcheck(*flags).stdout
    project.commit("a spin 200")
    assert verdicts(ab(repo, "HEAD~1", expect=1)) == {"a": "regressed"}


def test_a_renamed_case_is_paired_under_a_filter(repo, project):
    old = project.commit("before spin 50", "other spin")
    repo.commit({"perfcheck.toml": project.config('[[rename]]\nfrom = "before"\nto = "after"\n')})
    project.commit("after spin 100", "other spin")
    assert verdicts(ab(repo, old, "--filter", "after", expect=1)) == {"after": "regressed"}
    assert verdicts(ab(repo, old, "--filter=-before|other", expect=1)) == {"after": "regressed"}
    assert verdicts(ab(repo, old, "--filter", "before|other")) == {"other": "unchanged"}


def test_a_baseline_that_does_not_build_is_never_green(repo, project):
    old = project.commit("a spin", broken=True)
    project.commit("a spin")
    assert "does not build" in repo.perfcheck("ab", "--baseline", old, expect=3).stdout


def test_each_commit_is_built_with_its_own_command(repo, project):
    old = project.commit("a spin 50")
    slow_flags = project.build + " && echo a spin 100 >build/bench.cases"
    repo.commit({"perfcheck.toml": project.config(build=slow_flags)})
    assert verdicts(ab(repo, old, expect=1)) == {"a": "regressed"}


def test_submodules_come_at_the_baselines_commit_without_their_remote(repo, project, folder):
    folder.git("init", "--quiet")
    folder.commit({"cases.txt": "a spin 50"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", folder.path, "kernels")
    config = project.config(build=project.build.replace("cases.txt", "kernels/cases.txt"))
    old = repo.commit({"perfcheck.toml": config})
    shutil.rmtree(folder.path)
    repo.write("kernels/cases.txt", "a spin 100")
    repo.git("-C", "kernels", "commit", "--quiet", "--all", "--message", "Slow down")
    repo.git("commit", "--quiet", "--all", "--message", "Update")
    assert verdicts(ab(repo, old, expect=1)) == {"a": "regressed"}


@pytest.fixture
def cmake_project(repo, project, folder):
    """Two commits of a submodule's cases, found through the last word of the setting CASES."""
    lists = f"""cmake_minimum_required(VERSION 3.25)
        project(steered NONE)
        file(COPY_FILE ${{SDK}}/{STEERED_CASES.name} ${{CMAKE_BINARY_DIR}}/bench)
        string(REGEX REPLACE ".*(;| -I)" "" path "${{CASES}}")
        configure_file(${{path}}${{REST}} bench.cases COPYONLY)
        configure_file(${{path}}${{REST}} ${{CMAKE_RUNTIME_OUTPUT_DIRECTORY}}/cases COPYONLY)"""
    shutil.copy(STEERED_CASES, repo.write("sdk/untracked", "").parent)
    folder.git("init", "--quiet")
    folder.commit({"cases.txt": "a spin 50"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", folder.path, "my kernels")
    config = project.config(build="cmake --build build")
    repo.commit({"CMakeLists.txt": lists, "perfcheck.toml": config})
    repo.write("my kernels/cases.txt", "a spin 100")


@pytest.mark.parametrize(
    ("cases", "rest"),
    [
        ("ROOT", "/my kernels/cases.txt"),
        ("ROOT/sdk;ROOT/my kernels/cases.txt", ""),
        ("-I/usrROOT -IROOT/my kernels", "/cases.txt"),
    ],
)
def test_a_bare_cmake_build_takes_the_users_settings_but_not_their_sources(
    repo, cmake_project, cases, rest
):
    link = repo.path.with_name("link")
    link.symlink_to(repo.path)
    settings = [f"-DCASES={cases}", f"-DREST={rest}", "-DSDK=ROOT/sdk"]
    settings.append("-DCMAKE_RUNTIME_OUTPUT_DIRECTORY=ROOT/out")
    settings = [each.replace("ROOT", str(link)) for each in settings]
    repo.call("cmake", "-S", link, "-B", link / "build", *settings)
    assert verdicts(ab(repo, "HEAD", expect=1)) == {"a": "regressed"}
    assert (repo.path / "out/cases").read_text() == "a spin 100"


def test_refuses_a_cmake_folder_of_other_sources(repo, project, folder):
    folder.write("CMakeLists.txt", "project(other NONE)")
    repo.commit({"perfcheck.toml": project.config(build="cmake --build build")})
    repo.call("cmake", "-S", folder.path, "-B", "build")
    shutil.copy(STEERED_CASES, repo.path / "build/bench")
    report = repo.perfcheck("ab", "--baseline", "HEAD", expect=3).stdout
    assert "outside this repository" in " ".join(report.split())


def test_cases_that_fail_on_the_baseline_alone_went_unchecked(repo, project):
    old = project.commit("a spin", "b spin", "c throw")
    project.commit("a spin", "b spin", "c spin")
    assert ab(repo, old, expect=3)["cases"][0]["reason_code"] == "baseline_failed"


def test_what_fails_on_both_sides_or_was_left_out_is_not_passed_over(repo, project):
    old = project.commit("a spin", "b spin", "c throw")
    repo.commit()
    assert ab(repo, old, expect=3)["cases"][0]["reason_code"] == "failed_on_both_sides"
    assert ab(repo, old, "--filter", "a")["platforms"][0]["not_measured"] == ["b", "c"]
    ab(repo, old, "--filter", "a", "--strict", expect=3)


def test_the_next_step_is_about_what_was_measured(repo, project):
    old = project.commit("a spin 50")
    slow = project.commit("a spin 100")
    project.commit("a spin 50")
    (row,) = ab(repo, old, "--candidate", slow, "build/bench", expect=1)["cases"]
    assert slow in repo.perfcheck(*row["next_step"].split()[1:]).stdout
    repo.write("cases.txt", "a spin 100")
    assert not ab(repo, "HEAD", expect=1)["cases"][0]["next_step"]


def test_an_old_executable_takes_the_prefix_of_its_namesake(repo):
    for name in ["new/one", "new/two", "old/two"]:
        shutil.copy(STEERED_CASES, repo.write(f"{name}.cases", "a spin").with_suffix(""))
    repo.write("perfcheck.toml", 'benchmarks = ["new/one", {path = "new/two", prefix = "two/"}]')
    result = repo.json("ab", "--baseline-exe", "old/two", "--device", "host", *GENEROUS)
    assert verdicts(result) == {"a": "new", "two/a": "unchanged"}


def test_refuses_a_library_of_the_project_that_both_sides_would_load(repo, project):
    project.commit("a spin")
    repo.commit({"kernel.cu": ""})
    listing = repo.call("ldd", STEERED_CASES).stdout.split()
    library = next(word for word in listing if word.startswith("/") and "/libgcc_s" in word)
    (repo.path / "lib").mkdir()
    shutil.copy(library, repo.path / "lib")
    repo.env["LD_LIBRARY_PATH"] = str(repo.path / "lib")
    for baseline in (["--baseline", "HEAD~1"], ["--baseline-exe", "build/bench"]):
        (refusal,) = repo.json("ab", *baseline, expect=3)["obstacles"]
        assert f"{repo.path}/lib/libgcc_s" in refusal["message"]
    ab(repo, "HEAD~1", "--common-library", "libgcc_s*")
    repo.write("perfcheck.toml", project.config('common_libraries = ["libgcc_s*"]'))
    ab(repo, "HEAD~1")


def test_pairs_an_unmodified_google_benchmark(folder):
    plain = TEST_PROGRAMS / "plain_benchmark"
    result = folder.json("ab", "--baseline-exe", plain, plain, "--device", "host")
    assert verdicts(result) == {"copy<int>/5": "unchanged", "fill/70": "unchanged"}


def test_takes_two_executables_outside_a_repository(folder):
    for name, microseconds in [("old", 50), ("new", 100)]:
        shutil.copy(
            STEERED_CASES, folder.write(f"{name}.cases", f"a spin {microseconds}").with_suffix("")
        )
    result = folder.json("ab", "--baseline-exe", "old", "new", "--device", "host", expect=1)
    assert verdicts(result) == {"a": "regressed"}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "needs --baseline"),
        (["--baseline", "nowhere"], "'nowhere' names no"),
        (["--baseline", "HEAD", "--budget", "soon"], "--budget must be"),
        (["--baseline", "HEAD", "--rounds", "0"], "--rounds must be"),
        (["--baseline", "HEAD", "--filter", "zzz"], "matches 'zzz'"),
    ],
)
def test_wrong_usage(repo, project, flags, message):
    project.commit("a spin")
    assert message in repo.perfcheck("ab", *flags, expect=2).stderr
