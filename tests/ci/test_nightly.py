import os
import signal

import pytest
from jobs import SETTINGS, Results, wait_for

from sandbox import PERFCHECK, SOURCE_DIR


def night(project, *arguments, **options):
    return project.job("nightly", "--profiles", "0", *arguments, **options)


@pytest.fixture
def seeded(project):
    project.commit("a spin 30", "b spin 30")
    project.repo.perfcheck("run")
    return project


def test_the_first_night_seeds_the_second_passes_and_a_slowdown_stays_red(project):
    results = project.results
    project.commit("a spin 30", "b spin 30")
    night(project, expect=3)
    assert results.outcome == "unknown" and not results.junit_is_green
    assert "seed the history" in results.summary

    project.commit("a spin 30", "b spin 30")
    night(project)
    assert results.outcome == "pass" and results.junit_is_green
    assert "seed the history" not in results.summary
    assert "<html" in results.text("report.html")
    assert "\ncase\tunchanged\t" in results.text("comparison.tsv")
    assert not project.builds_of_other_commits()

    for _ in range(2):
        project.commit("a spin 30", "b spin 300")
        night(project, expect=1)
        assert results.verdicts == {"a": "unchanged", "b": "regressed"}
        assert results.cases["b"]["paired"]
        assert results.outcome == "fail" and not results.junit_is_green
    assert project.repo.git("status", "--porcelain") == ""


def test_the_worst_regressions_are_profiled_under_their_exact_names(project):
    name = "b<int>/$(false)\\n'*"
    good = project.commit("a spin 30", f"{name} spin 30")
    project.repo.perfcheck("run")
    project.commit("a spin 150", f"{name} spin 400")
    project.intercept('[ "$1" != profile ] || exec printf "%s\\n" "$@"')
    night(project, "--profiles", "1", expect=1)
    [profile] = project.results.path.glob("profiles/*.txt")
    assert profile.read_text().splitlines()[:4] == ["profile", name, "--baseline", good]
    assert profile.name in project.results.summary

    project.intercept('[ "$1" != profile ] || exit 2')
    night(project, "--profiles", "1", expect=1)
    assert "could not be profiled" in project.results.summary
    assert not profile.exists()


@pytest.mark.parametrize("job", [["nightly"], ["pull-request", "--baseline", "HEAD~1"]])
def test_another_tools_cases_are_not_profiled(project, job):
    script = (SOURCE_DIR / "tests/harness/scripted_nvbench").read_text()
    project.repo.write("bench", script).chmod(0o755)
    project.repo.commit({"bench": script, "perfcheck.toml": f'benchmarks = ["bench"]\n{SETTINGS}'})
    project.repo.perfcheck("run")
    project.repo.commit({"bench": script.replace("index == 2 else 6", "index == 2 else 5")})
    project.job(*job, "--", "--filter", "N=3", expect=1)
    assert project.results.verdicts == {"copy/N=3": "regressed"}
    assert "profile" not in project.results.summary


def test_a_failed_case_is_red(seeded):
    seeded.commit("a spin 30", "b crash")
    night(seeded, expect=1)
    assert seeded.results.verdicts["b"] == "failed"


def test_a_step_that_dies_is_an_error_though_the_commit_has_results(seeded):
    for step in ("doctor", "build", "run", "compare", "report"):
        seeded.intercept(f'[ "$1" != {step} ] || kill -KILL $$')
        night(seeded, expect=2)
        assert seeded.results.outcome == "error" and not seeded.results.junit_is_green
        assert seeded.results.summary.startswith("## perfcheck job: error")
        assert step in seeded.results.summary


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_a_job_that_is_killed_leaves_nothing_green(seeded, ending):
    night(seeded)
    seeded.intercept('[ "$1" != run ] || { echo $$ >../id; mv ../id ../running; exec sleep 99; }')
    job = seeded.start("nightly")
    running = seeded.repo.path.parent / "running"
    wait_for(running.exists)
    if ending == signal.SIGKILL:
        os.killpg(job.pid, ending)
        job.wait()
    else:
        job.send_signal(ending)
        assert job.wait() == 2
        assert not os.path.exists(f"/proc/{running.read_text().strip()}")
    assert seeded.results.outcome == "unfinished" and not seeded.results.junit_is_green
    assert "nothing was checked" in seeded.results.summary
    assert not (seeded.results.path / "report.html").exists()


def test_it_waits_for_a_busy_gpu_but_not_for_ever(seeded):
    seeded.intercept('[ "$1" != doctor ] || exit 3')
    night(seeded, "--wait", "0", expect=3)
    assert "stayed busy" in seeded.results.summary
    seeded.intercept('[ "$1" != doctor ] || ! mkdir ../asked 2>/dev/null || exit 3')
    night(seeded, "--wait", "2")


def test_an_expected_model_that_did_not_run_is_not_green(seeded):
    seeded.configure('expected_gpus = ["H100"]\n')
    night(seeded, expect=3)
    assert "H100" in seeded.results.summary


def test_a_build_that_rewrites_a_tracked_file_hides_no_open_regression(seeded):
    repo = seeded.repo
    build = f"{seeded.build} && cat ../stamp > lock"
    config = seeded.config(SETTINGS, build)
    repo.write("../stamp", "")
    repo.commit({"lock": "", "cases.txt": "a spin 30\nb spin 300", "perfcheck.toml": config})
    repo.perfcheck("run")
    repo.write("../stamp", "newer")
    repo.perfcheck("run")
    assert "before the uncommitted" in " ".join(
        repo.perfcheck("compare", "--baseline", "main", expect=3).stdout.split()
    )
    night(seeded, expect=1)
    assert seeded.results.verdicts["b"] == "regressed"


