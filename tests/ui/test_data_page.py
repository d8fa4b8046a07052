"""Data."""

import io

import openpyxl
import pandas as pd
import pytest
from driving import (
    box,
    expect,
    open_at,
    tab,
    upload,
)
from samples import planted, planted_csv, write_csv
from visiting import choose, click, downloaded, enter, labelled, open_tab, put_file, rerun, save_planted, shown, visit

from textcls_core import load_corpus
from textcls_core.data.library import Library


@pytest.mark.parametrize("check", ["balance", "lengths", "words", "repeats", "texts"])
def test_data_checks(own_model, check):
    app = visit("Data", data="browse", task="mine", check=check)
    assert not app.error and app.metric[0].value == "160"


def test_an_unclear_upload_asks_and_is_then_saved(home, tmp_path):
    rows = "".join(
        f"{text},{label},{label}x\n" for text, label, _ in load_corpus(planted_csv(tmp_path / "a.csv")).rows.values
    )
    app = visit("Data")
    app.file_uploader[0].set_value([("a.csv", f"text,product,team\n{rows}".encode(), "text/csv")])
    assert "product, team" in shown(rerun(app))
    labelled(app.selectbox, "Label column").set_value("team")
    click(rerun(app), "Save and go to Train")
    assert app.title[0].value == "Train" and set(load_corpus("a").rows.label) == {"goodx", "badx"}


def test_a_change_of_language_keeps_how_a_file_is_read(home, tmp_path):
    texts, labels = planted(60)
    rows = zip(texts, labels, ["train", "train", "test"] * 20, strict=True)
    app = put_file(visit("Data"), write_csv(tmp_path / "mine.csv", [("text", "label", "split"), *rows]))
    choose(app, "First row", "Names the columns")
    choose(app, "Split column", "None")
    enter(app, "Name", "my own name")
    choose(app, "Encoding", "utf-8")
    open_tab(app, "中文")
    assert "my own name" in [box.value for box in app.text_input]
    assert [labelled(app.selectbox, label).value for label in ("第一行", "划分列")] == ["yes", ""]


def test_the_upload_box_follows_the_language_and_names_its_limit_without_a_hover(page, tmp_path):
    open_at(page, "/Data?lang=zh")
    dropzone = page.get_by_test_id("stFileUploaderDropzone")
    expect(dropzone).to_contain_text("上传200MB（单个文件上限）")
    tab(page, "English")
    expect(dropzone).to_contain_text("Upload200MB per file")

    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(220_000_000)
    page.locator("input[type=file]").set_input_files(tmp_path / "big.csv")
    reason = page.get_by_test_id("stFileChip").get_by_role("alert")
    expect(reason).to_contain_text("200")
    assert reason.bounding_box()["width"] > 100


def test_an_empty_first_sheet_keeps_the_sheet_box(home, tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("reviews")
    for row in [("text", "label"), *zip(*planted(40), strict=True), ("no label here", None)]:
        sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    app = put_file(visit("Data"), tmp_path / "book.xlsx")
    choose(app, "Sheet", "Sheet")
    choose(app, "Sheet", "reviews")
    assert "第 42 行" in shown(open_tab(app, "中文"))
    click(open_tab(app, "English"), "Save and go to Train")
    assert labelled(app.selectbox, "Corpus").value == "book"


@pytest.mark.long
def test_a_double_click_saves_a_corpus_once(page, tmp_path):
    open_at(page, "/Data")
    upload(page, planted_csv(tmp_path / "mine.csv"))
    page.get_by_role("button", name="Save and go to Train").dblclick(delay=60)
    expect(box(page, "Corpus")).to_have_value("mine")
    assert [corpus.name for corpus in Library().saved()] == ["mine"]


def test_delete_names_its_corpus_and_a_stale_tab_deletes_no_other(home):
    for seed, name in enumerate(("first", "second")):
        save_planted(name, seed)
    app = visit("Data", data="browse", task="second")
    Library().delete("second")
    save_planted("second", 9)
    assert "nothing was deleted" in shown(click(app, "Delete second for good"))
    assert "Deleted second." in shown(click(app, "Delete second for good"))
    assert [corpus.name for corpus in Library().saved()] == ["first"]


def test_every_row_of_every_split_is_searched_and_downloaded(home):
    rows = save_planted("mine")
    wanted = rows[rows.split == "test"].text.iloc[-1]
    app = visit("Data", data="browse", task="mine", check="texts")
    assert "Rows that match: 1 of 160." in shown(enter(app, "Search for a phrase", wanted.upper()))
    name, content = downloaded(app, "Download xlsx")
    assert name == "mine.xlsx" and pd.read_excel(io.BytesIO(content)).values.tolist() == rows.values.tolist()
