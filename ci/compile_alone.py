#!/usr/bin/env python3
"""Compiles each source of a unity batch by itself, as a batch hides missing includes."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def commands_alone(build: Path) -> dict[str, list[str]]:
    """By source. The first of a batch has nothing before it, so the build itself checks it."""
    commands = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        batch = Path(entry["file"])
        if batch.parent.name != "Unity":
            continue
        words = shlex.split(entry["command"])
        compiler = words[: words.index("-o")]
        for source in re.findall(r'(?m)^#include "(.*)"$', batch.read_text())[1:]:
            commands[source] = [*compiler, "-fsyntax-only", source]
    return commands


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a folder that ci/configure has configured")
    commands = commands_alone(parser.parse_args().build)
    if not commands:
        sys.exit("compile_commands.json lists no unity batches")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = sum(code != 0 for code in pool.map(subprocess.call, commands.values()))
    print(f"{len(commands) - failures} of {len(commands)} sources compile alone.")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
