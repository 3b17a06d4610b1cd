"""The examples of the manual and of every --help are real."""

import re
import shlex

import pytest
from example_calls import JOBS, calls_in, calls_of_page

from doc_blocks import PAGES, blocks_in
from sandbox import BUILD_DIR, PERFCHECK, SOURCE_DIR


def refusals(sandbox, calls):
    """Starts each call where it gets no further than its flags, and lists those that end there."""
    sandbox.write("perfcheck.toml", "not TOML")
    sandbox.write("taken/file", "")
    refused = []
    for name, *arguments in calls:
        if name in JOBS:
            own = arguments[: arguments.index("--")] if "--" in arguments else arguments
            arguments = [*own, "--output-dir", "taken"]
        result = sandbox.call(PERFCHECK.with_name(name), *arguments, expect=None)
        if result.returncode != 0 and not re.search("not valid TOML|holds other", result.stderr):
            refused.append(f"{name} {shlex.join(arguments)}: {result.stderr}")
    return refused


def test_a_wrong_example_would_be_noticed(folder):
    script = (
        "A=1 bin/perfcheck run --rouds 3 >log && perfcheck list 2>&1\nperfcheck-slurm --shard 2"
    )
    assert len(refusals(folder, calls_in(script))) == 2


def test_every_help_has_an_example_of_its_command_that_parses(helps, folder):
    for command, text in helps.items():
        examples = text.partition("\nExamples:\n")[2]
        assert command in examples, f"`{command} --help` has no example"
        assert not refusals(folder, calls_in(examples))


def test_every_command_line_of_the_manual_parses(folder):
    calls = [call for page in PAGES for call in calls_of_page(page)]
    assert len(calls) > 10
    assert not refusals(folder, calls)


def test_every_configuration_of_the_manual_loads(folder):
    assert blocks_in("toml")
    for block in blocks_in("toml"):
        folder.write("perfcheck.toml", block.text)
        result = folder.perfcheck("list", "--db", "absent.db", expect=None)
        assert result.returncode == 0, f"{block.page.name}, {block.heading}: {result.stderr}"


def test_every_whole_program_of_the_manual_compiles(folder):
    cache = (BUILD_DIR / "CMakeCache.txt").read_text()
    tools = dict(re.findall(r"(?m)^(\w+):\w+=(.+)$", cache))
    nvcc = tools.get("PERFCHECK_CUDA") == "ON" and tools.get("CUDAToolkit_NVCC_EXECUTABLE")
    flags = ("-std=c++17", f"-I{SOURCE_DIR}/harness/include")
    skipped = []
    for block in blocks_in("cpp", "cuda"):
        if "PERFCHECK_MAIN" not in block.text:
            continue
        if "gpu_case" not in block.text:
            source = folder.write("example.cpp", block.text)
            folder.call(tools["CMAKE_CXX_COMPILER"], *flags, "-fsyntax-only", source)
        elif nvcc and not nvcc.endswith("NOTFOUND"):
            # The device pass checks the host code too, in a third of the time of a whole compile.
            source = folder.write("example.cu", block.text)
            folder.call(nvcc, *flags, "--extended-lambda", "--ptx", source)
        else:
            skipped.append(block.page.name)
    if skipped:
        pytest.skip(f"the GPU examples of {skipped} need the CUDA toolkit")
