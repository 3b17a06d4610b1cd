"""pytest's `benchmark` fixture under `read = "python"`."""

import sys

import pytest

from python_project import PACKAGE, PythonProject, statuses

SUITE = """
    import os, pytest, perfcheck
    from work import spin

    @pytest.mark.benchmark(group="spins")
    @pytest.mark.parametrize("shape", [(2, 30), (4, 50)])
    def test_shape(benchmark, shape):
        assert benchmark(lambda n, by: spin(n * by) or n, shape[0], by=shape[1]) == shape[0]
        benchmark.extra_info.update(rows=shape[0], note="text")
        assert benchmark.stats.stats.mean == benchmark.stats["mean"] > 0

    def test_pedantic(benchmark):
        assert benchmark.pedantic(list.pop, setup=lambda: (([7],), {}), rounds=3) == 7

    def test_wrong(benchmark):
        assert benchmark(int) == 1

    def test_skipped(benchmark):
        pytest.skip("no such card")

    def test_crash(benchmark):
        os.abort()

    def test_two_cases():
        perfcheck.measure("first", int)
        perfcheck.measure("second", int)
        assert False, "both are wrong"

    def test_no_case():
        pass
"""


@pytest.mark.parametrize("plugin", ["no:cacheprovider", "no:benchmark"])
def test_each_test_is_a_case_and_fails_alone(repo, plugin):
    command = ["-m", "pytest", "-x", "-p", plugin]
    cases = PythonProject(repo, {"test_a.py": SUITE}, *command).run(expect=1)
    assert statuses(cases) == {
        "test_shape[2x30]": "ok",
        "test_shape[4x50]": "ok",
        "test_pedantic": "ok",
        "test_wrong": "failed",
        "test_skipped": "skipped",
        "test_crash": "failed",
        "first": "failed",
        "second": "failed",
    }
    assert cases["test_shape[4x50]"]["rounds"][1]["counters"] == {"rows": 4}
    assert cases["test_shape[4x50]"]["median_ns"] >= 200e3
    assert "assert 0 == 1" in cases["test_wrong"]["message"]
    assert "no such card" in cases["test_skipped"]["message"]


def test_benchmark_only_runs_the_benchmarks_and_nothing_else(repo):
    suite = """
        import pytest, perfcheck
        @pytest.mark.parametrize("shape", [(1, 2), [1, 2]])
        def test_one(benchmark, shape):
            benchmark(int)
            assert benchmark.stats.stats.iqr >= 0
        def test_other():
            assert False
    """
    cases = PythonProject(repo, {"test_a.py": suite}, "-m", "pytest", "--benchmark-only").run()
    assert statuses(cases) == {"test_one[shape0]": "ok", "test_one[shape1]": "ok"}


def test_a_parameter_that_the_name_hides_is_part_of_the_workload(repo):
    test = (
        "import pytest\n@pytest.mark.parametrize('cfg', [dict(n={})])\ndef test_a(benchmark, cfg):"
    )
    project = PythonProject(repo, {"test_a.py": test.format(8) + " benchmark(int)"}, "-m", "pytest")
    before = project.run()["test_a[cfg0]"]["workload"]
    project.commit({"test_a.py": test.format(2) + " benchmark(int)"})
    assert project.run()["test_a[cfg0]"]["workload"] != before


def test_a_test_keeps_its_history_when_it_gets_a_namesake(repo):
    test = "from work import spin\ndef test_one(benchmark):\n  benchmark(spin, {})\n"
    project = PythonProject(repo, {"test_a.py": test.format(100)}, "-m", "pytest")
    assert set(project.run(rounds=4)) == {"test_one"}
    project.commit({"test_a.py": test.format(1000), "test_b.py": test.format(100)})
    project.run(rounds=4)
    rows = repo.json("compare", "--baseline", "main", expect=None)["cases"]
    changes = {row["name"]: row["change"] for row in rows}
    assert changes.pop("py/test_a.py::test_one") > 1
    assert changes == {"py/test_b.py::test_one": None}


def test_a_file_that_cannot_be_collected_fails_the_command(repo):
    files = {
        "test_a.py": "def test_one(benchmark):\n  benchmark(int)",
        "test_b.py": "import absent",
    }
    command = ["-m", "pytest", "--continue-on-collection-errors"]
    cases = PythonProject(repo, files, *command).run(expect=1)
    assert statuses(cases) == {"test_one": "ok", "py": "failed"}
    assert "No module named 'absent'" in cases["py"]["message"]


def test_outside_the_runner_the_fixture_is_not_perfchecks(folder):
    test = "import perfcheck\ndef test_one(benchmark):\n  print(type(benchmark).__module__)"
    folder.write("test_a.py", test)
    ran = folder.call(sys.executable, "-m", "pytest", "-s", env={"PYTHONPATH": str(PACKAGE)})
    assert "pytest_benchmark.fixture" in ran.stdout
