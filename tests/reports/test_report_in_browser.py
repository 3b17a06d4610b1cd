"""The HTML page in real Chromium, used as a reader would."""

import re
from urllib.parse import urlencode

import pytest

from reports import stored_nights
from reports.stored_nights import (
    BROKEN,
    HOSTILE_NAMES,
    NIGHTS,
    SLOWED,
    TUNED,
    date_of,
    written_page,
)

LISTED = "#cases tbody a"
HISTORY = "#case svg[aria-label*=' step']"


@pytest.fixture(scope="module")
def page(eventful):
    return written_page(eventful)


def test_the_overview_says_what_is_red_and_since_when(browser, page, eventful):
    browser.open(page)
    assert "FAIL 1 failed, 1 regressed, 1 missing" in browser.text("#overview h1")
    expected = [("sum/dropped", NIGHTS - 1), ("sum/broken", BROKEN), ("dot/slowed", SLOWED)]
    for group, (name, night) in zip(browser.texts(".red-group"), expected, strict=True):
        assert group.startswith(f"Since {date_of(night)}")
        assert f"{eventful.commits[night][:8]} “Night {night}”" in group
        assert name in group
    link = browser.evaluate("document.querySelector('.red-group .commit').href")
    assert link == f"https://example.invalid/team/kernels/commit/{eventful.commits[-1]}"


def test_a_red_case_has_its_cause_its_marks_and_its_counters(browser, page, eventful):
    browser.open(page)
    assert "dot<float>: grid 64 → 4096" in browser.texts(".red-group")[2]
    browser.click(".red-group:last-child li a")
    text = browser.text("#case")
    assert "likely cause: dot<float>: grid 64 → 4096" in text
    assert re.search(rf"Night {TUNED}”peak device memory 8.000 MB → 12.00 MB", text)
    assert len(browser.texts(f"{HISTORY} .footprint-mark")) == 2
    assert len(browser.texts("#case svg[aria-label='peak_device_bytes, 1 change'] .counter")) == 1


def test_the_list_is_searched_sorted_and_filtered(browser, page):
    browser.open(page)
    assert browser.texts(LISTED)[:3] == ["sum/broken", "dot/slowed", "sum/dropped"]
    browser.press("/", *"ADD")
    assert sorted(browser.texts(LISTED)) == ["add/steady", "add/tuned"]
    browser.click("#sort-latest")
    assert browser.texts(LISTED) == ["add/tuned", "add/steady"]
    browser.click("#sort-latest")
    assert browser.texts(LISTED) == ["add/steady", "add/tuned"]

    browser.open(page)
    browser.evaluate("document.querySelector('#platform').focus()")
    browser.press("O")  # chooses "Other GPU"
    assert browser.texts(LISTED) == ["dot/slowed"]
    assert browser.texts(".red-group") == []


