"""What the gate makes of traced steps, with written traces in place of a GPU."""

import json
import shlex
import sys
import xml.etree.ElementTree as ET

import pytest

from harness.test_tracing import REPLAY, commit_trace, pytestmark, sizes_trace  # noqa: F401

STEADY = {"gemm": 600, "scan": 390, "tiny": 3}


def steps(kernels=STEADY, host=100, syncs=0, grids=None, between=0):
    """Twenty steps, in each of which the GPU first waits for the host. Times are microseconds."""
    lines = [f"N {number} {name}" for number, name in enumerate(kernels)]
    now, call = 1000, 0
    for _ in range(20):
        lines += [f"T {now * 1000}", "( 0 0 step"]
        now += host
        for number, (name, time) in enumerate(kernels.items()):
            call += 1
            shape = f"{(grids or {}).get(name, 4)} 1 1 32 1 1 8 0 0"
            lines += [
                f"L 0 {call}",
                f"K {call} {now * 1000} {(now + time) * 1000} {number} {shape}",
            ]
            now += time
        lines += [f"T {now * 1000}", ") 0 0", *["W 0"] * syncs]
        now += between
    return "\n".join([*lines, ".\n"])


@pytest.fixture
def project(with_card):
    for _ in range(2):
        commit_trace(with_card, steps())
    return with_card


def compare(project, expect, *flags):
    return project.json("compare", "--baseline=main", *flags, expect=expect)


def rows_of(finding):
    return [(row["name"], row["metric"]) for row in finding["cases"]]


def causes_of(finding):
    return [(cause["subject"], cause["quantity"]) for cause in finding["causes"]]


def test_a_passing_report_is_short_and_tells_the_idle_share(project):
    commit_trace(project, steps({"gemm": 600, "scan": 390, **{f"k{i}": 1 for i in range(3)}}))
    report = project.perfcheck("compare", "--baseline=main").stdout
    assert len(report.splitlines()) <= 20 and "train/step 9%" in report
    assert "train/kernel/k1" not in report
    assert "train/kernel/k1" in project.perfcheck("compare", "--baseline=main", "--all").stdout


@pytest.mark.parametrize(("syncs", "quantity"), [(0, "host_time"), (1, "syncs")])
def test_a_gpu_left_waiting_is_red_with_the_hosts_cause(project, syncs, quantity):
    commit_trace(project, steps(host=600, syncs=syncs))
    for command in (("compare", "--baseline=main"), ("ab", "--baseline=HEAD~1")):
        [finding] = project.json(*command, expect=1)["findings"]
        assert rows_of(finding) == [("train/step", "elapsed"), ("train", "elapsed")]
        assert causes_of(finding)[0] == ("host", quantity)
        assert finding["causes"][0]["lost_ns"] == pytest.approx(500_000)


def test_host_code_between_ranges_shows_in_the_whole_program(project):
    commit_trace(project, steps(between=500))
    [finding] = compare(project, 1)["findings"]
    assert rows_of(finding) == [("train", "elapsed")]


def test_a_small_kernel_decides_nothing_until_it_grows(project):
    commit_trace(project, steps({**STEADY, "tiny": 6}))
    [tiny] = [row for row in compare(project, 0)["cases"] if row["name"].endswith("tiny")]
    assert (tiny["reason_code"], tiny["change"]) == ("small_kernel", pytest.approx(1))
    commit_trace(project, steps({**STEADY, "tiny": 60}))
    [finding] = compare(project, 1)["findings"]
    assert rows_of(finding)[0] == ("train/kernel/tiny", "time")


def test_one_slower_kernel_is_one_finding_that_one_command_accepts(project):
    commit_trace(project, steps({**STEADY, "scan": 468}, grids={"tiny": 9, "gemm": 8}))
    [finding] = compare(project, 1)["findings"]
    assert rows_of(finding)[0] == ("train/kernel/scan", "time")
    assert causes_of(finding) == [("scan", "time")]
    printed = {
        form: project.perfcheck("compare", "--baseline=main", "--format", form, expect=1).stdout
        for form in ("table", "markdown", "junit")
    }
    assert [text.count("perfcheck accept") for text in printed.values()] == [1, 1, 1]
    assert len(ET.fromstring(printed["junit"]).findall(".//failure")) == 1

    project.perfcheck(*shlex.split(finding["accept_step"])[1:])
    config = (project.path / "perfcheck.toml").read_text()
    for _ in range(8):  # `elapsed` has a wide margin at first
        project.commit({"perfcheck.toml": config})
        project.perfcheck("run", "--rounds=3")
        assert compare(project, 0)["findings"] == []


