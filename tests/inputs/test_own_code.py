"""Each side of a pair runs its own code, and both are built alike."""

import shutil
import socket
import sys

import pytest

from printing_project import ab, c_program, change, command, night, obstacles, printing
from sandbox import PERFCHECK
from steered_project import GENEROUS, STEERED_CASES

GENERATE = 'echo "echo k $(($(cat work) * ${FACTOR:-1})).\\$((RANDOM % 10))" >prog\n'
LIBRARY = "int cost(void) {{ return {}; }}\n"
START = 'set(name T)\nset(${{name}} {} CACHE STRING "")'


def test_a_path_in_a_script_is_named_and_one_in_a_variable_is_moved(repo):
    script = f'source "${{PROJECT:-{repo.path}}}/solver.sh"'
    repo.commit({"perfcheck.toml": command("bash", "bench.sh"), "bench.sh": script})
    repo.commit({"solver.sh": printing(1000)})
    repo.commit({"solver.sh": printing(2000)})
    assert f"{repo.path}/solver.sh" in obstacles(ab(repo, expect=3))["not_own_code"]
    assert "solver.sh" in repo.perfcheck("bisect", "c/k", "--good", "HEAD~1", expect=3).stderr
    assert change(ab(repo, expect=1, env={"PROJECT": str(repo.path)})) == 1
    repo.commit({"other.txt": ""})
    ab(repo)


def test_an_installed_copy_is_named(repo, folder):
    repo.commit({"perfcheck.toml": command("bash", "bench.sh")})
    repo.commit({"bench.sh": f"source {folder.path}/lib.sh", "src/lib.sh": printing(1000)})
    repo.commit({"src/lib.sh": printing(2000)})
    for installed in (1000, 2000):
        folder.write("lib.sh", printing(installed))
        assert f"{folder.path}/lib.sh" in obstacles(ab(repo, expect=3))["not_own_code"]


def test_a_build_is_stopped_before_it_replaces_the_users_code(repo, folder):
    config = command("bash", folder.path / "lib.sh", build=f"cp lib.sh {folder.path}")
    repo.commit({"perfcheck.toml": config, "lib.sh": printing(1000)})
    repo.commit({"lib.sh": printing(2000)})
    assert f"{folder.path}/lib.sh" in obstacles(ab(repo, expect=3))["no_baseline"]
    assert (folder.path / "lib.sh").read_text() == printing(2000)


def test_data_that_both_builds_write_is_put_back(repo, folder):
    config = command("bash", "bench.sh", build=f"cp work {folder.path}/size")
    script = printing(f"$(cat {folder.path}/size)")
    repo.commit({"perfcheck.toml": config, "bench.sh": script, "work": "1000"})
    repo.commit({"work": "2000"})
    assert f"{folder.path}/size" in obstacles(ab(repo, expect=3))["not_own_code"]
    assert (folder.path / "size").read_text() == "2000"


@pytest.fixture
def plugin(repo):
    """A program that opens libk.so, found through LD_LIBRARY_PATH."""
    source = "#include <dlfcn.h>\n" + c_program(
        '((int (*)(void))dlsym(dlopen("libk.so", RTLD_NOW), "cost"))()'
    )
    repo.env["LD_LIBRARY_PATH"] = str(repo.path / "lib")
    repo.commit({".gitignore": "lib\nmain\n", "main.c": source})
    return "mkdir -p lib && cc -shared -fPIC k.c -o lib/libk.so"


def test_each_side_loads_its_own_library(repo, plugin):
    config = command("./main", build=f"{plugin} && cc main.c -o main")
    repo.commit({"perfcheck.toml": config, "k.c": LIBRARY.format(1000)})
    repo.commit({"k.c": LIBRARY.format(2000)})
    assert change(ab(repo, expect=1)) == 1


def test_a_library_that_was_built_by_hand_cannot_show_a_change(repo, plugin):
    config = command("./main", build="cc main.c -o main")
    repo.commit({"perfcheck.toml": config, "k.c": LIBRARY.format(1000)})
    repo.commit({"k.c": LIBRARY.format(2000)})
    repo.call("sh", "-c", plugin)
    assert "libk.so" in obstacles(ab(repo, expect=3))["not_own_code"]
    ab(repo, "--common-library", "libk.so")
    base = repo.git("rev-parse", "HEAD~1")
    repo.commit({"perfcheck.toml": "common_libraries = ['libk.*']\n" + config})
    ab(repo, baseline=base)
    loosened = ab(repo, "--policy-from", base, baseline=base, expect=3)
    assert loosened["policy_changes"] == ["adds libk.* to `common_libraries`"]


def test_a_server_that_was_running_answers_for_both_sides(repo):
    with socket.create_server(("127.0.0.1", 0), backlog=100) as server:
        script = f"exec 3<>/dev/tcp/127.0.0.1/{server.getsockname()[1]}\n" + printing(1000)
        repo.commit({"perfcheck.toml": command("bash", "client.sh"), "client.sh": script})
        repo.commit({"server.py": "changed"})
        assert "server.py" in obstacles(ab(repo, expect=3))["not_own_code"]


