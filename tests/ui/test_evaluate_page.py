"""Evaluate."""

import csv
import io
import re

import pandas as pd
import pytest
from driving import (
    box,
    expect,
    open_at,
    pick,
    press,
    tab,
)
from samples import LONG, as_long, planted, planted_csv, write_csv
from visiting import (
    choose,
    click,
    downloaded,
    enter,
    finished,
    labelled,
    open_tab,
    put_file,
    rerun,
    save_planted,
    shown,
    turn_to,
    visit,
)

from textcls_core import load, load_corpus
from textcls_core.data.library import Library
from textcls_core.job import Job


def test_a_cell_opens_its_texts(shipped):
    app = visit("Evaluate", model="svm")
    labelled(app.selectbox, "True label").set_value("positive")
    labelled(app.selectbox, "Predicted label").set_value("negative")
    assert f"cell: {shipped('zh-reviews/svm').test_.scores.confusion[1, 0]}." in shown(rerun(app))
    assert "Labelled positive; the model says negative" in shown(app)


def test_the_matrix_shows_without_the_corpus(home):
    app = visit("Evaluate", task="20newsgroups")
    assert app.get("vega_lite_chart") and "not on this machine" in shown(app)
    assert len(app.dataframe[0].value) == 10


def test_the_details_show_this_models_own_figures(own_model):
    model = load(own_model.model_folder, "cpu")
    rows, right = model.test_.answered, model.test_.answered["right"]

    def detail(name):
        app = visit("Evaluate", task="mine", detail=name)
        assert not app.error
        return app

    recall = detail("classes").dataframe[0].value.set_index("label")["recall"]
    assert recall.iloc[:-1].to_dict() == pytest.approx((100 * right).groupby(rows["label"]).mean().to_dict())
    surest = right[rows["confidence"].sort_values(ascending=False).index]
    app = detail("calibration")
    app.slider[0].set_value(50)
    assert f"the rest are **{surest.head(len(rows) - len(rows) // 2).mean():.1%}** right" in shown(rerun(app))
    app = detail("slices")
    labelled(app.text_input, "Search for a phrase").set_value("SPLENDID")
    quoted = re.findall('tc-quote">(.*?)<', shown(rerun(app)))
    assert quoted and all("splendid" in text for text in quoted)
    assert f"{len(rows)} texts, placed by t-SNE" in shown(detail("map"))
    assert re.search(r"Attention (finds words|is not shown).* \d+ points", shown(detail("faithful")))
    card, options = (dict(table.value.values) for table in detail("card").dataframe[:2])
    assert (card["Test accuracy"], card["Corpus"], options["epochs"]) == (f"{right.mean():.1%}", "mine", "2")


@pytest.mark.parametrize(("right", "texts"), [as_long(True, 12), (False, 12), (True, 1), as_long(False, 2)])
def test_a_model_that_is_always_right_or_always_wrong(home, tmp_path, right, texts):
    rows = load_corpus(planted_csv(tmp_path / "data.csv")).rows
    test = rows[rows.split == "test"].head(texts)
    test = test if right else test.assign(label=test.label.map({"good": "bad", "bad": "good"}))
    Library().save("mine", pd.concat([rows[rows.split != "test"], test]))
    for model in ("svm", "tfidf-lr"):
        finished(Job(model=model, data="mine"))
    for detail in ("matrix", "classes", "calibration", "slices", "labels", "map", "faithful", "card"):
        app = visit("Evaluate", task="mine", detail=detail)
        assert app.metric[0].value == f"{right:.1%}" and "nan" not in shown(app), detail
        too_few = detail == "map" and texts < 5
        assert ["five texts" in error.value for error in app.error] == [True] * too_few, detail
    app = visit("Compare", task="mine")
    assert not app.error and "nan" not in shown(app)


def test_merging_classes_makes_a_new_corpus(own_model):
    app = visit("Evaluate", task="mine", detail="labels")
    labelled(app.selectbox, "into").set_value("good")
    labelled(app.text_input, "Name of the new corpus").set_value("merged")
    labelled(rerun(app).selectbox, "Merge the class").set_value("odd")
    click(rerun(app), "Save as a new corpus")
    assert (load_corpus("merged").rows.label == "good").sum() == load_corpus("mine").rows.label.isin(
        ["good", "odd"]
    ).sum()
    assert set(load_corpus("merged").rows.label) == {"bad", "good"} and "odd" in set(load_corpus("mine").rows.label)