def test_an_open_regression_follows_its_kernel_through_names_and_grids(project):
    faster = {"gemm": 400, "tiny": 3}  # so that the sums say nothing
    commit_trace(project, steps({**faster, "scan": 500}))
    began = compare(project, 1)["findings"][0]["began"]
    for name, grid in (("scan_v2", 4), ("scan_v2", 16), ("prefix_sum", 16)):
        commit_trace(project, steps({**faster, name: 500}, grids={name: grid}))
        [finding] = compare(project, 1)["findings"]
        assert (rows_of(finding), finding["began"]) == ([(f"train/kernel/{name}", "time")], began)

    for _ in range(2):
        commit_trace(project, steps({**faster, "up_sweep": 250, "down_sweep": 250}))
        [held] = [row for row in compare(project, 3)["cases"] if row["blocks_pass"]]
        assert held["reason_code"] == "kernel_replaced"
    config = (project.path / "perfcheck.toml").read_text()
    project.commit({"perfcheck.toml": f"{config}\n{held['config_lines']}"})
    compare(project, 0)


def test_a_slow_kernel_that_is_simply_dropped_is_fixed(project):
    commit_trace(project, steps({**STEADY, "scan": 500}))
    commit_trace(project, steps({"gemm": 600, "tiny": 3}))
    compare(project, 0)


@pytest.mark.parametrize("gap", ["--filter=gemm", "--shard=1/2", "--shard=2/2", "a crash"])
def test_a_night_that_misses_a_kernel_does_not_break_its_lineage(project, gap):
    commit_trace(project, steps({"gemm": 400, "scan": 500}))
    project.commit({"trace": "! boom\n"} if gap == "a crash" else {})
    project.perfcheck("run", "--rounds=3", *([] if gap == "a crash" else [gap]), expect=None)
    commit_trace(project, steps({"gemm": 400, "scan_v2": 500}))
    [finding] = compare(project, 1)["findings"]
    assert rows_of(finding) == [("train/kernel/scan_v2", "time")]


def test_two_filters_do_not_make_one_kernel_of_two(project):
    for kernel in ("scan", "gemm"):
        project.commit({})
        project.perfcheck("run", "--rounds=3", f"--filter=kernel/{kernel}")
    compare(project, 0)


def test_grids_that_shift_under_one_code_are_judged_by_their_sums(with_card):
    commit_trace(with_card, sizes_trace((64, 100_000), (128, 200_000), (256, 400_000)))
    commit_trace(with_card, sizes_trace((32, 90_000), (64, 180_000), (128, 360_000)))
    compare(with_card, 0)
    with_card.perfcheck("ab", "--baseline=HEAD~1")


def test_one_kernel_in_the_commands_of_a_matrix_is_one_finding(with_card):
    config = f'[[command]]\nname = "train"\nrun = ["{sys.executable}", "train.py", "{{size}}"]\n'
    config += 'read = "trace"\nmatrix = { size = [1, 2] }\n'
    for time in (390, 500):
        trace = steps({**STEADY, "scan": time})
        with_card.commit({"perfcheck.toml": config, "train.py": REPLAY, "trace": trace})
        with_card.perfcheck("run", "--rounds=3")
    [finding] = compare(with_card, 1)["findings"]
    assert {"train/1/step", "train/2/step"} < {name for name, _ in rows_of(finding)}


def two_ranges(gemm, host):
    """The second range's host code runs while the first one's kernel does."""
    lines, now = ["N 0 gemm", "N 1 adam"], 1_000_000
    for call in range(1, 40, 2):
        start = now + max(gemm, host) * 1000
        lines += [f"T {now}", "( 0 0 forward", f"L 0 {call}", ") 0 0", "( 0 0 update"]
        lines += [f"K {call} {now} {now + gemm * 1000} 0 4 1 1 32 1 1 8 0 0", f"L 0 {call + 1}"]
        now = start + 200_000
        lines += [f"K {call + 1} {start} {now} 1 4 1 1 32 1 1 8 0 0", ") 0 0"]
    return "\n".join([*lines, ".\n"])


def test_host_code_that_a_faster_kernel_no_longer_hides_is_no_regression(with_card):
    commit_trace(with_card, two_ranges(gemm=1000, host=500))
    for _ in range(3):
        commit_trace(with_card, two_ranges(gemm=300, host=500))
        assert "less_backlog" in {row["reason_code"] for row in compare(with_card, 0)["cases"]}
    commit_trace(with_card, two_ranges(gemm=300, host=700))
    [finding] = compare(with_card, 1)["findings"]
    assert causes_of(finding)[0] == ("host", "host_time")


