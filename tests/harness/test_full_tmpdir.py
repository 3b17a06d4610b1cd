"""A run that cannot write is the machine's error, and no failure of its cases."""

import pytest

from harness.cases import steered, stored_runs
from sandbox import PERFCHECK, TEST_PROGRAMS

COMMAND = """[[command]]
name = 'c'
run = ['sh', '-c', 'seq 100 999 > {output}']
read = 'text'
pattern = '^(?P<value>100)$'
unit = 'ms'
"""


@pytest.mark.parametrize("program", ["c", "plain_benchmark", "steered"])
def test_a_program_that_cannot_write_fails_no_case(repo, program):
    repo.commit({"perfcheck.toml": COMMAND})
    if program == "steered":
        program = steered(repo, ["first spin", "second spin"])
    elif program != "c":
        program = TEST_PROGRAMS / program
    run = [PERFCHECK, "run", "--device=host", "--rounds=1", program]
    repo.call(*run)
    assert (
        "no room in TMPDIR"
        in repo.call("prlimit", "--core=0", "--fsize=400", *run, expect=2).stderr
    )
    assert len(stored_runs(repo)) == 1
