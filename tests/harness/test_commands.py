"""Programs that print their own numbers, with the recipes of the manual."""

import json
import sys

import pytest

from doc_blocks import blocks_in, example
from harness.cases import run_on_host, statuses, stored_runs

STREAM = """Stream test 5.0\r
Running kernels 100 times\r
Function    MB/s        Min (sec)   Max\r
\033[1mCopy\033[0m        2,900,000.125 0.00018     0.00019\r
Dot         {}   0.00018     0.00019\r
"""
CARD = "GPU-01010101-0101-0101-0101-010101010101"


def script(sandbox, name, text):
    sandbox.write(name, f"#!/bin/sh\n{text}\n").chmod(0o755)
    sandbox.git("add", name)


def stream_project(sandbox, dot_rate=3e6):
    script(sandbox, "build/cuda-stream", "cat table")
    recipe = example("guides/any-program.md", "Text", "toml")
    return sandbox.commit({"perfcheck.toml": recipe, "table": STREAM.format(dot_rate)})


def rows_of(comparison):
    return {row["name"]: row for row in comparison["cases"]}


def levels(sandbox):
    return {name: case["median_ns"] for name, case in stored_runs(sandbox)[-1]["cases"].items()}


def test_a_rate_is_gated_with_a_gpus_margin_and_falls_when_slower(with_card):
    for dot_rate in (3e6, 3e6, 2.85e6):
        stream_project(with_card, dot_rate)
        assert "2900000 MB/s" in with_card.perfcheck("run").stdout
    comparison = with_card.json("compare", "--baseline", "main", expect=1)
    copy, dot = (rows_of(comparison)[f"stream/{name}"] for name in ("Copy", "Dot"))
    assert (copy["verdict"], dot["verdict"], dot["kind"]) == ("unchanged", "regressed", "gpu")
    assert (dot["unit"], round(dot["candidate_value"])) == ("MB/s", 2850000)
    assert dot["change"] == pytest.approx(3 / 2.85 - 1, rel=1e-3)
    assert not comparison["platforms"][0]["same_binaries"]
    for command in (["history", "stream/Dot"], ["list", "cases"], ["compare", "--baseline=main"]):
        assert "2850000 MB/s" in with_card.perfcheck(*command, expect=None).stdout


def test_a_rate_keeps_its_series_when_its_prefix_changes(with_card):
    old = stream_project(with_card, 3e6)
    with_card.perfcheck("run")
    recipe = example("guides/any-program.md", "Text", "toml").replace("MB/s", "GB/s")
    table = STREAM.format(1500.0).replace("2,900,000.125", "2900.000125")
    with_card.commit({"perfcheck.toml": recipe, "table": table})
    with_card.perfcheck("run")
    points = with_card.json("history", "stream/Dot")["points"]
    assert [(each["unit"], round(each["rate"])) for each in points] == [
        ("GB/s", 3000),
        ("GB/s", 1500),
    ]
    for command in (
        ["compare", "--baseline=main"],
        ["ab", "--baseline", old],
        ["compare", "--baseline=main"],
    ):
        copy, dot = (
            rows_of(with_card.json(*command, expect=1))[f"stream/{name}"]
            for name in ("Copy", "Dot")
        )
        assert (copy["verdict"], round(dot["baseline_value"])) == ("unchanged", 3000)
        assert dot["change"] == pytest.approx(1)


def test_a_change_in_how_a_command_is_read_is_listed_once_for_its_matrix(repo):
    recipe = (
        '[[command]]\nname = "work"\nrun = ["echo", "{size}"]\nmatrix = { size = [1000, 2000] }\n'
        'read = "text"\npattern = "(?P<value>.+)"\nunit = "ms"\n'
    )
    base = repo.commit({"perfcheck.toml": recipe})
    run_on_host(repo)
    repo.commit({"perfcheck.toml": recipe.replace('"ms"', '"us"')})
    run_on_host(repo)
    for command in (["ab", "--device=host", "--baseline", base], ["compare", "--baseline=main"]):
        assert repo.json(*command, expect=3)["policy_changes"] == [
            "changes `unit` from 'ms' to 'us' for work/1000 and 1 more"
        ]


