"""Traced commands, with recorded traces in place of a GPU."""

import os
import shutil
import subprocess
import sys

import pytest

from doc_blocks import example
from harness.cases import run_on_host, stored_runs
from sandbox import BUILD_DIR, PERFCHECK, SOURCE_DIR

TRACERS = list(BUILD_DIR.glob("lib*/**/libperfcheck_tracer.so"))
RECORDED = SOURCE_DIR / "tests/harness/tracer/recorded"
REPLAY = "import os, shutil\nshutil.copy('trace', os.environ['PERFCHECK_TRACE_FOLDER'])\n"

pytestmark = pytest.mark.skipif(not TRACERS, reason="perfcheck was built without its tracer")


def trace_of(kernels, launches=10, upload_ns=0):
    """`kernels` maps a name to its nanoseconds and its block. A step launches each once."""
    yield from (f"N {number} {name}\n" for number, name in enumerate(kernels))
    call = 0
    for _ in range(launches):
        yield "( 0 0 step\n"
        for number, (time, block) in enumerate(kernels.values()):
            call += 1
            start = call * 10**6
            yield f"L 0 {call}\nK {call} {start} {start + time} {number} 4 1 1 {block} 1 1 8 0 0\n"
        yield ") 0 0\n"
    if upload_ns:
        start = (call + 1) * 10**6
        yield f"P 0 {call + 1}\nC {call + 1} {start} {start + upload_ns} 64 1 1\n"
    yield ".\n"


def commit_trace(project, trace):
    recipe = example("guides/any-program.md", "Tracing", "toml").replace("python3", sys.executable)
    commit = project.commit({"perfcheck.toml": recipe, "train.py": REPLAY, "trace": trace})
    project.perfcheck("run", "--rounds", "3")
    return commit


def night(project, upload_ns=0, **kernels):
    return commit_trace(project, "".join(trace_of(kernels, upload_ns=upload_ns)))


def verdicts(project, expect):
    comparison = project.json("compare", "--baseline", "main", expect=expect)
    times = [row for row in comparison["cases"] if row["metric"] == "time"]
    return {row["name"].removeprefix("train"): row["verdict"] for row in times}


def test_a_slower_kernel_is_named_and_profiled(with_card):
    old = night(with_card, softmax=(50_000, 256), add=(20_000, 128))
    night(with_card, softmax=(80_000, 32), add=(20_000, 128))
    assert verdicts(with_card, 1) == {
        "": "regressed",
        "/kernels": "regressed",
        "/step": "regressed",
        "/kernel/softmax": "regressed",
        "/kernel/add": "unchanged",
    }
    [change] = with_card.json("profile", "train/step", "--baseline", old)["changes"]
    assert (change["name"], change["quantities"]) == ("softmax", ["time", "block"])


def test_fused_kernels_are_listed_once_and_are_not_missing(with_card):
    night(with_card, scale=(50_000, 256), add=(20_000, 128))
    night(with_card, fused=(70_000, 256))
    assert verdicts(with_card, 0) == {
        "": "unchanged",
        "/kernels": "unchanged",
        "/step": "unchanged",
        "/kernel/scale": "skipped",
        "/kernel/add": "skipped",
        "/kernel/fused": "new",
    }
    night(with_card, fused=(70_000, 256))
    assert set(verdicts(with_card, 0).values()) == {"unchanged"}
    night(with_card, renamed=(90_000, 256))
    assert verdicts(with_card, 1)["/step"] == "regressed"


def test_copies_do_not_hide_a_renamed_and_slower_kernel(with_card):
    night(with_card, upload_ns=2_000_000, gemm=(100_000, 256))
    night(with_card, upload_ns=2_000_000, gemm_v2=(106_000, 256))
    found = verdicts(with_card, 1)
    assert found["/kernels"] == "regressed" != found[""]


def sizes_trace(*problems, block=32):
    """Each problem is a grid and its nanoseconds."""
    lines = ["N 0 gemm"]
    for call, (grid, time) in enumerate(problems, 1):
        start = call * 10**7
        lines += [f"L 0 {call}", f"K {call} {start} {start + time} 0 {grid} 1 1 {block} 1 1 8 0 0"]
    return "\n".join([*lines, ".\n"])


@pytest.mark.parametrize("smaller", [[], [(1, 50_000)]])
def test_a_dropped_size_does_not_hide_that_another_got_slower(with_card, smaller):
    commit_trace(with_card, sizes_trace(*smaller, (2, 100_000), (4, 900_000)))
    commit_trace(with_card, sizes_trace(*smaller, (2, 115_000)))
    for command in (("ab", "--baseline=HEAD~1"), ("compare", "--baseline=main")):
        [finding] = with_card.json(*command, expect=1)["findings"]
        [row] = finding["cases"]
        assert row["change"] == pytest.approx(0.15)


