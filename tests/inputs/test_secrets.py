import json

from printing_project import command, printing


def files_that_hold(repo, word):
    repo.perfcheck("export", "--output", "perfcheck-results/export.jsonl")
    files = [repo.path / ".perfcheck/results.db", *(repo.path / "perfcheck-results").rglob("*")]
    return [file.name for file in files if file.is_file() and word.encode() in file.read_bytes()]


def test_no_argument_or_variable_is_kept(repo):
    repo.write("perfcheck.toml", command("bash", "bench.sh", more="env = { T = 'EnvHushHush' }"))
    arguments = ("--", "--", "--x=ArgHushHush")
    for cost, outcome in [(1000, 3), (2000, 1)]:
        repo.commit({"bench.sh": printing(cost), ".gitignore": "perfcheck.toml"})
        repo.perfcheck("job", "nightly", "--bisect-budget=0", *arguments, expect=outcome)
    assert files_that_hold(repo, "Hush") == []
    assert "comparison.json" in files_that_hold(repo, "-- ARGUMENTS")
    repo.perfcheck("job", "nightly", *arguments, expect=1)
    assert files_that_hold(repo, "Hush") == []
    assert "summary.md" in files_that_hold(repo, "Bisected")


def test_nor_is_one_that_a_failing_program_echoes(repo):
    repo.env |= {"HF_TOKEN": "Hush1", "WHATEVER": "Hush" * 100, "DB_PASS": "Hush4"}
    script = """echo "$@" $T $HF_TOKEN $DB_PASS Hush5 MY_TOKEN: Hush6 \\
        https://me:Hush2@example.invalid hf_HushHushHushHush
        echo out of memory: $WHATEVER >&2; exit 1"""
    config = command(
        "bash", "bench.sh", "--api-key", "Hush3", "--user=me:Hush5", more="env = { T = 'HushHush' }"
    )
    repo.write("perfcheck.toml", config)
    repo.commit({"bench.sh": script})
    repo.perfcheck("job", "nightly", expect=1)
    assert files_that_hold(repo, "Hush") == []
    assert "summary.md" in files_that_hold(repo, "out of memory")


def test_what_old_runs_kept_is_exported_but_not_reported_and_can_be_purged(repo):
    for number in (1, 2):
        settings = {"arguments of c": f"--key=Hush{number}", "environment of c": f"T=Hush{number}"}
        run = {"type": "run", "perfcheck_format": 1, "id": str(number), "settings": settings}
        message = "the program exited with status 1; its last lines: token Hush"
        rounds = [{"iqm_ns": 1000, "count": 30}]
        lines = [
            run | {"commit": repo.commit(), "date": f"2026-01-0{number}"},
            {"type": "case", "name": "good", "rounds": rounds},
            {"type": "case", "name": "bad", "status": "failed", "message": message},
            {"type": "end", "cases": 2},
        ]
        repo.perfcheck("import", repo.write("../run.jsonl", "\n".join(map(json.dumps, lines))))
    outputs = [
        f"--output={kind}=perfcheck-results/{kind}" for kind in ("json", "junit", "markdown")
    ]
    table = repo.perfcheck("compare", "--baseline", "main", *outputs, expect=1).stdout
    assert "exited with status 1" in table and "Hush" not in table
    repo.perfcheck("report", "--output", "perfcheck-results/page.html")
    assert files_that_hold(repo, "Hush") == ["results.db", "export.jsonl"]
    assert "2 runs" in repo.perfcheck("prune", "--secrets").stdout
    assert files_that_hold(repo, "Hush") == []
    assert repo.perfcheck("compare", "--baseline", "main", expect=1).stdout == table
