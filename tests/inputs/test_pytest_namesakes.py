"""A pytest-benchmark test stays one case while tests of its name come and go in other files."""

import json

import pytest

from printing_project import ab, command, night

NORM, ROPE, ADD = (f"c/test_{file}.py::test_forward" for file in ("norm", "rope", "add"))
PLAIN = "c/test_forward"


def results(**milliseconds):
    rows = [
        {
            "name": "test_forward",
            "fullname": f"test_{file}.py::test_forward",
            "stats": {"median": time / 1000, "stddev": time / 1e6, "rounds": 20},
        }
        for file, time in sorted(milliseconds.items())
    ]
    return json.dumps({"benchmarks": rows})


def commit(repo, policy="", **milliseconds):
    read = "read = 'pytest-benchmark'\n"
    config = command("cp", "out.json", "{output}", read=read, more=policy)
    return repo.commit({"perfcheck.toml": config, "out.json": results(**milliseconds)})


def verdicts(comparison):
    return {row["name"]: row["verdict"] for row in comparison["cases"]}


def removal(name):
    return f"[[remove]]\ncase = '{name}'\n"


@pytest.mark.parametrize("file, namesake", [("rope", ROPE), ("add", ADD)])
def test_pairs_follow_a_test_as_its_namesake_comes_and_goes(repo, file, namesake):
    commit(repo, norm=5)
    commit(repo, norm=7, **{file: 5})
    assert verdicts(ab(repo, expect=1)) == {NORM: "regressed", namesake: "new"}
    commit(repo, **{file: 5})
    assert verdicts(ab(repo, expect=1)) == {NORM: "missing", PLAIN: "unchanged"}


def test_rules_and_filters_may_use_either_name(repo):
    threshold = f"[[thresholds]]\ncase = '{PLAIN}'\nthreshold = '30%'\n"
    commit(repo, threshold, norm=5)
    commit(repo, threshold, norm=6, rope=3)
    assert verdicts(ab(repo, "--filter", "norm")) == {NORM: "unchanged"}
    commit(repo, threshold, norm=7, rope=3)
    assert verdicts(ab(repo, "--filter", f"^{PLAIN}$")) == {NORM: "unchanged", ROPE: "unchanged"}
    commit(repo, removal(ROPE), norm=14)
    repo.perfcheck("accept", NORM, "--size", "100%", "--reason", "More work")
    assert verdicts(ab(repo))[PLAIN] == "accepted"


def test_a_history_without_file_names_carries_on(repo):
    commit(repo, norm=5)
    repo.perfcheck("run", "--output", "../new.jsonl")
    records = map(json.loads, (repo.path / "../new.jsonl").read_text().splitlines())
    old = "".join(json.dumps(each | {"tests": None}) + "\n" for each in records)
    repo.perfcheck("import", repo.write("../old.jsonl", old))
    good = commit(repo, norm=5)
    assert verdicts(night(repo)) == {PLAIN: "unchanged"}

    slow = commit(repo, norm=7, add=5)
    confirmed = night(repo, "--confirm", expect=1)
    assert verdicts(confirmed) == {NORM: "regressed", ADD: "new"}
    assert confirmed["cases"][0]["reason_code"] == "paired_slower"
    commit(repo, norm=7, add=5)
    for name in (NORM, PLAIN):
        assert repo.json("bisect", name, "--good", good)["commit"] == slow

    commit(repo, removal(NORM), add=5)
    assert verdicts(night(repo))[PLAIN] == "unchanged"
    times = {}
    for point in repo.json("history")["points"]:
        times.setdefault(point["case"], []).append(round(point["median_ns"] / 1e6))
    assert times == {NORM: [5, 5, 7], PLAIN: [5, 5]}


@pytest.mark.parametrize("in_one_call", [True, False])
def test_namesakes_of_two_imported_files_are_two_cases(repo, in_one_call):
    files = [
        repo.write("../norm.json", results(norm=5)),
        repo.write("../rope.json", results(rope=3)),
    ]
    for some in [files] if in_one_call else zip(files):
        repo.perfcheck("import", *some, "--prefix", "c/")
    assert [point["case"] for point in repo.json("history")["points"]] == [NORM, ROPE]
