"""The metric `host` of Python cases, over made-up nights."""

from app.footprints import case


def night(gate, host_us, **kernel):
    def record():
        return case(**kernel) | {"method": "events/2 python", "counters": {"host": 1e3 * host_us}}

    gate.night({"a": record(), "b": record()})


def test_a_machine_that_takes_twice_as_long_is_not_red_and_asks_for_pairs(gate):
    for _ in range(12):
        night(gate, 20)
    night(gate, 41)
    row = gate.row(metric="host", expect=None)
    assert (row["verdict"], row["needs_pairs"]) == ("inconclusive", True)


def test_a_call_that_takes_far_longer_is_one_finding_that_blames_no_kernel(gate):
    for _ in range(3):
        night(gate, 20)
    night(gate, 100, registers=64)
    [finding] = gate.compare(expect=1)["findings"]
    assert [(each["name"], each["metric"]) for each in finding["cases"]] == [
        ("a", "host"),
        ("b", "host"),
    ]
    assert finding["causes"] == []


def test_a_counter_of_that_name_in_another_case_is_not_gated(gate):
    for value in (20, 20, 200):
        gate.night({"a": {"us": 100, "counters": {"host": value}}})
    assert [row["metric"] for row in gate.compare(expect=0)["cases"]] == ["time"]
