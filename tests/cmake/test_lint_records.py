"""ci/lint_cpp.py skips what has passed, and nothing else."""

import re
import shutil
from pathlib import Path

import pytest

from sandbox import SOURCE_DIR, Sandbox

pytestmark = pytest.mark.skipif(not shutil.which("clang-tidy"), reason="needs clang-tidy")

TIDY = "Checks: '-*,modernize-use-nullptr'\nWarningsAsErrors: '*'\nHeaderFilterRegex: '.*'\n"
FILES = {
    ".clang-tidy": TIDY,
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.25)\nproject(linted CXX)\n"
    "add_library(linted first.cpp second.cpp third.cpp)\n",
    "first.cpp": '#include "inner.hpp"\n',
    "second.cpp": '#include "outer.hpp"\nint second() { return inner(); }\n',
    "third.cpp": "int third() { return 3; }\n",
    "outer.hpp": '#include "inner.hpp"\n',
    "inner.hpp": "int inner();\n",
}


def configure(project: Sandbox, *options: str) -> None:
    unity = ("-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    project.call("cmake", "-S", ".", "-B", "build", *unity, *options)


def checkout(path: Path) -> Sandbox:
    project = Sandbox(path)
    project.env["XDG_CACHE_HOME"] = str(path.parent / "cache")
    for name, content in FILES.items():
        project.write(name, content)
    configure(project)
    return project


def due(project: Sandbox, *flags: str, expect: int = 0) -> int:
    """Of three checks: clang-tidy on the batch, and the second and third source alone."""
    output = project.call(SOURCE_DIR / "ci/lint_cpp.py", "build", *flags, expect=expect).stdout
    return int(re.findall(r"(\d+) of 3 ", output)[0])


@pytest.fixture
def passed(tmp_path: Path) -> Sandbox:
    project = checkout(tmp_path / "checkout")
    assert due(project) == 3
    return project


def test_what_has_passed_is_skipped_in_any_checkout(passed: Sandbox, tmp_path: Path) -> None:
    assert due(passed) == 0
    assert due(checkout(tmp_path / "another")) == 0
    assert due(passed, "--all") == 3


@pytest.mark.parametrize(
    ("name", "content", "count"),
    [
        ("third.cpp", "int* third() { return 0; }\n", 2),
        ("third.cpp", '#include "absent.hpp"\n', 2),
        ("outer.hpp", "// Only the batch now declares inner().\n", 2),
        ("inner.hpp", "void inner();\n", 2),
        (".clang-tidy", TIDY.replace("nullptr", "trailing-return-type"), 1),
    ],
)
def test_a_fault_fails_each_time(passed: Sandbox, name: str, content: str, count: int) -> None:
    passed.write(name, content)
    assert due(passed, expect=1) == count
    assert due(passed, expect=1) > 0


def test_other_flags_repeat_every_check(passed: Sandbox) -> None:
    configure(passed, "-DCMAKE_CXX_FLAGS=-Wall")
    assert due(passed) == 3


def test_a_cache_that_cannot_be_written_skips_nothing(passed: Sandbox) -> None:
    passed.env["XDG_CACHE_HOME"] = str(passed.write("a file", ""))
    assert [due(passed), due(passed)] == [3, 3]
