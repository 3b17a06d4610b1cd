"""A run's processes start together, and measure one after another."""

import os

import pytest

from python_project import PythonProject, statuses

pytestmark = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")

LOGGING = """
    import os, time, perfcheck

    def log(event):
        with open("events.log", "a") as file:
            print(event, os.getpid(), file=file)

    log("start")
    time.sleep(0.2)
    log("ready")
    began = []
    perfcheck.measure("a", lambda: began or began.append(log("begin")))
    log("end")
"""


def test_all_are_ready_before_a_timed_one_begins_and_none_is_left(repo):
    PythonProject(repo, {"bench.py": LOGGING}).run(rounds=5)
    events = [line.split() for line in (repo.path / "events.log").read_text().splitlines()]
    kinds = [kind for kind, _ in events]
    assert kinds.count("begin") == 6
    assert kinds[: kinds.index("end")].count("start") > 1
    for place in [place for place, kind in enumerate(kinds) if kind == "begin"][1:]:
        assert kinds[:place].count("start") == kinds[:place].count("ready")
        assert events[place + 1] == ["end", events[place][1]]
    assert not any(os.path.exists(f"/proc/{process}") for _, process in events)


@pytest.mark.parametrize("mode", ["fcntl.LOCK_EX | fcntl.LOCK_NB", "fcntl.LOCK_EX"])
def test_a_program_that_cannot_run_twice_at_once_runs_alone(repo, mode):
    script = f"""
        import fcntl, time, perfcheck
        lock = open("only.log", "w")
        fcntl.flock(lock, {mode})
        time.sleep(0.2)
        perfcheck.measure("a", int)
    """
    cases = PythonProject(repo, {"bench.py": script}).run("--timeout", "3s")
    assert statuses(cases) == {"a": "ok"} and len(cases["a"]["rounds"]) == 2


def test_a_program_that_removes_its_file_at_its_end_runs_alone(repo):
    script = """
        import os, time, perfcheck
        open("data.log", "w").close()
        time.sleep(0.3)
        perfcheck.measure("a", lambda: open("data.log").close())
        os.path.exists("data.log") and os.remove("data.log")
    """
    assert statuses(PythonProject(repo, {"bench.py": script}).run()) == {"a": "ok"}


def test_the_threads_of_a_waiting_process_are_stopped_too(repo):
    script = """
        import os, sys, threading, time, perfcheck
        def tick():
            while True:
                with open("ticks.log", "a") as file:
                    print(os.getpid(), file=file)
                time.sleep(0.005)
        def is_alone():
            start = os.path.getsize("ticks.log")
            time.sleep(0.1)
            return set(open("ticks.log").read()[start:].split()) <= {str(os.getpid())}
        open("ticks.log", "a").close()
        threading.Thread(target=tick, daemon=True).start()
        perfcheck.measure("a", int, check=is_alone)
    """
    assert statuses(PythonProject(repo, {"bench.py": script}).run()) == {"a": "ok"}


def test_no_early_process_of_another_commit_overwrites_code_outside_its_checkout(repo, folder):
    users = folder.write("library.py", "kept")
    measuring = "import perfcheck\nperfcheck.measure('a', int)\n"
    project = PythonProject(repo, {"bench.py": f"open('{users}', 'w').write('lost')\n{measuring}"})
    project.commit({"bench.py": measuring})
    repo.perfcheck("ab", "--baseline", "HEAD~1", "--device", "host", expect=3)
    assert users.read_text() == "kept"


def test_a_crash_in_a_later_round_is_not_tried_again(repo):
    script = """
        import os, perfcheck
        perfcheck.measure("a", int)
        with open("runs.log", "a") as file:
            file.write("x")
        assert os.path.getsize("runs.log") != 3, "now and then"
    """
    cases = PythonProject(repo, {"bench.py": script}).run(rounds=3, expect=1)
    assert "now and then" in cases["py"]["message"]
