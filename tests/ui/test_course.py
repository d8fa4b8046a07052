"""The Playground, Lessons and Homework, on a classroom server that asks for a word."""

import re

import pytest
from driving import alerts, answer, box, download, expect, fill, go, new_page, pick, press, settle
from samples import planted_csv
from visiting import shown, visit

from benchmarks.live import server
from textcls_core import load_corpus
from textcls_core.course.assignments import set_assignment
from textcls_core.course.lessons import SHIPPED, read_lesson
from textcls_ui.shell.choices import LINKED

LINKS = {
    (link.page, *((name, one) for name, (one,) in link.choices.items()))
    for path in SHIPPED.glob("*.md")
    for step in read_lesson(path).steps
    for link in step.links
}


def test_every_lessons_link_opens_on_a_classroom_server(home, monkeypatch):
    monkeypatch.setenv("TEXTCLS_CLASSROOM", "1")
    monkeypatch.setattr("textcls_ui.playground.board._turns", lambda: None)
    for page, *pairs in sorted(LINKS):
        assert {name for name, _ in pairs} <= set(LINKED)
        if page != "Evaluate":  # which needs the run of an earlier step
            app = visit(page, **dict(pairs))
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


def test_no_page_shows_before_the_word(browser, classroom):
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
    page.reload()
    expect(page.locator("h1")).to_have_text("Studies")
    press(page, "Show the address")
    expect(page.get_by_role("dialog").locator("img")).to_have_attribute("src", re.compile("^data:image/png"))
    expect(page.get_by_role("dialog").locator("code")).to_have_text(
        re.compile(rf"^http://.+:{classroom[1].split(':')[-1]}$")
    )


def test_a_lesson_predicts_plays_and_explains(browser, classroom):
    page = come_in(browser, classroom[1])
    go(page, "Lessons")
    pick(page, "Lesson", "What a kernel can see")
    expect(page.get_by_role("button", name="What happened?").first).to_be_disabled()
    page.get_by_text("No better than guessing").click()
    settle(page)
    for size, accuracy in ((2, "[45]\\d"), (3, "100")):
        press(page, f"Kernel {size}")
        expect(page.locator("h1")).to_have_text("Playground")
        settle(page)
        assert page.get_by_text("Example").count() == 0  # it would give the answer away
        page.get_by_role("button", name="Play", exact=False).filter(has_text=re.compile("Play$")).dblclick()
        expect(page.locator(".tc-score")).to_have_text(
            re.compile(rf"{accuracy}\.\d% right after epoch 10 #{size - 1} · CNN, kernel {size}")
        )
        expect(page.locator(".tc-bracket").first.locator(".tc-token")).to_have_count(size)
        if size == 3:
            page.reload()
            expect(page.get_by_text("#2 · CNN, kernel 3")).to_be_visible()
            assert len(download(page, "CSV")[1].splitlines()) == 3  # both tries
        page.get_by_role("link", name="Back to the lesson").click()
        expect(page.locator("h1")).to_have_text("Lessons")
        settle(page)
    press(page, "What happened?")
    expect(alerts(page)).to_contain_text("It guesses")


def test_a_student_trains_hands_in_and_sees_the_test_score_at_the_end(browser, classroom, tmp_path):
    corpus = load_corpus(planted_csv(tmp_path / "secret.csv"))
    assignment, page = set_assignment("week 1", corpus), come_in(browser, classroom[1])
    go(page, "Homework")
    press(page, "Open its corpus on Train")
    expect(box(page, "Corpus")).to_have_value("week 1")
    settle(page)
    pick(page, "Model", "svm")
    page.get_by_role("button", name="Start training").click()
    press(page, "Evaluate it")
    expect(page.get_by_text("A labelled file")).to_be_visible()
    assert page.get_by_text("Its test split").count() == 0
    go(page, "Homework")
    fill(page, "Your name on the board", "=Ada <b>", role="textbox")
    press(page, "Hand it in")
    expect(alerts(page)).to_have_text(re.compile(r"You handed in #\d+ SVM for week 1."))
    assert download(page, "CSV")[1].decode("utf-8-sig").split() == [
        "Name,Model,Validation",
        "accuracy",
        "'=Ada",
        "<b>,svm,100",
    ]
    assert page.get_by_text("Close it").count() == page.get_by_text("Set an assignment").count() == 0
    assignment.close()
    press(page, "Refresh")
    assert download(page, "CSV")[1].splitlines()[0].endswith(b'Test accuracy,"95% interval, from","95% interval, to"')
    (copy,) = classroom[0].glob("visitors/*/corpora/*/rows.parquet")
    assert not set(load_corpus(copy).rows.text) & set(corpus.test.text)
