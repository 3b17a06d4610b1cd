import json

import pytest


def night(repo, *rounds, **case):
    """Commits, and stores a run of one case whose rounds are pairs of µs and MHz."""
    commit = repo.commit()
    results = [
        {"iqm_ns": 1000 * time, "count": 20, "counters": {"sm_clock_mhz": clock}}
        | {"standard_error_ns": case.get("error", 0) * 1000 * time}
        for time, clock in rounds * 3
    ]
    keys = {"commit": commit, "branch": "main", "gpu": "H100", "driver": "580", "card": "GPU-1"}
    lines = [
        {"type": "run", "perfcheck_format": 1, "id": commit, "date": "2026-01-01"} | keys,
        {"type": "case", "name": "gemm", "kind": case.get("kind", "device"), "rounds": results}
        | {"method": "events/2", "held": case.get("held", True)},
        {"type": "end", "cases": 1},
    ]
    repo.perfcheck(
        "import", repo.write("run.jsonl", "".join(json.dumps(it) + "\n" for it in lines))
    )


def row(repo):
    return repo.json("compare", "--baseline", "main", expect=None)["cases"][0]


@pytest.mark.parametrize(
    ("time", "clock", "verdict", "words"),
    [
        (110, 1550, "regressed", "fell from 1700 to 1550 MHz"),
        (90, 1880, "improved", "rose from 1700 to 1880 MHz"),
        (110, 1690, "regressed", None),
        (110, 1880, "regressed", None),
    ],
)
def test_it_says_when_the_clock_accounts_for_a_change(repo, time, clock, verdict, words):
    night(repo, (100, 1700), (100.1, 1700))
    night(repo, (time, clock), (time + 0.1, clock))
    found = row(repo)
    assert found["verdict"] == verdict
    assert found["clock_change_mhz"] == ([1700, clock] if words else None)
    printed = " ".join(repo.perfcheck("compare", "--baseline", "main", expect=None).stdout.split())
    assert words in printed if words else "SM clock" not in printed


@pytest.mark.parametrize(
    ("rounds", "case", "source", "advice"),
    [
        ([(90, 1980), (110, 1980)], {}, "between_processes", "--budget"),
        ([(90, 1980), (110, 1620)], {}, "sm_clock", "cool the card"),
        ([(9, 1980), (11, 1980)], {}, "short_case", ".batched()"),
        ([(90, 1980), (110, 1980)], {"error": 0.08}, "samples", ".time_budget()"),
        ([(90, 1980), (110, 1980)], {"kind": "transfer"}, "copies", "NUMA"),
        ([(90, 1980)], {"kind": "transfer", "held": False}, "waits_for_host", "synchronisation"),
    ],
)
def test_an_inconclusive_case_says_what_would_make_it_quieter(repo, rounds, case, source, advice):
    for _ in range(2):
        night(repo, *rounds, **case)
    found = row(repo)
    assert (found["verdict"], found["noise_source"]) == ("inconclusive", source)
    assert advice in found["reason"]
