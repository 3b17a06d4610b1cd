import os
import shutil
import signal
import subprocess
import time

import pytest

from harness.cases import run_on_host, statuses, steered, stored_runs
from sandbox import PERFCHECK, TEST_PROGRAMS


def start_run(sandbox, *arguments):
    command = [PERFCHECK, "run", "--device", "host", *arguments]
    return subprocess.Popen(
        command, cwd=sandbox.path, env=sandbox.env, stderr=subprocess.PIPE, text=True
    )


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(executable):
    return subprocess.run(["pgrep", "-f", f"^{executable}"], capture_output=True).returncode == 0


def hanging_in_round_two(sandbox):
    """A benchmark whose third start (listing, round one, round two) hangs, and a test for that."""
    real = steered(sandbox, ["a spin"], "real")
    script = sandbox.write(
        "bench",
        "#!/bin/sh\necho >> starts\n"
        'if [ "$(wc -l < starts)" = 3 ]; then echo a hang > real.cases; : > hanging; fi\n'
        f'exec {real} "$@"\n',
    )
    script.chmod(0o755)
    return script, lambda: (sandbox.path / "hanging").exists() and is_running(real)


def test_a_daemon_and_its_children_end_with_the_round(repo):
    sleeper = shutil.copy(shutil.which("sleep"), repo.path / "sleeper")
    script = repo.write(
        "forks",
        f"#!/bin/sh\nsetsid sh -c '{sleeper} 60 & : >started; {sleeper} 60' &\n"
        f'until rm started; do :; done 2>/dev/null\nexec {steered(repo, ["a spin"])} "$@"\n',
    )
    script.chmod(0o755)
    run_on_host(repo, script)
    assert not is_running(sleeper)


@pytest.mark.parametrize("flood", ["yes", "yes >&2", "cat /dev/zero", "seq 300000"])
def test_an_endless_listing_names_the_limit(repo, flood):
    script = repo.write("flood", f"#!/bin/sh\nexec {flood}\n")
    script.chmod(0o755)
    assert "limit of 16 MiB or 200000 lines" in run_on_host(repo, script, expect=2).stderr


def test_too_many_shards_name_the_limit(repo):
    refusal = run_on_host(repo, steered(repo, ["a spin"]), "--shard", "1/10001", expect=2)
    assert "limit of 10000" in refusal.stderr
    run = '{"type":"run","perfcheck_format":1,"id":"s","shard":[1,2000000000]}\n'
    records = repo.write("runs.jsonl", run + '{"type":"end","cases":0}\n')
    assert "limit is 10000" in repo.perfcheck("import", records, expect=2).stderr


def test_broken_cases_fail_and_the_others_still_run(repo):
    broken = {"crash": "signal 6", "hang": "timed out", "wrong": "wrong result", "throw": "set-up"}
    lines = [f"{how} {how}" for how in [*broken, "skip", "spin"]]
    run_on_host(repo, steered(repo, lines), "--timeout", "3s", expect=1)
    [run] = stored_runs(repo)
    assert statuses(run) == dict.fromkeys(broken, "failed") | {"skip": "skipped", "spin": "ok"}
    for name, cause in broken.items():
        assert cause in run["cases"][name]["message"]
        assert run["cases"][name]["rounds"] == []
    assert len(run["cases"]["spin"]["rounds"]) == 2


@pytest.mark.parametrize("how", ["crash", "error"])
def test_a_plain_benchmark_has_the_same_isolation(repo, how):
    run_on_host(repo, TEST_PROGRAMS / "plain_benchmark", expect=1, env={"MISBEHAVE": how})
    assert statuses(stored_runs(repo)[0]) == {"copy<int>/5": "ok", "fill/70": "ok", "odd": "failed"}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_keeps_what_was_finished_and_leaves_no_child(repo, stop):
    bench, is_hanging = hanging_in_round_two(repo)
    process = start_run(repo, bench)
    wait_until(is_hanging)
    process.send_signal(stop)
    assert process.wait() == 128 + stop
    assert not is_hanging()
    [run] = stored_runs(repo)
    assert not run["finished"]
    assert len(run["cases"]["a"]["rounds"]) == 1


