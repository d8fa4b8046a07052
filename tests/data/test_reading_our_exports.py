"""A file that we wrote is read back as it was meant, and a file that is no table is refused."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import planted, write_csv

from textcls_core import TextClsError
from textcls_core.data.corpus import open_corpus
from textcls_core.data.export_columns import GUESSED
from textcls_core.data.formula_guard import guarded, unguarded
from textcls_core.data.reading.formats import open_table
from textcls_core.data.reading.table import Reading
from textcls_core.data.writing import write_rows

TEXTS, LABELS = planted(60)
SOURCES = ["given"] * 20 + ["predicted"] * 40


def export(path, **columns):
    frame = pd.DataFrame({"text": TEXTS} | columns)
    if path.suffix == ".json":
        frame.to_json(path, orient="records")
    else:
        write_rows(path, [list(frame.columns), *frame.itertuples(index=False)])
    return path


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "json"])
@pytest.mark.parametrize("separator", [None, ";"])
def test_a_predicted_label_is_no_label(tmp_path, suffix, separator):
    path = export(tmp_path / f"pool.{suffix}", label=LABELS, label_source=SOURCES)
    corpus = open_corpus(path, Reading(label_separator=separator))
    assert set(corpus.rows.text) == set(TEXTS[:20])
    assert len(corpus.skipped[GUESSED]) == 40


def test_a_renamed_or_moved_label_column_keeps_its_source(tmp_path):
    renamed = export(tmp_path / "a.csv", verdict=LABELS, label_source=SOURCES)
    moved = export(tmp_path / "b.csv", **{"Label Source": [one.title() for one in SOURCES], "label": LABELS})
    assert len(open_corpus(renamed, Reading(label_column="verdict")).rows) == 20
    assert len(open_corpus(moved, Reading()).rows) == 20


def test_of_two_exports_the_newer_is_read_and_each_has_its_own_source(tmp_path):
    first = {"stars": ["1", "5"] * 30, "shop": "a", "label": LABELS, "label_source": SOURCES}
    second = {"label (6)": LABELS, "label_source (7)": ["given"] * 50 + ["predicted"] * 10}
    path = export(tmp_path / "twice.csv", **first, **second)
    rows = [len(open_corpus(path, Reading(label_column=column)).rows) for column in (None, "label", "stars")]
    assert rows == [50, 20, 60]


def test_cells_that_look_like_formulas_come_back_as_they_were(tmp_path):
    texts = [f"@shop {text}" for text in TEXTS]
    labels = ["=1+1", "+", "-", "'=x", "'tis", "-1"] * 10
    write_rows(tmp_path / "ours.csv", [("text", "label"), *zip(texts, labels, strict=True)])
    rows = open_corpus(tmp_path / "ours.csv", Reading()).rows
    assert dict(zip(rows.text, rows.label, strict=True)) == dict(zip(texts, labels, strict=True))


@given(st.text("'=+-@ \t1a"))
def test_the_guard_can_always_be_taken_off(cell):
    assert unguarded([guarded(cell)]) == [cell]


def test_an_apostrophe_in_someone_elses_file_stays(tmp_path):
    (tmp_path / "theirs.csv").write_text("text,label\n'-_- is my face,bad\nA lovely day,good\n")
    assert next(open_table(tmp_path / "theirs.csv", Reading()).rows()).cells[0] == "'-_- is my face"


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.tsv", '\n\n<!DOCTYPE html>\n<html lang="en">\n<p>Sign in</p>\n</html>', "a web page"),
        ("a.xlsx", "<!-- saved from a site -->\n<HTML><body>Not found</body></HTML>", "a web page"),
        ("a.json", '<?xml version="1.0"?>\n<html>\n</html>', "a web page"),
        ("a.csv", '<?xml version="1.0"?>\n<Error>Access denied</Error>', "an XML document"),
        ("a.txt", "{\\rtf1\\ansi\nA lovely day}", "RTF"),
        ("a.parquet", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n", "Git LFS"),
    ],
)
def test_a_document_under_the_name_of_a_table_is_named(tmp_path, name, content, kind):
    (tmp_path / name).write_text(content)
    with pytest.raises(TextClsError, match=kind):
        open_table(tmp_path / name, Reading())


def test_a_table_may_hold_web_pages(tmp_path):
    path = write_csv(tmp_path / "mail.csv", [(f"<html>Offer {number}</html>", "spam") for number in range(9)])
    assert len(list(open_table(path, Reading(header=False)).rows())) == 9
