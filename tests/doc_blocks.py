"""The fenced blocks of the manual, for the tests that run them."""

import re
from pathlib import Path
from typing import NamedTuple

from sandbox import SOURCE_DIR

PAGES = [
    *sorted(SOURCE_DIR.glob("*.md")),
    *sorted((SOURCE_DIR / "docs").rglob("*.md")),
]
COMMAND_REFERENCE = SOURCE_DIR / "docs/reference/commands.md"
TUTORIAL = SOURCE_DIR / "docs/tutorial.md"


class Block(NamedTuple):
    page: Path
    heading: str
    language: str
    text: str


def blocks_of(page):
    heading = ""
    pattern = r"^#+ ([^\n]*)$|^( *)```(\w*)\n(.*?)^ *```$"
    for match in re.finditer(pattern, page.read_text(), re.MULTILINE | re.DOTALL):
        if match[1]:
            heading = match[1]
        else:
            yield Block(page, heading, match[3], re.sub(f"(?m)^{match[2]}", "", match[4]))


def blocks_in(*languages):
    return [block for page in PAGES for block in blocks_of(page) if block.language in languages]


def example(page, heading, language):
    """The first block of a language under a heading of docs/PAGE."""
    return next(
        block.text
        for block in blocks_of(SOURCE_DIR / "docs" / page)
        if (block.heading, block.language) == (heading, language)
    )
