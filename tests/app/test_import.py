import itertools

import pytest
from stored_results import (
    benchmark_json,
    default_database,
    exported_runs,
    import_times,
    listed_runs,
    run_records,
    sql,
)

from doc_blocks import example
from sandbox import PERFCHECK, SOURCE_DIR


def test_files_of_one_call_are_rounds_of_one_run_at_head(repo):
    files = [repo.write(f"{i}.json", benchmark_json({"a": [i, i + 10]})) for i in (1, 2, 3)]
    repo.perfcheck("import", *files)
    [run] = exported_runs(repo)
    assert run["commit"] == repo.git("rev-parse", "HEAD")
    assert {run[key] for key in ("branch", "gpu", "driver", "card")} == {"unspecified"}
    assert run["date"] == "2025-01-01T00:00:00.000000Z"
    samples = sorted(each["samples_ns"] for each in run["cases"][0]["rounds"])
    assert samples == [[1, 11], [2, 12], [3, 13]]
    assert ".perfcheck" not in repo.git("status", "--porcelain")


def test_flags_win_over_the_file_and_refs_are_resolved(repo):
    first = repo.git("rev-parse", "HEAD")
    repo.commit()
    keys = {"branch": "b", "gpu": "G", "driver": "1.2", "card": "K", "date": "2026-02-03T04:05:06Z"}
    flags = [f"--{key}={value}" for key, value in keys.items()]
    import_times(repo, {"a": [1]}, "--commit", "HEAD~1", *flags, gpu="other", driver="9")
    [run] = listed_runs(repo)
    assert run | keys | {"commit": first} == run


def test_a_commit_that_git_cannot_resolve_is_kept_as_typed(repo, folder):
    assert "no commit f00d" in import_times(repo, {"a": [1]}, "--commit", "f00d").stderr
    assert import_times(folder, {"a": [1]}, "--commit", "f00d").stderr == ""
    assert [listed_runs(each)[0]["commit"] for each in (repo, folder)] == ["f00d", "f00d"]


def test_importing_again_changes_nothing(repo):
    repo.commit({"source": "1"})
    undated = repo.write("undated.csv", "name,real_time,time_unit\na,1.5,us\n")
    repo.perfcheck("import", undated)
    before = default_database(repo).read_bytes()
    repo.write("source", "edited since")
    resaved = repo.write("resaved.csv", "\ufeffname;real_time;time_unit\r\na;1,5;us\r\n")
    for file in (undated, resaved):
        assert "Already had" in repo.perfcheck("import", file).stdout
    assert default_database(repo).read_bytes() == before


def test_results_of_an_edited_tree_are_dirty_unless_a_commit_is_named(repo):
    repo.commit({"source": "1"})
    repo.write("source", "2")
    assert "--commit HEAD" in import_times(repo, {"a": [1]}).stderr
    import_times(repo, {"a": [1]}, "--commit", "HEAD", "--date", "2025-01-02")
    assert [run["dirty"] for run in listed_runs(repo)] == [True, False]


def test_own_runs_keep_their_ids_and_keys(folder):
    shard = folder.write("shard.jsonl", run_records("one"))
    assert "keep their keys" in folder.perfcheck("import", shard, "--commit", "other").stderr
    assert [(run["id"], run["commit"]) for run in listed_runs(folder)] == [("one", "c")]


def test_shards_in_any_order_give_the_same_export(folder):
    shards = [folder.write(f"{name}.json", benchmark_json({name: [1]})) for name in "abc"]
    exports = set()
    for number, order in enumerate(itertools.permutations(shards)):
        for shard in order:
            folder.perfcheck("import", shard, "--db", f"{number}.db")
        exports.add(folder.perfcheck("export", "--db", f"{number}.db").stdout)
    assert len(exports) == 1


@pytest.mark.parametrize(
    "content, cause",
    [
        ("", "empty"),
        (benchmark_json({"a": [1]})[:-9], "truncated"),
        (run_records("cut").rsplit("{", 1)[0], "truncated"),
        ("Dear reader,\n", "not a result file"),
        ('{"benchmarks":' + "[" * 100_000, "nested"),
        (benchmark_json({"a": [1]}).encode("utf-16"), "UTF-8"),
    ],
    ids=["empty", "cut JSON", "cut records", "prose", "deep", "UTF-16"],
)
def test_one_bad_file_stores_nothing_of_the_call(folder, content, cause):
    good = [
        folder.write("good.json", benchmark_json({"a": [1]})),
        folder.write("good.jsonl", run_records("good")),
    ]
    folder.write("bad", content)
    [message] = folder.perfcheck("import", *good, "bad", expect=2).stderr.splitlines()
    assert "bad, line " in message and cause in message
    assert not default_database(folder).parent.exists()


def test_a_file_over_the_limit_is_refused_unread(folder):
    with open(folder.write("huge.json", "{"), "r+") as huge:
        huge.truncate(1 << 36)
    assert "limit of 2048 MiB" in folder.perfcheck("import", "huge.json", expect=2).stderr


@pytest.mark.parametrize("flag", ["--date=01/02/2026", "--gpu= "])
def test_a_key_that_means_nothing_is_refused(folder, flag):
    file = folder.write("a.json", benchmark_json({"a": [1]}))
    assert flag.split("=")[0] in folder.perfcheck("import", file, flag, expect=2).stderr


def test_reads_a_pipe(folder):
    folder.write("big.jsonl", run_records("piped", cases=50, samples=500))
    folder.call("sh", "-c", 'cat big.jsonl | "$0" import -', PERFCHECK)
    assert listed_runs(folder)[0]["cases"] == 50


def test_the_views_answer_plain_sql(folder):
    import_times(folder, {"x'); DROP TABLE runs;--": [1, 2, 9], "zero": [0]}, "--commit", "c1")
    query = "SELECT name, date, commit_hash, status, median_ns, clean FROM case_history ORDER BY 1"
    assert sql(default_database(folder), query) == [
        ("x'); DROP TABLE runs;--", "2025-01-01T00:00:00Z", "c1", "ok", 2, 1),
        ("zero", "2025-01-01T00:00:00Z", "c1", "failed", None, 1),
    ]


def test_the_documented_records_are_a_whole_file(folder):
    records = example("reference/file-formats.md", "Records", "json")
    folder.perfcheck("import", folder.write("example.jsonl", records))
    [case] = folder.json("list", "cases")["cases"]
    assert (case["name"], case["median_ns"]) == ("sum/1024", 1000)


def test_the_documentation_names_every_column(folder):
    import_times(folder, {"a": [1]})
    page = (SOURCE_DIR / "docs/reference/file-formats.md").read_text().splitlines()
    query = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"
    columns = sql(default_database(folder), query)
    assert ("case_history", "median_ns") in columns
    for table, column in columns:
        assert any(f"`{table}`" in row and f"`{column}`" in row for row in page), (table, column)
