"""What an earlier release stored opens whole. write_release_fixtures.py makes a release's files."""

import json
import shutil
import subprocess

import pytest

from sandbox import SOURCE_DIR, Sandbox

STORED = SOURCE_DIR / "tests/baselines/store/fixtures"
BRANCHES = SOURCE_DIR / "tests/baselines/sync/fixtures"
RELEASES = sorted(STORED.glob("release-*"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.fixture
def project(release, folder):
    """The release's commits, with their perfcheck.toml, and an empty remote."""
    folder.git("init", "--quiet", "--initial-branch", "main")
    with (release / "commits.fast-export").open() as commits:
        command = ["git", "fast-import", "--quiet"]
        subprocess.run(command, stdin=commits, cwd=folder.path, env=folder.env, check=True)
    folder.git("reset", "--quiet", "--hard")
    folder.git("init", "--quiet", "--bare", "../origin.git")
    folder.git("remote", "add", "origin", "../origin.git")
    return folder


def restore_database(project, release):
    return project.write(".perfcheck/results.db", (release / "results.db").read_bytes())


def records_in(text):
    return [json.loads(line) for line in text.splitlines()]


def exported(sandbox):
    return records_in(sandbox.perfcheck("export").stdout)


def recorded(release):
    return records_in((release / "export.jsonl").read_text())


def assert_kept(old, new, place=""):
    """A later release may add fields, and change nothing else."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert key in new, f"{place}/{key} is gone"
            assert_kept(value, new[key], f"{place}/{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), place
        for index, (before, after) in enumerate(zip(old, new, strict=True)):
            assert_kept(before, after, f"{place}/{index}")
    else:
        assert new == old, place


def fields_of(value, place=""):
    """The path of every field, whichever item of a list has it."""
    if isinstance(value, list):
        return {field for item in value for field in fields_of(item, place)}
    items = value.items() if isinstance(value, dict) else []
    return {place}.union(*(fields_of(item, f"{place}/{key}") for key, item in items))


def assert_judged_as_then(project, release):
    """Statistics and wording may improve, so only the fields and the decisions must stay."""
    old = json.loads((release / "comparison.json").read_text())
    new = project.json("compare", "--baseline", "main", "--gpu", "Listed Card", expect=1)
    assert fields_of(old) <= fields_of(new)

    def decisions(comparison):
        rows = {(row["name"], row["metric"]): row["verdict"] for row in comparison["cases"]}
        findings = [(each["causes"], each["culprit"]) for each in comparison["findings"]]
        return {"schema": comparison["schema"], "rows": rows, "findings": [*map(list, findings)]}

    assert_kept(decisions(old), decisions(new))


def marks_in(branch):
    marks = [json.loads(path.read_text()) for path in branch.glob("marks/*")]
    return sorted(marks, key=lambda mark: mark["changed"])


def test_this_release_has_its_fixtures(folder):
    major, minor, _ = folder.perfcheck("--version").stdout.split()[-1].split(".")
    assert STORED / f"release-{major}.{minor}.0" in RELEASES, "run tests/write_release_fixtures.py"


def test_the_database_opens_whole_and_takes_a_change(project, release):
    database = restore_database(project, release)
    assert_kept(recorded(release), exported(project))
    assert_judged_as_then(project, release)
    assert database.read_bytes() == (release / "results.db").read_bytes()

    project.perfcheck("sync", "--all")  # only a sync shows the dates of pins and exclusions
    project.git("clone", "--quiet", "--branch", "perfcheck-data", "../origin.git", "../branch")
    marks = marks_in(BRANCHES / release.name)
    assert marks
    assert_kept(marks, marks_in(project.path.parent / "branch"))

    project.perfcheck("baseline", "set", "later", "HEAD")
    project.perfcheck("baseline", "remove", "later")
    assert_kept(recorded(release), exported(project))


def test_the_export_imports_whole(project, release):
    project.perfcheck("import", release / "export.jsonl")
    assert_kept(recorded(release), exported(project))
    assert_judged_as_then(project, release)


def published(records):
    """Without the runs of uncommitted changes, and without samples."""
    is_dirty = False
    for record in records:
        is_dirty = record.get("dirty", is_dirty)
        if record["type"] in ("pin", "exclusion") or not is_dirty:
            for each in record.get("rounds", []):
                each["samples_ns"] = []
            yield record


def test_the_branch_syncs_whole(project, release):
    branch = Sandbox(shutil.copytree(BRANCHES / release.name, project.path.parent / "branch"))
    branch.git("init", "--quiet", "--initial-branch", "perfcheck-data")
    branch.git("add", "--all")
    branch.commit()
    branch.git("push", "--quiet", "../origin.git", "perfcheck-data")
    assert project.perfcheck("sync", "--strict").stderr == ""
    assert_kept(list(published(recorded(release)[1:])), exported(project)[1:])
    assert_judged_as_then(project, release)


@pytest.mark.parametrize(
    "export", sorted(STORED.glob("schema-*.jsonl")), ids=lambda path: path.name
)
def test_the_export_of_each_schema_imports_whole(folder, export):
    folder.perfcheck("import", export)
    assert_kept(records_in(export.read_text()), exported(folder))
