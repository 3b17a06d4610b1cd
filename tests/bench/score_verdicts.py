"""Scores the verdicts through the command line (`import`, then `compare`), at default settings.

  score_verdicts.py rounds FOLDER   real rounds, a CSV file a card: process,work,case,samples_ns
  score_verdicts.py history FILE    a real history as CSV: case,run,time_ns
  score_verdicts.py simulated       large unchanged suites, and creep
  score_verdicts.py traced          a traced step whose host time is noisy

Exits 1 if a target is missed.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from verdict_scores import history, rounds, simulated, traced
from verdict_scores.gate import Gate


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--perfcheck", type=Path, default=Path("build/bin/perfcheck"))
    parts = parser.add_subparsers(dest="part", required=True)
    real_rounds = parts.add_parser("rounds")
    real_rounds.add_argument("folder", type=Path)
    real_rounds.add_argument(
        "--other-cases",
        default="^(empty|roundtrip|streams|pageable)",
        help="a regular expression for the cases that are not device cases",
    )
    real_rounds.add_argument("--baseline", default="main", choices=["main", "HEAD~1"])
    parts.add_parser("history").add_argument("file", type=Path)
    for name in ("simulated", "traced"):
        made_up = parts.add_parser(name)
        made_up.add_argument("--nights", type=int, default=200)
        made_up.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        gate = Gate(options.perfcheck.resolve(), Path(scratch))
        if options.part == "rounds":
            scores = rounds.score(gate, options.folder, options.other_cases, options.baseline)
        elif options.part == "history":
            scores = history.score(gate, options.file)
        elif options.part == "traced":
            scores = traced.score(gate, options.nights, options.seed)
        else:
            scores = simulated.score(gate, options.nights, options.seed)
        all_met = True
        for score in scores:
            print(score, flush=True)
            all_met = all_met and score.is_met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