@pytest.mark.parametrize("size", [10, 5_000_000], ids=["copied", "linked"])
def test_both_sides_get_ignored_data_as_it_is_now(repo, size):
    script = printing("$(($(cat work) * $(cat data/*.bin | head -c 1)))")
    repo.commit({".gitignore": "*.bin", "data/README": "", "bench.sh": script})
    repo.commit({"perfcheck.toml": command("bash", "bench.sh"), "work": "1000"})
    repo.commit({"work": "2000"})
    for digit in "13":
        repo.write("data/set.bin", digit * size)
        assert change(ab(repo, expect=1)) == 1


def test_both_builds_get_the_same_settings_and_variables(repo):
    files = {".gitignore": "prog\nlocal.mk", "make.sh": "[ -f local.mk ] && . ./local.mk\n"}
    files["make.sh"] += GENERATE
    repo.commit(files | {"perfcheck.toml": command("bash", "prog", build="sh make.sh")})
    repo.commit({"work": "1000"})
    repo.commit({"work": "2000"})
    assert change(ab(repo, expect=1, env={"FACTOR": "4"})) == 1
    assert change(ab(repo, expect=1)) == 1
    assert "building " + repo.git("rev-parse", "HEAD~1")[:10] not in (
        repo.perfcheck("ab", "--baseline", "HEAD~1", expect=1).stderr
    )
    for factor in (8, 16):
        repo.write("local.mk", f"FACTOR={factor}")
        assert change(ab(repo, expect=1)) == 1


def test_what_make_keeps_from_other_variables_or_sources_decides_nothing(repo):
    makefile = "prog: main.c\n\tcc -DFACTOR=$${FACTOR:-1} main.c -o prog\n"
    source = '#include "cost.h"\n' + c_program("COST * FACTOR")
    repo.commit({".gitignore": "prog", "Makefile": makefile, "main.c": source})
    repo.commit({"perfcheck.toml": command("./prog", build="make"), "cost.h": "#define COST 1000"})
    repo.commit({"README": ""})
    repo.call("make", env={"FACTOR": "3"})
    assert change(ab(repo)) == 0
    (repo.path / "prog").unlink()
    repo.perfcheck("run")
    repo.commit({"cost.h": "#define COST 2000"})
    assert change(ab(repo, expect=1)) == 1
    assert change(night(repo, expect=1)) == 1
    repo.commit({"Makefile": makefile.replace(":-1", ":-2")})
    assert change(night(repo, "--confirm", expect=1)) == 3


def cmake_lists(default):
    return f"""cmake_minimum_required(VERSION 3.16)
        project(p NONE)
        option(CHECKS
               "Check every access" {default})
        set(T ${{SIZE}})
        if(CHECKS)
          math(EXPR T "2 * ${{SIZE}}")
        endif()
        configure_file(prog.in prog @ONLY)"""


@pytest.mark.parametrize("build", ["cmake --build build", "cmake -B build && cmake --build build"])
def test_a_cmake_default_follows_the_commit_and_a_choice_stays(repo, build):
    repo.commit({".gitignore": "build", "prog.in": printing("@T@")})
    repo.commit({"perfcheck.toml": command("bash", "build/prog", build=build)})
    repo.commit({"CMakeLists.txt": cmake_lists("OFF")})
    repo.call("cmake", "-B", "build", "-DSIZE=1000")
    repo.commit({"CMakeLists.txt": cmake_lists("ON")})
    assert change(ab(repo, expect=1)) == 1
    repo.call("cmake", "-B", "build", "-DCHECKS=OFF")
    assert change(ab(repo)) == 0


def test_an_executable_that_the_baseline_did_not_make_was_not_checked(repo):
    copy = "cp {0} {1} && echo {1} spin >{1}.cases".format
    build = f"{copy(STEERED_CASES, 'a')} && if [ -e sdk ]; then {copy(STEERED_CASES, 'b')}; fi"
    repo.commit({"perfcheck.toml": f"build = '{build}'\nbenchmarks = ['a', 'b']"})
    repo.commit({"sdk": ""})
    assert "did not make b" in obstacles(ab(repo, *GENEROUS, expect=3))["no_baseline"]


def test_a_baseline_gets_its_files_from_git_lfs(repo):
    if not shutil.which("git-lfs"):
        pytest.skip("git-lfs is not installed")
    repo.git("lfs", "install", "--local")
    repo.git("lfs", "track", "*.bin")
    repo.git("add", ".gitattributes")
    script = 'test ! -e dev || exit\necho "k $(cat cost.bin).$((RANDOM % 10))"'
    repo.commit({"perfcheck.toml": command("bash", "bench.sh"), "bench.sh": script})
    repo.commit({"cost.bin": "1000"})
    repo.commit({"cost.bin": "2000"})
    assert change(ab(repo, expect=1)) == 1


