"""The tutorial's steps, typed into one shell, end as it shows."""

import os
import re

from doc_blocks import TUTORIAL, blocks_of
from sandbox import PERFCHECK, SOURCE_DIR

# What stays the same from one machine to the next.
LANDMARKS = r"(?m)^(?:PASS|FAIL|UNKNOWN): .*|^The first slow commit:|(?<=^  \w{40} ).*"


def steps_of(block):
    if block.language == "python":
        name = block.text.split()[1]  # from its first line, a comment
        return [f"cat >{name} <<'END'\n{block.text}END"]
    commands = re.findall(r"(?m)^\$ (.*)", block.text)
    return [f"{each} || (($? == 1))" if " compare " in each else each for each in commands]


def test_the_tutorial(folder):
    blocks = [block for block in blocks_of(TUTORIAL) if block.language in ("python", "console")]
    script = "\n".join(step for block in blocks for step in steps_of(block))
    # Other tests run beside this one. The slowdown is tenfold, so it stays far above this.
    assert '"25%"' in script
    script = script.replace('"25%"', '"200%"')
    env = {
        "PATH": f"{PERFCHECK.parent}:{os.environ['PATH']}",
        "PERFCHECK_SOURCE": str(SOURCE_DIR),
        "TMPDIR": str(folder.path),
    }
    printed = folder.call("bash", "-ec", script, env=env).stdout

    shown = re.findall(LANDMARKS, "".join(block.text for block in blocks))
    assert len(shown) == 6
    assert re.findall(LANDMARKS, printed) == shown, printed
    assert "bench/median" in (folder.path / "demo/report.html").read_text()