def test_ab_confirm_and_bisect_run_each_commits_own_files(with_card):
    good = stream_project(with_card)
    with_card.perfcheck("run")
    stream_project(with_card)
    bad = stream_project(with_card, 2.85e6)
    stream_project(with_card, 2.85e6)
    with_card.perfcheck("run")
    for command in (["ab", "--baseline", good], ["compare", "--baseline", "main", "--confirm"]):
        dot = rows_of(with_card.json(*command, expect=1))["stream/Dot"]
        assert (dot["verdict"], dot["paired"]) == ("regressed", True)
    found = with_card.json("bisect", "stream/Dot", "--good", good)
    assert found["commit"] == bad


def test_a_failing_command_fails_its_cases_whatever_the_filter(repo):
    good = stream_project(repo)
    run_on_host(repo)
    script(repo, "build/cuda-stream", "cat table; echo out of memory >&2; exit 7")
    bad = repo.commit()
    told = " ".join(run_on_host(repo, "--filter", "Dot", expect=1).stdout.split())
    assert "status 7" in told and "0.00019 | out of memory" in told
    run_on_host(repo, expect=1)
    rows = rows_of(repo.json("compare", "--baseline", "main", expect=1))
    assert {row["verdict"] for row in rows.values()} == {"failed"} and len(rows) == 3
    repo.json("ab", "--device=host", "--baseline", good, expect=1)
    stream_project(repo)
    run_on_host(repo)
    repo.perfcheck("compare", "--baseline", "main")
    assert (
        "out of memory" in repo.perfcheck("ab", "--device=host", "--baseline", bad, expect=3).stdout
    )


@pytest.mark.parametrize(
    ("later_runs", "words"),
    [("echo Copy 100", "and then not"), ("echo nothing", "no line"), ("sleep 9", "timed out")],
)
def test_a_case_that_a_later_run_lacks_fails(repo, later_runs, words):
    stream_project(repo)
    script(repo, "build/cuda-stream", f"if mkdir ran; then cat table; else {later_runs}; fi")
    run_on_host(repo, "--timeout=1s", expect=1)
    assert words in stored_runs(repo)[0]["cases"]["stream/Dot"]["message"]


def test_a_matrix_gives_each_command_its_words_folder_and_environment(repo):
    script(repo, "build/solver", 'echo "$OMP_NUM_THREADS $*" >> calls')
    repo.commit(
        {
            "perfcheck.toml": example("guides/any-program.md", "Describe a program", "toml"),
            "data/calls": "",
        }
    )
    run_on_host(repo)
    assert set(levels(repo)) == {"solve/1000/cg", "solve/100000/cg"}
    calls = (repo.path / "data/calls").read_text().splitlines()
    assert calls.count("1 --size 1000 --method=cg") == 3


def test_wall_time_from_the_file_or_from_a_flag(repo):
    script(repo, "build/convert", "sleep 0.05")
    run_on_host(repo, "--read", "time", "build/convert", "--", "input.bin")
    repo.commit({"perfcheck.toml": example("guides/any-program.md", "Wall time", "toml")})
    run_on_host(repo)
    assert [run["cases"]["convert"]["median_ns"] >= 5e7 for run in stored_runs(repo)] == [True] * 2


def test_csv_from_a_file_to_whose_name_the_program_adds(repo):
    table = (
        "Provider,Operation,Disposition,m,n,k,beta,split_k_slices,batch_count,Runtime\\n"
        "CUTLASS,sgemm_128,passed,8,16,32,0,1,4,0.250\\ncuBLAS,sgemm_128,passed,8,16,32,0,1,4,0.1\\n"
    )
    script(repo, "build/cutlass_profiler", f'printf "{table}" > "${{2#--output=}}.gemm.csv"')
    repo.write("perfcheck.toml", example("guides/any-program.md", "CSV", "toml"))
    run_on_host(repo)
    assert levels(repo) == {"gemm/sgemm_128/8/16/32/4/1/0": 250_000}


