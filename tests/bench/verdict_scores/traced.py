"""A made-up trace of 40 quiet ranges, and a step that the host limits."""

import json
import math
import random
from collections import Counter
from collections.abc import Iterator

from verdict_scores.gate import Gate, Score

ROUNDS = 4
PERSISTING_SHARE = 0.3  # of the rounds' scatter, by which whole runs differ besides
SLOWDOWNS = (0, 0.1, 0.15, 0.25)


def store(gate: Gate, rng: random.Random, scatter: float, slowdown: float = 0) -> None:
    level = 8e6 * (1 + slowdown) * math.exp(rng.gauss(0, PERSISTING_SHARE * scatter))
    rounds: dict[str, list[dict[str, object]]] = {
        f"train/{number}": [{"iqm_ns": rng.gauss(1e5, 100), "count": 30} for _ in range(ROUNDS)]
        for number in range(41)
    }
    for each in rounds["train/0"]:
        each["counters"] = {"elapsed": level * math.exp(rng.gauss(0, scatter))}
    commit = gate.start_night()
    run = {"type": "run", "perfcheck_format": 1, "id": commit, "commit": commit, "branch": "main"}
    run["date"] = f"2025-01-{gate.nights:02}T00:00:00Z"
    records: list[dict[str, object]] = [{**run, "gpu": "H200", "driver": "580", "card": "card"}]
    for name, taken in rounds.items():
        records.append({"type": "case", "name": name, "method": "trace/2", "rounds": taken})
    records.append({"type": "end", "cases": len(rounds)})
    (gate.folder / "night.jsonl").write_text("\n".join(map(json.dumps, records)))
    gate.call("import", "night.jsonl")


def score(gate: Gate, histories: int, seed: int) -> Iterator[Score]:
    rng = random.Random(seed)
    for scatter in (0.07, 0.1):
        passes: Counter[float] = Counter()
        for _ in range(histories):
            gate.forget()
            for _ in range(3):
                store(gate, rng, scatter)
            for slowdown in SLOWDOWNS:
                with gate.for_now():
                    store(gate, rng, scatter, slowdown)
                    passes[slowdown] += gate.compare("main")[0] == 0
        for slowdown in SLOWDOWNS:
            what = f"Rounds that scatter by {scatter:.0%}, {slowdown:+.0%}, fourth nights that pass"
            yield Score(what, passes[slowdown], histories)
