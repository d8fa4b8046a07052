"""A button acts on what was on screen, whatever has changed since."""

import re
import shutil

import pytest
from driving import alerts, answer, box, expect, expect_source, fill, go, new_page, open_at, press, settle
from visiting import finished, save_planted

from textcls_core import load_corpus
from textcls_core.course.assignments import set_assignment
from textcls_core.job import Job
from textcls_core.system import paths


@pytest.fixture
def homework(page):
    save_planted("mine")
    yield set_assignment("week 1", load_corpus("mine"))
    shutil.rmtree(paths.home() / "assignments")


def test_the_run_and_the_assignment_that_were_shown_are_handed_in(page, homework):
    shown = finished(Job(model="svm", data="mine"))
    open_at(page, "/Homework")
    page.get_by_role("textbox", name="Your name on the board").fill("Ada")
    finished(Job(model="tfidf-lr", data="mine"))
    later = set_assignment("week 2", load_corpus("mine"))
    press(page, "Hand it in")
    expect(alerts(page)).to_have_text(f"You handed in #{shown.number} SVM for week 1.")
    assert [row["model"] for row in homework.board()] == ["svm"] and later.board() == []
    go(page, "Runs")
    go(page, "Homework")
    expect(box(page, "Run")).to_have_value(re.compile(f"^#{shown.number + 1} Logistic regression · validation"))


def test_no_other_run_is_handed_in_for_one_that_was_deleted(page, homework):
    _, shown = (finished(Job(model=name, data="mine")) for name in ("svm", "tfidf-lr"))
    open_at(page, "/Homework")
    fill(page, "Your name on the board", "Ada", role="textbox")
    shown.delete()
    press(page, "Hand it in")
    expect(alerts(page)).to_contain_text(f"Run: “{shown.number}” is not here.")
    assert homework.board() == []


def test_a_deleted_run_is_not_downloaded(page):
    save_planted("mine")
    run, downloads = finished(Job(model="svm", data="mine")), []
    open_at(page, "/Runs")
    page.on("download", lambda started: downloads.append(started))
    run.delete()
    page.get_by_test_id("stDownloadButton").get_by_role("button", name="Download").click()
    expect(alerts(page).first).to_contain_text("is not here")
    settle(page)
    assert downloads == []


def test_a_links_task_holds_until_a_text_is_typed(browser, site):
    page = new_page(browser, locale="zh-CN")
    page.goto(f"{site[1]}/?task=en-reviews&auto=en-reviews")
    expect(answer(page)).to_be_visible()
    expect_source(page, "en-reviews")
    page.reload()
    settle(page)
    expect_source(page, "en-reviews")
    fill(page, "文本", "房间很干净。", role="textbox")
    expect_source(page, "zh-reviews")
    page.context.close()