LIGER = (
    "kernel_name,kernel_provider,kernel_operation_mode,metric_name,x_value,y_value_50,extra_benchmark_config_str\n"
    'rms,liger,full,speed,1024,2.125,"{""M"": 2, ""eps"": 1}"\n'
    'rms,liger,full,memory,1024,36.02,"{""M"": 2, ""eps"": 1}"\n'
)
TRITON = "softmax-speed:\n        N      Ours     Torch\n0  4096.0  0.050200  0.120300\n"
NCCL = (
    "# size count type redop root time\n"
    "  1048576  262144  float  sum  -1  40.52  25.8  25.8  0  41.13  25.4  25.4  {}\n"
)


@pytest.mark.parametrize(
    ("name", "output", "lines", "status"),
    [
        (
            "liger",
            LIGER,
            ["left out by `where`: `metric_name` is `memory`", "=> header", "2.125 ms"],
            0,
        ),
        (
            "triton",
            TRITON,
            ["heading: `plot` is `softmax-speed`", "triton/softmax-speed/4096/torch 120.3"],
            0,
        ),
        (
            "ring",
            NCCL.format(0),
            ["ring/1048576/in_place 41.13", "ring/1048576/out_of_place 40.52"],
            0,
        ),
        ("ring", NCCL.format(7), ["failed by `require`: `wrong` is `7`"], 1),
    ],
)
def test_try_shows_what_each_key_of_a_recipe_does(folder, name, output, lines, status):
    [recipe] = [each.text for each in blocks_in("toml") if f'name = "{name}"' in each.text]
    folder.write("perfcheck.toml", recipe)
    folder.write("saved", output)
    shown = " ".join(folder.perfcheck("try", "--from", "saved", expect=status).stdout.split())
    assert [line for line in lines if line not in shown] == []


def test_json_with_samples(repo):
    rows = [{"n_prompt": 512, "n_gen": 0, "n_depth": 64, "samples_ts": [100.0, 125.0, 200.0]}]
    script(repo, "build/bin/llama-bench", f"echo found 1 device; echo '{json.dumps(rows)}'")
    repo.write("perfcheck.toml", example("guides/any-program.md", "JSON", "toml"))
    run_on_host(repo)
    assert levels(repo) == {"llama/512/0/64": 8e6}


def test_pytest_benchmark_is_run_and_imported(repo):
    pytest.importorskip("pytest_benchmark")
    test = "def test_sum(benchmark):\n    benchmark.pedantic(sum, [range(99)], rounds=5)\n"
    repo.write("benchmarks/test_it.py", test)
    recipe = example("guides/any-program.md", "pytest-benchmark", "toml")
    repo.write("perfcheck.toml", recipe.replace("python3", sys.executable))
    run_on_host(repo, rounds=1)
    assert stored_runs(repo)[0]["cases"]["py/test_sum"]["rounds"][0]["count"] == 5

    repo.call(sys.executable, "-m", "pytest", "benchmarks", "--benchmark-json=saved.json")
    repo.perfcheck("import", "saved.json", "--db", "imported.db")
    [saved] = json.loads((repo.path / "saved.json").read_text())["benchmarks"]
    [case] = repo.json("list", "cases", "--db", "imported.db")["cases"]
    assert case["name"] == "test_sum"
    assert case["median_ns"] == pytest.approx(1e9 * saved["stats"]["median"], rel=1e-5)


def test_a_suite_whose_benchmarks_are_disabled_is_told_so(repo):
    pytest.importorskip("pytest_benchmark")
    repo.write(
        "benchmarks/test_it.py", "def test_sum(benchmark):\n    benchmark.pedantic(sum, [[1]])\n"
    )
    repo.write("pytest.ini", "[pytest]\naddopts = --benchmark-disable\n")
    recipe = example("guides/any-program.md", "pytest-benchmark", "toml").replace(
        "python3", sys.executable
    )
    repo.write("perfcheck.toml", recipe)
    assert "--benchmark-enable" in repo.perfcheck("try", "--device=host", expect=1).stdout
    repo.write(
        "perfcheck.toml", recipe.replace('"benchmarks"', '"benchmarks", "--benchmark-enable"')
    )
    assert "py/test_sum" in repo.perfcheck("try", "--device=host").stdout


