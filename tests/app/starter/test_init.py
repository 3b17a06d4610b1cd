import json
import tomllib

import pytest
import yaml

from sandbox import Sandbox

LISTS = "cmake_minimum_required(VERSION 3.16)\nproject(demo CXX)\n"


def files(sandbox):
    paths = (path for path in sandbox.path.rglob("*") if path.is_file())
    found = {str(path.relative_to(sandbox.path)): path for path in paths}
    return {name: path.read_bytes() for name, path in found.items() if not name.startswith(".git/")}


@pytest.fixture
def project(repo):
    repo.commit({"CMakeLists.txt": LISTS, "src/a.cpp": ""})
    return repo


def test_a_python_project_gets_a_first_case_that_runs(repo):
    repo.commit({"pyproject.toml": "[project]\nname = 'demo'\n", "src/demo/__init__.py": ""})
    repo.perfcheck("init")
    assert (
        "first_case/sort/10000" in repo.perfcheck("run", "--device", "host", "--rounds", 1).stdout
    )
    for name in ("nightly", "pull-request"):
        text = (repo.path / f".github/workflows/perfcheck-{name}.yml").read_text()
        *_, setting_up, measuring = yaml.safe_load(text)["jobs"][name]["steps"]
        assert "pip install -e .\n" in setting_up["run"] and "perfcheck" in measuring["uses"]


def test_a_python_projects_benchmarks_become_commands(repo):
    timing = "import perfcheck, demo\nperfcheck.measure('a', int)\n"
    repo.commit(
        {
            "demo.py": "def helper():\n    return do_bench(int)\n",
            "requirements.txt": "",
            'bench/one "1".py': timing,
            "bench/two/main.py": timing,
            "bench/three/main.py": timing,
            "bench/test_speed.py": "def test_a(tmp_path,\n  benchmark):\n    benchmark(int)\n",
            "CMakeLists.txt": LISTS,
        }
    )
    repo.perfcheck("init", "--python", "--ci", "gitlab")
    commands = tomllib.loads((repo.path / "perfcheck.toml").read_text())["command"]
    assert {each["name"]: each["run"][1:] for each in commands} == {
        'one "1"': ['bench/one "1".py'],
        "bench/three/main.py": ["bench/three/main.py"],
        "bench/two/main.py": ["bench/two/main.py"],
        "pytest": ["-m", "pytest", "bench"],
    }
    assert 'one "1"/a' in repo.perfcheck("try", 'one "1"', "--device", "host").stdout
    jobs = yaml.safe_load((repo.path / ".gitlab/perfcheck.yml").read_text())
    assert (
        "pip install -r requirements.txt pytest pytest-benchmark"
        in jobs[".perfcheck"]["before_script"]
    )


def test_a_pure_package_needs_no_build_wherever_it_lies(repo):
    repo.commit(
        {
            "pyproject.toml": "\ufeff[project]\r\nname = 'demo'\r\n",
            "docs/example.cpp": "",
            "python/demo/__init__.py": "",
            "python/demo/bench.py": "from . import *\nfrom perfcheck import *\nmeasure('a', int)",
            "tests/test_a.py": "import perfcheck\ndef test_a():\n  perfcheck.measure('b', int)",
        }
    )
    repo.perfcheck("init", "--ci", "none")
    config = tomllib.loads((repo.path / "perfcheck.toml").read_text())
    assert "build" not in config and config["command"][1]["run"][-1] == "tests/test_a.py"
    assert "bench/a" in repo.perfcheck("try", "bench", "--device", "host").stdout


def test_it_sets_the_root_up_from_any_folder_and_only_once(project):
    Sandbox(project.path / "src").perfcheck("init")
    written = files(project)
    assert set(written) == {
        ".github/actions/perfcheck/action.yml",
        ".github/actions/perfcheck/lend-token",
        ".github/perfcheck/comment",
        ".github/perfcheck/common.sh",
        ".github/perfcheck/issues",
        ".github/perfcheck/issues.jq",
        ".github/perfcheck/markdown.jq",
        ".github/perfcheck/service.sh",
        ".github/workflows/perfcheck-comment.yml",
        ".github/workflows/perfcheck-nightly.yml",
        ".github/workflows/perfcheck-pull-request.yml",
        ".gitignore",
        "CMakeLists.txt",
        "perf/CMakeLists.txt",
        "perf/gpu_case.cu",
        "perf/host_case.cpp",
        "perfcheck.toml",
        "src/a.cpp",
    }
    assert written["CMakeLists.txt"].decode().startswith(LISTS)

    project.write(".github/workflows/perfcheck-nightly.yml", "mine")
    (project.path / "perf/gpu_case.cu").unlink()
    edited = files(project)
    assert "created" not in project.perfcheck("init").stdout
    assert files(project) == edited


