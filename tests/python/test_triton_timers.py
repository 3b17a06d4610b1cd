"""`triton.testing` under `read = "python"`. The stand-in has Triton's names and signatures."""

import pytest

from python_project import PythonProject, statuses

TESTING = """
    import types

    def do_bench(fn, warmup=25, rep=100, grad_to_none=None, {}):
        raise AssertionError("not replaced")

    def do_bench_cudagraph(fn, rep=20, grad_to_none=None, return_mode="mean"):
        raise AssertionError("not replaced")

    Benchmark = types.SimpleNamespace

    class Mark:
        def __init__(self, fn, benchmarks):
            self.fn, self.benchmarks = fn, benchmarks

        def _run(self, bench):
            for x_args in bench.points:
                for y in bench.line_vals:
                    self.fn(y, **x_args, **bench.args)
"""
AUTOTUNER = """
    from ..testing import do_bench

    class Autotuner:
        def __init__(self, fn):
            self.fn = fn

        def _bench(self, *args, config, **meta):
            return do_bench(lambda: self.fn(config), quantiles=(0.5, 0.2, 0.8))

        def choose(self, configs, *args):
            return min(configs, key=lambda config: self._bench(*args, config=config))
"""
HEAD = "from triton.testing import *\nfrom work import spin\n"


def project(repo, script, last='quantiles=None, return_mode="mean"'):
    files = {
        "triton/__init__.py": "from .runtime import autotuner\nfrom . import testing\n",
        "triton/testing.py": TESTING.format(last),
        "triton/runtime/__init__.py": "",
        "triton/runtime/autotuner.py": AUTOTUNER,
    }
    indent = " " * 8
    return PythonProject(repo, files | {"bench.py": HEAD + script.replace(f"\n{indent}", "\n")})


def test_the_program_gets_what_it_asks_for_in_milliseconds(repo):
    script = """
        def work():
            assert x.grad is None
            x.grad = 1
            spin(100)
        x = types.SimpleNamespace(grad=1)
        middle, low, high = do_bench(work, 1, 2, [x], [0.5, 0, 1])
        assert 0.1 <= low <= middle <= high and low < 50
        assert isinstance(do_bench(int, quantiles=[0.5]), float)
        assert all(isinstance(each, float) for each in do_bench(int, return_mode="all"))
        assert do_bench_cudagraph(float, return_mode="min") > 0
    """
    names = ["bench/work", "bench/int", "bench/int#2", "bench/float"]
    assert statuses(project(repo, script).run()) == dict.fromkeys(names, "ok")


def test_an_old_release_returns_its_percentiles(repo):
    old = project(repo, "a, b, c = do_bench(int)", "percentiles=(0.5, 0.2, 0.8), fast_flush=False")
    assert statuses(old.run()) == {"bench/int": "ok"}


def test_a_case_is_named_by_its_loops_and_the_arguments_of_its_maker(repo):
    script = """
        def timed(fn, note):
            return do_bench(fn)
        def study(size, kind, folder, rep=3):
            for shape in [(1, 2)]:
                timed(lambda: spin(size), "unused")
        for n in (10, 20):
            study(n, "half", "/tmp/x")
        [do_bench(lambda: abs(k)) for k in [5]]
    """
    assert set(project(repo, script).run()) == {
        "bench/spin/n=10/kind=half/shape=1x2",
        "bench/spin/n=20/kind=half/shape=1x2",
        "bench/abs/k=5",
    }


def test_a_report_names_plot_line_and_x_and_its_lines_are_variants(repo):
    script = """
        def speed(line, n, causal):
            do_bench(lambda: spin(n * (4 if line == "theirs" else 1)))
        plots = [
            Benchmark(plot_name="mm", line_vals=["ours", "theirs"], points=[{"n": 100}], args=args)
            for args in ({"causal": True}, {"causal": False})
        ]
        for plot in plots:
            Mark(speed, plots)._run(plot)
    """
    assert set(project(repo, script).run()) == {
        f"mm/{line}/causal={causal}/n=100"
        for line in ("ours", "theirs")
        for causal in (True, False)
    }
    assert "causal=True/n=100" in repo.perfcheck("versus", "py/mm/theirs/*", "py/mm/ours/*").stdout


def test_an_arrays_other_shape_is_another_workload(repo):
    script = """
        class Array:
            shape, dtype = (SIZE,), "float32"
        x = Array()
        do_bench(lambda: spin(x.shape[0]))
    """
    project(repo, script.replace("SIZE", "1000")).run()
    project(repo, script.replace("SIZE", "100")).run()
    [row] = repo.json("compare", "--baseline", "main", expect=3)["cases"]
    assert row["reason_code"] == "other_workload"


@pytest.mark.parametrize(
    ("call", "status"),
    [
        ("try:\n  do_bench(bad)\n  assert False\nexcept ZeroDivisionError:\n  pass", "skipped"),
        ("do_bench(bad)", "failed"),
        ("def main():\n  do_bench(bad)\ntry:\n  main()\nexcept Exception:\n  pass", "failed"),
        ("def one():\n  do_bench(bad)\nfor _ in [{}]:\n  try: one()\n  except: pass", "skipped"),
    ],
)
def test_an_exception_that_the_script_expects_skips_its_case(repo, call, status):
    script = f"def bad():\n  1 / 0\n{call}\ndo_bench(int)"
    cases = project(repo, script).run(expect=int(status == "failed"))
    assert statuses(cases) == {"bench/bad": status, "bench/int": "ok"}


def test_inductors_calls_are_no_cases_and_those_of_a_folder_called_autotuner_are(repo):
    call = "from triton.testing import do_bench\ndo_bench({})\n"
    own = project(repo, "import torch._inductor.pad_mm, autotuner.speed")
    own.commit(
        {
            "torch/_inductor/pad_mm.py": call.format("int"),
            "autotuner/speed.py": call.format("float"),
        }
    )
    assert set(own.run()) == {"bench/float"}


def test_an_autotuner_gives_no_case_and_takes_the_first_of_a_tie(repo):
    script = """
        from triton.runtime.autotuner import Autotuner
        from perfcheck import _autotuning
        tuner = Autotuner(spin)
        def tuned():
            assert tuner.choose([3000, 100, 2000], "first") == 100
        if_tuned = []
        do_bench(lambda: if_tuned or if_tuned.append(tuned()))
        times = iter([1.0, 0.995, 0.9, 0.895])
        _autotuning._measured_ms = lambda work: next(times)
        assert tuner.choose("ab", "tie") == "a" and tuner.choose("ab", "another") == "a"
        times = iter([1.0, 0.98])
        assert tuner.choose("ab", "no tie") == "b"
    """
    assert list(statuses(project(repo, script).run()).values()) == ["ok"]
