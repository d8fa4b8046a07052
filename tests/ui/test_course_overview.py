"""The whole course, and the ways between it and a lesson."""

import pytest
from driving import expect, go, open_at, press, query, settle
from visiting import shown, visit


def card(page, name):
    return page.locator(f'.tc-lesson[data-lesson="{name}"]')


def expect_course(page):
    expect(page.locator(".tc-course section")).to_have_count(5)
    settle(page)
    assert "lesson" not in query(page)


def expect_lesson(page, step, name):
    expect(page.get_by_role("heading", name=step)).to_be_visible()
    settle(page)
    assert query(page)["lesson"] == [name]


@pytest.mark.long
def test_back_reload_and_the_menu_move_between_the_course_and_a_lesson(page):
    open_at(page, "/Lessons")
    card(page, "02-counting").dblclick()
    expect_lesson(page, "Which word counts most?", "02-counting")
    page.go_back()
    expect_course(page)
    page.go_forward()
    expect_lesson(page, "Which word counts most?", "02-counting")
    page.reload()
    expect_lesson(page, "Which word counts most?", "02-counting")
    page.get_by_role("link", name="All lessons").click()
    expect_course(page)
    page.go_back()
    expect_lesson(page, "Which word counts most?", "02-counting")
    go(page, "Studies")
    go(page, "Lessons")
    expect_course(page)


@pytest.mark.long
def test_an_older_tab_shows_the_progress_of_another_when_the_student_returns_to_it(page):
    open_at(page, "/Lessons")
    other = page.context.new_page()
    open_at(other, "/Lessons?lesson=02-counting")
    other.get_by_text("“the”", exact=True).click()
    settle(other)
    press(other, "Run it")
    press(other, "Next step")
    page.evaluate("window.dispatchEvent(new Event('focus'))")
    expect(card(page, "02-counting").get_by_label("Steps done: 1 of 3")).to_be_visible()
    page.get_by_role("link", name="Continue").click()
    expect_lesson(page, "One weight for each word", "02-counting")


def test_a_teachers_lessons_join_the_course_as_text_and_a_broken_one_hides_no_other(home):
    folder = home / "lessons"
    folder.mkdir(parents=True)
    (folder / "a.md").write_text("---\npart: <i>Mine</i>\nsummary: 1 < 2\n---\n# <b>First</b>\n## A step")
    (folder / "a.svg").write_text("<svg><script>alert(1)</script></svg>")
    (folder / "b&c.md").write_text("# Plain\n## A step")
    (folder / "long.md").write_text("a" * 300_000)
    page = shown(visit("Lessons"))
    for words in ("&lt;i&gt;Mine", "17. &lt;b&gt;First", "1 &lt; 2", "More lessons", "lesson=b%26c", "19. long.md"):
        assert words in page
    assert "<script" not in page
    assert "past the limit" in shown(visit("Lessons", lesson="long"))


def test_a_link_to_a_missing_lesson_says_so_and_shows_the_course(home):
    page = shown(visit("Lessons", lesson="gone"))
    assert "is not here" in page and 'data-lesson="01-tokens"' in page


def test_a_papers_idea_is_shown_before_the_student_predicts_its_claims(home):
    app = visit("Lessons", lesson="16-papers")
    assert "A gate at each token" in shown(app) and not app.table
