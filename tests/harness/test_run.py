import os

import pytest

from harness.cases import run_on_host, runs_in, statuses, steered, stored_runs
from sandbox import TEST_PROGRAMS

PLAIN = TEST_PROGRAMS / "plain_benchmark"
NO_GPU = {"CUDA_VISIBLE_DEVICES": "-1"}


def test_a_run_is_stored_with_its_keys(repo):
    repo.commit({".gitignore": "bench*"})
    result = repo.perfcheck("run", "--device", "host", steered(repo, ["a spin 50"]))
    [run] = stored_runs(repo)
    assert (run["commit"], run["branch"]) == (repo.git("rev-parse", "HEAD"), "main")
    assert run["finished"] and not run["dirty"]
    assert {"host", "compiler"} <= set(run["environment"])
    assert "bench" in run["binaries"]
    assert any(name.startswith("libbenchmark") for name in run["binaries"])
    rounds = run["cases"]["a"]["rounds"]
    assert len(rounds) >= 6 and [one["index"] for one in rounds] == list(range(len(rounds)))
    assert all(len(one["samples_ns"]) == one["count"] for one in rounds)
    assert min(min(one["samples_ns"]) for one in rounds) >= 50_000
    assert "\x1b" not in result.stdout + result.stderr and "bundled" not in result.stderr
    assert ".perfcheck" not in repo.git("status", "--porcelain")


def test_uncommitted_changes_mark_the_run(repo):
    repo.commit({"kernel.cu": "old"})
    repo.write("kernel.cu", "new")
    run_on_host(repo, steered(repo, ["a spin"]))
    assert stored_runs(repo)[0]["dirty"]


def test_the_bundled_suite_measures_its_cpu_references(repo):
    told = run_on_host(repo, rounds=1).stderr
    assert "measures the bundled suite" in told and "perfcheck init" in told
    assert statuses(stored_runs(repo)[0]) == dict.fromkeys(
        ["add/cpu/2097152", "dot/cpu/33792", "sum/cpu/20000000"], "ok"
    )


def test_no_gpu_is_an_error_and_never_a_host_run(repo):
    result = repo.perfcheck("run", expect=2, env=NO_GPU)
    assert "no usable GPU" in result.stderr and "--device host" in result.stderr
    assert not (repo.path / ".perfcheck").exists()


def test_the_build_comes_first_and_its_failure_stops_the_run(repo):
    steered(repo, ["stale spin"])
    config = 'benchmarks = ["bench"]\nbuild = "{}"\n'
    repo.commit({"perfcheck.toml": config.format("echo fresh spin > bench.cases")})
    run_on_host(repo)
    repo.commit({"perfcheck.toml": config.format("false")})
    assert "build command" in run_on_host(repo, expect=2).stderr
    assert [list(run["cases"]) for run in stored_runs(repo)] == [["fresh"]]


def test_a_filter_selects_and_must_match(repo):
    bench = steered(repo, ["add/1 spin", "sum/1 spin"])
    run_on_host(repo, bench, "--filter", "^sum")
    assert "matches none" in run_on_host(repo, bench, "--filter", "dot", expect=2).stderr
    run_on_host(repo, bench, "--filter", "(", expect=2)
    [run] = stored_runs(repo)
    assert (list(run["cases"]), run["unselected_cases"]) == (["sum/1"], ["add/1"])


def test_shards_cover_each_case_once(repo):
    names = [f"case/{number}" for number in range(9)]
    bench = steered(repo, [f"{name} spin" for name in names])
    measured = []
    for index in (1, 2, 3):
        run_on_host(repo, bench, "--shard", f"{index}/3", "--output", "shard.jsonl", rounds=1)
        measured += runs_in((repo.path / "shard.jsonl").read_text())[0]["cases"]
    assert sorted(measured) == names
    assert not (repo.path / ".perfcheck").exists()


def shards_of(repo, bench, *flags):
    for index in (1, 2):
        run_on_host(repo, bench, "--shard", f"{index}/2", *flags, rounds=1)
    return [list(run["cases"]) for run in stored_runs(repo)[-2:]]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_shards_split_the_time_and_a_new_case_is_in_one(repo, line_end):
    bench = steered(repo, [f"{name} spin" for name in "abcdn"])
    lines = ["1\tbench\td", "1\tbench\tb", "", "3\tbench\ta", "1\tbench\tc"]
    repo.write(".perfcheck/shard-times.tsv", "\ufeff" + line_end.join(lines))
    first, second = shards_of(repo, bench)
    assert sorted(first + second) == list("abcdn")
    assert set(first) - {"n"} == {"a"}
    repo.write(".perfcheck/shard-times.tsv", "1\tbench\ta\n1,5\tbench\tb\n")
    assert "shard-times.tsv, line 2" in run_on_host(repo, bench, "--shard=1/2", expect=2).stderr


