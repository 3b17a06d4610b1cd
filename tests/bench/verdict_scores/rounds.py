"""Real rounds of several cards, of unchanged code and with more work."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from verdict_scores.gate import Gate, Process, Score, scaled

Card = dict[float, list[Process]]  # by work, in time order
Trial = tuple[int, list[dict[str, Any]]]


def read_card(path: Path) -> Card:
    processes: dict[tuple[float, int], dict[str, list[float]]] = defaultdict(dict)
    with path.open() as file:
        for row in csv.DictReader(file):
            samples = [float(sample) for sample in row["samples_ns"].split()]
            processes[float(row["work"]), int(row["process"])][row["case"]] = samples
    card: Card = defaultdict(list)
    for (work, _), process in sorted(processes.items()):
        card[work].append(process)
    return card


def runs_of(card: Card, work: float, rounds: int = 10) -> list[list[Process]]:
    processes = card[work]
    return [processes[i : i + rounds] for i in range(0, len(processes) - rounds + 1, rounds)]


def pair_trials(gate: Gate, cards: dict[str, Card], baseline: str) -> dict[str, list[Trial]]:
    trials: dict[str, list[Trial]] = defaultdict(list)
    for name, card in cards.items():
        for before in runs_of(card, 1):
            gate.forget()
            gate.store(before, name)
            for test, work in ("same", 1), ("+2%", 1.02), ("+5%", 1.05):
                others = [run for run in runs_of(card, work) if run != before]
                trials[test] += [gate.trial(run, baseline, name) for run in others]
            for other in sorted(cards.keys() - {name}):
                for run in runs_of(cards[other], 1):
                    trials["other"].append(gate.trial(run, baseline, other))
                    trials["other x1.5"].append(gate.trial(scaled(run, 1.5), baseline, other))
    return trials


def fleet_trials(gate: Gate, cards: dict[str, Card], baseline: str) -> dict[str, list[Trial]]:
    trials: dict[str, list[Trial]] = defaultdict(list)
    for new_card in cards:
        fleet = sorted(cards.keys() - {new_card})
        gate.forget()
        for night in range(12):
            turn, place = divmod(night, len(fleet))
            nights = runs_of(cards[fleet[place]], 1, rounds=5)
            gate.store(nights[turn % len(nights)], fleet[place])
        for test, work in ("fleet", 1), ("fleet +5%", 1.05):
            runs = runs_of(cards[new_card], work, rounds=5) + runs_of(cards[new_card], work)
            trials[test] += [gate.trial(run, baseline, new_card) for run in runs]
    return trials


def score(gate: Gate, folder: Path, other_cases: str, baseline: str) -> Iterator[Score]:
    cards = {path.stem: read_card(path) for path in sorted(folder.glob("*.csv"))}
    trials = pair_trials(gate, cards, baseline) | fleet_trials(gate, cards, baseline)

    def exits(test: str, code: int) -> tuple[int, int]:
        return sum(got == code for got, _ in trials[test]), len(trials[test])

    def verdicts(test: str, verdict: str, leaving_out: str = other_cases) -> tuple[int, int]:
        rows = [row for _, rows in trials[test] for row in rows]
        kept = [row for row in rows if not re.search(leaving_out, row["name"])]
        return sum(row["verdict"] == verdict for row in kept), len(kept)

    yield Score("Same card, unchanged, suites red", *exits("same", 1), most=0.01)
    yield Score(
        "Same card, unchanged, device cases unchanged", *verdicts("same", "unchanged"), least=0.9
    )
    yield Score("Same card, +2%, device cases regressed", *verdicts("+2%", "regressed"), least=0.9)
    yield Score("Same card, +5%, device cases regressed", *verdicts("+5%", "regressed"), least=0.98)
    # More work does not slow an empty kernel.
    yield Score(
        "Same card, +5%, slowed cases unchanged", *verdicts("+5%", "unchanged", "^empty"), most=0.02
    )
    yield Score("Another card, unchanged, exit 1", *exits("other", 1), most=0)
    yield Score("Another card, every time x1.5, exit 0", *exits("other x1.5", 0), most=0)
    yield Score("New card in a fleet, unchanged, exit 1", *exits("fleet", 1), most=0)
    yield Score(
        "New card in a fleet, +5%, device cases regressed",
        *verdicts("fleet +5%", "regressed"),
        least=0.8,
    )
