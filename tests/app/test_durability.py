"""Whatever happens, the database holds every acknowledged run, and no part of any other."""

import os
import random
import shutil
import subprocess
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest
from stored_results import default_database, exported_runs, listed_runs, run_records, sql

from sandbox import PERFCHECK, TEST_PROGRAMS

KILLS = 200  # of each of the two commands
RUN = ("run", "--device", "host", "--rounds", "2", TEST_PROGRAMS / "steered_cases")


def seconds_of(action):
    start = time.monotonic()
    action()
    return time.monotonic() - start


class Killer:
    """Starts commands and kills them: half at any moment, half soon after their write begins."""

    def __init__(self, sandbox, usual_seconds):
        self.sandbox = sandbox
        self.usual_seconds = usual_seconds
        self.journal = default_database(sandbox).with_name("results.db-journal")
        self.random = random.Random(1)
        self.kills = 0
        self.kills_within_a_write = 0

    def acknowledged(self, *arguments):
        process = subprocess.Popen(
            [PERFCHECK, *arguments],
            cwd=self.sandbox.path,
            env=self.sandbox.env | {"TMPDIR": str(self.sandbox.path)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        if self.random.random() < 0.5:
            moment = time.monotonic() + self.random.uniform(0, 1.2 * self.usual_seconds)
            while process.poll() is None and time.monotonic() < moment:
                time.sleep(0.001)
        else:
            while process.poll() is None and not self.journal.exists():
                time.sleep(0.0002)
            time.sleep(0.02 * self.random.random() ** 4)
        process.kill()
        assert process.wait() in (0, -9)
        self.kills += process.returncode != 0
        if self.journal.exists():
            self.kills_within_a_write += 1
            # A reader must be able to pick up after the kill, with no writer's help.
            self.sandbox.perfcheck("list", "runs")
            self.journal.unlink(missing_ok=True)  # one that was never synced is ignored
        assert sql(default_database(self.sandbox), "PRAGMA integrity_check") == [("ok",)]
        return process.returncode == 0


def test_kill_9_of_import(folder):
    def two_runs(name):
        text = "".join(run_records(f"{name}-{half}", cases=20, samples=30) for half in "ab")
        return folder.write("next.jsonl", text)

    killer = Killer(folder, seconds_of(lambda: folder.perfcheck("import", two_runs("first"))))
    acknowledged = ["first"]
    for number in range(100 * KILLS):
        if killer.acknowledged("import", two_runs(number)):
            acknowledged.append(number)
        if killer.kills >= KILLS and killer.kills_within_a_write > 0:
            break
    assert killer.kills >= KILLS and killer.kills_within_a_write > 0

    runs = exported_runs(folder)
    ids = {run["id"] for run in runs}
    assert ids >= {f"{name}-a" for name in acknowledged}
    assert ids == {run_id[:-1] + half for run_id in ids for half in "ab"}
    assert len(runs[0]["cases"]) == 20 and all(run["cases"] == runs[0]["cases"] for run in runs)


def test_kill_9_of_run(folder):
    killer = Killer(folder, seconds_of(lambda: folder.perfcheck(*RUN, "--branch", "first")))
    acknowledged = {"first"}
    for number in map(str, range(100 * KILLS)):
        if killer.acknowledged(*RUN, "--branch", number):
            acknowledged.add(number)
        if killer.kills >= KILLS and killer.kills_within_a_write > 0:
            break
    assert killer.kills >= KILLS and killer.kills_within_a_write > 0

    finished = [run for run in exported_runs(folder) if run["finished"]]
    assert {run["branch"] for run in finished} >= acknowledged
    for run in finished:
        assert [case["name"] for case in run["cases"]] == ["spin/long", "spin/short"]
        for case in run["cases"]:
            assert case["rounds"]
            assert all(len(each["samples_ns"]) == each["count"] > 0 for each in case["rounds"])


def test_sixteen_writers_and_a_reader_all_succeed(folder):
    def write(writer):
        for turn in range(3):
            name = f"{writer}-{turn}"
            # Each brings a case of its own, so that the list of series grows under the reader.
            records = run_records(name, cases=10).replace("case/0", name)
            folder.perfcheck("import", folder.write(f"{name}.jsonl", records))

    with ThreadPoolExecutor(16) as pool:
        writers = [pool.submit(write, writer) for writer in range(16)]
        while not all(writer.done() for writer in writers):
            listing = folder.json("list")
            assert sum(case["runs"] for case in listing["cases"]) == 10 * len(listing["runs"])
        for writer in writers:
            writer.result()
    assert len(exported_runs(folder)) == 48


@pytest.fixture
def one_run(folder):
    folder.perfcheck("import", folder.write("old.jsonl", run_records("old")))
    folder.write("new.jsonl", run_records("new", cases=100, samples=1000))
    return folder


# The last is more than SQLite's cache holds, so that the write fails before the commit.
@pytest.mark.parametrize("limit_bytes, samples", [(512, 100), (200_000, 1000), (200_000, 6000)])
def test_a_full_disk_changes_nothing(one_run, limit_bytes, samples):
    one_run.write("new.jsonl", run_records("new", cases=100, samples=samples))
    before = default_database(one_run).read_bytes()
    limited = ("prlimit", f"--fsize={limit_bytes}", PERFCHECK)
    message = one_run.call(*limited, "import", "new.jsonl", expect=2).stderr
    assert "results.db" in message and "full" in message
    assert default_database(one_run).read_bytes() == before
    assert [run["id"] for run in listed_runs(one_run)] == ["old"]


def test_a_full_file_system_changes_nothing(one_run):
    (one_run.path / "small").mkdir()
    privately = ("unshare", "--map-root-user", "--mount", "sh", "-c")
    mount = "mount -t tmpfs -o size=200k none small"
    if one_run.call(*privately, mount, expect=None).returncode != 0:
        pytest.skip("a private file system cannot be mounted here")
    script = f"""{mount} && cp .perfcheck/results.db small
        "$0" import new.jsonl --db small/results.db; status=$?; cp -r small after; exit $status"""
    assert "disk is full" in one_run.call(*privately, script, PERFCHECK, expect=2).stderr
    after = [file.read_bytes() for file in (one_run.path / "after").iterdir()]
    assert after == [default_database(one_run).read_bytes()]


@pytest.mark.parametrize(
    "auto_vacuum, runs, samples",  # older files have FULL
    [("FULL", 8, 200_000), ("INCREMENTAL", 1500, 100)],
)
def test_prune_frees_a_file_system_that_has_no_byte_left(folder, auto_vacuum, runs, samples):
    (folder.path / "small").mkdir()
    privately = ("unshare", "--map-root-user", "--mount", "sh", "-ec")
    mount = "mount -t tmpfs -o size=12m none small"
    if folder.call(*privately, mount, expect=None).returncode != 0:
        pytest.skip("a private file system cannot be mounted here")
    folder.write(
        "runs.jsonl", "".join(run_records(f"r{n % 7}-{n}", 1, samples) for n in range(runs))
    )
    folder.perfcheck("import", "runs.jsonl")
    sql(default_database(folder), f"PRAGMA auto_vacuum = {auto_vacuum}")
    whole_bytes = default_database(folder).stat().st_size
    summaries = folder.perfcheck("export", "--format=csv").stdout
    script = f"""{mount}; cp .perfcheck/results.db small; export PERFCHECK_DB=small/results.db
        "$0" import runs.jsonl; cat /dev/zero > small/filler || true
        "$0" prune; cp small/results.db .perfcheck"""
    pruned = folder.call(*privately, script, PERFCHECK)
    assert "No space left" in pruned.stderr and f"of {runs} runs" in pruned.stdout
    assert default_database(folder).stat().st_size < whole_bytes - 3 * runs * samples
    assert folder.perfcheck("export", "--format=csv").stdout == summaries


def test_a_full_disk_keeps_the_last_export(one_run):
    backup = one_run.write("backups/all.jsonl", "yesterday's")
    one_run.call("prlimit", "--fsize=100", PERFCHECK, "export", "--output", backup, expect=2)
    assert [file.read_text() for file in backup.parent.iterdir()] == ["yesterday's"]
    assert "No space" in one_run.perfcheck("export", "--output", "/dev/full", expect=2).stderr


@pytest.mark.parametrize("folder_mode, file_mode", [(0o555, 0o644), (0o755, 0o444), (0o555, 0o444)])
def test_a_read_only_database_is_read_and_not_written(one_run, folder_mode, file_mode):
    # Root gives up its right to ignore permissions.
    rights = "-dac_override"
    drop = ("setpriv", f"--bounding-set={rights}", f"--inh-caps={rights}")
    as_user = drop if os.geteuid() == 0 else ()
    if one_run.call(*as_user, "true", expect=None).returncode != 0:
        pytest.skip("root cannot be made to obey permissions here")
    database = default_database(one_run)
    before = database.read_bytes()
    database.chmod(file_mode)
    database.parent.chmod(folder_mode)
    for command in (["list"], ["export"], ["history"], ["prune", "--dry-run"]):
        assert one_run.call(*as_user, PERFCHECK, *command).stdout
    compare = ("compare", "--baseline", "c", "--candidate", "c")
    assert "no baseline" in one_run.call(*as_user, PERFCHECK, *compare, expect=3).stdout.lower()
    for command in (["import", "new.jsonl"], ["prune"], ["exclude", "--run=old", "--reason=r"]):
        assert "read-only" in one_run.call(*as_user, PERFCHECK, *command, expect=2).stderr
    database.parent.chmod(0o755)
    assert database.read_bytes() == before


@pytest.mark.parametrize("cause", ["damaged", "another program's"])
def test_a_file_that_is_no_sound_database_is_left_alone(one_run, cause):
    wrong = one_run.path / "wrong.db"
    if cause == "damaged":
        wrong.write_bytes(default_database(one_run).read_bytes()[:10_000])
    else:
        sql(wrong, "CREATE TABLE bookmarks (address)")
    before = wrong.read_bytes()
    for command in (
        ["import", "new.jsonl", "--db"],
        ["prune", "--db"],
        ["list", "--db"],
        ["import"],
    ):
        message = one_run.perfcheck(*command, wrong, expect=2).stderr
        assert "wrong.db" in message and cause in message
    assert wrong.read_bytes() == before
    assert len(listed_runs(one_run)) == 1


@pytest.mark.parametrize("cause", ["damaged", "another program's", "newer"])
def test_run_refuses_an_unusable_database_before_it_builds(one_run, cause):
    database = default_database(one_run)
    if cause == "damaged":  # in a page that opening the file does not read
        [(page,)] = sql(database, "SELECT rootpage FROM sqlite_master WHERE name = 'samples'")
        [(size,)] = sql(database, "PRAGMA page_size")
        with database.open("r+b") as file:
            file.seek((page - 1) * size)
            file.write(b"\xff" * 8)
    else:
        sql(
            database,
            "PRAGMA user_version = 99" if cause == "newer" else "PRAGMA application_id = 1",
        )
    one_run.write("perfcheck.toml", 'build = "touch built"\n')
    before = database.read_bytes(), set(one_run.path.rglob("*"))
    assert cause in one_run.perfcheck(*RUN, expect=2).stderr
    assert (database.read_bytes(), set(one_run.path.rglob("*"))) == before
    one_run.perfcheck(*RUN, "--output", "shard.jsonl")


def test_results_that_cannot_be_stored_are_left_in_a_file(one_run):
    program = shutil.copy(RUN[-1], one_run.path / "cases")
    # The database is sound when the run starts, and spoilt by the time it has measured.
    spoiler = one_run.write("spoiler", f'#!/bin/sh\necho spoilt > late.db\nexec {program} "$@"\n')
    spoiler.chmod(0o755)
    message = one_run.perfcheck(*RUN[:-1], spoiler, "--db", "late.db", expect=2).stderr
    [rescued] = one_run.path.glob("perfcheck-*.jsonl")
    assert f"perfcheck import {rescued}" in message
    one_run.perfcheck("import", rescued)
    assert [run["cases"] for run in listed_runs(one_run)] == [1, 2]


def test_simultaneous_accepts_each_leave_one_entry(repo):
    def accept(number):
        repo.perfcheck(
            "accept", f"c{number // 2}", "--size=5%", "--reason=r", f"--also=6%=d{number}"
        )

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(accept, range(16)))
    entries = tomllib.loads((repo.path / "perfcheck.toml").read_text())["accept"]
    assert len({entry["case"] for entry in entries}) == len(entries) == 8 + 16
    assert len({entry["date"] for entry in entries}) == len(entries)
