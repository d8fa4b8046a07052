"""A button acts on what was on screen, whatever has changed since."""

import pytest
from driving import alerts, answer, expect, expect_source, fill, new_page, open_at, settle
from visiting import click, enter, finished, labelled, save_planted, shown, turn_to, visit

from textcls_core import load_corpus
from textcls_core.course.assignments import set_assignment
from textcls_core.job import Job

pytestmark = pytest.mark.usefixtures("no_public_corpora")


@pytest.fixture
def homework(home):
    save_planted("mine")
    return set_assignment("week 1", load_corpus("mine"))


def test_the_run_and_the_assignment_that_were_shown_are_handed_in(homework):
    finished(Job(model="svm", data="mine"))
    app = visit("Homework")
    labelled(app.text_input, "Your name on the board").set_value("Ada")
    finished(Job(model="tfidf-lr", data="mine"))
    later = set_assignment("week 2", load_corpus("mine"))
    assert click(app, "Hand it in").success[0].value.replace("\\", "") == "You handed in #1 SVM for week 1."
    assert [row["model"] for row in homework.board()] == ["svm"] and later.board() == []
    turn_to(turn_to(app, "Runs"), "Homework")
    assert labelled(app.selectbox, "Run").value == "2"


def test_no_other_run_is_handed_in_for_one_that_was_deleted(homework):
    _, last = (finished(Job(model=name, data="mine")) for name in ("svm", "tfidf-lr"))
    app = enter(visit("Homework"), "Your name on the board", "Ada")
    last.delete()
    assert "Run: “2” is not here." in shown(click(app, "Hand it in")) and homework.board() == []


@pytest.mark.long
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


@pytest.mark.long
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