# Has ptrace fail with EPERM, as some containers do, and starts its arguments.
WITHOUT_PTRACE = """
import ctypes, os, platform, struct, sys
number = {"x86_64": 101, "aarch64": 117}[platform.machine()]
steps = [(0x20, 0, 0, 0), (0x15, 0, 1, number), (6, 0, 0, 0x50001), (6, 0, 0, 0x7FFF0000)]
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
libc = ctypes.CDLL(None)
assert libc.prctl(38, 1, 0, 0, 0) == 0
assert libc.prctl(22, 2, struct.pack("HP", len(steps), ctypes.addressof(code))) == 0
os.execv(sys.argv[1], sys.argv[1:])
"""


def test_without_ptrace_a_slowdown_is_red_and_no_pair_passes_or_clears(repo):
    def unwatched(*arguments, expect):
        words = [sys.executable, "-c", WITHOUT_PTRACE, PERFCHECK, *arguments]
        return repo.call(*words, expect=expect).stdout

    script = f'source "${{PROJECT:-{repo.path}}}/solver.sh"'
    repo.commit({"perfcheck.toml": command("bash", "bench.sh"), "bench.sh": script})
    for cost, outcome in [(1000, 3), (1000, 0), (2000, 1)]:
        repo.commit({"solver.sh": printing(cost)})
        unwatched("run", expect=0)
        unwatched("compare", "--baseline", "main", "--confirm", expect=outcome)
    assert "ptrace" in unwatched("ab", "--baseline", "HEAD~1", expect=3)
    unwatched("compare", "--baseline", "main", expect=1)
    repo.env["PROJECT"] = "."
    unwatched("ab", "--baseline", "HEAD~1", expect=1)


def test_a_pinned_upgrade_that_both_sides_share_was_not_checked(repo, folder):
    folder.write("site-packages/dep.py", "T = 2000")
    repo.env["PYTHONPATH"] = str(folder.path / "site-packages")
    script = "import dep, os\nprint('k', dep.T + os.getpid() % 10 / 10)"
    repo.commit({"perfcheck.toml": command(sys.executable, "-S", "bench.py"), "bench.py": script})
    repo.commit({"requirements.txt": "dep==1.0\nunused==1.0\n"})
    repo.commit({"requirements.txt": "dep==1.0\nunused==2.0\n"})
    ab(repo)
    repo.commit({"requirements.txt": "dep==2.0\nunused==2.0\n"})
    assert "dep from 1.0 to 2.0" in obstacles(ab(repo, expect=3))["not_own_code"]


@pytest.mark.parametrize("is_built", [False, True], ids=["fresh", "kept folder"])
def test_flags_that_cmake_caches_follow_the_commit(repo, is_built):
    lists = "cmake_minimum_required(VERSION 3.16)\nproject(p NONE)\nconfigure_file(in prog @ONLY)"
    repo.commit({".gitignore": "out", "in": printing("@T@"), "CMakeLists.txt": lists})
    repo.commit({"perfcheck.toml": command("bash", "out/prog", build="sh make.sh")})
    repo.commit({"make.sh": "cmake -C start.cmake -B out", "start.cmake": START.format(1000)})
    if is_built:
        repo.perfcheck("build")
    repo.commit({"start.cmake": START.format(2000)})
    assert change(ab(repo, expect=1)) == 1
    repo.call("cmake", "out", "-DT=3000")
    assert change(ab(repo)) == 0


def test_a_program_does_not_write_through_to_the_users_large_file(repo):
    script = "cat work >plan.bin; truncate -s 5M plan.bin\n" + printing("$(cat work)")
    repo.commit({".gitignore": "*.bin", "perfcheck.toml": command("bash", "b"), "b": script})
    repo.commit({"work": "1000"})
    repo.commit({"work": "2000"})
    for seed in (1, 2):
        ab(repo, "--seed", seed, expect=1)
        assert (repo.path / "plan.bin").read_bytes().startswith(b"2000")


def test_code_that_was_generated_by_hand_cannot_show_a_change(repo):
    repo.commit({".gitignore": "made.sh", "perfcheck.toml": command("bash", "b")})
    repo.commit({"b": "source made.sh", "generate.py": "1000"})
    repo.commit({"generate.py": "2000"})
    repo.write("made.sh", printing(2000))
    assert "made.sh" in obstacles(ab(repo, expect=3))["not_own_code"]


def test_a_large_file_that_differs_only_in_its_middle_is_another_version(repo):
    padding = "-" * (9 << 20)
    script = printing(f"$(tr -d - <{repo.path}/plan)")
    repo.commit({"perfcheck.toml": command("bash", "b"), "b": script})
    repo.commit({"plan": f"{padding}1000{padding}"})
    repo.commit({"plan": f"{padding}2000{padding}"})
    assert "plan" in obstacles(ab(repo, expect=3))["not_own_code"]
