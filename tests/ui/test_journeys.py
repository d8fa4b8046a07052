"""Whole jobs, from page to page, in Chromium."""

import csv
import re

import pytest
from driving import (
    answer,
    expect,
    fill,
    go,
    open_at,
    pick,
    press,
    query,
    sources,
    tab,
    upload,
)
from samples import planted, planted_csv, write_csv
from visiting import (
    choose,
    click,
    downloaded,
    finished,
    labelled,
    open_tab,
    put_file,
    rerun,
    save_planted,
    shown,
    source_ids,
    turn_to,
    visit,
)

from textcls_core import load_corpus
from textcls_core.data.library import Library
from textcls_core.job import Job
from textcls_core.system.paths import APP_ROOT


@pytest.mark.long
def test_classify_read_the_matrix_train_and_classify_again(page):
    open_at(page, "/")
    expect(answer(page)).to_contain_text("positive")
    fill(page, "Text", "房间又脏又吵。服务态度很差，再也不来了。", "textbox")
    expect(answer(page)).to_contain_text("negative")
    expect(page.locator(".tc-row .tc-text")).to_have_count(2)
    pick(page, "Task", "English film reviews")
    fill(page, "Text", "A wonderful film. I loved every minute.", "textbox")
    expect(answer(page)).to_contain_text("positive")
    assert (query(page)["task"], query(page)["model"]) == (["en-reviews"], ["cahan-taught"])

    pick(page, "Task", "Chinese shop and hotel reviews")
    go(page, "Evaluate")
    page.locator("g.mark-rect path").nth(3).click(position={"x": 9, "y": 9})
    expect(page.get_by_text("Labelled positive; the model says positive").first).to_be_visible()
    text = page.locator(".tc-quote").first.inner_text()
    press(page, "Heatmap")
    expect(page.get_by_role("textbox", name="Text")).to_have_value(re.compile(re.escape(text[:10])))

    go(page, "Train")
    page.get_by_text("Advanced").click()
    for name, value in {
        "Training texts": 1200,
        "Kernel size": 5,
        "Layers": 2,
        "Dropout": 0.2,
        "Word2vec passes": 2,
    }.items():
        fill(page, name, value)
    page.get_by_role("button", name="Start training").click()
    expect(page.get_by_role("button", name="Stop run")).to_be_visible()
    page.reload()
    expect(page.get_by_role("spinbutton", name="Kernel size")).to_have_value("5")
    press(page, "Classify with it")
    expect(page.locator("h1")).to_have_text("Classify")
    expect(sources(page)).to_contain_text("Kernel size 5, Layers 2, Dropout 0.2")
    expect(answer(page)).to_contain_text("positive")


def test_a_spreadsheet_in_and_a_spreadsheet_out(runs_at_once, tmp_path):
    app = put_file(visit("Data"), planted_csv(tmp_path / "投诉.csv", 300, "zh", ("评论内容", "类别"), "gb18030"))
    assert labelled(click(app, "Save and go to Train").selectbox, "Corpus").value == "投诉"
    assert "It is in every model picker, as " in shown(click(choose(app, "Model", "SVM"), "Start training"))
    open_tab(click(app, "Classify with it"), "A file")
    texts, labels = planted(30, "zh", seed=7)
    rows = [["编号", "评论内容"], *([f"={n}", text] for n, text in enumerate(texts)), ["last", ""]]
    put_file(app, write_csv(tmp_path / "new.csv", rows, "gb18030"))
    next(button for button in app.button if "Classify every row" in button.label).click()
    header, *written = csv.reader(downloaded(rerun(app), "Download CSV")[1].decode("utf-8-sig").splitlines())
    assert header[:3] == ["编号", "评论内容", "predicted_label"]
    assert [row[:3] for row in written] == [
        *([f"'={n}", *row] for n, row in enumerate(zip(texts, labels, strict=True))),
        ["last", "", ""],
    ]


MARKUP = '<img src=x onerror="window.ran=1"> **b** $x$ :smile: :red[r] www.example.org [a](b) ../=1'


def test_a_users_words_stay_words_on_every_page(page, tmp_path):
    texts, labels = planted(120)
    rows = [(f"{text} {MARKUP}", f"{label} {MARKUP}") for text, label in zip(texts, labels, strict=True)]
    path = write_csv(tmp_path / "[f](g) `$x$`.csv", [(f"t {MARKUP}", f"l {MARKUP}"), *rows, ("alone", MARKUP)])
    corpus = load_corpus(path, text_column=f"t {MARKUP}", label_column=f"l {MARKUP}", header=True)
    name = Library().save(MARKUP[:59], corpus.rows).name
    for model in ("han", "svm"):
        with pytest.warns(UserWarning, match="Only one"):
            run = finished(Job(model=model, data=name, preset="quick"))
        run.rename(MARKUP)

    def check():
        main = page.get_by_test_id("stMain")
        assert page.evaluate("window.ran") is None and "😄" not in main.inner_text()
        assert (
            main.locator(
                'img, .katex:not(.katex-display *), a[href*="example"], a[href="b"], a[href="g"], strong:text-is("b")'
            ).count()
            == 0
        )

    open_at(page, "/")
    pick(page, "Task", "<img")
    expect(answer(page)).to_contain_text(MARKUP)
    for other, tabs in {
        "Attention": ["Is it faithful?", "What if?"],
        "Inside": [],
        "Evaluate": ["Label errors", "Map"],
        "Compare": [],
        "Train": [],
        "Runs": [],
        "Data": ["All corpora", "Your own file"],
    }.items():
        go(page, other)
        check()
        for one in tabs:
            tab(page, one)
            check()
    upload(page, path)
    check()
    tab(page, "All corpora")
    press(page, "Delete")
    check()


def test_a_plugins_model_is_on_every_page(no_own_models, runs_at_once, monkeypatch):
    monkeypatch.setenv("TEXTCLS_PLUGINS", str(APP_ROOT / "examples" / "mine.py"))
    save_planted("planted")
    app = click(click(visit("Train", task="planted", train="mine"), "Start training"), "Classify with it")
    for name in ("Attention", "Inside", "Evaluate", "Compare", "Classify"):
        turn_to(app, name)
        assert not app.error and labelled(app.selectbox, "Task").value == "planted", name
        assert name == "Compare" or "mine-run1" in source_ids(app)
    assert "tc-token" in shown(app)