def test_it_appends_in_the_style_of_the_file(project):
    saved = b"\xef\xbb\xbfproject(demo CXX)\r\n# caf\xe9, and no line end"
    project.commit({"CMakeLists.txt": saved, ".gitignore": "*.o"})
    project.perfcheck("init", "--folder", "./bench/perf/", "--ci", "none")
    written = files(project)
    assert written["CMakeLists.txt"].startswith(saved + b"\r\n\r\noption(")
    assert b"  add_subdirectory(bench/perf)\r\n" in written["CMakeLists.txt"]
    assert written[".gitignore"] == b"*.o\n/build-perf/\n"
    assert "bench/perf/gpu_case.cu" in written and not (project.path / ".github").exists()


def test_a_gitlab_project_keeps_its_pipeline_and_its_ignore_rules(project):
    project.commit({".gitlab-ci.yml": "test: {script: [make]}\n", ".gitignore": "build*/\n"})
    advice = project.perfcheck("init").stdout
    assert "- local: .gitlab/perfcheck.yml" in advice and "`workflow: rules`" in advice
    assert project.git("diff", "--name-only") == "CMakeLists.txt"
    assert ".gitlab/perfcheck.yml" in files(project)


def test_a_project_that_has_benchmarks_gets_only_the_jobs(repo):
    repo.commit({"perfcheck.toml": 'build = "make"\nbenchmarks = ["bench"]\n'})
    repo.perfcheck("init")
    assert repo.git("status", "--porcelain") == "?? .github/"


@pytest.mark.parametrize(
    ("present", "arguments", "message"),
    [
        ({"perf/CMakeLists.txt": "add_library(perf a.cpp)"}, [], "choose another with --folder"),
        ({"perf": "a script"}, [], "perf is a file"),
        ({".github": ""}, [], ".github is a file"),
        ({"perfcheck.toml": "rounds = 3"}, [], "names no `benchmarks`"),
        ({}, ["--folder", "a/../../out"], "below the project's root"),
        ({}, ["--folder", "."], "below the project's root"),
        ({}, ["--folder", "a b)"], "below the project's root"),
        ({}, ["--runner", "${{ a }}"], "--runner takes letters"),
        ({}, ["--pull-request-runner", 'a"]'], "--pull-request-runner takes letters"),
        ({}, ["--ordinary-runners", "--image", "a\nb: c"], "--image takes letters"),
        ({}, ["--image", "cuda"], "--image is for a job"),
        ({}, ["--ci", "none", "--runner", "a"], "--runner is for a job"),
    ],
)
def test_what_it_refuses_changes_nothing(project, present, arguments, message):
    project.commit(present)
    assert message in project.perfcheck("init", *arguments, expect=2).stderr
    assert project.git("status", "--porcelain") == ""


def written_yaml(project, name):
    return yaml.safe_load((project.path / name).read_text())


@pytest.mark.parametrize(
    ("arguments", "nightly", "pull_request", "admits_forks"),
    [
        ([], "gpu", "gpu", "false"),
        (["--runner", "4090"], "4090", "4090", "false"),
        (["--pull-request-runner", "wiped"], "gpu", "wiped", "true"),
    ],
)
def test_runners_are_named_by_literals(project, arguments, nightly, pull_request, admits_forks):
    project.perfcheck("init", *arguments)
    night = written_yaml(project, ".github/workflows/perfcheck-nightly.yml")["jobs"]["nightly"]
    workflow = written_yaml(project, ".github/workflows/perfcheck-pull-request.yml")
    pull = workflow["jobs"]["pull-request"]
    assert (night["runs-on"][-1], pull["runs-on"][-1]) == (nightly, pull_request)
    assert pull["env"] == {"ADMIT_FORKS": admits_forks}
    assert "vars." not in str(workflow) and "'write'" not in str(workflow)

    project.perfcheck("init", "--ci", "gitlab", *arguments)
    jobs = written_yaml(project, ".gitlab/perfcheck.yml")
    assert jobs[".perfcheck"]["tags"] == [nightly]
    assert (jobs[".perfcheck"] | jobs["perfcheck-merge-request"])["tags"] == [pull_request]