def test_a_case_shows_its_history(browser, page):
    browser.open(page, "case=add/tuned")
    marks = f"[...document.querySelectorAll(`{HISTORY} .mark`)]"
    shapes = browser.evaluate(f"{marks}.map((mark) => mark.getAttribute('d'))")
    assert shapes[0] != shapes[1]
    assert shapes == shapes[:2] * (NIGHTS // 2)
    assert len(browser.texts(f"{HISTORY} .band")) == 3  # split at the step and the driver
    assert "driver 580.178.04" in browser.texts(f"{HISTORY} text")
    (step,) = browser.texts(f"{HISTORY} .step-label")
    assert float(step.rstrip("%")) == pytest.approx(-50, abs=0.5)

    centres = browser.evaluate(f"{marks}.map((mark) => mark.getBoundingClientRect().toJSON())")
    line = browser.evaluate(f"document.querySelector(`{HISTORY} .step`).getBoundingClientRect().x")
    before, after = centres[TUNED - 1], centres[TUNED]
    assert before["x"] < line < after["x"]
    assert before["y"] + 100 < after["y"]


def test_a_case_shows_both_sides(browser, page):
    browser.open(page, "case=dot/slowed")
    bins = "[...document.querySelectorAll('.side-{} .bins')].map((bin) => bin.x.baseVal.value)"
    baseline, candidate = (
        browser.evaluate(bins.format(side)) for side in ("baseline", "candidate")
    )
    assert max(baseline) < min(candidate)
    text = browser.text("#case")
    assert "candidate: 5 rounds, 40 samples" in text
    assert re.search(r"baseline 33\d\.\d GB/s · 10% of peak", text)
    assert re.search(r"candidate 30\d\.\d GB/s · 9% of peak", text)
    # The toolkit changed with the slowdown, and before the other cases' baseline.
    assert any(row.endswith("12.913.0") for row in browser.texts("#case tr"))


def test_every_view_has_an_address(browser, page):
    browser.open(page, "show=red&q=sum&sort=-name")
    assert browser.texts(LISTED) == ["sum/dropped", "sum/broken"]
    browser.click(LISTED)
    browser.press("ArrowLeft")
    shown = browser.text("#case")
    browser.open(page, browser.evaluate("location.hash.slice(1)"))
    assert browser.text("#case") == shown
    assert f"Night {NIGHTS - 2}" in browser.text(".readout")
    browser.press("Escape")
    assert browser.texts(LISTED) == ["sum/dropped", "sum/broken"]


def test_a_stale_address_is_explained(browser, page):
    browser.open(page, "case=gone&sort=%&last=x")
    assert "no case “gone”" in browser.text("#case")


def test_the_keyboard_reaches_a_case_and_comes_back_to_it(browser, page):
    browser.open(page)
    browser.press("j", "j", "Enter")
    assert browser.text("#case h1") == "dot/slowed"
    browser.press("j")
    assert browser.text("#case h1") == "sum/dropped"
    browser.press("Escape")
    assert browser.evaluate("document.activeElement.textContent") == "sum/dropped"
    browser.press("?")
    assert browser.evaluate("document.querySelector('dialog').open")


def contrast(*colours):
    """WCAG's ratio between two colours written as #rrggbb."""

    def luminance(colour):
        channels = [byte / 255 for byte in bytes.fromhex(colour.strip()[1:])]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    dark, light = sorted(luminance(colour) + 0.05 for colour in colours)
    return light / dark


@pytest.mark.parametrize(("scheme", "other"), [("light", "dark"), ("dark", "light")])
def test_the_theme_follows_the_system_and_its_text_is_legible(browser, page, scheme, other):
    browser.prefer(scheme)
    browser.open(page)

    def style(name):
        return browser.evaluate(f"getComputedStyle(document.body).getPropertyValue('{name}')")

    assert style("color-scheme") == scheme
    for ink in ("--text", "--faint", "--link", "--bad", "--warning", "--good"):
        for paper in ("--page", "--panel", "--raised"):
            assert contrast(style(ink), style(paper)) >= 4.5, (ink, paper)
    browser.press("t")
    assert style("color-scheme") == other
    browser.open(page)
    assert style("color-scheme") == other


@pytest.mark.parametrize("view", ["", "case=dot/slowed"])
def test_a_phone_needs_no_sideways_scrolling(browser, page, view):
    browser.resize(375, 700)
    browser.open(page, view)
    assert browser.evaluate("document.documentElement.scrollWidth") <= 375


@pytest.mark.parametrize("width", [375, 1024, 1280])
def test_no_column_of_the_list_is_cut_off(browser, page, width):
    browser.resize(width, 700)
    browser.open(page)
    box = "document.querySelector('#cases .scroll')"
    assert browser.evaluate(f"{box}.scrollWidth - {box}.clientWidth") == 0


def test_hostile_text_stays_text(browser, hostile):
    browser.open(written_page(hostile))
    assert len(browser.texts(LISTED)) == len(HOSTILE_NAMES) + 1
    for name in ["fails", *HOSTILE_NAMES]:
        browser.evaluate(f"location.hash = '{urlencode({'case': name})}'")
        browser.settle()
        title = browser.text("#case h1")
        assert title == name if name.isprintable() else title.isprintable()
        assert "on <script>window.injected = 1</script>|" in browser.text(".readout")
    assert browser.evaluate("[window.injected, document.scripts.length]") == [None, 2]
    assert browser.texts("img") == []


def test_all_of_a_thousand_cases_can_be_reached(browser, tmp_path):
    browser.open(written_page(stored_nights.thousand_cases(tmp_path, slowed=3)), "sort=name")
    at_first = len(browser.texts(LISTED))
    browser.evaluate("scrollTo(0, document.body.scrollHeight)")
    browser.settle()
    assert at_first < len(browser.texts(LISTED)) < 1000
    browser.press("/", *"/999", "Enter")
    assert browser.text("#case h1").endswith("/999")


def test_a_page_without_results_says_so(browser, repo):
    browser.open(written_page(repo))
    assert "UNKNOWN" in browser.text("#overview h1")
    assert "no candidate" in browser.text("#overview")


@pytest.mark.parametrize("width", [320, 390, 700, 1000, 1280])
def test_no_table_of_a_case_is_cut_off(browser, training_page, width):
    browser.resize(width, 700)
    browser.open(training_page, "case=mix/128")
    assert browser.texts("#case .facts")[2].endswith("spills 152 B")
    tables = zip(browser.boxes("#case .facts"), browser.boxes("#case table"), strict=True)
    assert all(table["right"] <= box["right"] for box, table in tables)


def test_a_card_has_one_mark_in_every_case(browser, training_page):
    def marks(name):
        browser.open(training_page, f"case={name}")
        entry = "#case .legend-entry:has(.mark)"
        return set(zip(browser.texts(entry), browser.styles(f"{entry} .mark", "d"), strict=True))

    assert marks("late") < marks("mix/64")


@pytest.mark.parametrize("height", [600, 800])
def test_the_readout_is_in_sight_and_covers_none_of_its_chart(browser, training_page, height):
    browser.resize(1280, height)
    browser.open(training_page, "case=triton/softmax")
    (readout,), (chart,) = browser.boxes(".readout"), browser.boxes(HISTORY)
    assert 0 < readout["bottom"] <= chart["top"] < height
