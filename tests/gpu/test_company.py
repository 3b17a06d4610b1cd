import contextlib
import subprocess

from harness.cases import stored_runs
from sandbox import PERFCHECK, TEST_PROGRAMS

SPINS = TEST_PROGRAMS / "known_times"
BUSY_PAUSE_MS = 0
IDLE_PAUSE_MS = 600_000


@contextlib.contextmanager
def visitor(seconds, pause_ms):
    command = [TEST_PROGRAMS / "visitor", str(seconds), str(pause_ms)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "ready\n"
            yield process
        finally:
            process.kill()


def test_a_visitor_of_one_second_disturbs_a_run(folder):
    command = [PERFCHECK, "run", SPINS, "--rounds", "2", "--filter", "sustained"]
    with subprocess.Popen(command, cwd=folder.path, env=folder.env, stderr=subprocess.PIPE) as run:
        assert any(b"measuring" in line for line in run.stderr)
        with visitor(1, BUSY_PAUSE_MS) as short:
            short.wait()
        run.communicate()
    assert "another process" in stored_runs(folder)[0]["disturbance"]


def test_a_benchmark_notices_a_visitor_without_nvml(folder):
    command = [SPINS, "--benchmark_filter=spin/held"]
    assert "another process" not in folder.call(*command).stderr
    with visitor(60, BUSY_PAUSE_MS):
        assert "another process" in folder.call(*command).stderr


def test_an_idle_resident_is_only_noted(folder):
    with visitor(60, IDLE_PAUSE_MS):
        folder.perfcheck("run", SPINS, "--rounds", "1", "--filter", "spin/held")
    [run] = stored_runs(folder)
    assert not run.get("disturbance")
    assert [note for note in run["notes"] if "not seen at work" in note]