def test_the_image_is_a_literal_and_a_kept_file_is_pointed_out(project):
    for system in "github", "gitlab":
        flags = ("init", "--ci", system, "--ordinary-runners", "--image")
        project.perfcheck(*flags, "team/cuda:13")
        assert "was kept" not in project.perfcheck(*flags, "team/cuda:13").stdout
        assert "perfcheck-kernel-diff.yml was kept" in project.perfcheck(*flags, "other").stdout
    github = written_yaml(project, ".github/workflows/perfcheck-kernel-diff.yml")["jobs"]["diff"]
    gitlab = written_yaml(project, ".gitlab/perfcheck-kernel-diff.yml")["perfcheck-kernel-diff"]
    assert github["container"] == gitlab["image"] == "team/cuda:13"


@pytest.mark.parametrize(
    ("system", "permission"), [("github", "contents: write"), ("gitlab", "write_repository")]
)
def test_it_says_what_is_published_and_with_which_permission(project, system, permission):
    advice = project.perfcheck("init", "--ci", system).stdout
    assert "branch perfcheck-data" in advice and permission in advice


def presets(*values):
    each = [{"name": "a", "cacheVariables": {"CMAKE_CUDA_ARCHITECTURES": it}} for it in values]
    return {"CMakePresets.json": json.dumps({"version": 3, "configurePresets": each})}


CHOOSING_LISTS = {"CMakeLists.txt": LISTS + "set(CMAKE_CUDA_ARCHITECTURES 80 CACHE STRING gpus)"}
INCLUDED_PRESET = {
    "CMakeUserPresets.json": '{"include": ["cmake/a.json"]}',
    "cmake/a.json": '{"include": ["a.json"], "configurePresets": [{"environment": '
    '{"CUDAARCHS": "89"}}]}',
}
CACHE = {"out/CMakeCache.txt": "//Help\r\nCMAKE_CUDA_ARCHITECTURES:UNINITIALIZED=86;120\r\n"}


@pytest.mark.parametrize(
    ("present", "chosen", "doubt"),
    [
        ({}, None, None),
        (CACHE, "86;120", None),
        (CACHE | presets("90a", {"type": "STRING", "value": "90a"}), "90a", None),
        (CACHE | CHOOSING_LISTS, "86;120", None),
        ({"out/build/a/CMakeCache.txt": "CMAKE_CUDA_ARCHITECTURES:STRING=80"}, "80", None),
        ({"b/CMakeCache.txt": "CMAKE_CUDA_ARCHITECTURES:STRING=80"} | CHOOSING_LISTS, None, None),
        ({"b/CMakeCache.txt": "CMAKE_CUDA_ARCHITECTURES:STRING=52"}, None, None),
        (INCLUDED_PRESET, "89", None),
        (presets("80", "90"), None, "it has 80 and 90"),
        (presets("$env{ARCHS}'"), None, "it has $env{ARCHS}"),
        ({"CMakePresets.json": "{"}, None, "CMakePresets.json"),
    ],
)
def test_it_follows_the_projects_architectures(project, present, chosen, doubt):
    project.commit(present)
    advice = project.perfcheck("init").stdout
    project.perfcheck("init")  # reads what it wrote
    flags = [word for word in files(project)["perfcheck.toml"].decode().split() if "ARCHIT" in word]
    assert flags == ([f"'-DCMAKE_CUDA_ARCHITECTURES={chosen}'"] if chosen else [])
    assert doubt in advice if doubt else "ARCHITECTURES" not in advice


def test_without_cmake_it_says_what_to_write(folder):
    assert "has no CMakeLists.txt" in folder.perfcheck("init", expect=2).stderr
    assert not files(folder)
