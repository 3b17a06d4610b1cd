"""`perfcheck.measure`, by itself and under the runner."""

import json
import sys

import pytest

from python_project import PACKAGE, SPIN, PythonProject, statuses

HEAD = "import os, perfcheck\nfrom work import spin\n"


def alone(folder, code, expect=0):
    folder.write("work.py", SPIN)
    env = {"PYTHONPATH": str(PACKAGE), "CUDA_VISIBLE_DEVICES": ""}
    return folder.call(sys.executable, "-c", HEAD + code, env=env, expect=expect)


def test_without_the_runner_a_result_prints_its_time_and_throughput(folder):
    code = "r = perfcheck.measure('a/1', lambda: spin(200), bytes=1e6)\nprint(r, r.time_ns)"
    printed = alone(folder, code).stdout
    assert printed.startswith("a/1: ") and "on the host" in printed and "B/s" in printed
    assert float(printed.split()[-1]) >= 200e3


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ("'a', lambda: 1 / 0", "ZeroDivisionError"),
        ("'a', int, check=lambda: False", "wrong result"),
        ("'a', int, reset=lambda: [][0]", "IndexError"),
        ("'a', lambda: (n for n in [1])", "returns a generator"),
        ("'a', lambda: __import__('asyncio').sleep(1)", "returns a coroutine"),
        ("'a', 3", "takes a name and a callable"),
        ("'a\\nb', int", "one line"),
        ("'a', int, bytes=-1", "`bytes` must be"),
        ("'a', int, stream=7", "needs __cuda_stream__"),
    ],
)
def test_without_the_runner_a_failure_is_raised(folder, arguments, error):
    assert error in alone(folder, f"perfcheck.measure({arguments})", expect=1).stderr


def test_a_run_stores_settings_and_counters_and_leaves_a_reset_untimed(repo):
    code = """
        perfcheck.measure("a/1", lambda: spin(50), bytes=8, operations=3, counters={"waste": 2})
        perfcheck.measure("é 'b'", lambda: spin(50), reset=lambda: spin(20000))
    """
    cases = PythonProject(repo, {"bench.py": HEAD + code.replace("        ", "")}).run()
    first = cases["a/1"]
    assert (first["bytes"], first["operations"], first["method"]) == (8, 3, "clock/1 python")
    assert [each["counters"] for each in first["rounds"]] == [{"waste": 2}] * 2
    assert 50e3 <= cases["é 'b'"]["median_ns"] < 10e6


@pytest.mark.parametrize(
    ("function", "message"),
    [
        ("lambda: 1 / 0", "ZeroDivisionError: division by zero"),
        ("int, check=lambda: False", "wrong result"),
        ("os.abort", "killed by signal 6"),
        ("lambda: os._exit(0)", "exited with status 0"),
        ("lambda: spin(1e9)", "timed out after 3 s in the warm-up phase"),
    ],
)
def test_a_failure_is_its_own_cases(repo, function, message):
    lines = ["'before', int", f"'bad', {function}", "'after', int"]
    script = HEAD + "".join(f"perfcheck.measure({line})\n" for line in lines)
    cases = PythonProject(repo, {"bench.py": script}).run("--timeout", "3s", expect=1)
    assert statuses(cases) == {"before": "ok", "bad": "failed", "after": "ok"}
    assert message in cases["bad"]["message"]
    assert len(cases["after"]["rounds"]) == 2


def test_a_program_that_fails_after_its_cases_is_red(repo):
    script = HEAD + "perfcheck.measure('a', int)\nassert False, 'wrong sum'\n"
    cases = PythonProject(repo, {"bench.py": script}).run(expect=1)
    assert statuses(cases) == {"a": "ok", "py": "failed"}
    assert "wrong sum" in cases["py"]["message"]


def test_a_program_without_cases_says_what_makes_one(repo):
    cases = PythonProject(repo, {"bench.py": "print(1)"}).run(expect=1)
    assert "perfcheck.measure" in cases["py"]["message"]


def test_a_scripts_own_flag_k_is_part_of_its_workload(repo):
    project = PythonProject(repo, {"bench.py": HEAD + "perfcheck.measure('a', int)"})
    assert len({project.run("--", "-k", size)["a"]["workload"] for size in (1, 2)}) == 2


