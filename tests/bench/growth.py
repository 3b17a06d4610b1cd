"""Shows that time grows no faster than the history: each test runs at one size and at eight times
that. Exits 1 if the larger takes over twelve times the CPU time."""

import argparse
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from scale import TimedCommand
from simulated_nights import measured_case, night_lines, noisy_rounds

COMPARE = ["compare", "--baseline", "main"]
# One night: its perfcheck.toml if that changes, each case's time, and its card.
Night = tuple[str, dict[str, float], str]


def store(perfcheck: Path, folder: Path, nights: Sequence[Night]) -> None:
    git = ["git", "-C", str(folder)]
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", folder], check=True)
    script = "".join(
        f"commit refs/heads/main\ncommitter N <n@example.invalid> {number + 1} +0000\ndata 0\n"
        + (f"M 644 inline perfcheck.toml\ndata {len(config)}\n{config}\n" if config else "")
        for number, (config, _, _) in enumerate(nights)
    )
    subprocess.run([*git, "fast-import", "--quiet"], input=script, text=True, check=True)
    subprocess.run([*git, "reset", "--quiet", "--hard"], check=True)
    commits = subprocess.check_output([*git, "rev-list", "--reverse", "main"], text=True).split()
    rng = random.Random(1)
    lines = "".join(
        night_lines(
            number,
            commits[number],
            [measured_case(name, noisy_rounds(ns, 3, 1, rng)) for name, ns in times.items()],
            card=card,
        )
        for number, (_, times, card) in enumerate(nights)
    )
    command = [str(perfcheck), "import", "-"]
    subprocess.run(command, cwd=folder, input=lines, text=True, check=True, capture_output=True)


def new_cards(runs: int) -> list[Night]:
    return [("", {f"case/{i}": 1e5 for i in range(10)}, f"card-{run}") for run in range(runs)]


def renames(count: int) -> list[Night]:
    config = "".join(f'[[rename]]\nfrom = "old/{i}"\nto = "new/{i}"\n' for i in range(count))
    old = {f"old/{i}": 1e5 for i in range(count)}
    new = {f"new/{i}": 1e5 for i in range(count)}
    return [("", old, "card")] * 5 + [(config, new, "card")] + [("", new, "card")] * 4


def acceptances(count: int) -> list[Night]:
    """Each comes in a commit of its own, with its step."""
    times = {f"case/{i}": 1e5 for i in range(100)}
    nights = [("", dict(times), "card")]
    config = ""
    for step in range(count):
        config += f'[[accept]]\ncase = "case/{step % 100}"\nsize = "10%"\nreason = "{step}"\n\n'
        times[f"case/{step % 100}"] *= 1.1
        nights.append((config, dict(times), "card"))
    return nights


TESTS: list[tuple[str, Callable[[int], list[Night]], int, list[str]]] = [
    ("backtest, runs on a new card each", new_cards, 8000, ["backtest"]),
    ("compare, renames", renames, 10_000, COMPARE),
    ("compare, acceptances", acceptances, 1000, COMPARE),
]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("perfcheck", type=Path, help="an optimised build of the program")
    perfcheck = parser.parse_args().perfcheck.resolve()
    all_met = True
    for title, nights_of, size, words in TESTS:
        seconds = []
        for count in (size // 8, size):
            with tempfile.TemporaryDirectory() as scratch:
                store(perfcheck, Path(scratch), nights_of(count))
                timed = TimedCommand(title, Path(scratch), [str(perfcheck), *words], 0)
                for _ in range(5):
                    timed.measure()
                seconds.append(timed.cpu())
        ratio = seconds[1] / seconds[0]
        print(
            f"{title}: {size // 8} take {seconds[0]:.2f} s, {size} {seconds[1]:.2f} s: {ratio:.1f}x"
        )
        all_met = all_met and ratio <= 12
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
