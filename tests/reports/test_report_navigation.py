"""Getting around the page in real Chromium: steps, addresses, copying and the reader's place."""

import random
import re

import pytest

from bench.simulated_nights import night_lines
from reports import stored_nights
from reports.stored_nights import (
    DROPPED,
    H100,
    H200,
    OURS_TUNED,
    TUNING_NIGHTS,
    date_of,
    written_page,
)

LISTED = "#cases tbody a"
OURS = {"gemm/ours/256", "gemm/ours/1024", "gemm/ours/4096"}


def test_recent_steps_are_listed_filtered_and_sorted(browser, tuning_page):
    browser.open(tuning_page, "platform=H100")
    tuned = browser.text(".step-group")  # the slowdown is among the red cases instead
    assert tuned.startswith(date_of(OURS_TUNED))
    assert re.search(r"gemm/ours/1024 -(29|30)\.", tuned)
    browser.click("a[href*='steps=gains']")
    assert set(browser.texts(LISTED)) == OURS

    browser.open(tuning_page, "platform=H100&steps=any")
    browser.click("#sort-step")
    assert browser.texts(LISTED)[3:] == ["cub_add_2m"]
    browser.click("#sort-stepped")
    assert browser.texts(LISTED)[0] == "cub_add_2m"
    browser.click("#days")
    browser.press("7", "Enter")
    assert browser.texts(LISTED) == ["cub_add_2m"]
    assert browser.texts(".step-group") == []


def test_each_model_has_its_own_baseline(browser, tuning_page):
    browser.open(tuning_page)
    text = browser.text("#overview")
    assert f"“Night {TUNING_NIGHTS - 2}” on {H100} (asked for main)" in text
    assert f"“Night {TUNING_NIGHTS - 3}” on {H200} (asked for main)" in text


def test_a_missing_case_has_one_baseline_and_marks_its_absence(browser, tuning_page, tuning):
    browser.open(tuning_page, "case=dropped&gpu=H100")
    text = browser.text("#case")
    assert re.findall(r"Baseline([0-9a-f]{8})", text) == [tuning.commits[DROPPED - 1][:8]] * 2
    assert "cuda_runtime12.913.0" in browser.texts("#case tr")
    assert len(browser.texts(".chart .missing-mark")) == TUNING_NIGHTS - DROPPED
    assert browser.text(".readout").startswith("missing at")


def test_only_a_run_that_should_have_had_the_case_marks_it_absent(browser, folder):
    def run(night, name, **keys):
        cases = stored_nights.simulated_cases({name: 1000}, random.Random(night))
        return night_lines(night, str(night) * 40, cases, **keys)

    runs = [run(0, "b"), run(1, "a"), run(1, "b", card="other"), run(2, "b", filter="b")]
    stored_nights.store(folder, [*runs, run(3, "b"), run(4, "a")])
    browser.open(written_page(folder), "case=a")
    assert len(browser.texts(".chart .missing-mark")) == 1
    browser.press("ArrowLeft")
    assert browser.text(".readout").startswith("missing at 33333333")


@pytest.mark.parametrize(
    ("name", "clipboard"), [("cub_add_2m", "navigator.clipboard"), ("dropped", "undefined")]
)
def test_a_command_is_copied_by_keyboard(browser, tuning_page, name, clipboard):
    """A page served over plain HTTP has no `navigator.clipboard`."""
    browser.open(tuning_page, f"case={name}")
    browser.evaluate(f"void Object.defineProperty(navigator, 'clipboard', {{value: {clipboard}}})")
    command = browser.texts("#case pre")[0]
    for _ in range(6):
        browser.press("Tab")
        if browser.evaluate("document.activeElement.textContent") == "Copy":
            break
    browser.press("Enter", "/")
    browser.paste()
    assert browser.evaluate("document.activeElement.value") == command


@pytest.mark.parametrize("filters", ["", "&show=red"])
def test_enter_opens_the_exact_name(browser, tuning_page, filters):
    browser.open(tuning_page, f"q=add_2m{filters}")
    assert browser.texts(LISTED)[0] == "cub_add_2m"
    browser.press("/", "Enter")
    assert browser.text("#case h1") == "add_2m"


def test_words_of_a_model_name_it_and_other_models_give_their_time(browser, tuning_page):
    browser.open(tuning_page, "case=add_2m&gpu=h100")
    assert f"case on {H100}" in browser.text("#case")
    assert re.search(rf"Elsewhere{H200} (7\.9|8\.0)\d\d µs", browser.text("#case"))
    (link,) = browser.boxes("nav a:first-child")
    assert link["width"] < 200
    browser.open(tuning_page, "case=add_2m&gpu=H10")
    assert "no case" in browser.text("#case")