def test_a_dropped_size_or_a_larger_tile_passes_if_nothing_is_slower(with_card):
    sizes = [(1, 50_000), (2, 100_000), (4, 300_000)]
    commit_trace(with_card, sizes_trace(*sizes, (8, 900_000)))
    commit_trace(with_card, sizes_trace(*sizes))
    assert verdicts(with_card, 0)["/kernel/gemm/grid=4"] == "unchanged"
    commit_trace(with_card, sizes_trace((1, 50_000), (2, 100_000), (3, 280_000), block=64))
    assert verdicts(with_card, 0)["/kernel/gemm/grid=3"] == "improved"


def test_grids_that_differ_between_processes_get_a_note(with_card):
    script = REPLAY + "if os.path.exists('later'): os.rename('later', 'trace')\n"
    with_card.write("train.py", script)
    with_card.write("trace", sizes_trace((2, 50_000), (4, 100_000)))
    with_card.write("later", sizes_trace((3, 50_000), (4, 100_000)))
    ran = with_card.perfcheck("run", "--read=trace", "--rounds=1", sys.executable, "--", "train.py")
    assert "some have fewer rounds" in " ".join((ran.stdout + ran.stderr).split())
    assert "train.py/kernel/gemm/grid=4" in stored_runs(with_card)[0]["cases"]


def test_other_picks_are_another_method(with_card):
    night(with_card, softmax=(50_000, 256), gemm=(900_000, 128))
    config = (with_card.path / "perfcheck.toml").read_text()
    with_card.commit({"perfcheck.toml": config + 'kernels = ["softmax"]'})
    with_card.perfcheck("run", "--rounds", "3")
    assert "improved" not in verdicts(with_card, None).values()


def test_a_crash_fails_a_kernel_too(with_card):
    night(with_card, softmax=(50_000, 256))
    with_card.write("train.py", REPLAY + "os.mkdir('only_once')")
    with_card.perfcheck("run", "--filter", "kernel/", expect=1)


def test_a_script_on_the_command_line_names_its_cases(with_card):
    with_card.write("train.py", REPLAY)
    shutil.copy(RECORDED / "graph/process-1", with_card.path / "trace")
    with_card.perfcheck("run", "--read", "trace", "--rounds=1", sys.executable, "--", "train.py")
    assert "train.py/replay" in stored_runs(with_card)[0]["cases"]


def test_a_baseline_executable_has_the_candidates_names(with_card):
    for name, time in (("old", 50_000), ("new", 60_000)):
        with_card.write(f"{name}.trace", "".join(trace_of({"k": (time, 32)})))
        copy = f'#!/bin/sh\ncp {name}.trace "$PERFCHECK_TRACE_FOLDER"\n'
        with_card.write(name, copy).chmod(0o755)
    comparison = with_card.json("ab", "--read=trace", "new", "--baseline-exe", "old", expect=1)
    assert {row["verdict"] for row in comparison["cases"] if row["metric"] == "time"} == {
        "regressed"
    }
    assert "--read trace" in comparison["cases"][0]["next_step"]


def test_what_cannot_be_traced_gives_no_time(with_card):
    trace = ("run", "--read", "trace", "true")
    assert "no work" in " ".join(with_card.perfcheck(*trace, expect=1).stdout.split())
    refused = with_card.perfcheck(*trace, env={"CUDA_INJECTION64_PATH": "nsys.so"}, expect=2)
    assert "another profiler" in refused.stderr
    assert "no host cases" in run_on_host(with_card, *trace[1:], expect=2).stderr


def test_the_tracer_says_when_cupti_is_missing_or_refuses(with_card):
    start = (
        "import ctypes, os; ctypes.CDLL(os.environ['CUDA_INJECTION64_PATH']).InitializeInjection()"
    )
    told = with_card.perfcheck("run", "--read=trace", sys.executable, "--", "-c", start, expect=1)
    assert "CUPTI" in told.stdout


def test_a_million_launches_are_read_in_bounded_memory(with_card):
    with_card.write("train.py", REPLAY)
    with_card.write("perfcheck.toml", example("guides/any-program.md", "Tracing", "toml"))
    with open(with_card.path / "trace", "w") as file:
        file.writelines(trace_of({name: (2000, 32) for name in "abcd"}, 250_000))
    process = subprocess.Popen([PERFCHECK, "try"], cwd=with_card.path, env=with_card.env)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0 and usage.ru_maxrss < 100 * 1024
