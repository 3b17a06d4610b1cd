"""The reference of perfcheck.toml says what the program reads."""

import re

from doc_blocks import blocks_of
from sandbox import SOURCE_DIR

PAGE = SOURCE_DIR / "docs/reference/configuration.md"

# By heading: how an entry starts, and the keys that it needs.
TABLES = {
    "Top-level keys": ("", {}),
    "Executables": ("benchmarks", {"path": "a"}),
    "Commands": ("command", {"name": "a", "run": "a"}),
    "Thresholds": ("thresholds", {"case": "a", "threshold": "1%"}),
    "Accepting a slowdown": ("accept", {"case": "a", "size": "1%", "reason": "a"}),
    "Renames": ("rename", {"from": "a", "to": "b"}),
    "Removals": ("remove", {"case": "a"}),
    "Gating counters": ("counter", {"name": "a", "better": "lower"}),
}
READINGS = {
    "text": {"pattern": "(?P<value>.)", "unit": "s"},
    "csv": {"value": "a", "unit": "s"},
    "json": {"value": "a", "unit": "s"},
    "trace": {},
}


def load(folder, text, **options):
    folder.write("perfcheck.toml", text)
    return folder.perfcheck("list", "--db", "absent.db", **options).stderr


def documented_tables():
    """Each table's name, the keys that it needs, and the rest of each key's row by the key."""
    for heading, text in re.findall(r"(?ms)^## ([^\n]*)\n(.*?)(?=^## |\Z)", PAGE.read_text()):
        yield *TABLES[heading], dict(re.findall(r"(?m)^\| `(\w+)` (.*)", text))


def entry(table, texts, line):
    lines = [f"{key} = '{value}'" for key, value in texts.items()]
    return "\n".join([f"[[{table}]]" if table else "", *lines, line])


def test_the_reference_is_fresh(folder):
    printed = folder.perfcheck("manual", "configuration", "--format", "markdown").stdout
    assert PAGE.read_text() == printed, (
        "run `perfcheck manual configuration --format markdown > docs/reference/configuration.md`"
    )


def test_the_examples_are_accepted_alone_and_the_entries_together(folder):
    whole, *parts = [block.text for block in blocks_of(PAGE) if block.language == "toml"]
    for text in whole, *parts, whole + "".join(part for part in parts if part.startswith("[[")):
        load(folder, text)


def test_a_typo_is_answered_with_the_keys_of_the_reference(folder):
    for table, needed, rows in documented_tables():
        refusal = load(folder, entry(table, needed, "tpyo = 1"), expect=2)
        assert refusal.rstrip().endswith(f"`tpyo`; the keys here are {', '.join(rows)}")


def test_every_key_of_the_reference_is_read(folder):
    """No key takes a time of day, so only one that is never read would let it pass."""
    for table, needed, rows in documented_tables():
        for key, row in rows.items():
            texts = dict(needed)
            if reading := re.search(r"needs `read` to be `(\w+)`", row):
                texts |= {"read": reading[1]} | READINGS[reading[1]]
            texts.pop(key, None)
            refusal = load(folder, entry(table, texts, f"{key} = 07:00:00"), expect=2)
            assert f"`{key}` must be" in refusal and "left out" not in refusal


def test_the_man_page_has_every_key(folder):
    section = folder.perfcheck("manual").stdout.partition(".SH CONFIGURATION")[2]
    keys = [key for _, _, rows in documented_tables() for key in rows]
    assert re.findall(r"\.TP\n\\&\\fB(\w+)", section) == keys
