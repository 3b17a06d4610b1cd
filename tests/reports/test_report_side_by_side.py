"""The page's views of several cases, in real Chromium: families, picked cases and the roofline."""

import json
import math
import re
from urllib.parse import urlencode

import pytest

from bench.simulated_nights import measured_case, night_lines
from reports.stored_nights import H100, H200, HOSTILE_NAMES, store, store_levels, written_page

SWEEP = "svg[aria-label*='against']:not([aria-label*='per byte'], [aria-label*='date'])"
ROOFLINE = "svg[aria-label*='per byte']"
HISTORIES = "svg[aria-label*='against date']"
LEGEND = f".chart:has({SWEEP}) + .legend > *"
PICKED = ".side-by-side th a"


def centres(browser, selector):
    boxes = browser.boxes(selector)
    return [(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes]


def figures(browser, title):
    """The cells of the table's row with this title."""
    rows = "[...document.querySelectorAll('.side-by-side tbody tr')]"
    cells = browser.evaluate(f"{rows}.map((row) => [...row.cells].map((cell) => cell.innerText))")
    return next(row[1:] for row in cells if row[0] == title)


def looks(browser, selector):
    found = f"[...document.querySelectorAll({json.dumps(selector)})]"
    return browser.evaluate(f"{found}.map((mark) => mark.getAttribute('d') + mark.style.color)")


def numbers(cells):
    return pytest.approx([float(cell.split()[0]) for cell in cells], rel=0.01)


def test_a_family_has_a_line_for_each_variant(browser, tuning_page):
    browser.open(tuning_page, "case=gemm/ours/256&gpu=H100")
    browser.click("#case a[href*='family=gemm']")
    assert browser.texts(LEGEND) == ["gemm/cublas/*", "gemm/ours/*"]
    assert browser.texts(f"{SWEEP} .x-tick") == ["256", "1024", "4096"]
    # cuBLAS reaches 10, 20 and 40 Top/s, and ours half of that.
    marks = centres(browser, f"{SWEEP} .mark")
    assert marks[1][0] - marks[0][0] == pytest.approx(marks[2][0] - marks[1][0], abs=1)
    assert marks[1][1] == pytest.approx(marks[5][1], abs=2)
    assert marks[1][1] - marks[2][1] == pytest.approx(2 * (marks[0][1] - marks[1][1]), abs=3)
    cublas, ours = figures(browser, "4096")
    assert numbers([cublas, ours]) == [40, 20]
    assert cublas.endswith("best")
    assert numbers([ours.splitlines()[1].replace("% of best", "")]) == [50]

    browser.click("#measure-time")
    assert numbers(figures(browser, "4096")) == [3.436, 6.872]
    assert re.fullmatch(r"best (1\.9|2\.0)\d× slower", " ".join(browser.texts(".standing")[-2:]))
    browser.click(f"{SWEEP} .series:last-of-type .mark")
    assert browser.texts(".readout")[0].startswith(f"gemm/ours/256 on {H100}: 6.")


def test_a_family_is_searched_across_models(browser, tuning_page):
    browser.open(tuning_page)
    browser.click("#families a[href*='gemm']")
    browser.click("#match")
    browser.press(*"ours")  # `s` is also a shortcut
    assert browser.texts(LEGEND) == [f"gemm/ours/* on {H100}", f"gemm/ours/* on {H200}"]
    browser.press("x")
    assert "No measured case" in browser.text("#case")


def test_any_argument_can_be_the_axis(browser, tuning_page):
    browser.open(tuning_page, "family=copy&gpu=H200&measure=time")
    assert browser.texts(f"{SWEEP} .x-tick") == ["2^20", "2^22", "2^24"]
    assert browser.texts(LEGEND) == ["copy/Block=64 Elements=*", "copy/Block=128 Elements=*"]
    browser.click("#argument-Block")
    assert browser.texts(f"{SWEEP} .x-tick") == ["64", "128"]
    assert browser.texts(ROOFLINE) == []  # no operations are stated
    browser.open(tuning_page, "family=square&gpu=H200")
    assert browser.texts(f"{SWEEP} .x-tick") == ["64×64", "128×128"]


def test_the_roof_is_the_memorys_bandwidth(browser, tuning_page):
    browser.open(tuning_page, "family=gemm&gpu=H100&match=/256")
    (roof,) = browser.boxes(f"{ROOFLINE} .roof")
    (x, cublas), (_, ours) = centres(browser, f"{ROOFLINE} .mark")
    roof_height = roof["bottom"] - roof["height"] * (x - roof["x"]) / roof["width"]
    doublings = (cublas - roof_height) / (ours - cublas)
    assert doublings == pytest.approx(math.log2(256 / 6 * 3.35 / 10), abs=0.15)
    browser.click(f"{ROOFLINE} .mark")
    assert "at 42.7 op/B, 7% of the roof" in browser.texts(".readout")[1]


def test_picks_are_kept_from_view_to_view_and_read_side_by_side(browser, tuning_page):
    browser.open(tuning_page, "q=ours/4096&sort=platform")
    browser.click("#pick-all")
    browser.click("#cases tbody .pick")  # drops the H100's
    browser.click(".red-group a[href*='cub_add_2m'][href*='H100']")
    browser.press("x")
    browser.click("#tray a")
    assert browser.texts(PICKED) == ["gemm/ours/4096", "cub_add_2m"]
    assert browser.texts(".side-by-side th div") == [H200, H100]
    assert numbers(figures(browser, "Time")) == [5.498, 11]
    assert len(browser.texts("svg[aria-label*='against date'] polyline")) == 2
    browser.click("#remove-0")
    browser.open(tuning_page, browser.evaluate("location.hash.slice(1)"))
    assert browser.texts(PICKED) == ["cub_add_2m"]


def test_a_variant_keeps_its_mark_from_chart_to_chart(browser, tuning_page):
    names = ["gemm/ours/256", "add_2m", "gemm/cublas/256", "gemm/ours/1024"]
    browser.open(tuning_page, "view=picked" + "".join(f"&pick={name}&on=H200" for name in names))
    ours, add, cublas, larger = looks(browser, ".side-by-side th .mark")
    assert ours == larger
    assert len({ours, add, cublas}) == 3
    for chart in (SWEEP, ROOFLINE):
        assert looks(browser, f"{chart} .mark") == [cublas, ours, ours]
    assert looks(browser, f"{HISTORIES} .mark:last-child") == [cublas, ours, ours, add]


def test_a_family_ranks_within_a_model_and_gives_a_variant_one_mark(browser, tuning_page):
    browser.open(tuning_page, "family=gemm")
    standings = [cell.splitlines()[1] for cell in figures(browser, "4096")]
    assert standings[:2] == ["best", "best"]
    assert numbers([text.replace("%", "") for text in standings[2:]]) == [50, 50]
    marks = looks(browser, f"{SWEEP} .mark:last-child")
    assert marks[0] == marks[1] != marks[2] == marks[3]
    for shapes, style in ((f"{SWEEP} polyline", "strokeDasharray"), (f"{ROOFLINE} .mark", "fill")):
        styles = browser.styles(shapes, style)
        assert styles[0] != styles[len(styles) // 4]


def test_no_two_histories_look_alike(browser, folder):
    levels = {f"k/{size}": 1000 * size for size in range(1, 31)}
    store_levels(folder, ["a" * 40, "b" * 40], [levels] * 2)
    browser.open(written_page(folder), urlencode({"view": "picked", "pick": levels}, doseq=True))
    styles = (
        browser.styles(f"{HISTORIES} polyline", s) for s in ("strokeDasharray", "strokeWidth")
    )
    assert len(set(zip(*styles, strict=True))) == 30


def test_escape_leads_back_to_where_a_case_was_opened(browser, tuning_page):
    browser.open(tuning_page, "family=gemm&gpu=H200&measure=time")
    table = browser.text(".side-by-side")
    browser.click(".side-by-side td a")
    browser.press("Escape")
    assert browser.text(".side-by-side") == table
    browser.press("Escape")
    assert browser.evaluate("location.hash") == ""


def test_common_spellings_of_an_argument_make_families(browser, folder):
    ticks = {
        "transpose<{}>": ["512", "1024"],
        "sgemm_{}": ["512", "1024"],
        "h2d/{}": ["512KiB", "64MiB", "1GiB"],
        "test_add[float32-{}]": ["64", "128"],
        "tiled/tile_64/{}": ["8", "16"],
        "zero/{}": ["0", "1", "1024", "1048576"],
    }
    names = [name.format(tick) for name in ticks for tick in ticks[name]]
    store_levels(folder, ["a" * 40], [dict.fromkeys(names, 1000)])
    browser.open(written_page(folder))
    for name, expected in ticks.items():
        browser.evaluate(f"location.hash = 'family={re.match('[a-z0-9]+(_add)?', name)[0]}'")
        browser.settle()
        assert browser.texts(LEGEND)[0] == name.format("*")
        assert browser.texts(f"{SWEEP} .x-tick") == expected
    places = [x for x, _ in centres(browser, f"{SWEEP} .mark")]
    assert places[1] - places[0] == pytest.approx(places[3] - places[2], abs=1)


def test_a_model_that_did_not_run_the_candidate_can_be_picked(browser, folder):
    def run(night, commit, gpu, ns):
        return night_lines(night, commit * 40, [measured_case("add", [[ns]] * 3, 1e6)], gpu=gpu)

    store(folder, [run(0, "a", H200, 2000), run(1, "b", H100, 4000), run(2, "c", H100, 4000)])
    browser.open(written_page(folder), "view=picked&pick=add&pick=gone")
    assert figures(browser, "Verdict")[1].endswith("not compared")
    assert figures(browser, "Bytes/s") == ["250.0 GB/s\n50.0% of best", "500.0 GB/s\nbest"]
    assert [cell[:8] for cell in figures(browser, "Measured at")] == ["c" * 8, "a" * 8]
    assert browser.texts("#case li") == ["gone"]


def test_the_highest_printed_rate_is_best(browser, folder):
    rate = {"method": "printed/1 MB/s", "kind": "host"}
    cases = [measured_case(f"zip/{ns}/8", [[ns]] * 3) | rate for ns in (1_000_000, 4_000_000)]
    store(folder, [night_lines(night, "ab"[night] * 40, cases) for night in range(2)])
    browser.open(written_page(folder), "view=picked&pick=zip/1000000/8&pick=zip/4000000/8")
    assert figures(browser, "MB/s") == ["1000 MB/s\nbest", "250.0 MB/s\n25.0% of best"]
    assert len(browser.texts("svg[aria-label^='MB/s against']")) == 2


def test_a_falling_rate_says_that_its_change_is_in_time(browser, folder):
    def run(night, ns):
        case = measured_case("zip", [[ns]] * 3) | {"method": "printed/1 MB/s", "kind": "host"}
        return night_lines(night, "ab"[night] * 40, [case])

    store(folder, [run(0, 1_000_000), run(1, 2_000_000)])
    browser.open(written_page(folder))
    assert browser.text("#cases td.change-column") == "+100% in time"
    browser.click("#cases tbody a")
    assert "Change in time+100%" in browser.text(".tiles")


def test_the_best_of_too_many_variants_are_kept_on_every_model(browser, folder):
    def run(gpu, ns):
        cases = [measured_case(f"k/v{number}/64", [[ns * (40 - number)]]) for number in range(32)]
        return night_lines(0, "a" * 40, cases, gpu=gpu)

    store(folder, [run(H100, 1000), run(H200, 100)])
    browser.open(written_page(folder), "family=k")
    expected = [f"k/v{number}/* on {gpu}" for number in range(2, 32) for gpu in (H100, H200)]
    assert browser.texts(LEGEND) == expected
    assert figures(browser, "64")[-2].startswith("9.000 µs\nbest")


def test_hostile_variants_stay_text_and_too_many_are_counted(browser, folder):
    variants = [*HOSTILE_NAMES, *(f"~{number}" for number in range(21))]
    names = [f"__proto__/{variant}/{size}" for variant in variants for size in (0, 8)]
    cases = [measured_case(name, [[1000]] * 3, 1e6) | {"operations": 1e6} for name in names]
    store(folder, [night_lines(night, "ab"[night] * 40, cases) for night in range(2)])
    page = written_page(folder)
    browser.open(page, "family=__proto__")
    assert len(browser.texts(f"{SWEEP} polyline")) == 30
    assert "Left out: 4 cases" in browser.text("#case")
    assert f"__proto__/{HOSTILE_NAMES[1]}/*" in browser.texts(LEGEND)
    browser.open(page, urlencode({"view": "picked", "pick": names[:22]}, doseq=True))
    assert len(browser.texts(PICKED)) == 22
    assert browser.evaluate("[window.injected, document.images.length]") == [None, 0]


@pytest.mark.parametrize("view", ["family=gemm", "view=picked&pick=add_2m&pick=gemm/ours/256"])
def test_a_phone_scrolls_only_the_table_sideways(browser, tuning_page, view):
    browser.resize(390, 700)
    browser.open(tuning_page, view)
    assert browser.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.parametrize("reloads", [False, True])
def test_back_undoes_no_pick(browser, tuning_page, reloads):
    browser.open(tuning_page)
    browser.click(".red-group a[href*='cub_add_2m']")
    browser.click("#case .pick")
    if reloads:
        browser.reload()
    browser.back()
    browser.click(".step-group a[href*='1024']")
    browser.click("#case .pick")
    browser.click("#home")
    browser.click("#tray a")
    assert browser.texts(PICKED) == ["cub_add_2m", "gemm/ours/1024"]
    browser.click("#remove-0")
    browser.back()
    assert browser.text("#tray span") == "1 picked"


def test_an_address_has_its_own_picks(browser, tuning_page):
    browser.open(tuning_page, "view=picked&pick=add_2m&on=H100")
    browser.evaluate("location.hash = 'view=picked&pick=dropped&on=H100'")
    browser.settle()
    assert browser.texts(PICKED) == ["dropped"]
    browser.back()
    assert browser.texts(PICKED) == ["add_2m"]


def test_cleared_picks_stay_cleared(browser, tuning_page):
    browser.open(tuning_page, "case=add_2m&pick=dropped")
    browser.click("#tray button")
    browser.click("#case a[href*='view=picked']")
    assert browser.texts(PICKED) == ["add_2m", "add_2m"]
