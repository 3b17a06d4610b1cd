"""A real history with one time a run, each quiet point judged against the commit before it."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from verdict_scores.gate import Gate, Score, scaled


def quiet_runs(times: dict[int, float]) -> set[int]:
    """Those after 31 others, where the medians of five before and five after agree within 1%."""
    runs = sorted(times)
    values = [times[run] for run in runs]
    return {
        runs[i]
        for i in range(31, len(runs) - 5)
        if abs(median(values[i + 1 : i + 6]) / median(values[i - 5 : i]) - 1) <= 0.01
    }


def score(gate: Gate, path: Path) -> Iterator[Score]:
    cases: dict[str, dict[int, float]] = defaultdict(dict)
    with path.open() as file:
        for row in csv.DictReader(file):
            cases[row["case"]][int(row["run"])] = float(row["time_ns"])
    quiet = {name: quiet_runs(times) for name, times in cases.items()}

    runs = sorted({run for times in cases.values() for run in times})
    nights = [[{name: [at[run]] for name, at in cases.items() if run in at}] for run in runs]

    def red_by_night(first: int, count: int, factor: float, names: set[str]) -> list[set[str]]:
        """Each night from the first is judged against the commit before that one."""
        red = []
        with gate.for_now():
            for back, night in enumerate(nights[first : first + count], 1):
                gate.store(scaled(night, factor), gpu_timed=False)
                rows = gate.compare(f"HEAD~{back}")[1]
                red.append(names & {row["name"] for row in rows if row["verdict"] == "regressed"})
        return red

    points = alarms = catches = lasting = third_alarms = any_alarms = 0
    for index, run in enumerate(runs):
        if judged := {name for name in cases if run in quiet[name]}:
            unchanged = red_by_night(index, 3, 1, judged)
            points += len(judged)
            alarms += len(unchanged[0])
            third_alarms += len(unchanged[-1])
            any_alarms += len(set().union(*unchanged))
            catches += len(red_by_night(index, 1, 1.05, judged)[0])
            lasting += len(red_by_night(index, 3, 1.1, judged)[-1])
        gate.store(nights[index], gpu_timed=False)
    yield Score("Quiet points with an alarm", alarms, points, most=0.005)
    yield Score("Slowdowns of 5% caught", catches, points, least=0.45)
    yield Score("Lasting slowdowns of 10%, red on the third night", lasting, points, least=0.8)
    yield Score("Unchanged, red on the third night", third_alarms, points, most=0.01)
    yield Score("Unchanged, red on any of the three", any_alarms, points)
