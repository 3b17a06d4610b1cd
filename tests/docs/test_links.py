"""The manual's links, and the pages that the sources name, exist."""

import re

from doc_blocks import PAGES
from sandbox import SOURCE_DIR

SOURCE_FOLDERS = "app baselines cases ci cmake harness kernels reports support tests".split()


def leads_somewhere(target, anchor):
    if not (anchor and target.is_file()):
        return target.exists()
    prose = re.sub(r"(?s)```.*?```", "", target.read_text())
    headings = re.findall(r"(?m)^#+ (.*)", prose)
    return anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_links_between_pages_lead_somewhere():
    broken = []
    for page in [*PAGES, *SOURCE_DIR.glob("baselines/**/*.md")]:
        text = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
        for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", text):
            if not leads_somewhere(page.parent / path if path else page, anchor):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken, "\n".join(broken)


def test_the_pages_that_the_sources_name_exist():
    files = [file for folder in SOURCE_FOLDERS for file in (SOURCE_DIR / folder).rglob("*")]
    broken = []
    for file in [*SOURCE_DIR.iterdir(), *files]:
        if file.is_file() and file.suffix != ".pyc":
            text = file.read_text(errors="replace")
            for path, anchor in re.findall(r"\b(docs/[\w/-]+\.md)#?([\w-]*)", text):
                if not leads_somewhere(SOURCE_DIR / path, anchor):
                    broken.append(f"{file.relative_to(SOURCE_DIR)}: {path}#{anchor}")
    assert not broken, "\n".join(broken)


def test_the_readme_links_to_every_page():
    readme = (SOURCE_DIR / "README.md").read_text()
    paths = {str(page.relative_to(SOURCE_DIR)) for page in PAGES} - {"README.md"}
    assert [path for path in sorted(paths) if f"]({path})" not in readme] == []
