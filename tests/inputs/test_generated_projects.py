"""Projects of many layouts, whose truth is known: twice as slow never passes, and a harmless commit
is never red. PERFCHECK_TEST_PROJECTS says how many to try."""

import os
import random

import pytest

from printing_project import c_program, command, printing

PROJECTS = int(os.environ.get("PERFCHECK_TEST_PROJECTS", "16"))


class Layout:
    def __init__(self, seed, repo, outside):
        choose = random.Random(seed).choice
        self.repo = repo
        self.language = choose(["shell", "shell", "c"])
        self.source = choose(["", "src/", "a b/deep/"]) + (
            "cost.c" if self.language == "c" else "cost.sh"
        )
        # Who makes the file that runs, and where it goes.
        self.maker = choose(["build", "build", "make", "hand", "once", "nobody"])
        if self.maker == "nobody" and self.language == "c":
            self.maker = "build"
        self.place = choose(["build", "out", ".", str(outside)])
        self.name = choose(["prog", "cost.sh" if self.place != "." else "made"])
        self.reach = choose(["relative", "relative", "variable", "path", "absolute"])
        self.is_ignored = choose([True, True, False])
        self.has_data = choose([True, False])

        output = self.source if self.maker == "nobody" else f"{self.place}/{self.name}"
        self.output = repo.path / output
        make = "cc '{}' -o '{}'" if self.language == "c" else "install '{}' '{}'"
        self.recipe = f"mkdir -p '{self.place}' && " + make.format(self.source, output)
        start = {
            "relative": f"'{os.path.join('.', output)}'",
            "variable": f'"$PLACE/{self.output.name}"',
            "path": self.output.name,
            "absolute": f"'{self.output}'",
        }[self.reach]
        repo.env["PLACE"] = str(self.output.parent)
        repo.env["PATH"] = f"{self.output.parent}:{repo.env['PATH']}"
        escaped = self.source.replace(" ", "\\ ")
        ignored = [output.removeprefix("./")] * (self.is_ignored and self.maker != "nobody")
        repo.write("data.bin", "1")
        self.files = {
            ".gitignore": "\n".join([*ignored, "data.bin"]),
            "Makefile": f"{output}: {escaped}\n\t{self.recipe}\n" if self.maker == "make" else "",
            "bench.sh": "cat data.bin >/dev/null || exit\n" * self.has_data + start,
            "perfcheck.toml": command(
                "bash", "bench.sh", build={"build": self.recipe, "make": "make"}.get(self.maker)
            ),
        }

    def commit(self, cost, comment=""):
        text = c_program(cost) if self.language == "c" else "#!/bin/bash\n" + printing(cost)
        mark = "//" if self.language == "c" else "#"
        self.repo.write(self.source, text + f"{mark} {comment}\n").chmod(0o755)
        self.repo.git("add", self.source)
        self.repo.commit(self.files)
        self.files = {}
        if self.maker == "hand" or (self.maker == "once" and not self.output.exists()):
            self.repo.call("sh", "-c", self.recipe)

    def is_ordinary(self):
        """Whether a verdict is owed."""
        is_inside = self.maker == "nobody" or not os.path.isabs(self.place)
        return is_inside and self.reach != "absolute" and self.maker not in ("hand", "once")

    def outcomes(self):
        self.repo.perfcheck("run")
        steps = [("ab", "--baseline", "HEAD~1"), ("compare", "--baseline", "main", "--confirm")]
        return [self.repo.perfcheck(*step, expect=None).returncode for step in steps]


@pytest.mark.parametrize("seed", range(PROJECTS))
def test_slower_never_passes_and_harmless_is_never_red(repo, folder, seed):
    layout = Layout(seed, repo, folder.path)
    layout.commit(1000)
    repo.perfcheck("run")
    layout.commit(1000, "harmless")
    assert set(layout.outcomes()) <= ({0} if layout.is_ordinary() else {0, 3}), str(vars(layout))
    layout.commit(2000)
    assert set(layout.outcomes()) <= ({1} if layout.is_ordinary() else {1, 3}), str(vars(layout))
    if layout.maker != "once":
        assert repo.call("bash", "bench.sh").stdout.startswith("k 2000."), str(vars(layout))
