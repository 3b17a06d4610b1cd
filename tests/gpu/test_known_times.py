import statistics

import pytest

from harness.cases import stored_runs
from sandbox import TEST_PROGRAMS, Sandbox

SPIN_NS = 100_000


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = Sandbox(tmp_path_factory.mktemp("known") / "folder")
    folder.perfcheck("run", TEST_PROGRAMS / "known_times", "--rounds", "1")
    return stored_runs(folder)[0]


def time_ns(run, name):
    return statistics.mean(each["iqm_ns"] for each in run["cases"][name]["rounds"])


@pytest.mark.parametrize(
    ("name", "is_held", "most_overhead_ns"),
    [
        ("held", True, 5_000),
        ("batched", True, 2_000),
        ("sustained", False, 3_000),
        ("unheld", False, 30_000),
        ("stream_0/legacy", True, 10_000),
        ("stream_0/per_thread", True, 12_000),
        ("stream_0/non_blocking", True, 12_000),
        ("stream_0/fresh_stream", True, 12_000),
        ("stream_0/two_halves", True, 15_000),
        ("stream_0/unheld", False, 30_000),
    ],
)
def test_a_spin_of_known_length_reads_as_that(run, name, is_held, most_overhead_ns):
    assert run["cases"][f"spin/{name}"]["held"] == is_held
    assert -1_000 < time_ns(run, f"spin/{name}") - SPIN_NS < most_overhead_ns


def test_cold_samples_miss_the_cache_even_where_lines_persist(run):
    cold = time_ns(run, "cache/cold")
    assert cold > 1.5 * time_ns(run, "cache/warm")
    assert time_ns(run, "cache/persisting") == pytest.approx(cold, rel=0.1)


def test_settings_do_not_reach_the_next_case(run):
    assert {run["cases"][f"settings/{name}"]["status"] for name in ("one", "other")} == {"ok"}


def test_each_round_has_its_clock(run):
    [spin] = run["cases"]["spin/held"]["rounds"]
    nominal = run["conditions"][0]["sm_clock_mhz"]
    assert spin["counters"]["sm_clock_mhz"] == pytest.approx(nominal, rel=0.05)


def test_a_sustained_case_has_its_own_series(run):
    assert run["cases"]["spin/sustained"]["method"] != run["cases"]["spin/held"]["method"]


def test_a_run_says_when_kernels_came_from_ptx(run, folder):
    assert not [note for note in run["notes"] if "PTX" in note]
    program = TEST_PROGRAMS / "known_times_from_ptx"
    told = folder.perfcheck("run", program, "--rounds", "1", "--filter", "spin/held").stdout
    assert "compiled from PTX" in " ".join(told.split())
