"""A run belongs to a commit only if its inputs do, and is compared only with like workloads."""

import json
import os
import shutil
import sys

import pytest

from printing_project import READ, ab, c_program, change, command, night, obstacles, printing
from sandbox import TEST_PROGRAMS

SIZED = printing("$(($(cat cost) * ${1:-1000} * ${SCALE:-1}))")


def compare(repo, *flags, **options):
    return repo.json("compare", "--baseline", "main", *flags, **options)


def stored_runs(repo):
    lines = map(json.loads, repo.perfcheck("export").stdout.splitlines())
    return [line for line in lines if line["type"] == "run"]


@pytest.fixture
def history(repo):
    repo.commit({"perfcheck.toml": command("bash", "bench.sh"), "bench.sh": SIZED, "cost": "1"})
    repo.perfcheck("run")
    repo.commit()
    night(repo)
    return repo


def test_a_discarded_edit_and_an_unmeasured_one_pass_nothing(history):
    history.commit({"cost": "2"})
    night(history, expect=1)
    history.write("cost", "1")
    night(history)
    history.git("checkout", "cost")
    compare(history, expect=1)
    history.commit({"cost": "1"})
    night(history)
    history.write("cost", "9")
    assert "cost" in obstacles(compare(history, expect=3))["unmeasured_changes"]
    compare(history, "--candidate", "HEAD")


@pytest.mark.parametrize("build", [None, "cat parts/* >all.sh"], ids=["run", "build"])
def test_a_run_that_read_an_untracked_source_is_no_baseline(repo, build):
    script = ("source all.sh\n" if build else "source <(cat parts/*)\n") + printing("$t")
    repo.commit({"perfcheck.toml": command("bash", "bench.sh", build=build), "bench.sh": script})
    repo.commit({"parts/a": "t=1000\n"})
    repo.write("notes.txt", "read by nothing")
    repo.perfcheck("run")
    tuned = repo.write("parts/tuned", "t=500\n")
    for _ in range(2):
        repo.commit()
        night(repo)
    tuned.unlink()
    repo.commit()
    night(repo)
    assert [run["dirty"] for run in stored_runs(repo)] == [False, True, True, False]


@pytest.mark.parametrize("builder", ["cc", "make", "Ninja", "Unix Makefiles"])
def test_a_stale_executable_is_not_its_commits(repo, builder):
    lists = "cmake_minimum_required(VERSION 3.16)\nproject(p C)\nadd_executable(prog k.c)\n"
    repo.commit({".gitignore": "build", "perfcheck.toml": command("build/prog")})
    makefile = "build/prog: k.c k.h\n\tcc k.c -o $@\n" * (builder == "make")
    repo.commit({"CMakeLists.txt": lists, "Makefile": makefile})
    repo.commit({"k.c": '#include "k.h"\n' + c_program("T"), "k.h": "#define T 1000"})
    (repo.path / "build").mkdir()
    build = {"cc": "cc k.c -o build/prog", "make": "make"}.get(
        builder, f"cmake -B build -G '{builder}' && cmake --build build"
    )
    repo.call("sh", "-c", build)
    repo.perfcheck("run")
    repo.commit({"unrelated.c": ""})
    night(repo, expect=3 if builder == "cc" else 0)
    repo.commit({"k.h": "#define T 2000"})
    assert "older than k.h" in obstacles(night(repo, expect=3))["disturbed"]
    repo.call("sh", "-c", build)
    night(repo, expect=1)


def test_a_stale_installed_copy_is_not_its_commits(repo, folder):
    repo.commit({"perfcheck.toml": command("bash", folder.write("lib.sh", printing(1000)))})
    repo.commit({"lib.sh": printing(1000)})
    repo.perfcheck("run")
    repo.commit({"lib.sh": printing(2000)})
    assert "another version of lib.sh" in obstacles(night(repo, expect=3))["disturbed"]


