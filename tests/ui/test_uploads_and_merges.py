"""What was uploaded, merged or corrected is what gets saved."""

import pytest
from driving import box, expect, open_at, pick, settle, upload
from samples import planted, write_csv
from visiting import (
    click,
    finished,
    labelled,
    rerun,
    save_planted,
    shown,
    visit,
)

from textcls_core import load_corpus
from textcls_core.job import Job


def uploaded(*names, labels=("good", "bad", "poor")):
    app, files = visit("Data"), []
    for seed, name in enumerate(names):
        lines = [f'"{text}",{labels[number % 3]}\n' for number, text in enumerate(planted(60, seed=seed)[0])]
        files.append((name, "".join(["text,label\n", *lines]).encode(), "text/csv"))
    app.file_uploader[0].set_value(files)
    return rerun(app)


def test_the_merge_above_the_button_is_saved(home):
    app = uploaded("mine.csv")
    labelled(app.selectbox, "Merge the class").set_value("poor")
    labelled(rerun(app).selectbox, "into").set_value("bad")
    click(app, "Save and go to Train")
    assert load_corpus("mine").rows.label.value_counts().to_dict() == {"bad": 40, "good": 20}


@pytest.mark.parametrize("second", ["b.csv", "a.csv", "b.zip"])
def test_a_second_file_is_refused_by_the_names_that_the_user_knows(home, second):
    assert f"cannot be read together: a.csv; {second}." in shown(uploaded("a.csv", second)).replace("\\", "")


def test_the_files_of_two_splits_give_the_corpus_its_name(home):
    assert labelled(uploaded("train.csv", "test.csv").text_input, "Name").value == "train + test"


@pytest.mark.long
@pytest.mark.parametrize("source", ["test", "file"])
def test_corrections_outlast_a_reload(page, tmp_path, source):
    rows = save_planted("mine")
    finished(Job(model="svm", data="mine"))
    open_at(page, f"/Evaluate?task=mine&on={source}&detail=labels")
    if source == "file":
        texts = zip(planted(40, seed=5)[0], rows["label"], strict=False)
        upload(page, write_csv(tmp_path / "checked.csv", [("text", "label"), *texts]))
    now = "bad" if box(page, "Label").input_value() == "good" else "good"
    pick(page, "Label", now)
    expect(page.get_by_text("Labels corrected: 1.")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Labels corrected: 1.")).to_be_visible()
    settle(page)
    expect(box(page, "Label")).to_have_value(now)
