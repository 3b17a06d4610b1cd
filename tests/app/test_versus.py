import pytest

PATTERNS = ("gemm/cublas/*", "gemm/ours/*")
SIZES = (256, 1024, 4096)


def family(factor, sizes=SIZES, **fields):
    cases = {f"gemm/cublas/{size}": {"us": size} | fields for size in sizes}
    return cases | {f"gemm/ours/{size}": {"us": size * factor} | fields for size in sizes}


def rows(gate, *flags, patterns=PATTERNS):
    return gate.stored().json("versus", *patterns, *flags)["rows"]


def test_matches_the_newest_codes_cases_on_what_the_star_stands_for(gate):
    old = gate.night(family(3))
    gate.night(family(1.5) | {"gemm/ours/8192": 1})
    found = rows(gate)
    assert [(row["baseline"], row["candidate"]) for row in found] == [
        (f"gemm/cublas/{size}", f"gemm/ours/{size}") for size in SIZES
    ]
    assert [row["change"] for row in found] == [pytest.approx(0.5)] * 3
    assert rows(gate, "--commit", old)[0]["ratio"] == pytest.approx(3)
    for form in ("table", "markdown"):
        text = gate.sandbox.perfcheck("versus", *PATTERNS, "--format", form).stdout
        assert text.count("1.500×") == 4
        assert "Without a counterpart: gemm/ours/8192" in text


def test_pairs_of_rounds_shed_what_slowed_a_whole_round(gate):
    cases = family(1.02, sizes=[256], scatter=(-0.2, 0.1, 0, 0.2, -0.1, 0))
    gate.night(cases)
    (paired,) = rows(gate)
    assert (paired["pairs"], paired["interval"]) == (6, [pytest.approx(0.02, abs=1e-4)] * 2)

    gate.sandbox.commit()
    for index, (name, case) in enumerate(cases.items(), 1):
        gate.measure({name: case}, shard=[index, 2])
    (apart,) = rows(gate)
    assert (apart["pairs"], apart["change"]) == (0, pytest.approx(0.02))
    assert apart["interval"][0] < -0.1


def test_a_failure_one_round_and_other_units_claim_nothing(gate):
    rate = {"us": 1, "method": "printed/1 GB/s"}
    gate.night(family(2, scatter=(0,)) | {"gemm/ours/1024": "failed", "gemm/ours/4096": rate})
    found = [(row["change"], row["interval"]) for row in rows(gate)]
    assert found == [(pytest.approx(1), None), (None, None), (None, None)]
    assert "gemm/ours/1024: it failed" in gate.sandbox.perfcheck("versus", *PATTERNS).stdout


def test_a_later_failure_shows_and_a_commit_means_its_own_code(gate):
    gate.night(family(2, sizes=[256]))
    gate.measure({"gemm/ours/256": "failed"}, filter="ours")
    gate.measure(family(3, sizes=[256]), dirty=True)
    assert rows(gate)[0]["ratio"] == pytest.approx(3)
    assert rows(gate, "--commit", "HEAD")[0]["candidate_status"] == "failed"


def test_names_are_text_and_stars_may_be_several_or_none(gate):
    gate.night({"k<a|b>[1]/old/x": 1, "k<a|b>[1]/new/x": 2})
    assert rows(gate, patterns=("k<*>[1]/old/*", "k<*>[1]/new/*"))[0]["key"] == "a|b x"
    assert len(rows(gate, patterns=("k<a|b>[1]/old/x", "k<a|b>[1]/ne?/x"))) == 1


@pytest.mark.parametrize(
    ("patterns", "message"),
    [
        (("gemm/cublas/*", "gemm/typo/*"), "'gemm/typo/*' matches no case"),
        (("typo/*", "gemm/ours/*"), "'typo/*' matches no case"),
        (("gemm/cublas/*", "gemm/ours/256"), "as many stars"),
        (("gemm/cublas/*", "gemm/*"), "no two cases agree"),
    ],
)
def test_refuses_patterns_that_pair_nothing(gate, patterns, message):
    gate.night(family(1))
    assert message in gate.stored().perfcheck("versus", *patterns, expect=2).stderr


def test_compare_points_here(gate):
    gate.nights(family(1), family(1))
    names = ("gemm/cublas/256", "gemm/ours/256")
    assert "perfcheck versus" in gate.stored().perfcheck("compare", *names, expect=2).stderr
    assert "perfcheck versus" in gate.sandbox.perfcheck("compare", "--baseline=main", *names).stderr


@pytest.mark.parametrize(
    "command",
    [["compare", "--baseline=main", "--all"], ["history"], ["list", "cases"], ["backtest"]],
)
def test_names_sort_with_their_numbers_in_order(gate, command):
    gate.nights(*({f"a/{size}": 100 + night / size for size in SIZES} for night in range(3)))
    words = gate.stored().perfcheck(*command).stdout.split()
    assert [word for word in words if word.startswith("a/")] == [f"a/{size}" for size in SIZES]
