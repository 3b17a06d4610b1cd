"""The reference, the man page and the completion say what the program takes."""

import os
import re
import shutil

import pytest

from doc_blocks import COMMAND_REFERENCE
from sandbox import PERFCHECK


def flags_in(help_text):
    return set(re.findall(r"(?m)^ {2}(?:-h,)?(--[\w-]+)", help_text))


def offers(folder, *words):
    lines = folder.perfcheck("complete", "--", *words).stdout.splitlines()
    return [line.partition("\t")[0] for line in lines]


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


@pytest.fixture
def shell(folder):
    """Has perfcheck on PATH, a file to complete, and a project that does not open."""
    folder.env |= {"PATH": f"{PERFCHECK.parent}:{os.environ['PATH']}", "HOME": str(folder.path)}
    folder.write("perfcheck.toml", "not TOML")
    folder.write("results.jsonl", "")
    return folder


def test_the_reference_is_fresh(folder):
    printed = folder.perfcheck("manual", "--format", "markdown").stdout
    assert COMMAND_REFERENCE.read_text() == printed, (
        "run `perfcheck manual --format markdown > docs/reference/commands.md`"
    )


def test_the_reference_and_the_completion_have_the_flags_of_each_help(helps, folder):
    sections = dict(
        re.findall(r"(?ms)^## ([^\n]*)\n(.*?)(?=^## |\Z)", COMMAND_REFERENCE.read_text())
    )
    for command, text in helps.items():
        words = command.replace("perfcheck-", "perfcheck job ").split()[1:]
        assert set(offers(folder, *words, "--")) == flags_in(text), command
        if words:
            listed = set(re.findall(r"(?m)^\| `(--[\w-]+)", sections[" ".join(words)]))
            assert listed == flags_in(text) - {"--help"}, command


@needs("groff")
def test_the_man_page_has_no_warnings_and_examples_that_can_be_copied(helps, shell):
    page = shell.write("perfcheck.1", shell.perfcheck("manual").stdout)
    shown = shell.call("groff", "-man", "-ww", "-Tutf8", "-P-cbou", "-rLL=200n", page)
    assert shown.stderr == ""
    assert "](" not in shown.stdout
    for text in helps.values():
        for example in text.partition("\nExamples:\n")[2].splitlines():
            assert example.strip() in shown.stdout


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("ba", ["backtest", "baseline"]),
        ("comp", ["compare", "completion"]),
        ("baseline ", ["list", "remove", "set"]),
        ("job sl", ["slurm"]),
        ("compare --no", ["--no-build", "--no-footprints"]),
        ("compare --format j", ["json", "junit"]),
        ("diff --all --format=j", ["--format=json"]),
        ("list --gpu H100 ", ["cases", "runs"]),
        ("list --gpu ", []),
        ("--db ", []),
        ("--db x.db ru", ["run"]),
        ("run bench -- --", []),
        ("import ", []),
    ],
)
def test_what_is_offered(folder, typed, expected):
    assert offers(folder, *typed.split(" ")) == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("baseline ", "list remove set"), ("diff --format=j", "json"), ("import res", "")],
)
def test_bash(shell, typed, expected):
    script = """source <(perfcheck completion bash)
        COMP_LINE=$1 COMP_POINT=${#1}
        _perfcheck perfcheck
        echo "${COMPREPLY[*]}" """
    assert shell.call("bash", "-c", script, "-", f"perfcheck {typed}").stdout.strip() == expected


COMPLETED_WORDS = [("bis", "bisect"), ("diff --format=j", "json"), ("import res", "results.jsonl")]


@needs("zsh")
@pytest.mark.parametrize(("typed", "expected"), COMPLETED_WORDS)
@pytest.mark.parametrize(
    "loading", ["fpath+=($PWD); compinit -u", "compinit -u; source _perfcheck"]
)
def test_zsh(shell, loading, typed, expected):
    shell.write("_perfcheck", shell.perfcheck("completion", "zsh").stdout)
    shell.write(".zshrc", f"autoload compinit; {loading}; bindkey -e")
    # Types the line and a tab at a terminal, and then has the line saved in place of being run.
    script = r"""zmodload zsh/zpty
        zpty terminal zsh -d -i
        zpty -w terminal "perfcheck $1"$'\t\C-aecho >line \nexit'
        zpty -r terminal >/dev/null"""
    shell.call("zsh", "-fc", script, "-", typed)
    assert (shell.path / "line").read_text().strip().endswith(expected)


@needs("fish")
@pytest.mark.parametrize(("typed", "expected"), COMPLETED_WORDS)
def test_fish(shell, typed, expected):
    script = f"perfcheck completion fish | source; complete -C 'perfcheck {typed}'"
    [offer] = shell.call("fish", "--no-config", "-c", script).stdout.splitlines()
    assert offer.partition("\t")[0].endswith(expected)


@pytest.mark.parametrize("words", ["help", "help ab", "help baseline remove", "baseline help"])
def test_help_is_a_word_for_the_flag(folder, words):
    named = [word for word in words.split() if word != "help"]
    assert folder.perfcheck(*words.split()).stdout == folder.perfcheck(*named, "--help").stdout


def test_help_is_no_special_value(folder):
    assert "Usage" not in folder.perfcheck("history", "help", expect=None).stdout
