"""Values that share a case, and the digits and units of printed numbers."""

import json
import os
import random

import pytest

from sandbox import PERFCHECK

SEEDS = range(int(os.environ.get("PERFCHECK_TEST_SEEDS", "12")))
BARE = "read = 'text'\npattern = '(?P<value>[^ ]+)$'\nunit = 'ms'\n"


@pytest.fixture(autouse=True)
def on_host(repo):
    repo.env["PERFCHECK_DEVICE"] = "host"


def commit(repo, output, read=BARE):
    config = f"rounds = 3\n[[command]]\nname = 'c'\nrun = ['cat', 'out']\n{read}"
    return repo.commit({"perfcheck.toml": config, "out": output})


def lines(*values):
    return "".join(f"{value}\n" for value in values)


def verdicts(comparison):
    return {row["metric"]: row["verdict"] for row in comparison["cases"]}


def night(repo, output, *flags, expect, read=BARE):
    commit(repo, output, read)
    repo.perfcheck("run")
    return repo.json("compare", "--baseline", "main", *flags, expect=expect)


def both_ways(repo, before, after, expect, read=BARE):
    """The comparisons of two outputs, by stored runs and by pairs."""
    commit(repo, before, read)
    repo.perfcheck("run")
    stored = night(repo, after, expect=expect, read=read)
    return stored, repo.json(
        "ab", "--baseline", "HEAD~1", "--measure-all", "--no-store", expect=expect
    )


def generated_rows(rng):
    """Sweeps and repetitions, of equal or unlike values, among rows that are not selected."""
    rows = []
    spread = rng.choice([1, 1.3, 100])
    for op in rng.sample(["add", "mul", "norm"], rng.randint(1, 3)):
        for size in range(rng.choice([1, 2, 4, 9, 40])):
            for metric in ["speed", "memory"]:
                values = {name: 3 * spread ** rng.random() for name in ("ours", "vendor")}
                rows.append({"op": op, "size": 64 << size, "metric": metric, **values})
    return rows


def as_text(rows):
    text = ""
    for above, row in zip([{}, *rows], rows, strict=False):
        text += "" if above.get("op") == row["op"] else f"{row['op']}:\n"
        text += "{size} {metric} {ours:.4f} {vendor:.4f}\n".format(**row)
    return text


def as_csv(rows):
    return lines(",".join(rows[0]), *(",".join(map(str, row.values())) for row in rows))


def generated_reading(rng, form, values):
    read = f"read = '{form}'\nunit = 'us'\nvalue = {json.dumps(values)}\n"
    read += "where = { metric = 'speed' }\n"
    names = [name for name in ("op", "size") if rng.random() < 0.5]
    if form != "text":
        return read + f"case = {json.dumps(names)}\n"
    size, ours, vendor = (
        rf"(?P<{name}>\S+)" if name in names + values else r"\S+"
        for name in ("size", "ours", "vendor")
    )
    read += rf"pattern = '^{size} (?P<metric>\w+) {ours} {vendor}$'" + "\n"
    return read + (r"heading = '^(?P<op>\w+):$'" if "op" in names else "")


@pytest.mark.parametrize("seed", SEEDS)
def test_doubling_any_one_selected_value_is_never_exit_0(repo, seed):
    rng = random.Random(seed)
    form, render = [("text", as_text), ("csv", as_csv), ("json", json.dumps)][seed % 3]
    values = rng.choice([["ours"], ["ours", "vendor"]])
    rows, read = generated_rows(rng), generated_reading(rng, form, values)
    commit(repo, render(rows), read)
    repo.perfcheck("run")
    night(repo, render(rows), expect=0, read=read)

    selected = [row for row in rows if row["metric"] == "speed"]
    rng.choice([selected[0], selected[-1], rng.choice(selected)])[rng.choice(values)] *= 2
    night(repo, render(rows), expect=1, read=read)
    repo.json("ab", "--baseline", "HEAD~1", expect=1)


def test_a_position_stays_red_until_it_is_fixed_or_accepted(repo):
    alike, apart = lines(*["900.0"] * 8), lines(*["900.0"] * 7, "1800.0")
    good = commit(repo, alike)
    repo.perfcheck("run")
    bad = commit(repo, apart)
    for flags in ([], ["--confirm"], []):
        comparison = night(repo, apart, *flags, expect=1)
        assert verdicts(comparison) == {"time": "unchanged", "time#8": "regressed"}
    assert comparison["cases"][0]["candidate_ns"] == pytest.approx(1800e6)
    assert repo.json("bisect", "c", "--metric", "time#8", "--good", good)["commit"] == bad
    assert verdicts(night(repo, alike, expect=0)) == {"time": "unchanged"}
    night(repo, apart, expect=1)
    repo.perfcheck("accept", "c", "--metric", "time#8", "--size", "100%", "--reason", "More work")
    repo.git("commit", "--all", "--message", "Accept")
    repo.perfcheck("run")
    assert verdicts(repo.json("compare", "--baseline", "main"))["time#8"] == "accepted"