@pytest.mark.parametrize("change", ["", "a commit", "the executable", "its data"])
def test_a_resumed_run_takes_over_the_rounds_of_the_same_code_alone(repo, change):
    real = steered(repo, ["a spin"], "real")
    # The third start is the second round.
    stop = '[ "$(wc -l <starts.log)" != 3 ] || { kill -TERM $PPID; sleep 9; }'
    bench = repo.write("bench", f'#!/bin/sh\necho >>starts.log\n{stop}\nexec {real} "$@"\n')
    bench.chmod(0o755)
    repo.commit({".gitignore": "bench\nreal*\n*.log\n"})
    assert "--resume" in run_on_host(repo, "bench", rounds=3, expect=143).stderr
    if change == "a commit":
        repo.commit()
    elif change == "its data":
        repo.write("real.cases", "a wrong 300")
    elif change:
        repo.write("bench", bench.read_text() + "\n")
    run_on_host(repo, "bench", "--resume", rounds=3)
    first, second = (run["cases"]["a"]["rounds"] for run in stored_runs(repo))
    assert [each["index"] for each in second] == [0, 1, 2]
    assert (second[:1] == first) == (change in ("", "its data"))
    assert ("real.cases" in stored_runs(repo)[1].get("disturbance", "")) == (change == "its data")


def test_a_rebuild_disturbs_the_run(repo):
    real = steered(repo, ["a spin"], "real")
    repo.write("bench", f'#!/bin/sh\necho >> "$0"\nexec {real} "$@"\n').chmod(0o755)
    run_on_host(repo, "bench")
    assert stored_runs(repo)[0]["disturbance"] == "a rebuild of bench during the run"


def test_a_crash_after_the_last_case_is_told(repo):
    real = steered(repo, ["a spin"], "real")
    script = f'#!/bin/sh\n{real} "$@"\n[ -z "$PERFCHECK_PLAN" ] || kill -SEGV $$\n'
    repo.write("bench", script).chmod(0o755)
    assert "after its last case, bench was killed" in run_on_host(repo, "bench").stdout


def killed_while_a_wrapper_waits(repo, with_its_guard):
    """Returns the program that the wrapper started: in its group, in another, and as a daemon."""
    sleeper = shutil.copy(shutil.which("sleep"), repo.path / "sleeper")
    starts = ["timeout 60", "setsid", "" if with_its_guard else "env -i"]
    lines = "".join(f"{start} {sleeper} 60 &\n" for start in starts)
    script = repo.write("wrapper", f"#!/bin/sh\ntrap '' TERM\n{lines}wait\n")
    script.chmod(0o755)
    with start_run(repo, script) as run:
        count = ("pgrep", "--count", "-f", f"^{sleeper}")
        wait_until(lambda: repo.call(*count, expect=None).stdout == "3\n")
        if with_its_guard:
            guard = repo.call("pgrep", "--parent", run.pid, "orphan-guard").stdout
            os.kill(int(guard), signal.SIGKILL)
        run.kill()
    return sleeper


def test_a_kill_ends_all_that_a_wrapper_started(repo):
    sleeper = killed_while_a_wrapper_waits(repo, with_its_guard=False)
    wait_until(lambda: not is_running(sleeper), seconds=30)


def test_the_next_run_ends_what_a_killed_guard_left(repo):
    sleeper = killed_while_a_wrapper_waits(repo, with_its_guard=True)
    assert is_running(sleeper)
    run_on_host(repo, steered(repo, ["a spin"]))
    assert not is_running(sleeper)


def test_runs_take_turns_even_after_a_kill(repo):
    bench, is_hanging = hanging_in_round_two(repo)
    first = start_run(repo, bench)
    wait_until(is_hanging)
    second = start_run(repo, steered(repo, ["b spin"], "other"), "--rounds", "1")
    assert "waiting for another run" in second.stderr.readline()
    first.kill()
    assert second.wait() == 0
    wait_until(lambda: not is_hanging())
    assert [list(run["cases"]) for run in stored_runs(repo)] == [["b"]]