@pytest.mark.parametrize(
    ("inherited", "env", "given", "recorded"),
    [
        (None, "", "0", None),
        ("3,2", "", "3", None),
        ("GPU-0101", "", "0 PCI_BUS_ID", None),
        (None, 'env = { CUDA_VISIBLE_DEVICES = "0,1" }', "0,1", CARD + ",1"),
    ],
)
def test_a_program_gets_its_cards_as_numbers(with_card, inherited, env, given, recorded):
    script(with_card, "bench", "echo $CUDA_VISIBLE_DEVICES $CUDA_DEVICE_ORDER > given; echo 100")
    with_card.write("perfcheck.toml", printing(["./bench"], env))
    for name in ("CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER"):
        with_card.env.pop(name, None)
    if inherited:
        with_card.env["CUDA_VISIBLE_DEVICES"] = inherited
    with_card.perfcheck("run", "--rounds=1")
    assert (with_card.path / "given").read_text().strip() == given
    [run] = stored_runs(with_card)
    assert (run["environment"].get("cards of work"), run["notes"]) == (recorded, [])


def test_try_shows_what_was_read_and_stores_nothing(repo):
    stream_project(repo)
    shown = repo.perfcheck("try", "--device", "host").stdout
    assert "case `Copy`, value `2,900,000.125`" in shown and "Running kernels" in shown
    repo.write("saved.log", "Stream test\n")
    shown = repo.perfcheck("try", "stream", "--from", "saved.log", expect=1).stdout
    assert "Stream test" in shown and "no line" in shown
    assert not (repo.path / ".perfcheck").exists()


def test_a_slow_starter_gets_fewer_rounds(repo):
    stream_project(repo)
    script(repo, "build/cuda-stream", "if mkdir ran; then sleep 2.6; fi; cat table")
    repo.perfcheck("run", "--device", "host")
    assert len(stored_runs(repo)[0]["cases"]["stream/Dot"]["rounds"]) == 3


def test_a_project_in_a_subfolder_is_built_and_accepted_there(repo):
    recipe = (
        'build = "cp cost built"\n[[command]]\nname = "work"\nrun = ["sh", "-c", "cat built"]\n'
    )
    recipe += 'read = "text"\npattern = "(?P<value>.+)"\nunit = "ms"\n'
    old = repo.commit({"libs/gpu/perfcheck.toml": recipe, "libs/gpu/cost": "100"})
    repo.commit({"libs/gpu/cost": "200", "libs/gpu/src/file": ""})
    repo.path /= "libs/gpu/src"
    ab = ("ab", "--device", "host", "--baseline")
    assert rows_of(repo.json(*ab, old, expect=1))["work"]["change"] == pytest.approx(1)
    repo.perfcheck("accept", "work", "--size", "100%", "--reason", "More work")
    repo.git("commit", "--all", "--message", "Accept")
    repo.json(*ab, old)
    # The baseline's own file has the entry, which is therefore spent.
    repo.write("../cost", "400")
    repo.json(*ab, "HEAD", expect=1)


def printing(words, more=""):
    entry = f'[[command]]\nname = "work"\nrun = {json.dumps(words)}\nread = "text"\nunit = "ms"\n'
    return entry + "pattern = '(?P<value>.+)'\n" + more


def change_in_pairs(sandbox, *arguments, expect):
    comparison = sandbox.json("ab", "--device=host", *arguments, expect=expect)
    return [row["change"] for row in comparison["cases"]]


@pytest.mark.parametrize("way", ["PYTHONPATH", "editable install"])
def test_each_commit_imports_its_own_python_code(repo, tmp_path, way):
    site = tmp_path / "site"
    (site / "work-1.dist-info").mkdir(parents=True)
    origin = {"url": (repo.path / "src").as_uri(), "dir_info": {"editable": True}}
    (site / "work-1.dist-info/direct_url.json").write_text(json.dumps(origin))
    repo.env["PYTHONPATH"] = str(repo.path / "src" if way == "PYTHONPATH" else site)
    script = f"import sys; sys.path.append({str(repo.path / 'src')!r}); import work"
    config = printing([sys.executable, "-B", "-c", script])
    old = repo.commit({"perfcheck.toml": config, "src/work.py": "print(100)"})
    repo.commit({"src/work.py": "print(200)"})
    assert change_in_pairs(repo, "--baseline", old, expect=1) == [pytest.approx(1)]


