#!/usr/bin/env python3
"""Times `perfcheck diff` on two libraries, in turn with cuobjdump's extraction of both."""

import argparse
import collections
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path


def seconds_of(*command: str | Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("perfcheck", "old", "new"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    given = parser.parse_args()
    files = [given.old, given.new]
    command = [given.perfcheck, "diff", *files]
    kernels = json.loads(subprocess.check_output([*command, "--format", "json"]))["kernels"]
    print(dict(collections.Counter(each["status"] for each in kernels)))

    extraction, diff = [], []
    for _ in range(7):
        extraction.append(sum(seconds_of("cuobjdump", "-xelf", "all", each) for each in files))
        diff.append(seconds_of(*command))
    theirs, ours = statistics.median(extraction), statistics.median(diff)
    print(f"cuobjdump {theirs:.2f} s, diff {ours:.2f} s: {ours / theirs:.2f} times")


if __name__ == "__main__":
    main()
