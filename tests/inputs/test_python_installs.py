"""A package that gets slower, in a real virtual environment, installed by real pip."""

import subprocess

import pytest

from printing_project import ab, change, command, night, obstacles

# The system's has pip, setuptools and wheel, so nothing is downloaded.
PYTHON = "/usr/bin/python3"
PIP = "python3 -m pip install --quiet --no-index --no-build-isolation --no-deps "
WAYS = {"copied": ".", "editable": "-e .", "strict": "-e . --config-settings editable_mode=strict"}
PROJECT = """[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"
[project]
name = "fast-kernels"
version = "1"
scripts = { kern-bench = "kern:main" }
[tool.setuptools]
package-dir = { kern = "python/kern" }
packages = ["kern"]
"""
INIT = "import os\nfrom .{} import T\ndef main(): print('k', T + os.getpid() % 10 / 10)\n"

pytestmark = pytest.mark.skipif(
    subprocess.call(["sh", "-c", f"{PYTHON} -c 'import setuptools, pip, venv, wheel'"]) != 0,
    reason="the system's Python lacks pip, setuptools, venv or wheel",
)


def start(repo, environment, config):
    repo.call(PYTHON, "-m", "venv", "--without-pip", "--system-site-packages", environment)
    repo.env["PATH"] = f"{environment}/bin:{repo.env['PATH']}"
    repo.commit({".gitignore": ".venv\nbuild\n*.egg-info\n", "pyproject.toml": PROJECT})
    repo.commit({"perfcheck.toml": config, "python/kern/__init__.py": INIT.format("old")})
    repo.commit({"python/kern/old.py": "T = 1000\n"})


def slow_down(repo):
    """The commit also renames a module, which the baseline still needs."""
    repo.git("rm", "--quiet", "python/kern/old.py")
    repo.commit({"python/kern/__init__.py": INIT.format("new"), "python/kern/new.py": "T = 1500\n"})


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("by", ["hand", "build"])
def test_each_side_has_its_own_package_and_the_user_keeps_theirs(repo, folder, way, by):
    install = PIP + WAYS[way]
    environment = repo.path / ".venv" if (by == "hand") == (way == "editable") else folder.path
    start(repo, environment, command("kern-bench", build=install if by == "build" else None))
    slow_down(repo)
    if by == "hand":
        repo.call("sh", "-c", install)
    assert change(ab(repo, expect=1)) == 0.5
    assert repo.call(environment / "bin/kern-bench").stdout.startswith("k 1500.")
    assert repo.git("status", "--porcelain") == ""


def test_a_copy_that_was_not_installed_again_passes_nothing(repo, folder):
    start(repo, folder.path, command("python3", "-c", "import kern; kern.main()"))
    repo.call("sh", "-c", PIP + ".")
    repo.perfcheck("run")
    repo.commit({"python/kern/old.py": "T = 1500\n"})
    assert "old.py" in obstacles(night(repo, expect=3))["disturbed"]
    assert "pip install -e" in obstacles(ab(repo, expect=3))["not_own_code"]