def test_a_cell_can_be_clicked_again_or_twice(page):
    open_at(page, "/Evaluate?model=svm")
    for clicks in (1, 1, 2) if LONG else (1, 2):
        page.locator("g.mark-rect path").first.click(position={"x": 9, "y": 9}, click_count=clicks)
        expect(page.get_by_text("Labelled negative; the model says negative").first).to_be_visible()
        pick(page, "True label", "positive")
        expect(page.get_by_text("Labelled positive; the model says negative").first).to_be_visible()


def test_the_map_shows_a_users_markup_as_text_and_a_box_opens_its_texts(page):
    marked = '<a href="http://localhost:9/">{}</a><b>$x$</b> %{{y}}'
    save_planted("mine", label=marked.format)
    finished(Job(model="han", data="mine", preset="tiny"))
    open_at(page, "/Evaluate?task=mine&detail=map")
    expect(page.locator(".legendtext")).to_have_text([marked.format(label) for label in ("bad", "good", "odd")])
    page.locator(".scatterlayer .point").first.hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text("</a><b>$x$</b> %{y}")
    assert page.locator(".main-svg a").count() == 0

    plot = page.locator(".nsewdrag").bounding_box()
    page.mouse.move(plot["x"] + 5, plot["y"] + 5)
    page.mouse.down()
    page.mouse.move(plot["x"] + plot["width"] - 5, plot["y"] + plot["height"] - 5, steps=5)
    page.mouse.up()
    selected = page.get_by_text(re.compile(r"Texts selected: [1-9]"))
    said = selected.inner_text()
    tab(page, "Classes")
    tab(page, "Map")
    expect(selected).to_have_text(said)


def test_a_file_and_its_corrections_outlast_a_tab_and_a_heatmap_and_are_then_listed(home, tmp_path):
    texts, labels = planted(40, seed=5)
    wrong = ["bad", "good", *labels[2:]]
    Library().save("mine", load_corpus(planted_csv(tmp_path / "data.csv")).rows)
    finished(Job(model="svm", data="mine"))
    app = visit("Evaluate", task="mine", on="file", detail="labels")
    put_file(app, write_csv(tmp_path / "checked.csv", [("text", "label"), *zip(texts, wrong, strict=True)]))
    text = re.search('tc-quote">(.*?)<', shown(app))[1]
    was = labelled(app.selectbox, "Label").value
    now = {"good": "bad", "bad": "good"}[was]
    choose(app, "Label", now)
    enter(app, "Name of the new corpus", "mended")
    for title in ("Classes", "Its test split", "A labelled file", "Label errors"):
        open_tab(app, title)
    assert click(app, "Heatmap").title[0].value == "Attention"
    assert "scored on checked.csv" in shown(turn_to(app, "Evaluate")) and labelled(app.selectbox, "Label").value == now

    click(click(app, "Save as a new corpus"), "See the changes, or download it")
    assert "Rows whose label was changed when this corpus was made: 1." in shown(app)
    assert [corpus.name for corpus in Library().saved()] == ["mended", "mine"]
    (changed,) = csv.DictReader(io.StringIO(downloaded(app, "Download CSV")[1].decode("utf-8-sig")))
    assert (changed["text"], changed["earlier_label"], changed["label"]) == (text, was, now)


@pytest.mark.long
def test_a_double_click_saves_the_corrections_once(page):
    save_planted("mine")
    finished(Job(model="svm", data="mine"))
    open_at(page, "/Evaluate?task=mine&detail=labels")
    pick(page, "Label", "bad" if box(page, "Label").input_value() == "good" else "good")
    page.get_by_role("button", name="Save as a new corpus").dblclick()
    press(page, "See the changes")
    assert len(Library().saved()) == 2


def test_texts_that_the_model_was_trained_on_are_left_out(own_model, tmp_path):
    corpus = load_corpus("mine")
    rows = [*corpus.train.values, *zip(*planted(10, seed=3), strict=True)]
    app = visit("Evaluate", task="mine", on="file")
    app.file_uploader[0].set_value(
        [("grown.csv", write_csv(tmp_path / "a.csv", [("text", "label"), *rows]).read_bytes(), "text/csv")]
    )
    assert rerun(app).metric[4].value == "10" and f"saw {len(corpus.train)} of" in shown(app) and not app.warning