def test_samples_that_differ_by_design_are_no_noise(repo):
    old = repo.commit({"perfcheck.toml": printing(["cat", "times"]), "times": "100\n300\n900\n"})
    repo.commit()
    assert change_in_pairs(repo, "--baseline", old, expect=0) == [0]
    repo.write("times", "115\n345\n1035\n")
    assert change_in_pairs(repo, "--baseline", old, expect=1) == [pytest.approx(0.15)]


def test_both_sides_share_a_folder_outside_the_repository(repo, tmp_path):
    (tmp_path / "times").write_text("100")
    config = printing(["cat", "times"], f'cwd = "{tmp_path}"')
    old = repo.commit({"perfcheck.toml": config, "times": "10"})
    repo.commit()
    assert change_in_pairs(repo, "--baseline", old, expect=0) == [0]


def test_an_absolute_folder_in_the_repository_is_each_commits_own(repo):
    config = printing(["cat", "times"], f'cwd = "{repo.path}/bench"')
    old = repo.commit({"perfcheck.toml": config, "bench/times": "100"})
    repo.commit({"bench/times": "200"})
    assert change_in_pairs(repo, "--baseline", old, expect=1) == [pytest.approx(1)]


def test_a_command_that_the_baseline_lacks_is_never_just_new(repo):
    repo.write("untracked", "#!/bin/sh\necho 100").chmod(0o755)
    other = '[[command]]\nname = "other"\nrun = ["true"]'
    old = repo.commit({"perfcheck.toml": printing(["./untracked"], other)})
    assert change_in_pairs(repo, "--baseline", old, expect=3) == []


def test_an_old_script_stands_in_for_every_command_of_a_matrix(repo):
    repo.write("old/bench", 'echo "1$1"')
    repo.write("bench", 'echo "2$1"')
    repo.write("perfcheck.toml", printing(["sh", "bench", "{n}"], 'matrix = { n = ["00", "000"] }'))
    assert change_in_pairs(repo, "--baseline-exe=old/bench", expect=1) == [pytest.approx(1)] * 2
    run_on_host(repo, "work/00")
    assert set(levels(repo)) == {"work/00"}


def test_a_programs_words_reach_no_shell(repo):
    words = json.dumps(["printf", "%s\\n", "$(touch hit); 150"])
    recipe = f'[[command]]\nname = "a"\nrun = {words}\nread = "text"\nunit = "s"\n'
    repo.write("perfcheck.toml", recipe + "pattern = '; (?P<value>.+)'\n")
    run_on_host(repo)
    assert statuses(stored_runs(repo)[0]) == {"a": "ok"} and not (repo.path / "hit").exists()


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ('run = "bench -n 5"', "line 3: `run` must be a list"),
        ('run = ["b"]\nread = "xml"', "line 4: `read` must be one of"),
        ('run = ["b"]\npattern = "x"', 'it goes with read = "text"'),
        ('run = ["b"]\nread = "text"\nunit = "s"\npattern = "("', "missing )"),
        ('run = ["b"]\nread = "text"\nunit = "s"\npattern = "(.)"', "(?P<value>"),
        ('run = ["b"]\nread = "csv"\nvalue = "v"\nunit = "hours"', "ends in /s"),
        ('run = ["b"]\nread = "csv"\nvalue = []\nunit = "s"', "`value` must be given"),
        (
            'run = ["b"]\nread = "csv"\nvalue = "v"\nunit = "s"\nheading = "x"',
            'goes with read = "text"',
        ),
        ('run = ["b"]\nread = "csv"\nvalue = "v"\nunit = "s"\ncounters = ["time"]', "uses itself"),
        (
            'run = ["b"]\nread = "text"\nunit = "s"\npattern = "(?P<value>.)"\nrequire = {ok = 1}',
            "(?P<ok>",
        ),
        ('run = ["b", "{n}"]\nmatrix = { size = [1] }', "{size} is not one"),
        ('run = ["b"]\n[[command]]\nname = "a"\nrun = ["c"]', "two are called a"),
    ],
)
def test_a_wrong_entry_is_refused_with_its_cause(folder, lines, words):
    folder.write("perfcheck.toml", f'[[command]]\nname = "a"\n{lines}\n')
    assert words in folder.perfcheck("try", expect=2).stderr
