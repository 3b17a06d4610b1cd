"""A repository with one command of `read = "python"`, measured on the host."""

import json
import sys
import textwrap

from sandbox import BUILD_DIR

PACKAGE = next(BUILD_DIR.glob("lib*/perfcheck/python"), None)

# Its time is the clock's, so a busy machine hardly changes it.
SPIN = """
import time

def spin(microseconds):
    end = time.perf_counter() + microseconds / 1e6
    while time.perf_counter() < end:
        pass
"""


class PythonProject:
    def __init__(self, repo, files, *command, more_config=""):
        self.repo = repo
        run = json.dumps([sys.executable, *(command or ["bench.py"])])
        config = f'[[command]]\nname = "py"\nrun = {run}\nread = "python"\n{more_config}'
        ignored = "__pycache__\n.pytest_cache\n*.log\n"
        self.commit({"perfcheck.toml": config, ".gitignore": ignored, "work.py": SPIN} | files)

    def commit(self, files, message="Change"):
        return self.repo.commit({k: textwrap.dedent(v) for k, v in files.items()}, message)

    def run(self, *flags, rounds=2, expect=0):
        """The cases of a new run, by their names below the command's."""
        self.repo.perfcheck("run", "--device", "host", "--rounds", rounds, *flags, expect=expect)
        cases = {}
        for record in map(json.loads, self.repo.perfcheck("export").stdout.splitlines()):
            if record["type"] == "run":
                cases = {}
            elif record["type"] == "case":
                cases[record["name"].removeprefix("py/")] = record
        return cases


def statuses(cases):
    return {name: case["status"] for name, case in cases.items()}