def test_namesakes_fail(repo):
    cases = PythonProject(repo, {"bench.py": HEAD + "perfcheck.measure('a', int)\n" * 2}).run(
        expect=1
    )
    assert "two cases have this name" in cases["a"]["message"]


def test_filters_and_shards_pick_cases_and_the_others_still_get_a_time(repo):
    script = HEAD + "for n in range(8):\n  assert perfcheck.measure(f'a/{n}', int).time_ns > 0\n"
    project = PythonProject(repo, {"bench.py": script})
    assert set(project.run("--filter", "a/[12]")) == {"a/1", "a/2"}
    first, second = (set(project.run("--shard", f"{index}/2")) for index in (1, 2))
    assert first and second and sorted([*first, *second]) == [f"a/{n}" for n in range(8)]


def test_several_interpreters_and_the_programs_own_sitecustomize(repo):
    files = {
        "site/sitecustomize.py": "import os\nos.environ['CASE'] = 'customised'\n",
        "one.py": HEAD + "perfcheck.measure(os.environ['CASE'], int)",
        "bench.py": HEAD
        + "import subprocess, sys\nsubprocess.check_call([sys.executable, 'one.py'])"
        "\nperfcheck.measure('outer', int)",
    }
    project = PythonProject(repo, files, more_config='env = { PYTHONPATH = "site" }')
    assert statuses(project.run()) == {"customised": "ok", "outer": "ok"}


def test_ab_bisect_and_profile_work_on_a_case(repo):
    script = HEAD + "from size import SIZE\nperfcheck.measure('a', lambda: spin(SIZE))\n"
    project = PythonProject(repo, {"bench.py": script, "size.py": "SIZE = 200\n"})
    good = repo.git("rev-parse", "HEAD")
    slow = project.commit({"size.py": "SIZE = 1000\n"})
    project.commit({"notes": "none"})
    flags = ["--device", "host", "--threshold", "50%"]
    [row] = repo.json("ab", "--baseline", good, *flags, expect=1)["cases"]
    assert (row["name"], row["verdict"]) == ("py/a", "regressed")
    assert repo.json("bisect", "py/a", "--good", good, *flags, expect=None)["commit"] == slow
    assert "py/a" in repo.perfcheck("profile", "py/a", "--device", "host").stdout


def test_a_linkers_script_that_a_cold_cache_reads_is_no_other_version_of_its_library(repo, folder):
    script = folder.write("libc.so", "GROUP ( libc.so.6 )")
    reading = f"if 'COLD' in os.environ: open('{script}').read()\n"
    project = PythonProject(repo, {"bench.py": HEAD + reading + "perfcheck.measure('a', int)"})
    repo.perfcheck("run", "--device", "host", "--rounds", 1, env={"COLD": "1"})
    project.run(rounds=1)
    records = map(json.loads, repo.perfcheck("export").stdout.splitlines())
    cold, warm = (each["inputs"][0]["dependencies"] for each in records if each["type"] == "run")
    assert [each for each in warm if each not in cold] == []
    assert str(cold).count("libc.so") == str(warm).count("libc.so") + 1


def test_another_interpreter_is_a_baseline(repo, folder):
    for name, size in (("old", 200), ("new", 1000)):
        folder.call(sys.executable, "-m", "venv", "--without-pip", name)
        site = next((folder.path / name).glob("lib/*/site-packages"))
        (site / "library.py").write_text(f"SIZE = {size}\n")
        about = f"{site}/library-{size}.dist-info"
        folder.write(f"{about}/METADATA", f"Name: library\nVersion: {size}\n")
        folder.write(f"{about}/RECORD", "library.py,,\n")
    script = HEAD + "from library import SIZE\nperfcheck.measure('a', lambda: spin(SIZE))\n"
    PythonProject(repo, {"bench.py": script})
    config = (repo.path / "perfcheck.toml").read_text()
    repo.commit({"perfcheck.toml": config.replace(sys.executable, f"{folder.path}/new/bin/python")})
    flags = ["--baseline-python", folder.path / "old/bin/python", "--device", "host"]
    [row] = repo.json("ab", *flags, "--threshold", "50%", expect=1)["cases"]
    [cause] = row["causes"]
    assert (cause["subject"], cause["baseline"], cause["candidate"]) == ("library", "200", "1000")
    flags[1] = folder.path / "new/bin/python"
    assert "same" in repo.perfcheck("ab", *flags, expect=3).stdout
