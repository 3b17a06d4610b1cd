"""A repository whose command `c` prints a time, so that the truth about each commit is known."""

import json

READ = "read = 'text'\npattern = '^(?P<case>k) (?P<value>\\S+)'\nunit = 'us'\n"


def printing(microseconds):
    """A line of shell that prints this time, with a little noise."""
    return f'echo "k {microseconds}.$((RANDOM % 10))"\n'


def command(*words, build=None, more="", top="", read=READ):
    build_line = f"build = {json.dumps(build)}\n" if build else ""
    run = json.dumps([str(word) for word in words])
    return f"rounds = 3\n{build_line}{top}\n[[command]]\nname = 'c'\nrun = {run}\n{read}{more}\n"


def c_program(microseconds):
    return (
        "#include <stdio.h>\n#include <unistd.h>\n"
        f'int main(void) {{ printf("k %d.%d\\n", {microseconds}, getpid() % 10); }}\n'
    )


def ab(repo, *flags, baseline="HEAD~1", **options):
    return repo.json("ab", "--baseline", baseline, "--no-store", *flags, **options)


def night(repo, *flags, **options):
    """Measures HEAD, and judges it."""
    repo.perfcheck("run")
    return repo.json("compare", "--baseline", "main", *flags, **options)


def obstacles(comparison):
    """Their messages, by code."""
    places = [comparison, *comparison["platforms"]]
    return {each["code"]: each["message"] for place in places for each in place["obstacles"]}


def change(comparison):
    (row,) = comparison["cases"]
    return round(row["change"], 2)