def install(site, version, cost):
    shutil.rmtree(site, ignore_errors=True)
    (site / f"dep-{version}.dist-info").mkdir(parents=True)
    (site / "dep.py").write_text(f"T = {cost}\n")
    (site / f"dep-{version}.dist-info/RECORD").write_text(f"dep.py,sha256={cost},9\n")


def test_a_slower_dependency_is_named_and_pairs_do_not_clear_it(repo, folder):
    site = folder.path / "site-packages"
    repo.env["PYTHONPATH"] = str(site)
    script = "import dep, os\nprint('k', dep.T + os.getpid() % 10 / 10)"
    repo.commit({"perfcheck.toml": command(sys.executable, "-S", "bench.py"), "bench.py": script})
    install(site, "1.0", 1000)
    repo.perfcheck("run")
    repo.commit()
    install(site, "1.1", 1000)
    (platform,) = night(repo, "--confirm")["platforms"]
    assert {"what": "dep", "baseline": "1.0", "candidate": "1.1"} in platform["differences"]
    repo.commit()
    install(site, "2.0", 2000)
    (row,) = night(repo, "--confirm", expect=1)["cases"]
    assert row["causes"] == [
        {"subject": "dep", "quantity": "version", "baseline": "1.1", "candidate": "2.0"}
    ]
    assert row["cause"] == "likely cause: dep 1.1 → 2.0"
    repo.perfcheck(*row["accept_step"].split()[1:])
    compare(repo)


def test_pairs_still_blame_the_machine_when_nothing_else_changed(history):
    history.env["SCALE"] = "2"
    history.commit()
    (row,) = night(history, expect=3)["cases"]
    assert row["reason_code"] == "same_inputs"
    compare(history, "--confirm")


def test_a_run_with_other_arguments_neither_clears_nor_causes_a_red(history):
    history.commit({"cost": "2"})
    history.perfcheck("run")
    for _ in range(2):
        history.perfcheck("run", "--", "100")
    compare(history, expect=1)
    history.perfcheck("ab", "--baseline", "HEAD~1", "--", "0100", expect=None)
    compare(history, expect=1)
    history.commit({"cost": "1"})
    assert change(night(history)) == 0


@pytest.mark.parametrize(("size", "cost"), [(250, 2), (4000, 2), (250, 1), (4000, 1)])
def test_pairs_join_a_new_workload_to_the_old(history, size, cost):
    history.commit({"perfcheck.toml": command("bash", "bench.sh", size), "cost": str(cost)})
    for _ in range(2):
        (row,) = night(history, expect=3)["cases"]
        assert (row["reason_code"], row["change"]) == ("other_workload", None)
        history.commit()
    assert change(night(history, "--confirm", expect=cost - 1)) == cost - 1
    history.commit()
    assert change(night(history, expect=cost - 1)) == cost - 1


def test_an_acceptance_vouches_for_a_workload_that_the_old_commit_cannot_take(history):
    script = SIZED.replace("k ", "new ").replace("${1:-1000}", "500")
    config = command("bash", "bench.sh", read=READ.replace("(?P<case>k)", "new"))
    history.commit({"perfcheck.toml": config.replace("'c'", "'c/k'"), "bench.sh": script})
    (row,) = night(history, "--confirm", expect=3)["cases"]
    history.perfcheck(*row["accept_step"].split()[1:])
    history.commit({"perfcheck.toml": (history.path / "perfcheck.toml").read_text()})
    compare(history)
    history.commit()
    night(history)


def test_not_workload_names_what_may_change(history):
    for number in (1, 2):
        more = f"env = {{ RUN = '{number}' }}\nnot_workload = ['--out', 'RUN']"
        config = command("bash", "bench.sh", 1000, "--out", number, more=more)
        history.commit({"perfcheck.toml": config})
        night(history, *["--confirm"] * (number == 1))


