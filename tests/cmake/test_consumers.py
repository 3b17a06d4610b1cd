"""Each way of adopting perfcheck, outside the checkout, as docs/guides/cpp.md describes it."""

import json
import re
import shutil
import tarfile

import pytest

from doc_blocks import example
from sandbox import BUILD_DIR, PERFCHECK, SOURCE_DIR, Sandbox

HEAD = "cmake_minimum_required(VERSION 3.25)\nproject(consumer CXX)\n"
BUILD = "cmake -S . -B build -DPERFCHECK_CUDA=OFF && cmake --build build --parallel 2"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """CPack's tarball, unpacked in a folder that it has never heard of."""
    packing = Sandbox(tmp_path_factory.mktemp("packing"))
    packing.call("cpack", "--config", BUILD_DIR / "CPackConfig.cmake", "-B", packing.path)
    [tarball] = packing.path.glob("perfcheck-*.tar.gz")
    with tarfile.open(tarball) as archive:
        [top] = {name.split("/")[0] for name in archive.getnames()}
    packing.call("tar", "-xf", tarball)
    return (packing.path / top).rename(packing.path / "moved here")


@pytest.fixture
def sources(tmp_path):
    """A copy of perfcheck's sources."""
    ignored = shutil.ignore_patterns(".*", "build", "build-*", "stage", BUILD_DIR.name)
    return shutil.copytree(SOURCE_DIR, tmp_path / "sources", ignore=ignored)


def run_main_job(repo, program, case):
    repo.git("add", "--all")
    for _ in range(2):
        repo.commit()
        repo.call(program, "run", "--device", "host", "--rounds", "3")
    # The verdict is not what is tested, so no noise may reach the threshold.
    flags = ("--baseline", "main", "--threshold", "1000%", "--format", "json")
    [row] = json.loads(repo.call(program, "compare", *flags).stdout)["cases"]
    assert row["name"] == case and row["baseline_ns"] > 0 and row["candidate_ns"] > 0


def write_consumer(repo, cmake):
    linking = example("guides/cpp.md", "Link the library yourself", "cmake")
    repo.write("CMakeLists.txt", HEAD + cmake + linking)
    repo.write("bench.cpp", example("guides/cpp.md", "Host cases", "cpp"))
    repo.write("perfcheck.toml", f'build = "{BUILD}"\nbenchmarks = ["build/bench"]\n')
    repo.write(".gitignore", "/build/\n")


def assert_only_the_library_is_built(repo):
    built = {path.name for path in (repo.path / "build").rglob("*.a")}
    assert built == {"libperfcheck_record.a", "libperfcheck_timing.a"}
    cache = (repo.path / "build/CMakeCache.txt").read_text()
    assert not re.search("(CLI11|SQLiteCpp|fmt|GTest)_DIR|CMAKE_BUILD_TYPE:STRING=.", cache)
    repo.call("cmake", "--install", "build", "--prefix", "../installed")
    assert not (repo.path.parent / "installed").exists()


def test_the_tarball_depends_on_nothing_but_the_c_and_cpp_runtimes(prefix, folder):
    for program in ("perfcheck", "perfcheck-suite"):
        listing = folder.call("ldd", prefix / "bin" / program).stdout
        outside = re.findall(rf"(\S+) => (?!{re.escape(str(prefix))})", listing)
        assert all(re.match(r"lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so", name) for name in outside)
    for file in prefix.glob("lib*/**/*.cmake"):
        assert str(SOURCE_DIR) not in file.read_text() and str(BUILD_DIR) not in file.read_text()


def test_find_package(prefix, repo):
    write_consumer(repo, example("guides/cpp.md", "find_package", "cmake"))
    run_main_job(repo, prefix / "bin/perfcheck", "sort/10000")
    assert f"perfcheck_DIR:PATH={prefix}" in (repo.path / "build/CMakeCache.txt").read_text()


@pytest.mark.parametrize(("asked", "found"), [("0.1", True), ("0.2", True), ("99", False)])
def test_a_project_that_asks_for_an_earlier_release_gets_this_one(prefix, folder, asked, found):
    folder.write("CMakeLists.txt", f"{HEAD}find_package(perfcheck {asked} REQUIRED)\n")
    said = folder.call("cmake", "-B", "build", f"-Dperfcheck_ROOT={prefix}", expect=int(not found))
    assert found or f'requested version "{asked}"' in " ".join(said.stderr.split())


def test_the_man_page_and_the_completions_are_installed(prefix, folder):
    for path, command in {
        "man/man1/perfcheck.1": ["manual"],
        "bash-completion/completions/perfcheck": ["completion", "bash"],
        "zsh/site-functions/_perfcheck": ["completion", "zsh"],
        "fish/vendor_completions.d/perfcheck.fish": ["completion", "fish"],
    }.items():
        printed = folder.call(prefix / "bin/perfcheck", *command).stdout
        assert (prefix / "share" / path).read_text() == printed


def test_init_and_the_installed_nightly_job(prefix, repo):
    repo.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.10)\nproject(old C)\n")
    repo.call(prefix / "bin/perfcheck", "init")
    run_main_job(repo, prefix / "bin/perfcheck", "scale/host/65536")

    repo.call(prefix / "bin/perfcheck-nightly", "--device", "host", "--db", "../new.db", expect=3)
    assert "seed the history" in (repo.path / "perfcheck-results/summary.md").read_text()
    assert repo.git("status", "--porcelain") == ""


def test_fetch_content_from_a_git_url(sources, repo):
    origin = Sandbox(sources)
    origin.git("init", "--quiet")
    origin.git("add", "--all")
    variables = f"set(PERFCHECK_URL file://{sources})\nset(PERFCHECK_COMMIT {origin.commit()})\n"
    write_consumer(repo, variables + example("guides/cpp.md", "FetchContent", "cmake"))
    run_main_job(repo, PERFCHECK, "sort/10000")
    assert_only_the_library_is_built(repo)


def test_add_subdirectory(sources, repo):
    (repo.path / "third_party").mkdir()
    sources.rename(repo.path / "third_party/perfcheck")
    write_consumer(repo, example("guides/cpp.md", "add_subdirectory", "cmake"))
    run_main_job(repo, PERFCHECK, "sort/10000")
    assert_only_the_library_is_built(repo)