@pytest.mark.parametrize("width", [390, 960])
def test_a_narrow_list_has_times_and_whole_numbers(browser, tuning_page, width):
    browser.resize(width, 700)
    browser.open(tuning_page, "q=134217728&platform=H100")
    assert re.search(r"\d µs", browser.evaluate("document.querySelector('#cases tbody').innerText"))
    lines = f"""(() => {{
        const range = new Range();
        range.selectNode([...document.querySelector('{LISTED}').childNodes].at(-2));
        return range.getClientRects().length;
    }})()"""
    assert browser.evaluate(lines) == 1


def test_a_narrow_list_gives_a_missing_case_its_baseline(browser, tuning_page):
    browser.resize(960, 700)
    browser.open(tuning_page, "q=dropped&platform=H100")
    cell = "document.querySelector('#cases td.latest-column').innerText"
    assert re.fullmatch(r"was (4\.9|5\.0)\d\d µs", browser.evaluate(cell))


def test_a_name_without_punctuation_breaks_before_its_number(browser, folder):
    stored_nights.store_levels(folder, ["a" * 40], [{f"{'n' * 24}134217728": 1000}])
    browser.resize(390, 700)
    browser.open(written_page(folder), f"case={'n' * 24}134217728")
    lines = """(() => {
        const range = new Range();
        range.selectNode([...document.querySelector('#case h1').childNodes].at(-2));
        return [`${range}`, range.getClientRects().length];
    })()"""
    assert browser.evaluate(lines) == ["134217728", 1]


def test_the_chosen_run_is_read_out_on_screen(browser, tuning_page):
    browser.resize(390, 500)
    browser.open(tuning_page, "case=cub_add_2m")
    browser.press("ArrowLeft")
    assert 0 < browser.boxes(".readout")[0]["bottom"] <= 500
    browser.evaluate("scrollBy(0, -250)")  # leaves the top of the chart
    assert 0 < browser.boxes(".readout")[0]["bottom"] <= 500


@pytest.mark.parametrize("way", ["back", "Escape"])
def test_the_overview_is_found_as_it_was_left(browser, tuning_page, way):
    browser.open(tuning_page)
    browser.click("#cases tbody tr:nth-child(12) a")
    assert browser.evaluate("scrollY") == 0
    browser.back() if way == "back" else browser.press(way)
    (link,) = browser.boxes("#cases tbody tr:nth-child(12) a:focus")
    assert link["y"] + link["height"] / 2 == pytest.approx(450, abs=2)


@pytest.mark.parametrize(("control", "keys"), [("#platform", "NN"), ("#show", "m")])
def test_a_filter_stays_under_the_pointer(browser, tuning_page, control, keys):
    browser.open(tuning_page)
    browser.evaluate(f"document.querySelector('{control}').focus(); scrollBy(0, 100)")
    before, listed = browser.boxes(control), browser.texts(LISTED)
    browser.press(*keys)
    assert len(browser.texts(LISTED)) < len(listed)
    assert browser.boxes(control) == before


@pytest.mark.parametrize("filters", ["q=gemm", "show=red", "steps=gains", "sort=-change"])
def test_an_address_of_a_list_has_it_in_view(browser, tuning_page, filters):
    browser.resize(1280, 600)
    browser.open(tuning_page, filters)
    assert 0 < browser.boxes(LISTED)[0]["bottom"] < 600
    browser.open(tuning_page, "platform=H100")
    assert browser.evaluate("scrollY") == 0
    browser.evaluate(f"location.hash = '{filters}'")
    browser.settle()
    assert 0 < browser.boxes(LISTED)[0]["bottom"] < 600


@pytest.mark.parametrize("way", ["back", "Escape"])
@pytest.mark.parametrize(
    ("view", "link"),
    [
        ("", ".red-group li a"),
        ("", ".step-group li a"),
        ("", "#families a"),
        ("family=gemm", ".side-by-side tr:last-child td a"),
    ],
)
def test_the_focus_returns_to_the_link_that_led_away(browser, tuning_page, view, link, way):
    browser.resize(1280, 500)
    browser.open(tuning_page, view)
    browser.evaluate(f"document.querySelector('{link}').focus()")
    before = browser.boxes(":focus")
    browser.press("Enter")
    browser.back() if way == "back" else browser.press(way)
    assert browser.boxes(":focus") == before


def test_the_focus_follows_to_the_next_red_case(browser, tuning_page):
    browser.open(tuning_page, "platform=H100")
    browser.click(".red-group a[href*='cub_add_2m']")
    browser.press("j", "Escape")
    assert browser.text(".red-group :focus") == "dropped"


def test_a_search_takes_words_of_a_gpu_model(browser, tuning_page):
    browser.open(tuning_page, "q=add_2m h200")
    assert browser.texts("#cases td.platform-column") == [H200, H200]
    browser.press("/", "Enter")
    assert browser.text("#case h1") == "add_2m"
    browser.open(tuning_page, "q=200")  # a size, and no part of "H200"
    assert browser.texts(LISTED) == []
