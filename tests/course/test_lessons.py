"""The lessons' files. tests/ui/test_lesson_steps.py does each step on its page."""

import re
from itertools import groupby
from xml.etree import ElementTree

import pytest

from textcls_core.course.lessons import SHIPPED, course, lesson_files, read_lesson
from textcls_core.course.pretrained_results import result_of
from textcls_core.course.progress import COOKIE, UNKNOWN, CourseProgress, key_of
from textcls_core.models.backbones.backbone import DEFAULTS
from textcls_core.models.backbones.language_model import FLAN_T5_BASE

LESSONS = {
    language: [read_lesson(path) for path in sorted(SHIPPED.glob(f"*.{language}.md"))] for language in ("en", "zh")
}


def test_each_lesson_predicts_shows_explains_and_sums_up_in_both_languages():
    assert [len(lesson.steps) for lesson in LESSONS["en"]] == [len(lesson.steps) for lesson in LESSONS["zh"]]
    assert len(LESSONS["en"]) == 17 and all(re.search("[一-鿿]", lesson.title) for lesson in LESSONS["zh"])
    for lesson in LESSONS["en"] + LESSONS["zh"]:
        *steps, summary = lesson.steps
        assert all(step.question and step.right is not None and step.views and step.explanation for step in steps)
        assert re.search("To read next|延伸阅读", summary.question)


def test_the_stored_results_are_those_of_the_pretrained_model(request):
    views = [view for some in LESSONS.values() for lesson in some for step in lesson.steps for view in step.views]
    jobs = [
        (one.page, *one.choices["text"], *one.choices.get("class", []))
        for one in views
        if one.page in ("pieces", "classes")
    ]
    stored = [result_of(*job) for job in jobs]
    assert all(is_stored for _, is_stored in stored)
    request.getfixturevalue("users_backbones")
    if not DEFAULTS["mixed"].is_here:
        pytest.skip("needs `textcls download`")
    for job, (result, _) in zip(jobs, stored, strict=True):
        assert result_of(*job) == (pytest.approx(result, abs=1e-3), False)


def test_the_stored_answers_to_prompts_are_those_of_the_language_model(request):
    views = [view for some in LESSONS.values() for lesson in some for step in lesson.steps for view in step.views]
    jobs = {("asked", *one.choices["text"], *one.choices["class"]) for one in views if one.page == "asked"}
    stored = {job: result_of(*job) for job in jobs}
    assert stored and all(is_stored for _, is_stored in stored.values())
    request.getfixturevalue("users_backbones")
    if not FLAN_T5_BASE.is_here:
        pytest.skip("needs `textcls download hf:google/flan-t5-base`")
    for job, (result, _) in stored.items():
        found, _ = result_of(*job)
        assert found["read"] == result["read"]
        assert found["probabilities"] == pytest.approx(result["probabilities"], abs=1e-3)


def test_progress_is_read_as_it_was_written_and_a_spoiled_cookie_is_empty():
    progress = CourseProgress()
    progress.open("第一课").predictions[2] = 11
    progress.open("b").step = 3
    progress.open("第一课")
    again = CourseProgress.read(progress.written())
    assert again == progress and list(again.places)[-1] == key_of("第一课")
    assert CourseProgress.read('";<script>') == CourseProgress()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_course_has_five_parts_and_each_lesson_a_line_and_a_picture(home, language):
    entries = course(language)
    parts = [part for part, _ in groupby(entry.lesson.part for entry in entries)]
    assert len(parts) == 5 and all(parts)
    for entry in entries:
        assert entry.lesson.summary and ElementTree.fromstring(entry.picture()).get("viewBox") == "0 0 200 56"
        assert entry.name.lstrip("0").startswith(f"{entry.number}-")


def test_continue_leads_to_the_last_lesson_until_it_is_finished(home):
    entries = course("en")[:3]
    first, second, third = entries
    progress = CourseProgress()
    assert progress.next_among(entries) is first
    progress.open(second.name).predictions[0] = 0
    assert progress.next_among(entries) is second
    for entry, coming in ((second, third), (third, first), (first, None)):
        progress.open(entry.name).predictions = dict.fromkeys(entry.lesson.questions, 0)
        assert progress.next_among(entries) is coming


def test_progress_of_release_0_3_stays_done_but_claims_no_prediction_for_a_replaced_question(home):
    earlier = {"textcls_course": f"{key_of('05-order')}.3.010"}
    progress = CourseProgress.from_cookies(earlier)
    assert progress.of("05-order").predictions == {0: 0, 1: UNKNOWN, 2: 0}
    assert [entry.name for entry in course("en") if progress.has_finished(entry)] == ["05-order"]
    newer = {COOKIE: f"{key_of('05-order')}.3.020"}
    assert CourseProgress.from_cookies(earlier | newer).of("05-order").predictions == {0: 0, 1: 2, 2: 0}


@pytest.mark.parametrize(
    ("text", "part", "introduction"),
    [
        ("---\r\npart: Week 1\r\nsummary: A: b\r\n---\r\n\r\n# Mine\r\nHello.", "Week 1", "Hello."),
        ("---\nNote: it is short.\n---\nHello.", "", "---\nNote: it is short.\n---\nHello."),
    ],
)
def test_front_matter_is_told_from_a_ruled_line(tmp_path, text, part, introduction):
    (tmp_path / "Mine.md").write_bytes(text.encode())
    lesson = read_lesson(tmp_path / "Mine.md")
    assert (lesson.title, lesson.part, lesson.introduction) == ("Mine", part, introduction)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_teacher_adds_a_lesson_by_saving_a_file(home, encoding):
    text = "# 我的第一课\n先读这里。\n## 第一步\n它能学会吗？\n```\n## 代码\n```\n"
    text += "- [ ] 能\n[试一试](/Playground?toy=toy-order)\n> 不能。"
    (home / "lessons").mkdir(parents=True)
    (home / "lessons" / "week 1.md").write_text(text, encoding, newline="\r\n")
    lesson = read_lesson(lesson_files("en")["week 1"])
    (step,) = lesson.steps
    assert (lesson.title, lesson.introduction, step.predictions, step.explanation) == (
        "我的第一课",
        "先读这里。",
        ["能"],
        "不能。",
    )
    assert (step.links[0].page, step.links[0].choices) == ("Playground", {"toy": ["toy-order"]})
