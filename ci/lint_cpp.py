#!/usr/bin/env python3
"""Runs clang-tidy, and compiles each source alone, as a unity batch hides missing includes.

A check that passes leaves a record, named by a hash of all that it read. It is not run again while
that record exists, in this checkout or any other. Run this at the top of the checkout.
"""

import argparse
import contextlib
import functools
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIDY_CONFIG = ".clang-tidy"
RECORDS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "perfcheck-lint"


@dataclass(frozen=True)
class Check:
    source: str
    compiler: tuple[str, ...]  # with its flags
    command: tuple[str, ...]


def checks_of(build: Path) -> list[Check]:
    """The slow ones come first."""
    tidy = ("clang-tidy", "--quiet", f"--config-file={TIDY_CONFIG}")
    tidied, alone = [], {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = entry["file"]
        # clang-tidy cannot parse CUDA sources, which is why they hold little besides kernels.
        if not file.endswith((".cpp", ".cxx")):
            continue
        words = shlex.split(entry["command"])
        compiler = tuple(words[: words.index("-o")])
        flags = (*compiler[1:], "-Wno-unknown-warning-option")
        tidied.append(Check(file, compiler, (*tidy, file, "--", *flags)))
        if Path(file).parent.name == "Unity":
            # The first of a batch has nothing before it, so the build itself checks it.
            for source in re.findall(r'(?m)^#include "(.*)"$', Path(file).read_text())[1:]:
                alone[source] = Check(source, compiler, (*compiler, "-fsyntax-only", source))
    if not alone:
        sys.exit("compile_commands.json lists no unity batches")
    return [*tidied, *alone.values()]


def program(name: str) -> Path:
    return Path(shutil.which(name) or sys.exit(f"{name} is not on PATH")).resolve()


def files_read(checks: list[Check]) -> dict[Check, list[str]]:
    """Each source and all that it includes. Leaves out a source that cannot be preprocessed."""
    entries = [
        {
            "directory": os.getcwd(),
            "file": check.source,
            "arguments": [*check.compiler, "-w", "-c", check.source, "-o", str(index)],
        }
        for index, check in enumerate(checks)
    ]
    with tempfile.NamedTemporaryFile("w", suffix=".json") as database:
        json.dump(entries, database)
        database.flush()
        scanner = program("clang-tidy").with_name("clang-scan-deps")
        scan = [str(scanner), f"--compilation-database={database.name}"]
        rules = subprocess.run(scan, capture_output=True, text=True).stdout.replace("\\\n", " ")
    return {
        checks[int(index)]: [name.replace("\\ ", " ") for name in re.findall(r"(?:\\ |\S)+", names)]
        for index, names in re.findall(r"(?m)^(\d+):(.*)", rules)
    }


def digest(content: bytes) -> str:
    """The same wherever the checkout is."""
    return hashlib.sha256(content.replace(os.getcwdb(), b"\0checkout")).hexdigest()


@functools.cache
def file_digest(path: str, _changed_ns: int) -> str:
    return digest(Path(path).read_bytes())


def record_of(check: Check, files: list[str]) -> Path | None:
    """None if it is not known what the check reads."""
    tools = [__file__, str(program(check.command[0])), str(program(check.compiler[0]))]
    if check.command[0] == "clang-tidy":
        tools.append(TIDY_CONFIG)
    try:
        contents = [file_digest(path, os.stat(path).st_ctime_ns) for path in [*tools, *files]]
    except OSError:
        return None
    words = [*check.command, *files, *contents]
    return RECORDS / digest("\n".join(words).encode()) if files else None


def passes(check: Check, files: list[str]) -> bool:
    record = record_of(check, files)
    result = subprocess.run(
        check.command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    print(re.sub(r"(?m)^\d+ warnings? generated\.\n", "", result.stdout), end="", flush=True)
    # A file that was edited meanwhile may not have been checked as it was hashed.
    if result.returncode == 0 and record and record == record_of(check, files):
        with contextlib.suppress(OSError):
            RECORDS.mkdir(parents=True, exist_ok=True)
            record.touch()
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a folder that ci/configure has configured")
    parser.add_argument("--all", action="store_true", help="repeat the checks that have passed")
    options = parser.parse_args()

    checks = checks_of(options.build)
    files = files_read(checks)

    def is_due(check: Check) -> bool:
        record = record_of(check, files.get(check, []))
        return options.all or not record or not os.path.exists(record)

    due = list(filter(is_due, checks))
    print(f"{len(due)} of {len(checks)} C++ checks are due.", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(lambda check: passes(check, files.get(check, [])), due))
    if not all(passed):
        print(f"{passed.count(False)} of them failed.")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
