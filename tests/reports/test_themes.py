"""Themes, with no labels."""

from dataclasses import replace

import pandas as pd
import pytest
from samples import POINTS, complaints, planted, write_csv
from saved_files import pool_of

from textcls_core import TextClsError
from textcls_core.data.corpus import Corpus
from textcls_core.labelling.exporting import for_report
from textcls_core.labelling.guessing import held_out_answers
from textcls_core.labelling.learner import Learner
from textcls_core.labelling.origin import ALL
from textcls_core.labelling.pool import Pool
from textcls_core.labelling.pool_themes import PoolThemes, kept_by_class, propose
from textcls_core.reports import page
from textcls_core.reports.report import findings
from textcls_core.reports.themes import find_themes
from textcls_core.system.progress import silent

TEXTS, MADE = complaints()


def test_each_point_is_a_theme_and_no_outburst_is(textcls, tmp_path, home):
    rows = [("id", "comment"), (0, "Awful. Never again!"), *enumerate(TEXTS, 1)]
    themes = textcls("themes", write_csv(tmp_path / "c.csv", rows), "--count", 3, "--json").json
    assert all(list(theme) == ["name", "words", "examples", "rows"] for theme in themes)
    for point in POINTS:
        (theme,) = [theme for theme in themes if point in theme["name"]]
        with_point = {row for row, some in enumerate(MADE, 1) if point in some}
        assert set(theme["rows"]) <= with_point and len(theme["rows"]) > 0.8 * len(with_point)
        assert set(theme["examples"]) <= set(POINTS[point]) and not {"awful", "the", "never"} & set(theme["words"])


def test_clauses_past_what_the_encoder_reads_still_get_their_theme(tiny_backbones, monkeypatch, home):
    monkeypatch.setattr("textcls_core.reports.themes._ENCODED", {"en": 180})
    found = find_themes(TEXTS, 3)
    assert found.encoder and found.vectors.any(axis=1).all() and len(found.themes) == 3


@pytest.mark.parametrize(
    ("texts", "count", "cause"),
    [
        ([], None, "too few"),
        (["Awful!", "", "😀"] * 50, None, "say too little"),
        (TEXTS, 1, "2 to 50"),
        (["a"] * 100_001, 3, "at most"),
    ],
    ids=range(4),
)
def test_what_has_no_themes_is_refused(texts, count, cause):
    with pytest.raises(TextClsError, match=cause):
        find_themes(texts, count)


def test_themes_are_changed_kept_and_become_the_classes(home, tmp_path):
    pool = pool_of(tmp_path / "c.csv", [("comment",), *zip(TEXTS)])
    propose(Learner(pool), ALL, 3, silent)
    first, second, third = (found := PoolThemes.of(pool, ALL)).kept
    found.rename(first.name, "One")
    found.rename(second.name, " one")
    assert [(one.name, set(one.rows)) for one in PoolThemes.of(Pool(pool.path), ALL).kept] == [
        ("One", {*first.rows, *second.rows}),
        (third.name, set(third.rows)),
    ]
    found.rename(third.name, "")
    with pytest.raises(TextClsError, match="at least two"):
        PoolThemes.of(pool, ALL).as_classes("")
    found.restore()
    assert PoolThemes.of(pool, ALL).as_classes("") == pool.path
    assert pool.labels().settings.several and list(pool.labels().classes.values()) == found.names


def test_edited_themes_come_back_after_finding_again_and_after_undoing(home, tmp_path):
    pool = pool_of(tmp_path / "c.csv", [("comment",), *zip(TEXTS)])

    def now():
        return PoolThemes.of(Pool(pool.path), ALL)

    propose(Learner(pool), ALL, 3, silent)
    now().rename(now().names[0], "Mine")
    now().rename(now().names[1], "")
    edited = now().kept
    for count in (4, 2):
        propose(Learner(pool), ALL, count, silent)
    now().rename(now().names[0], "Second")
    now().bring_back()
    assert now().kept == edited
    now().restore()
    assert not now().is_edited
    now().bring_back()
    assert now().kept == edited
    now().bring_back()
    assert now().names[0] == "Second" and len(now().names) == 2


def test_themes_that_were_stored_without_counts_still_open(home, tmp_path):
    pool = pool_of(tmp_path / "c.csv", [("comment",), *zip(TEXTS)])
    theme = {"name": "soup", "words": ["soup"], "examples": ["cold soup"], "rows": [0]}
    pool.store("themes 0", {"themes": [theme], "names": ["Food"], "texts": [0, 1], "points": [], "encoder": ""})
    found = PoolThemes.of(pool, ALL)
    assert [(one.name, found.size_of(one)) for one in found.kept] == [("Food", 0.5)]
    propose(Learner(pool), ALL, 3, silent)
    found.bring_back()
    assert PoolThemes.of(pool, ALL) == replace(found, earlier=[])


def test_the_themes_of_one_class_are_labelled_in_a_pool_of_their_own(home, tmp_path):
    praise = [(f"lovely friendly staff {number}", "praise") for number in range(60)]
    pool = pool_of(tmp_path / "c.csv", [("comment", "label"), *((text, "complaint") for text in TEXTS), *praise])
    before = pool.labels()
    propose(Learner(pool), 1, 3, silent)
    assert list(kept_by_class(pool, before)) == ["complaint"]
    part = Pool(PoolThemes.of(pool, 1).as_classes(""))
    assert (part.name, set(part.texts), len(part.labels().classes)) == (
        "c · complaint",
        {text.strip() for text in TEXTS},
        3,
    )
    assert pool.labels() == before and PoolThemes.of(pool, 1).as_classes("") == part.path


def lead_of(pool):
    labels = pool.labels()
    found = findings(*for_report(Learner(pool), labels, None), kept_by_class(pool, labels))
    return page.page(found).partition('class="tc-lead">')[2].partition("</p>")[0]


def test_reports_open_with_edited_themes_only_and_say_whose_texts_they_count(home, tmp_path):
    praise = [(f"lovely friendly staff {number}", "praise") for number in range(60)]
    rows = [(text, "complaint" if row < 100 else "") for row, text in enumerate(TEXTS)]
    pool = pool_of(tmp_path / "c.csv", [("comment", "label"), *rows, *praise])
    assert "themes" not in lead_of(pool)
    propose(Learner(pool), 1, 3, silent)
    assert "themes" not in lead_of(pool)
    found = PoolThemes.of(pool, 1)
    found.rename(found.names[0], "Mine")
    assert "The main themes of “complaint” are “Mine”" in lead_of(pool)

    part = Pool(PoolThemes.of(pool, 1).as_classes(""))
    for text in range(12):
        part.answer(text, [1 + text % 3])
    assert lead_of(part).startswith("These are only the texts of c.csv that a model took for “complaint”")
    assert "A text can have several themes" in lead_of(part)


def test_a_wrong_label_in_the_training_split_is_the_surest_mistake():
    texts, labels = planted(200)
    labels[17] = next(label for label in labels if label != labels[17])
    rows = held_out_answers(Corpus("c", pd.DataFrame({"text": texts, "label": labels, "split": "train"})))
    assert rows[~rows.right].nlargest(1, "confidence").text.tolist() == [texts[17]]
