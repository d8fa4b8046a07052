"""The Playground, Lessons and Homework, on a classroom server that asks for a word."""

import re
from types import SimpleNamespace

import pytest
from driving import alerts, answer, box, expect, go, new_page, press, settle
from samples import LONG, planted_csv
from visiting import (
    choose,
    click,
    downloaded,
    enter,
    finished,
    has_button,
    labelled,
    rerun,
    save_planted,
    shown,
    turn_to,
    visit,
)

from benchmarks.live import server
from textcls_core import load, load_corpus
from textcls_core.course.assignments import assignments, set_assignment
from textcls_core.course.lessons import SHIPPED, read_lesson
from textcls_core.course.turns import Try
from textcls_core.data.corpus import named_corpus
from textcls_core.job import Job
from textcls_ui.shell import visitor
from textcls_ui.shell.choices import LINKED

pytestmark = pytest.mark.usefixtures("no_public_corpora")

LINKS = {
    (link.page, *((name, one) for name, (one,) in link.choices.items()))
    for path in SHIPPED.glob("*.md")
    for step in read_lesson(path).steps
    for link in step.links
}


def test_every_lessons_link_opens_on_a_classroom_server(home, monkeypatch):
    monkeypatch.setenv("TEXTCLS_CLASSROOM", "1")
    turns = SimpleNamespace(join=lambda setup, watcher: Try(setup), ahead_of=lambda one: 0)
    monkeypatch.setattr("textcls_ui.playground.board.turns", lambda: turns)
    one_for_each_page = {link[0]: link for link in sorted(LINKS)}.values()
    for page, *pairs in sorted(LINKS) if LONG else one_for_each_page:
        assert {name for name, _ in pairs} <= set(LINKED)
        app = visit(page or "Classify", **dict(pairs))
        assert not app.error and "is not here" not in shown(app), (page, pairs)


def come_in(browser, address):
    page = new_page(browser)
    page.goto(address)
    page.get_by_role("textbox").fill("Sesame ")
    press(page, "Come in")
    expect(answer(page)).to_be_visible()
    settle(page)
    return page


@pytest.fixture(scope="module")
def classroom(tmp_path_factory):
    home = tmp_path_factory.mktemp("classroom")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEXTCLS_HOME", str(home))
        patch.setenv("TEXTCLS_CODE", "sesame")
        with server(home, classroom=True) as (_, address):
            yield home, address


def visitors_key(page):
    """Every session writes its own key to the cookie."""
    return next(cookie["value"] for cookie in page.context.cookies() if cookie["name"] == visitor.COOKIE)


def test_no_page_shows_before_the_word_and_a_reload_keeps_the_visitor(browser, classroom):
    page = new_page(browser)
    page.goto(f"{classroom[1]}/Studies?study=gates")
    page.get_by_role("textbox").fill("open")
    press(page, "Come in")
    expect(alerts(page)).to_have_text("That is not the code.")
    assert page.get_by_test_id("stPageLink").count() == page.get_by_role("table").count() == 0
    page.get_by_role("textbox").fill("sesame")
    press(page, "Come in")
    expect(box(page, "Study")).to_have_value(re.compile("^Does the GTRU gate"))
    settle(page)
    key = visitors_key(page)
    page.reload()
    expect(page.locator("h1")).to_have_text("Studies")
    settle(page)
    assert visitors_key(page) == key
    press(page, "Show the address")
    expect(page.get_by_role("dialog").locator("img")).to_have_attribute("src", re.compile("^data:image/png"))
    expect(page.get_by_role("dialog").locator("code")).to_have_text(
        re.compile(rf"^http://.+:{classroom[1].split(':')[-1]}$")
    )


@pytest.mark.long
def test_a_lesson_runs_in_place_marks_the_prediction_and_remembers_the_step(browser, classroom):
    page = come_in(browser, classroom[1])
    page.set_viewport_size({"width": 1366, "height": 600})
    go(page, "Lessons")
    page.get_by_role("link", name="What a kernel can see").click()
    expect(page.get_by_role("button", name="Run it")).to_be_disabled()
    page.get_by_text("A little worse than 3").click()
    settle(page)
    page.get_by_role("button", name="Run it").dblclick()
    expect(alerts(page)).to_contain_text("The answer is: No better than guessing")
    for view, size in zip(page.locator(".tc-watch").all(), (2, 3), strict=True):
        expect(view.locator(".tc-in-window")).to_have_count(size)
        score = view.locator(".tc-big").inner_text()
        expect(page.locator(".st-key-explanation")).to_contain_text(f"kernel of {size} gets {score}")
    press(page, "Next step")
    expect(page.get_by_text("A wider gap")).to_be_in_viewport()

    later = page.context.new_page()
    later.goto(f"{classroom[1]}/Lessons")
    later.get_by_role("link", name="Continue").click()
    expect(later.get_by_text("A wider gap")).to_be_visible()
    expect(later.get_by_text("1 ✗")).to_be_visible()


def test_the_teacher_renames_and_removes_an_entry_and_deletes_the_assignment(home):
    save_planted("mine")
    save_planted("other", seed=1)
    assignment = set_assignment("week 1", named_corpus("mine"))
    assignment.hand_in("a", "Ada", load(finished(Job(model="svm", data="other")).model_folder))
    app = visit("Homework")
    assert "not trained a model on this assignment" in shown(app)
    labelled(app.selectbox, "An entry").set_value("Ada")
    labelled(rerun(app).text_input, "Its name on the board").set_value("Ada L")
    rerun(app)
    assert [(row["rank"], row["name"]) for row in assignment.board()] == [(1, "Ada L")]
    labelled(app.selectbox, "An entry").set_value("Ada L")
    click(rerun(app), "Remove Ada L")
    assert assignment.board() == []
    next(button for button in app.button if "Delete" in button.label).click()
    assert "No assignment has been set" in shown(rerun(app)) and assignments() == {}


def test_a_student_trains_hands_in_and_sees_the_test_score_at_the_end(runs_at_once, home, tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTCLS_CLASSROOM", "1")
    corpus = load_corpus(planted_csv(tmp_path / "secret.csv"))
    assignment = set_assignment("week 1", corpus, "Beat the *SVM*.")
    app = visit("Homework")
    assert "Beat the *SVM*." in shown(app)
    assert labelled(click(app, "Open its corpus on Train").selectbox, "Corpus").value == "week 1"
    click(choose(app, "Model", "SVM"), "Start training")
    click(app, "Evaluate it")
    assert app.file_uploader and not any("Its test split" in group.options for group in app.button_group)

    enter(turn_to(app, "Homework"), "Your name on the board", "=Ada <b>")
    assert "validation 100.0%" in labelled(app.selectbox, "Run").options[0]
    assert "Mistakes: 0." in shown(enter(app, "Show this run's validation mistakes", True))
    assert click(app, "Hand it in").success[0].value.replace("\\", "") == "You handed in #1 SVM for week 1."
    board = downloaded(app, "CSV")[1].decode("utf-8-sig").splitlines()
    assert board == ["Rank,Name,Model,Validation accuracy (%)", "1,'=Ada <b>,svm,100"]
    assert not has_button(app, "Close it") and "Set an assignment" not in [one.label for one in app.expander]

    assignment.close()
    header = downloaded(click(app, "Refresh"), "CSV")[1].splitlines()[0]
    assert header.endswith(b'Test accuracy (%),"95% interval, from","95% interval, to"')
    (copy,) = home.glob("visitors/*/corpora/*/rows.parquet")
    assert not set(load_corpus(copy).rows.text) & set(corpus.test.text)