def test_unlike_values_are_told_of_and_slow_down_as_one(repo):
    read = "read = 'csv'\nvalue = 'ms'\nunit = 'ms'\n"
    before, after = (
        lines("batch,ms", *(f"{n},{n * each}" for n in (1, 4, 16, 64))) for each in (1.001, 1.502)
    )
    for comparison in both_ways(repo, before, after, expect=1, read=read):
        assert verdicts(comparison) == {"time": "regressed"}
    repo.commit()
    assert "`batch`" in repo.perfcheck("ab", "--baseline", "HEAD~1", "--measure-all").stdout


def test_a_row_that_joins_unlike_ones_is_not_checked(repo):
    before = lines("1.000", "4.000", "4.000", "4.000", "16.00")
    after = lines("1.000", "4.000", "4.000", "4.000", "4.000", "32.00")
    for comparison in both_ways(repo, before, after, expect=3):
        assert "other_count" in {row["reason_code"] for row in comparison["cases"]}


@pytest.mark.parametrize("line", ["{1}", "step {0} tokens 9{0} ms {1}", "[{0}/20] {1}"])
def test_warm_up_is_no_problem_of_its_own(repo, line):
    before, after = (
        lines(*(line.format(i, first if i == 0 else "7.000") for i in range(steps)))
        for first, steps in (("500.0", 8), ("1200.0", 12))
    )
    for comparison in both_ways(repo, before, after, expect=0):
        assert verdicts(comparison) == {"time": "unchanged"}
        assert "differ" not in comparison["cases"][0]["reason"]


@pytest.mark.parametrize(
    "time", ["100 + 50 * rand() ^ 4", "i % 10 ? 100 + rand() : 100 + 100 * rand()"]
)
def test_noisy_steps_of_unchanged_code_pass(repo, time):
    log = f'BEGIN {{ srand(seed); for (i = 1; i < 200; i++) print "step", i, ({time}) }}'
    repo.commit({"log.sh": f"echo >> .git/calls; awk -v seed=$(wc -l < .git/calls) '{log}'"})
    repo.commit({"perfcheck.toml": f"[[command]]\nname = 'c'\nrun = ['sh', 'log.sh']\n{BARE}"})
    for number in range(5):
        repo.commit()
        repo.perfcheck("run", "--rounds", "6")
        repo.perfcheck("compare", "--baseline", "main", expect=0 if number else 3)


@pytest.mark.parametrize(
    "rows",
    [
        ["run 1 n=8192 {}", "run 2 n=4096 12.00", "run 3 n=2048 3.000", "run 4 n=1024 1.000"],
        ["density=0.9 {}", "density=0.3 3.000", "density=0.2 3.000", "density=0.1 3.000"],
    ],
)
def test_the_slowest_problem_of_a_sweep_is_no_warm_up(repo, rows):
    both_ways(repo, lines(*rows).format("50.00"), lines(*rows).format("100.0"), expect=1)


@pytest.mark.parametrize(("prefill", "status"), [("200.0", 0), ("400.0", 1)])
def test_a_log_may_grow_at_its_end(repo, prefill, status):
    before = lines("prefill 200.0", *["decode 10.00"] * 30)
    both_ways(repo, before, lines(f"prefill {prefill}", *["decode 10.00"] * 34), expect=status)


@pytest.mark.parametrize(
    ("before", "after", "status", "code"),
    [
        ("0.003", "0.003", 3, "few_digits"),
        ("0.003", "0.004", 3, "few_digits"),
        ("0.003", "0.009", 1, None),
        ("70", "71", 0, None),
        ("940.5", "1.302", 3, "implausible_gain"),
        ("940.5", "31.42", 0, None),
        ("212,34", "212,341", 3, "unlike_commas"),
        ("212,345", "1274,1", 3, "unlike_commas"),
        ("999", "1,001", 0, None),
    ],
)
def test_digits_and_size_decide_what_a_change_can_mean(repo, before, after, status, code):
    for comparison in both_ways(repo, before, after, expect=status):
        assert code in (None, comparison["cases"][0]["reason_code"])


def test_an_implausible_gain_waits_for_its_acceptance(repo):
    night(repo, "940.5", expect=3)
    for _ in range(4):
        comparison = night(repo, "1.302", expect=3)
    repo.call(
        "sh", "-c", comparison["cases"][0]["accept_step"].replace("perfcheck", str(PERFCHECK))
    )
    repo.git("commit", "--all", "--message", "Accept")
    for expected in ("accepted", "unchanged"):
        repo.perfcheck("run")
        assert verdicts(repo.json("compare", "--baseline", "main")) == {"time": expected}
        repo.commit()


@pytest.mark.parametrize(("after", "status"), [("1.5", 3), ("1.9", 1)])
def test_a_printed_counter_is_gated_within_its_digits(repo, after, status):
    read = "read = 'csv'\nvalue = 'ms'\nunit = 'ms'\ncounters = ['gb']\n"
    read += "[[counter]]\nname = 'gb'\nbetter = 'lower'\n"
    both_ways(repo, "ms,gb\n7.001,1.4", f"ms,gb\n7.001,{after}", expect=status, read=read)
