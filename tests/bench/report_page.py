"""Measures the HTML page of 1,000 simulated cases over 365 nights: its size, and how long
Chromium takes to load it and to answer. Exits 1 if it is over 15 MB or a script fails."""

import argparse
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from browser import CHROMIUM, PAINTED, Browser
from simulated_nights import measured_case, night_lines, noisy_rounds

CASES = 1000
NIGHTS = 365
REPEATS = 9
SIZE_LIMIT = 15_000_000

# Each is a script that acts, and one that then undoes it.
TYPE = "search.value = '{}'; search.dispatchEvent(new Event('input'))"
GO = "await new Promise((done) => {{ onhashchange = done; location.hash = '{}'; }})"
PICKS = "".join(f"&pick=case/{number}" for number in range(30))
ACTIONS = {
    "search": (TYPE.format("case/1"), TYPE.format("")),
    "sort by name": ("byId('sort-name').click()", "byId('sort-change').click()"),
    "open a case": (GO.format("case=case/100"), GO.format("")),
    "open the family of all cases": (GO.format("family=case"), GO.format("")),
    "30 cases side by side": (GO.format(f"view=picked{PICKS}"), GO.format("")),
}


def store_nights(perfcheck: Path, folder: Path) -> None:
    """Four cards, a new driver, and 20 cases that slow down near the end. The last 30 nights have
    10 rounds of 30 samples; earlier ones have fewer, as the page shows only their levels."""
    rng = random.Random(1)
    levels = [10 ** rng.uniform(3.5, 7) for _ in range(CASES)]
    for night in range(NIGHTS):
        rounds, samples = (10, 30) if night >= NIGHTS - 30 else (3, 2)
        cases = []
        for number, level in enumerate(levels):
            slowed = number % 50 == 0 and night >= NIGHTS - 1 - number // 50
            tuned = number % 10 == 0 and night >= 100
            now = level * (1.08 if slowed else 1) * (0.9 if tuned else 1) * (1 + night % 4 / 500)
            times = noisy_rounds(now, rounds, samples, rng)
            cases.append(measured_case(f"case/{number}", times, 2000 * level))
        commit = f"{rng.getrandbits(160):040x}"
        driver = "575.57.08" if night < 200 else "580.178.04"
        lines = night_lines(night, commit, cases, card=f"card-{night % 4}", driver=driver)
        (folder / "night.jsonl").write_text(lines)
        command = [str(perfcheck), "import", "night.jsonl", "--db", "results.db"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)


def write_page(perfcheck: Path, folder: Path) -> Path:
    command = [str(perfcheck), "report", "--output", "report.html", "--db", "results.db"]
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    subprocess.run(command, cwd=folder, check=True)
    after, wall = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic() - start
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"perfcheck report: {wall:.2f} s, {cpu:.2f} s of CPU")
    return folder / "report.html"


def milliseconds_until_painted(browser: Browser, script: str) -> float:
    timed = f"const start = performance.now(); {script}; await {PAINTED};"
    return float(
        browser.evaluate(f"(async () => {{ {timed} return performance.now() - start }})()")
    )


def busy_milliseconds(browser: Browser) -> float:
    """The CPU time of the page's thread so far, which other work on the machine barely changes."""
    metrics = browser.call("Performance.getMetrics")["metrics"]
    return 1000 * float(next(each["value"] for each in metrics if each["name"] == "TaskDuration"))


def measure(browser: Browser, page: Path) -> None:
    browser.call("Performance.enable", timeDomain="threadTicks")
    times: dict[str, list[tuple[float, float]]] = {"load": []}
    for _ in range(REPEATS):
        browser.open(page)  # starts the count of CPU time anew
        times["load"].append((browser.evaluate("performance.now()"), busy_milliseconds(browser)))
        for name, (act, undo) in ACTIONS.items():
            before = busy_milliseconds(browser)
            wall = milliseconds_until_painted(browser, act)
            times.setdefault(name, []).append((wall, busy_milliseconds(browser) - before))
            milliseconds_until_painted(browser, undo)
    for name, pairs in times.items():
        wall, busy = (statistics.median(values) for values in zip(*pairs, strict=True))
        print(f"{name}: median {wall:.0f} ms until painted, {busy:.0f} ms of the page's CPU")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("perfcheck", type=lambda text: Path(text).resolve())
    parser.add_argument("--chromium", default=CHROMIUM, required=CHROMIUM is None)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the database and the page")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / "results.db").exists():
            store_nights(options.perfcheck, folder)
        page = write_page(options.perfcheck, folder)
        size = page.stat().st_size
        print(f"size: {size / 1e6:.2f} MB")
        browser = Browser(options.chromium)
        try:
            measure(browser, page)
        finally:
            browser.close()
    print(*browser.problems, sep="\n", end="")
    return int(size >= SIZE_LIMIT or bool(browser.problems))


if __name__ == "__main__":
    sys.exit(main())
