"""What the HTML page says of a slowdown: its finding, commit, elapsed time and dependencies."""

import re

from bench.simulated_nights import night_lines
from reports.stored_nights import (
    HOSTILE_NAMES,
    SPILLED,
    TRAINING_NIGHTS,
    store,
    store_levels,
    written_page,
)


def test_the_page_gives_the_commit_or_the_range_as_text(browser, repo):
    subject = HOSTILE_NAMES[0]
    repo.env["GIT_AUTHOR_NAME"] = "A &amp; B Team"
    first, culprit, last = repo.commit(), repo.commit(message=subject), repo.commit()
    names = ("named", "too", "ranged")
    store_levels(repo, [first, last], [dict.fromkeys(names, level) for level in (1e4, 2e4)])
    answers = []
    for night, (name, status) in enumerate(zip(names, ("named", "named", "failed"), strict=True)):
        question = f"{first}..{last} time of {name}"
        settings = {"bisected": question, "bisection": status, "good": first}
        answers.append(night_lines(2 + night, culprit, [], purpose="paired", settings=settings))
    store(repo, answers)

    browser.open(written_page(repo))
    named = f"{culprit[:8]} “{subject}” by A &amp; B Team"
    overview = browser.text("#overview")
    assert f"{named} slowed named, too" in overview or f"{named} slowed too, named" in overview
    assert f"{first[:8]}..{culprit[:8]} (bisection failed) slowed ranged" in overview
    browser.open(written_page(repo), "case=too")
    assert named in browser.text("#case")
    assert not browser.evaluate("window.injected ?? false")


def facts(browser, view):
    return dict(zip(browser.texts(f"{view} dt"), browser.texts(f"{view} dd"), strict=True))


def test_the_red_panel_names_the_bisected_commit(browser, training_page, training):
    browser.open(training_page)
    assert f": {training.commits[SPILLED - 1][:8]} “Night" in browser.texts(".red-group h3")[-1]


def test_the_overview_names_a_cases_own_baseline(browser, training_page):
    browser.open(training_page, "case=mix/64")
    own = facts(browser, "#case")["Baseline"][:8]
    browser.open(training_page, "q=mix/64")
    assert own not in browser.texts("#overview dd")[1]
    assert f"{own} for mix/128, mix/64" in facts(browser, "#overview")["Own baselines"]
    assert browser.text("#cases td.baseline-column").endswith(f"at {own}")


def test_a_case_gives_its_whole_finding(browser, training_page):
    browser.open(training_page, "case=mix/64")
    shown = facts(browser, "#case")
    assert shown["Same finding"].startswith("mix/128 +")
    assert re.match(r"perfcheck accept mix/128 .* --also \S+=mix/64", shown["If intended"])


def test_elapsed_is_a_time_with_a_history(browser, training_page):
    browser.open(training_page)
    assert re.search(r"train/step \[elapsed\] 3\d%", facts(browser, "#overview")["GPU idle"])
    browser.open(training_page, "case=train/step")
    assert re.match(r"elapsed 1\.\d+ ms ▲regressed", facts(browser, "#case")["Other metrics"])
    assert re.fullmatch(r"elapsed 1\.\d+ ms", browser.text("#case h3"))
    browser.click("#case a[href*='metric=elapsed']")
    assert re.search(r"GPU idle3\d%", browser.text(".tiles"))
    assert len(browser.texts("#case .chart .mark")) == TRAINING_NIGHTS - 1
    assert re.match(r"1\.[56]\d+ ms at", browser.text(".readout"))
    browser.open(training_page, "view=picked&pick=train/step")
    assert re.search(r"Elapsed1\.\d+ msGPU idle3\d%", browser.text(".side-by-side"))


def test_upgrades_are_marked_in_the_histories_of_their_cases(browser, training_page):
    browser.open(training_page, "case=triton/softmax")
    assert facts(browser, "#case")["Diagnosis"] == "likely cause: triton 3.5.0 → 3.6.0"
    labels = browser.texts("#case .setup + text")
    assert labels == ["triton 3.4.0 → 3.5.0", "triton 3.5.0 → 3.6.0"]
    assert browser.texts("#case td")[-1].endswith(", with triton 3.5.0 → 3.6.0")
    browser.open(training_page, "case=mix/64")
    assert browser.texts("#case .setup") == []
