"""A program that a change leaves alone needs one pair, though it was built in another folder."""

import json
import os
from pathlib import Path

import pytest

LISTS = """cmake_minimum_required(VERSION 3.16)
project(demo C)
add_library(shared STATIC shared.c)
foreach(name one two)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} shared)
endforeach()
"""
# The folder is in the executable, as assertions and NVBench's macros put it there.
PROGRAM = """#include <stdio.h>
#include <stdlib.h>
#include "{}.h"
int shared(void);
int main(int count, char** words) {{
  if (count > 5) printf("%s %s", words[1], __FILE__);
  printf("%.3f us\\n", TIME + shared() + (getenv("BY_FOLDER") ? 9.0 * sizeof __FILE__ : 0));
}}
"""
BY_HAND = "mkdir -p build && for n in one two; do gcc {} $PWD/$n.c shared.c -o build/$n{}; done"


def set_up(repo, build="cmake -S . -B build -G Ninja && cmake --build build"):
    repo.env["PERFCHECK_DEVICE"] = "host"
    config = f"build = {json.dumps(build)}\n"
    files = {"README.md": "", ".gitignore": "build\n", "CMakeLists.txt": LISTS}
    files["shared.c"] = "int shared(void) { return 0; }\n"
    for name in ("one", "two"):
        files |= {f"{name}.c": PROGRAM.format(name), f"{name}.h": "#define TIME 1000\n"}
        config += f'[[command]]\nname = "{name}"\nrun = ["build/{name}"]\nread = "text"\n'
        config += "pattern = '(?P<value>[\\d.]+) (?P<unit>us)'\n"
    return repo.commit(files | {"perfcheck.toml": config})


def reasons(repo, *flags, expect, **options):
    rows = repo.json("ab", "--baseline", "HEAD~1", *flags, expect=expect, **options)["cases"]
    return {row["name"]: row["reason_code"] for row in rows}


@pytest.mark.parametrize("generator", ["Ninja", "'Unix Makefiles'"])
def test_only_what_a_changed_file_went_into_is_measured_in_full(repo, generator):
    good = set_up(repo, f"cmake -S . -B build -G {generator} && cmake --build build")
    repo.commit({"two.h": "#define TIME 1030\n", "README.md": "Faster?"})
    assert reasons(repo, expect=1) == {"one": "same_code", "two": "paired_slower"}
    assert (
        "1 unchanged (1 with the same code)"
        in repo.perfcheck("ab", "--baseline", "HEAD~1", expect=1).stdout
    )
    assert reasons(repo, "--measure-all", expect=1)["one"] == "paired_same"

    slow = repo.commit({"shared.c": "int shared(void) { return 30; }\n"})
    assert set(reasons(repo, expect=1).values()) == {"paired_slower"}
    repo.commit({"two.h": "#define TIME 1000\n"})
    assert repo.json("bisect", "one", "--good", good, expect=None)["commit"] == slow


def test_the_drivers_shared_memory_carries_no_change(repo):
    shared = Path(f"/dev/shm/cuda_injection_of_test_{os.getpid()}")
    wrapper = f' -wrapper sh,-c,\'true >{shared}; exec "$0" "$@"\''
    set_up(repo, f"true >{shared} <{shared} && " + BY_HAND.format("", wrapper))
    repo.commit({"two.h": "#define TIME 1030\n"})
    try:
        assert reasons(repo, expect=1) == {"one": "same_code", "two": "paired_slower"}
    finally:
        shared.unlink()


@pytest.mark.parametrize("generator", ["Ninja", "'Unix Makefiles'"])
@pytest.mark.parametrize("way", ["move", "link"])
def test_a_source_that_an_older_file_replaces_is_compiled(repo, generator, way):
    set_up(repo, f"cmake -S . -B build -G {generator} && cmake --build build")
    repo.commit({"fast/time.h": "#define TIME 1000\n", "slow/time.h": "#define TIME 1500\n"})
    (repo.path / "chosen").symlink_to("fast")
    repo.git("add", "chosen")
    repo.commit({"two.h": '#include "chosen/time.h"\n'})
    repo.perfcheck("run")
    if way == "move":
        repo.git("mv", "--force", "slow/time.h", "fast/time.h")
    else:
        (repo.path / "chosen").unlink()
        (repo.path / "chosen").symlink_to("slow")
        repo.git("add", "chosen")
    repo.commit()
    assert reasons(repo, expect=1)["two"] == "paired_slower"


