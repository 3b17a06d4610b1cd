"""Takes docs/report.png from rounds recorded on H100 cards: a CSV file a card, with the columns
process, work, case and samples_ns. The samples are real; the dates and commits are made up."""

import argparse
import csv
import subprocess
import tempfile
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

from browser import CHROMIUM, Browser
from simulated_nights import measured_case, night_lines

NIGHTS = 24
ROUNDS = 5
SLOWED_CASE = "add_128m"  # from this night on, its rounds are those that did 5% more work
SLOWED_NIGHT = 21
BYTES_MOVED = {
    "dot_33k": 8 * 33 * 1024,
    "add_2m": 12 << 21,
    "add_2m_oversized_grid": 12 << 21,
    "cub_add_2m": 12 << 21,
    "add_128m": 12 << 27,
    "cub_add_128m": 12 << 27,
    "sum_20m_interleaved": 80_000_000,
    "cub_sum_20m": 80_000_000,
    "cub_sum_256m": 4 << 28,
}

Rounds = dict[tuple[str, str], list[list[float]]]  # by case and work, in time order


def read_rounds(path: Path) -> Rounds:
    rounds: Rounds = defaultdict(list)
    with path.open(newline="") as file:
        for row in csv.DictReader(file):
            rounds[row["case"], row["work"]].append([float(ns) for ns in row["samples_ns"].split()])
    return rounds


def write_page(perfcheck: Path, data: Path, repo: Path) -> Path:
    """The nights take the cards in turn, and no round is used twice."""

    def call(*command: str | Path) -> str:
        return subprocess.check_output(command, cwd=repo, text=True).strip()

    cards = [(path.stem, read_rounds(path)) for path in sorted(data.glob("*.csv"))]
    git = ("git", "-c", "user.name=Example", "-c", "user.email=example@example.invalid")
    call(*git, "init", "--quiet", "--initial-branch", "main")
    runs = ""
    for night in range(NIGHTS):
        card, rounds = cards[night % len(cards)]
        subject = "Add 5% more elements" if night == SLOWED_NIGHT else f"Night {night + 1}"
        call(*git, "commit", "--quiet", "--allow-empty", "--message", subject)
        cases = []
        for name, moved in BYTES_MOVED.items():
            work = "1.05" if name == SLOWED_CASE and night >= SLOWED_NIGHT else "1.00"
            taken = [rounds[name, work].pop(0) for _ in range(ROUNDS)]
            cases.append(measured_case(name, taken, moved))
        date = datetime.now(UTC) - timedelta(days=NIGHTS - 1 - night)
        keys = {"gpu": "NVIDIA H100 80GB HBM3", "card": card, "date": f"{date:%F}T00:00:00Z"}
        runs += night_lines(night, call("git", "rev-parse", "HEAD"), cases, **keys)
    (repo / "runs.jsonl").write_text(runs)
    call(perfcheck, "import", "runs.jsonl", "--db", "results.db")
    call(perfcheck, "report", "--output", "report.html", "--db", "results.db")
    return repo / "report.html"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("perfcheck", type=lambda text: Path(text).resolve())
    parser.add_argument("data", type=Path, help="the folder of the CSV files")
    parser.add_argument("picture", type=Path, help="the PNG file to write")
    parser.add_argument("--chromium", default=CHROMIUM, required=CHROMIUM is None)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        repo = Path(scratch) / "example"
        repo.mkdir()
        page = write_page(options.perfcheck, options.data, repo)
        browser = Browser(options.chromium)
        try:
            browser.resize(1100, 1072)
            browser.open(page, f"case={SLOWED_CASE}")
            browser.screenshot(options.picture)
        finally:
            browser.close()


if __name__ == "__main__":
    main()
