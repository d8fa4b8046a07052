"""The command that writes the tables of the manual's page on performance."""

from benchmarks import page
from benchmarks.__main__ import MODULES


def test_a_table_replaces_its_own_block_and_nothing_else(tmp_path):
    path = tmp_path / "page.md"
    path.write_text("A\n<!-- benchmark: one -->\n<!-- end -->\nB\n<!-- benchmark: two -->\nold\n<!-- end -->\nC\n")
    for figure in ("1 s", r"2 s \1"):
        page.write_block("one", page.table([("Reading", figure)]), path)
    assert page.blocks(path) == {"one": "| work | result |\n|---|---|\n| Reading | 2 s \\1 |", "two": "old"}
    assert [line for line in path.read_text().splitlines() if len(line) == 1] == ["A", "B", "C"]


def test_every_block_of_the_page_was_measured_by_a_benchmark():
    blocks = page.blocks()
    assert blocks.pop(page.MACHINE)
    assert blocks and set(blocks) <= set(MODULES)
    assert [name for name, text in blocks.items() if not text] == []