def test_causes_are_in_the_order_of_the_time_that_they_lost(project):
    commit_trace(project, steps({**STEADY, "gemm": 900, "scan": 490}, host=300))
    [finding] = compare(project, 1)["findings"]
    assert [subject for subject, _ in causes_of(finding)] == ["gemm", "host", "scan"]


def test_a_noisy_elapsed_blocks_only_when_strict(project):
    commit_trace(project, steps(host=150))
    assert compare(project, 0)["findings"] == []
    compare(project, 3, "--strict")


def import_run(repo, cases):
    number = len(repo.git("log", "--oneline").splitlines())
    run = {"type": "run", "perfcheck_format": 1, "id": f"r{number}", "commit": repo.commit({})}
    run |= {"branch": "main", "gpu": "H100", "driver": "580", "card": "A"}
    records = [{**run, "date": f"2025-01-{number + 1:02}T00:00:00Z"}]
    records += [{"type": "case", **case} for case in cases]
    records.append({"type": "end", "cases": len(cases)})
    repo.perfcheck("import", repo.write(".git/night", "\n".join(map(json.dumps, records))))


def test_a_noisy_elapsed_that_reads_far_slower_does_not_pass(repo):
    repo.commit({})
    nights = [
        # Milliseconds of a PyTorch training step on an H200.
        ((7.50, 8.61, 8.37, 8.41), 3),
        ((8.94, 8.34, 8.99, 7.73), 0),
        ((8.05, 7.30, 7.76, 9.06), 0),
        # About 15% slower, which must not become the level by being repeated.
        ((8.4, 9.1, 9.9, 10.7), 3),
        ((8.4, 9.1, 9.9, 10.7), 3),
        ((8.05, 7.30, 7.76, 9.06), 0),
    ]
    for elapsed, expect in nights:
        rounds = [{"iqm_ns": 1e6, "count": 30, "counters": {"elapsed": t * 1e6}} for t in elapsed]
        quiet = [{"iqm_ns": 1e5 + step, "count": 30} for step in range(4)]
        cases = {"step": rounds, **{f"range{number}": quiet for number in range(40)}}
        import_run(
            repo, [{"name": name, "method": "trace/2", "rounds": r} for name, r in cases.items()]
        )
        compare(repo, expect)


def imported_night(repo, cases):
    records = []
    for name, (method, time, kernel) in cases.items():
        rounds = [{"iqm_ns": time * (1 + step / 1000), "count": 30} for step in range(6)]
        footprint = {"kernels": [{"block": [32, 1, 1], "grid": [64, 1, 1], **kernel}]}
        records.append({"name": name, "method": method, "rounds": rounds, "footprint": footprint})
    import_run(repo, records)


def test_a_history_and_a_rule_with_the_names_of_release_0_1_carry_on(repo):
    repo.commit({"perfcheck.toml": '[[thresholds]]\ncase = "*/grid=64/place=2"\nthreshold = "30%"'})
    for name, time, expect in (("/place=2", 1e5, 3), ("", 1.2e5, 0), ("", 2e5, 1)):
        case = ("trace-kernel/1", time, {"name": "gemm"})
        imported_night(repo, {f"train/kernel/gemm/grid=64{name}": case})
        compare(repo, expect)


def test_linked_sizes_that_one_kernel_slowed_are_one_finding(repo):
    repo.commit({})
    for factor, code in ((1, "a"), (1.2, "b")):
        cases = {
            f"{function}/{size}": (
                "events/2",
                1e5 * size * factor,
                {"name": f"{function}<{size}>", "code_hash": f"{function}{size}{code}"},
            )
            for function, sizes in (("gemm", 12), ("scan", 2))
            for size in range(1, sizes + 1)
        }
        imported_night(repo, cases)
    assert sorted(len(each["cases"]) for each in compare(repo, 1)["findings"]) == [2, 12]


def test_the_command_of_a_huge_finding_does_not_crowd_out_its_rows(repo):
    repo.commit({})
    for time, code in ((1e5, "a"), (2e5, "b")):
        case = ("events/2", time, {"name": "gemm", "code_hash": code})
        imported_night(repo, {f"gemm/of/a/rather/long/name/{size}": case for size in range(2000)})
    command = ("compare", "--baseline=main")
    markdown = repo.perfcheck(*command, "--format=markdown", expect=1).stdout
    assert markdown.count("**regressed**") > 100 and "finding of 2000 rows" in markdown
    assert repo.perfcheck(*command, "--all", expect=1).stdout.count("--also") == 1999


@pytest.mark.parametrize("further", ["5%", "x=a", "5%:elapsed="])
def test_a_bad_further_step_accepts_nothing(repo, further):
    repo.perfcheck("accept", "a", "--size=5%", "--reason=r", "--also", further, expect=2)
    assert not (repo.path / "perfcheck.toml").exists()
