"""Data."""

import io

import openpyxl
import pandas as pd
import pytest
from driving import (
    alerts,
    box,
    download,
    expect,
    fill,
    open_at,
    pick,
    press,
    tab,
    upload,
)
from samples import planted, planted_csv, write_csv
from visiting import click, labelled, rerun, save_planted, shown, visit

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


def test_a_change_of_language_keeps_how_a_file_is_read(page, tmp_path):
    texts, labels = planted(60)
    rows = zip(texts, labels, ["train", "train", "test"] * 20, strict=True)
    open_at(page, "/Data")
    upload(page, write_csv(tmp_path / "mine.csv", [("text", "label", "split"), *rows]))
    pick(page, "First row", "Names the columns")
    pick(page, "Split column", "None")
    fill(page, "Name", "my own name", "textbox")
    pick(page, "Encoding", "utf-8")
    tab(page, "中文")
    expect(page.get_by_role("textbox")).to_have_value("my own name")
    expect(page.get_by_role("combobox", name="第一行")).to_have_value("是列名")
    expect(page.get_by_role("combobox", name="划分列")).to_have_value("无：自动划分")


def test_a_refused_upload_names_the_limit_without_a_hover(page, tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(220_000_000)
    open_at(page, "/Data")
    page.locator("input[type=file]").set_input_files(tmp_path / "big.csv")
    reason = page.get_by_test_id("stFileChip").get_by_role("alert")
    expect(reason).to_contain_text("200")
    assert reason.bounding_box()["width"] > 100


def test_an_empty_first_sheet_keeps_the_sheet_box_and_a_double_click_saves_once(page, tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("reviews")
    for row in [("text", "label"), *zip(*planted(40), strict=True), ("no label here", None)]:
        sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    open_at(page, "/Data")
    upload(page, tmp_path / "book.xlsx")
    pick(page, "Sheet", "Sheet")
    pick(page, "Sheet", "reviews")
    tab(page, "中文")
    expect(alerts(page).filter(has_text="42")).to_contain_text("第 42 行")
    tab(page, "English")
    page.get_by_role("button", name="Save and go to Train").dblclick(delay=60)
    expect(box(page, "Corpus")).to_have_value("book")
    assert [corpus.name for corpus in Library().saved()] == ["book"]


def test_delete_names_its_corpus_and_a_stale_tab_deletes_no_other(page):
    for seed, name in enumerate(("first", "second")):
        save_planted(name, seed)
    open_at(page, "/Data?data=browse&task=second")
    press(page, "Delete second")
    Library().delete("second")
    save_planted("second", 9)
    press(page, "Delete second for good")
    expect(alerts(page).first).to_contain_text("nothing was deleted")
    press(page, "Delete second")
    press(page, "Delete second for good")
    expect(alerts(page).first).to_have_text("Deleted second.")
    assert [corpus.name for corpus in Library().saved()] == ["first"]


def test_every_row_of_every_split_is_searched_and_downloaded(page):
    rows = save_planted("mine")
    wanted = rows[rows.split == "test"].text.iloc[-1]
    open_at(page, "/Data?data=browse&task=mine&check=texts")
    fill(page, "Search for a phrase", wanted.upper(), "textbox")
    expect(page.get_by_text("Rows that match: 1 of 160.")).to_be_visible()
    name, content = download(page, "Download xlsx")
    assert name == "mine.xlsx" and pd.read_excel(io.BytesIO(content)).values.tolist() == rows.values.tolist()