@pytest.mark.parametrize(
    "config",
    [
        command("bash", "bench.sh", 500),
        command("bash", "bench.sh", more="env = { SCALE = '0' }\nnot_workload = ['SCALE']"),
    ],
    ids=["arguments", "env"],
)
def test_a_pull_request_is_asked_its_baselines_question(history, config):
    history.commit({"perfcheck.toml": config, "cost": "2"})
    result = ab(history, "--policy-from", "HEAD~1", expect=1)
    assert change(result) == 1 and result["policy_changes"]


def test_a_pull_request_cannot_pass_by_its_unit_alone(history):
    config = command("bash", "bench.sh", read=READ.replace("'us'", "'ns'"))
    history.commit({"perfcheck.toml": config, "cost": "2"})
    result = ab(history, "--policy-from", "HEAD~1", expect=3)
    assert result["cases"][0]["reason_code"] == "implausible_gain" and result["policy_changes"]


def test_the_nightly_job_confirms_with_its_arguments(repo):
    script = "source costs\n" + printing("${!1:-100}")
    repo.commit({"perfcheck.toml": command("bash", "bench.sh"), "bench.sh": script})
    for cost, outcome in [(5000, 3), (9000, 1)]:
        repo.commit({"costs": f"large={cost}"})
        repo.perfcheck("job", "nightly", "--", "--seed", "2", "c", "--", "large", expect=outcome)
    (row,) = json.loads((repo.path / "perfcheck-results/comparison.json").read_text())["cases"]
    assert row["reason_code"] == "paired_slower"


def pytest_file(shape, median, **more):
    stats = {"median": median, "stddev": median / 1000, "rounds": 20}
    row = {"name": "test_mm[shape0]", "params": {"shape": shape}, "stats": stats}
    return json.dumps({"machine_info": {"node": "a"}, "benchmarks": [row], **more})


def test_a_parameter_that_the_name_hides_is_part_of_the_workload(repo):
    config = command("cp", "out.json", "{output}", read="read = 'pytest-benchmark'")
    repo.commit({"perfcheck.toml": config, "out.json": pytest_file([64, 64], 0.004)})
    repo.commit({"out.json": pytest_file([4096, 64], 0.016)})
    assert ab(repo, expect=3)["cases"][0]["reason_code"] == "other_workload"


def test_an_imported_file_keeps_its_commit_and_host_and_cannot_predate_head(repo):
    old = repo.git("rev-parse", "HEAD")
    head = repo.commit()
    named = repo.write("../named.json", pytest_file([1], 0.1, commit_info={"id": old}))
    early = repo.write("../early.json", pytest_file([1], 0.1, datetime="2020-01-01T00:00:00"))
    assert "--commit" in repo.perfcheck("import", named, early).stderr
    assert "disturbed" in obstacles(compare(repo, expect=3))
    repo.perfcheck("import", early, "--commit", "HEAD")
    found = {(run["commit"], run["card"], bool(run["disturbance"])) for run in stored_runs(repo)}
    assert found == {(old, "a", False), (head, "a", True), (head, "a", False)}


@pytest.mark.parametrize("program", ["steered_cases", "plain_benchmark", "scripted_nvbench"])
def test_every_kind_of_executable_records_its_inputs(repo, program):
    scripted = os.path.join(os.path.dirname(__file__), "../harness", program)
    shutil.copy(scripted if os.path.exists(scripted) else TEST_PROGRAMS / program, repo.path / "b")
    repo.commit({"b.cases": "a spin", ".gitignore": "b"})
    repo.perfcheck("run", "./b", "--rounds", "1")
    ((inputs,),) = [run["inputs"] for run in stored_runs(repo)]
    assert "libc.so" in {each["name"] for each in inputs["dependencies"]}


def test_a_smaller_workload_does_not_hide_a_slower_dependency(repo, folder):
    script = printing(f"$(($1 * $(cat {folder.path}/speed)))")
    for size, speed, outcome in [(1000, 1, 3), (1000, 2, 1), (400, 2, 3), (400, 2, 3)]:
        folder.write("speed", str(speed))
        repo.commit({"perfcheck.toml": command("bash", "bench.sh", size), "bench.sh": script})
        night(repo, "--confirm", expect=outcome)