def test_each_case_is_charged_its_own_set_up(repo):
    bench = steered(repo, ["a spin", "b slow 100000"])
    run_on_host(repo, bench, "--times", "times.tsv")
    rows = [line.split("\t") for line in (repo.path / "times.tsv").read_text().splitlines()]
    assert [row[1:] for row in rows] == [["bench", "a"], ["bench", "b"]]
    assert float(rows[1][0]) >= 0.1  # of 0.2 s: the runner polls, and may see a case begin late


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="one core starts no company")
@pytest.mark.parametrize("main", ["", "writes", "alarm", "thread"])
def test_later_rounds_start_together_unless_main_has_done_more(with_card, main):
    with_card.perfcheck("run", steered(with_card, ["a turn", f"state {main}"]), "--rounds=4")
    rounds = stored_runs(with_card)[0]["cases"]["a"]["rounds"]
    assert [each["counters"]["waited"] for each in rounds] == [0] + [not main] * 3


@pytest.mark.parametrize(
    ("stalls", "arguments", "level_ns", "short"),
    [
        ("1/99999", [], 0.5e6, [False] * 3 + [True] * 2),
        ("1/99999", ["--benchmark_min_time=0.3"], 0.5e6, [False] * 5),
        ("3/99999", [], 0.5e6, [False] * 5),
        ("0/200", [], 1e6, [False] * 5),
    ],
)
def test_google_benchmark_has_short_rounds_while_they_agree_with_its_own_rule(
    repo, stalls, arguments, level_ns, short
):
    run_on_host(repo, PLAIN, "--", *arguments, rounds=5, env={"STALLS": stalls})
    case = stored_runs(repo)[0]["cases"]["stalls"]
    assert (case["method"], case["median_ns"]) == ("gbench", pytest.approx(level_ns, rel=0.1))
    assert [each["counters"]["calls"] < 200 for each in case["rounds"]] == short


@pytest.mark.parametrize(
    ("stalls", "config"),
    [("1/99999", '[[counter]]\nname = "calls"\nbetter = "lower"'), ("0/1", "")],
    ids=["a gated counter", "long calls"],
)
def test_google_benchmark_keeps_its_own_rule_for(repo, stalls, config):
    repo.commit({"perfcheck.toml": config})
    run_on_host(repo, PLAIN, rounds=4, env={"STALLS": stalls})
    rounds = stored_runs(repo)[0]["cases"]["stalls"]["rounds"]
    assert len(rounds) == 4 and len({each["counters"]["calls"] for each in rounds}) == 1


def test_a_stall_that_the_first_round_lacks_keeps_google_benchmarks_own_rule(repo):
    script = repo.write(
        "bench",
        '#!/bin/sh\ncase "$*" in *out_format*) echo >>rounds;; esac\n'
        'export STALLS=1/99999; [ "$(wc -l <rounds)" = 2 ] && STALLS=0/200\n'
        f'exec {PLAIN} "$@"\n',
    )
    script.chmod(0o755)
    repo.write("rounds", "")
    run_on_host(repo, script, rounds=5)
    rounds = stored_runs(repo)[0]["cases"]["stalls"]["rounds"]
    assert [each["iqm_ns"] > 0.9e6 for each in rounds] == [False, True, False, False, False]
    assert all(each["counters"]["calls"] > 200 for each in rounds)


@pytest.mark.parametrize("flag", ["--shard=0/2", "--shard=3/2", "--shard=2", "--timeout=0s"])
def test_bad_flags_are_named(repo, flag):
    assert flag.split("=")[0] in run_on_host(repo, flag, expect=2).stderr


@pytest.mark.parametrize("argument", ["--help", "--benchmark_list_tests", "--benchmark_filter=zz"])
def test_arguments_that_measure_nothing_store_nothing(repo, argument):
    assert (
        "argument" in run_on_host(repo, steered(repo, ["a spin"]), "--", argument, expect=2).stderr
    )
    assert not (repo.path / ".perfcheck").exists()


def test_two_executables_may_not_share_a_name(repo):
    both = [steered(repo, ["same spin"], name) for name in ("one", "two")]
    assert "prefix" in run_on_host(repo, *both, expect=2).stderr


def test_a_plain_benchmark_runs_in_rounds_with_its_arguments(repo):
    run_on_host(repo, PLAIN, "--", "--benchmark_repetitions=3")
    cases = stored_runs(repo)[0]["cases"]
    assert {name: case["median_ns"] for name, case in cases.items()} == pytest.approx(
        {"copy<int>/5": 5_000, "fill/70": 70_000}
    )
    assert [one["count"] for one in cases["fill/70"]["rounds"]] == [3, 3]


def test_doctor_tells_a_fit_node_from_a_broken_one(repo):
    assert repo.json("doctor", "--device", "host")["fit"]
    assert "no usable GPU" in repo.perfcheck("doctor", expect=2, env=NO_GPU).stdout
    assert not (repo.path / ".perfcheck").exists()
    repo.write("junk.db", "not a database" * 100)
    findings = repo.json("doctor", "--device", "host", "--db", "junk.db", expect=2)["findings"]
    assert [found["subject"] for found in findings if found["state"] == "broken"] == ["database"]
