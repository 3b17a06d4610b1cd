"""Finds the calls of perfcheck in the manual and in --help."""

import re
import shlex

from doc_blocks import blocks_of

JOBS = ["perfcheck-kernel-diff", "perfcheck-nightly", "perfcheck-pull-request", "perfcheck-slurm"]


def words_of(line, later_lines):
    """A line's words and operators. An open quote takes later lines in."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        return list(lexer)
    except ValueError:
        return words_of(f"{line}\n{next(later_lines)}", later_lines)


def calls_in(script):
    """The perfcheck commands of a shell script, each as its words."""
    lines = iter(script.replace("\\\n", " ").splitlines())
    for line in lines:
        if "perfcheck" not in line:
            continue
        command = []
        for word in [*words_of(line, lines), ";"]:
            if word.strip("&|;<>()"):
                command.append(word)
                continue
            while command and re.fullmatch(r"\w+=.*|if|then|!", command[0]):
                del command[0]
            if command and (name := command[0].split("/")[-1]) in ["perfcheck", *JOBS]:
                yield [name, *command[1 : -1 if word[0] == ">" and command[-1] == "2" else None]]
            command = []


def calls_of_page(page):
    for block in blocks_of(page):
        if block.language in ("sh", "bash"):
            yield from calls_in(block.text)
        elif block.language == "console":
            yield from calls_in("\n".join(re.findall(r"(?m)^\$ (.*)", block.text)))