def test_a_first_cmake_build_is_made_once(repo):
    set_up(repo)
    assert repo.perfcheck("run").stderr.count("building") == 1


def test_data_of_which_a_program_only_asks_the_size_is_a_change(repo):
    set_up(repo)
    by_size = '#include <sys/stat.h>\nstruct stat s;\n#define TIME (stat("d", &s) + s.st_size)\n'
    repo.commit({"one.h": by_size, "d": "x" * 1000})
    repo.commit({"d": "x" * 1030})
    assert reasons(repo, expect=1) == {"one": "paired_slower", "two": "same_code"}


def test_a_change_of_the_builds_description_spares_nothing(repo):
    set_up(repo)
    repo.commit({"CMakeLists.txt": LISTS + "target_compile_options(one PRIVATE -O1)\n"})
    assert set(reasons(repo, expect=0).values()) == {"paired_same"}


def test_a_build_that_asks_git_spares_nothing(repo):
    set_up(repo, "git rev-parse HEAD && " + BY_HAND.format("", ""))
    repo.commit({"README.md": "Words"})
    assert set(reasons(repo, expect=0).values()) == {"paired_same"}


def test_namesakes_that_change_places_are_a_change(repo):
    config = '[[command]]\nname = "a"\nrun = ["sh", "-c", "cat y/n >/dev/null; cat x/n"]\n'
    config += "read = 'text'\npattern = '(?P<value>[\\d.]+) (?P<unit>us)'\n"
    repo.commit({"perfcheck.toml": config, "x/n": "1000.0 us", "y/n": "1030.0 us"})
    repo.commit({"x/n": "1030.0 us", "y/n": "1000.0 us"})
    assert reasons(repo, "--device", "host", expect=1) == {"a": "paired_slower"}


def test_a_pair_that_disagrees_is_measured_in_full(repo):
    set_up(repo)
    repo.commit({"README.md": "Words"})
    assert set(reasons(repo, expect=0, env={"BY_FOLDER": "1"}).values()) == {"paired_faster"}


@pytest.mark.parametrize(
    "build",
    [
        BY_HAND.format("-pipe", ""),
        "mkdir -p build && for n in one two; do gcc -E -MD -MF build/$n.dep $PWD/$n.c | "
        "gcc -xc - shared.c -o build/$n; done",
        BY_HAND.format("", ".new; mv build/$n.new build/$n"),
        "mkdir -p build && for n in one two; do gcc -E $PWD/$n.c >build/$n.i; "
        "gcc build/$n.i shared.c -o build/$n; done",
        "mkdir -p build && for n in one two; do gcc -E $PWD/$n.c -o build/tmp; "
        "mv build/tmp build/$n.i; gcc build/$n.i shared.c -o build/$n; done",
        "mkdir -p build && for n in one two; do gcc -c $PWD/$n.c -o build/$n.x; "
        "ln -f build/$n.x build/$n.o; gcc build/$n.o shared.c -o build/$n; done",
        "mkdir -p build/new && for n in one two; do gcc -c $PWD/$n.c -o build/new/$n.o; done; "
        "rm -rf build/o; mv build/new build/o; mkdir build/new; touch build/new/two.o; "
        "for n in one two; do gcc build/o/$n.o shared.c -o build/$n; done",
        "mkdir -p build && for n in one two; do cat $n.h $n.c | sed /include..$n/d >build/$n.c; "
        "gcc $PWD/build/$n.c shared.c -o build/$n; done",
    ],
)
def test_a_change_is_followed_through_pipes_moves_links_and_generators(repo, build):
    set_up(repo, build)
    repo.commit({"two.h": "#define TIME 1030\n"})
    assert reasons(repo, expect=1)["two"] == "paired_slower"


def test_one_pair_does_not_take_the_place_of_a_stored_run(repo):
    set_up(repo)
    repo.perfcheck("run")
    repo.commit({"README.md": "Words"})
    repo.perfcheck("run")
    assert set(reasons(repo, expect=0).values()) == {"same_code"}
    rows = repo.json("compare", "--baseline", "main")["cases"]
    assert {(row["verdict"], row["paired"]) for row in rows} == {("unchanged", False)}
