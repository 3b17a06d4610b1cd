"""The page of a history with an idle GPU model, dirty and unmerged runs, and changes of set-up."""

import random
import re

import pytest

from bench.simulated_nights import night_lines
from reports import stored_nights
from reports.stored_nights import (
    A100,
    A100_NIGHTS,
    GAINED,
    H100,
    STRIDE_SLOWED,
    SWITCHED,
    UNTIDY_NIGHTS,
    date_of,
    written_page,
)

HISTORY = "#case svg[aria-label*=' step']"
LAST_A100_DAY = date_of(A100_NIGHTS - 1)


@pytest.fixture(scope="module")
def untidy(tmp_path_factory):
    return stored_nights.untidy_repository(tmp_path_factory.mktemp("untidy"))


@pytest.fixture(scope="module")
def page(untidy):
    return written_page(untidy)


def test_an_uncompared_case_shows_its_last_clean_result_on_the_branch(browser, page):
    browser.open(page, "platform=A100&q=attn&sort=name")
    flash, naive, trial = browser.texts("#cases td.latest-column")
    assert flash == f"failed{LAST_A100_DAY}"
    assert re.fullmatch(rf"(59|60)\.\d\d µs{LAST_A100_DAY}", naive)
    assert trial.endswith(f"µs{date_of(UNTIDY_NIGHTS)}, on trial")

    browser.open(page, "family=attn&gpu=A100&measure=bytes")
    _, flash, naive, trial = browser.texts(".side-by-side td")
    assert flash == f"failed{LAST_A100_DAY}"
    assert re.match(r"2[78]\d\.\d GB/s", naive)
    assert trial.endswith("on trial")


def test_an_uncompared_case_says_when_it_ran_and_why_it_has_no_verdict(browser, page):
    browser.open(page, "case=attn/flash/64&gpu=H100")
    assert f"{A100} failed ·not compared {LAST_A100_DAY}" in browser.text("#case")
    browser.click("#case dd a[href*='A100']")
    assert browser.text(".tiles") == "Last resultfailed"
    why, last_run, *_ = browser.texts("#case dd")
    assert why == "this GPU model has no usable run of the candidate"
    assert f"“Night {A100_NIGHTS - 1}” · on main · {LAST_A100_DAY}" in last_run


def test_the_outcome_names_the_models_that_it_covers(browser, page):
    browser.open(page, "platform=A100")
    assert browser.text("#overview h1").endswith(f" on {H100}")
    candidate, baseline, _, idle, *_ = browser.texts("#overview dd")
    assert candidate.endswith(f" on {H100}")
    assert f" on {H100}" in baseline
    assert idle.startswith(f"{A100} last ran")
    assert f"{LAST_A100_DAY} ({UNTIDY_NIGHTS - A100_NIGHTS} days before" in idle


def test_a_change_between_runs_of_distant_commits_is_given_as_a_range(browser, page, untidy):
    good, bad = (untidy.commits[night][:8] for night in (STRIDE_SLOWED - 2, STRIDE_SLOWED))
    browser.open(page)
    assert browser.texts(".red-group h3")[0].endswith(f": {good}..{bad}")
    browser.click(".red-group li a")
    assert browser.text("#case").count(f"{good}..{bad}Baseline") == 1
    assert f"{good}..{bad}" in browser.texts("#case td")


def test_cases_that_began_in_one_run_share_their_widest_range(browser, folder):
    nights = [{"a": 1000, "b": 1000}] * 3 + [{"a": 1000}, {"a": 2000, "b": 2000}]
    stored_nights.store_levels(folder, [str(night) * 40 for night in range(5)], nights)
    browser.open(written_page(folder))
    assert browser.text(".red-group h3").endswith(": 22222222..44444444")


def test_recent_steps_have_the_drivers_and_leave_out_a_red_cases_stairs(browser, page):
    browser.open(page)
    switched, gained = browser.texts(".step-group")
    assert switched.startswith(date_of(SWITCHED))
    steps = re.findall(r"(\w+)/64 ([-+][\d.]+)% [^/]*with a change to driver 580.1", switched)
    sizes = {name: float(size) for name, size in steps}
    assert sizes == pytest.approx({"driver_gain": -30, "driver_loss": 30}, abs=1)
    assert gained.startswith(date_of(GAINED))
    assert browser.text("a[href*='steps=slowdowns']") == "3 cases with a slowdown"
    browser.click("a[href*='steps=slowdowns']")
    assert browser.texts("#cases tbody a") == ["driver_loss/64", "stride/64", "stairs/64"]


def test_small_steps_do_not_push_out_a_large_one(browser, folder):
    def levels(night):
        return {"tuned": 9000 if night < 3 else 6000, "chipped": 9000 * 0.95 ** (night // 4)}

    nights = range(24)
    stored_nights.store_levels(folder, [f"{night:040}" for night in nights], map(levels, nights))
    browser.open(written_page(folder))
    assert browser.texts(".step-group li a") == ["chipped"] * 3 + ["tuned"]


@pytest.mark.parametrize(
    ("name", "mark"),
    [("driver_gain/64", "driver 580.1"), ("retimed", "method events/2, cold cache")],
)
def test_the_band_follows_a_change_of_setup(browser, page, name, mark):
    browser.open(page, f"case={name}&gpu=H100")
    assert mark in browser.texts(f"{HISTORY} text")
    bands = browser.boxes(f"{HISTORY} .band")
    for run in browser.boxes(f"{HISTORY} .mark")[: UNTIDY_NIGHTS - 1]:
        x, y = run["x"] + run["width"] / 2, run["y"] + run["height"] / 2
        (band,) = (band for band in bands if band["left"] <= x < band["right"])
        assert band["top"] - 3 < y < band["bottom"] + 3


def test_unequal_cards_make_no_step_of_a_new_driver(browser, folder):
    rng = random.Random(1)

    def run(night):
        card = "aab"[night % 3] if night < 12 else "abb"[night % 3]
        cases = stored_nights.simulated_cases({"add": 10_000 if card == "a" else 10_300}, rng)
        return night_lines(night, f"{night:040}", cases, card=card, driver=str(575 + night // 12))

    stored_nights.store(folder, [run(night) for night in range(24)])
    browser.open(written_page(folder), "case=add")
    assert "driver 576" in browser.texts(f"{HISTORY} text")
    assert browser.texts(f"{HISTORY} .step") == []
