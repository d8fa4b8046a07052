"""Marking a folder of hand-ins, and an assignment's board."""

import json
import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from samples import planted, planted_csv, tiny, write_csv

from textcls_core import TextClassifier, TextClsError, load_corpus
from textcls_core.checkpoints.archive import as_zip
from textcls_core.checkpoints.listing import find
from textcls_core.course.assignments import Assignment, assignments, set_assignment
from textcls_core.course.marking import mark_model


@pytest.fixture(scope="module")
def models():
    texts, labels = planted(seed=5)
    return {
        "right": TextClassifier("svm").fit(texts, labels),
        "wrong": TextClassifier("svm").fit(texts, [{"good": "bad", "bad": "good"}[one] for one in labels]),
    }


def test_every_hand_in_gets_a_mark_or_a_reason(textcls, tmp_path, models):
    folder = tmp_path / "class"
    models["right"].save(folder / "ada")
    models["wrong"].save(folder / "bo" / "my model")
    (folder / "=copy.zip").write_bytes(as_zip(find(folder / "ada")))
    (folder / "cut.zip").write_bytes((folder / "=copy.zip").read_bytes()[:300])
    (folder / "essay.docx").write_text("no model")
    (folder / ".DS_Store").touch()
    shutil.copytree(folder / "ada", folder / "plugin")
    header = folder / "plugin" / "model.json"
    header.write_text(header.read_text().replace('"svm"', '"mine"', 1))
    texts, labels = planted(40)
    tiny("svm").fit(texts, [label.replace("bad", "poor") for label in labels]).save(folder / "other labels")
    test = write_csv(folder / "test.csv", [("text", "label"), *zip(texts, labels, strict=True)])

    marks = {
        one["name"]: one
        for one in textcls("mark", folder, "--test", test, "--out", folder / "marks.xlsx", "--json").json
    }
    assert {name: one["accuracy"] for name, one in marks.items() if not one["error"]} == {"=copy": 1, "ada": 1, "bo": 0}
    assert {name for name, one in marks.items() if one["error"] and one["interval"] is None} == {
        "cut",
        "essay.docx",
        "plugin",
        "other labels",
    }
    assert (marks["ada"]["same_as"], marks["bo"]["same_as"]) == (["=copy"], [])
    assert marks["ada"]["interval"] == pytest.approx([0.912, 1], abs=0.001) and "mine" in marks["plugin"]["error"]
    cell = openpyxl.load_workbook(folder / "marks.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=copy", "s")
    assert "not a folder" in textcls("mark", tmp_path / "none", "--test", test).refusal


def test_test_scores_show_only_once_it_is_closed(textcls, home, tmp_path, models):
    assert textcls("assignment", "week 1", "--data", planted_csv(tmp_path / "data.csv"), "--json").json == []
    assignment = Assignment.named("week 1")
    assert set(assignment.public_rows().split) == {"train", "validation"}
    assignment.hand_in("a", "Ada", models["wrong"])
    assignment.hand_in("a", "Ada", models["right"])
    assignment.hand_in("b", "Bo", models["wrong"])
    for name in ("ADA ", "Ａda", "A\u200bda"):
        with pytest.raises(TextClsError, match="Someone else"):
            assignment.hand_in("b", name, models["right"])

    def board(*flags):
        return [
            (row["name"], row["validation"], row["accuracy"])
            for row in textcls("assignment", "week 1", *flags, "--json").json
        ]

    assert board() == [("Ada", 1, None), ("Bo", 0, None)] and len(assignment.board_rows()[0]) == 4
    assert board("--close", "--out", tmp_path / "marks.csv") == [("Ada", 1, 1), ("Bo", 0, 0)]
    assert "Ada,svm,100,100," in (tmp_path / "marks.csv").read_text("utf-8-sig")
    with pytest.raises(TextClsError, match="closed"):
        assignment.hand_in("b", "Bo", models["right"])


def test_texts_that_a_visitor_can_read_are_never_the_hidden_ones(home):
    with pytest.raises(TextClsError, match="catalogue is public"):
        set_assignment("public", load_corpus("zh-reviews"))
    assert assignments() == {}


def test_an_assignment_of_format_1_opens(home):
    shutil.copytree(Path(__file__).parents[1] / "formats" / "others" / "assignments-1", home / "assignments")
    (assignment,) = assignments().values()
    expected = json.loads((assignment.folder / "expected.json").read_text())
    assert assignment.board() == [{"rank": rank} | row for rank, row in enumerate(expected, 1)]
    assert len(assignment.public_rows()) and assignment.about.closed


def test_capitals_and_spacing_of_a_label_change_no_mark():
    texts, labels = planted(seed=5)
    rows = pd.DataFrame(zip(*planted(40), strict=True), columns=["text", "label"]).replace({"bad": "very bad"})
    for name in ("very bad", "Very Bad", " verybad"):
        model = TextClassifier("svm").fit(texts, [label.replace("bad", name) for label in labels])
        assert mark_model("ada", model, rows).accuracy == 1


def test_a_mark_is_for_the_texts_that_the_model_did_not_see(models):
    seen = pd.DataFrame(zip(*planted(30, seed=5), strict=True), columns=["text", "label"])
    new = pd.DataFrame({"text": ["A lovely day", "A filthy day"], "label": "good"})
    mark = mark_model("ada", models["right"], pd.concat([seen, new]))
    assert (mark.accuracy, mark.seen) == (0.5, 30)
    with pytest.raises(TextClsError, match="none is left"):
        mark_model("ada", models["right"], seen)


def test_only_the_teacher_sees_equal_weights_and_a_damaged_entry_stops_nothing(textcls, home, tmp_path, models):
    assignment = set_assignment("week 1", load_corpus(planted_csv(tmp_path / "data.csv")))
    for owner in ("ada", "bo", "cy"):
        assignment.hand_in(owner, owner, models["right"])
    (assignment.folder / "entries" / "cy.json").write_text("{")
    assignment.hand_in("di", "di", models["wrong"])
    closed = textcls("assignment", "week 1", "--close")
    assert "visitor cy is damaged" in closed.err and "no proof of copying" in closed.err
    assert [row[-1] for row in assignment.board_rows(for_teacher=True)] == ["Same weights as", "bo", "ada", ""]
    assert [row[-1] for row in assignment.board_rows()][:2] == ["95% interval, to", 100]


def test_the_teachers_rename_outlasts_the_next_hand_in(home, tmp_path, models):
    assignment = set_assignment("week 1", load_corpus(planted_csv(tmp_path / "data.csv")))
    assignment.hand_in("a", "Silly", models["wrong"])
    assignment.hand_in("a", "Sillier", models["wrong"])
    assignment.rename_entry("Sillier", "Ada")
    for _ in range(2):
        assignment.hand_in("a", "Sillier", models["right"])
        assert [(row["name"], row["validation"]) for row in assignment.board()] == [("Ada", 1)]