def test_uncommitted_changes_seed_nothing(project):
    project.commit("a spin 30")
    project.repo.write("cases.txt", "a spin 31")
    night(project, expect=3)
    assert "uncommitted changes never" in project.results.summary


def test_paths_and_flags_reach_perfcheck(project):
    project.commit("a spin 30", "b spin 30")
    flags = [
        "--db=../kept here/r.db",
        "--output-dir",
        "../out $x",
        "--budget=5s",
        "--",
        "--filter",
        "^a",
    ]
    night(project, *flags, expect=3)
    assert (project.repo.path / "../out $x/report.html").exists()
    listing = project.repo.json("list", "cases", "--db", "../kept here/r.db")
    assert [case["name"] for case in listing["cases"]] == ["a"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--basline", "main"], "not expected"),
        (["--shards", "2"], "not expected"),
        (["--db"], "1 required PATH missing"),
        (["--baseline", ""], "is empty"),
        (["--baseline=", "--wait=1"], "is empty"),
        (["--wait", "5m"], "whole number"),
        (["--profiles=-1"], "whole number"),
        (["--bisect-budget", "soon"], "must be a duration"),
        (["--", "--rouds", "3"], "`perfcheck run` refuses its flags"),
        (["--output-dir", "."], "holds other files"),
    ],
)
def test_wrong_usage(project, arguments, message):
    assert message in night(project, *arguments, expect=2).stderr
    assert project.repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("wrong", [["--baseline", ""], ["--baseline"], ["--budget=soon"]])
def test_wrong_usage_leaves_nothing_of_the_last_night(project, wrong):
    project.intercept("exit 3")
    night(project, "--wait=0", "--output-dir", "../out", expect=3)
    results = Results(project.repo.path / "../out")
    (results.path / "cases.xml").write_text("<testsuites/>")
    night(project, *wrong, "--output-dir", "../out", expect=2)
    assert results.outcome == "error" and "command line" in results.summary
    assert not (results.path / "cases.xml").exists()


def test_a_full_disk_or_a_program_that_does_not_start_leaves_no_old_pass(seeded):
    repo, results = seeded.repo, Results(seeded.repo.path / "../out")
    night(seeded, "--output-dir=../out")
    passed = {file: file.read_bytes() for file in results.path.iterdir()}
    launcher = repo.path / "../perfcheck-nightly"
    launcher.symlink_to(PERFCHECK.with_name(launcher.name))
    repo.call(launcher, "--output-dir=../out", "--help")
    assert results.outcome == "pass"

    for command, program in [
        (["prlimit", "--fsize=0", PERFCHECK, "job", "nightly"], PERFCHECK),
        ([launcher], "/absent"),
        ([launcher], "false"),
    ]:
        for file, content in passed.items():
            file.write_bytes(content)
        env = {"PERFCHECK_PROGRAM": str(program)}
        assert repo.call(*command, "--output-dir", "../out", env=env, expect=None).returncode
        assert not [file for file in results.path.iterdir() if "pass" in file.read_text().lower()]
        assert not list(results.path.glob("*.xml"))


def test_a_launcher_leaves_a_folder_of_other_files_alone(project):
    mine = project.repo.write("../mine/summary.md", "mine")
    project.repo.write("../mine/.gitignore", "*")
    night(project, "--output-dir", "../mine", expect=2)
    assert mine.read_text() == "mine"


def test_only_the_words_that_choose_the_programs_reach_the_later_steps(seeded):
    seeded.intercept('[ "$1" != compare ] || { printf "%s\\n" "$@" >../asked; exit 2; }')
    words = ["--verbose", "build/bench", "--seed", "2", "--timeout=9s", "--no-footprints"]
    night(seeded, "--baseline=run", "--baseline", "main", "--", *words, expect=2)
    asked = " ".join((seeded.repo.path / "../asked").read_text().split())
    assert asked.startswith("compare --baseline main ")
    assert asked.endswith(" build/bench --no-footprints --timeout 9s --no-build")


def test_why_a_slowdown_was_not_confirmed_is_in_the_reports(project):
    project.commit("a spin 30")
    build = f"test -d .git && {project.build}"  # so not in a worktree
    project.repo.commit({"perfcheck.toml": project.config(SETTINGS, build)})
    project.repo.perfcheck("run")
    project.commit("a spin 300")
    night(project, expect=1)
    assert "not confirmed" in project.results.summary
    assert "not confirmed" in project.results.comparison["platforms"][0]["notes"][-1]
    assert project.results.finding["range_reason"] == "bisection failed"


def test_a_broken_configuration_or_program_leaves_nothing_green(seeded):
    assert "PASS" in seeded.repo.perfcheck("job", "nightly", "--wait=0", "--wait=1").stdout
    seeded.repo.write("perfcheck.toml", "not TOML")
    for env in {}, {"PERFCHECK_PROGRAM": "/absent"}:
        (seeded.results.path / "outcome").write_text("pass")
        night(seeded, env=env, expect=2)
        assert seeded.results.outcome == "error" and not seeded.results.junit_is_green


def test_a_stopped_step_has_time_to_store_its_results(project):
    project.intercept(
        "trap 'sleep 1.2; touch ../stored; exit' TERM; touch ../running; sleep 99 & wait"
    )
    job = project.start("nightly")
    wait_for((project.repo.path.parent / "running").exists)
    job.terminate()
    assert job.wait() == 2 and (project.repo.path.parent / "stored").exists()


def test_a_detached_head_needs_its_branch_named(seeded):
    seeded.repo.git("checkout", "--quiet", "--detach")
    assert "--baseline" in night(seeded, expect=2).stderr
    night(seeded, "--baseline", "main")
