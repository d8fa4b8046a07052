"""Themes come from the whole of each text, and never from what says nothing. Their words are the file's own."""

import pytest
from samples import complaints, write_csv

from textcls_core.reports.clauses import Clauses
from textcls_core.reports.themes import find_themes
from textcls_core.system.progress import silent
from textcls_core.text.content_words import ContentWords

TEXTS, _ = complaints()
_NON_ANSWERS = (
    "No comment|No comments.|Nothing to add|nothing else to say|Not sure|Nope|I don't know|dont know|idk|N/A|None|-99"
    "|Not applicable|No opinion|No idea|Nothing in particular|None that I can think of|Prefer not to say|No thanks"
    "|Nothing comes to mind|I have no suggestions at the moment|Same as above|No complaints so far|Nothing really"
    "|https://t.co/aB3|www.example.com/menu|@someone|无|没有|暂无|不知道|不清楚|没意见|无意见|没有建议|暂时没有|没什么好说的"
    "|没啥想说的|无可奉告|不予置评|同上|沒有意見|暫無|没有其他补充|此用户没有填写评价。|评价方未及时做出评价,系统默认好评!|（空）"
)
_ANSWERS = (
    "No parking|More feedback|Not enough feedback|They do not answer|The comments do not load|No hot water"
    "|没有热水|没有停车位|字迹不清楚|客服不回答问题|用户界面不好"
)
NON_ANSWERS = _NON_ANSWERS.split("|")
ANSWERS = _ANSWERS.split("|")


def test_a_non_answer_makes_no_point_and_a_short_complaint_does():
    assert Clauses.of(NON_ANSWERS + ANSWERS, silent).texts == ANSWERS


def test_what_says_nothing_changes_no_theme_and_is_counted(textcls, tmp_path, home):
    def printed(texts):
        return textcls("themes", write_csv(tmp_path / "c.csv", [("id", "comment"), *enumerate(texts)])).out

    linked = [f"@shop {text} https://t.co/x{row}Qz" for row, text in enumerate(TEXTS)]
    clean, noisy = printed(TEXTS), printed([*linked, *[""] * 240, *NON_ANSWERS * 3])
    ending = "The sizes are shares of the 120 texts"
    assert ending in noisy and noisy.partition(ending)[0] == clean.partition(ending)[0]
    assert "Blank rows that are left out: 240." in noisy and f"are left out: {3 * len(NON_ANSWERS)}." in noisy


@pytest.mark.parametrize(
    "opening", ["Awful. " * 600, "so very " * 600, "好，" * 600], ids=["clauses", "unbroken", "zh"]
)
def test_the_end_of_a_long_text_is_read(opening):
    clauses = Clauses.of([f"{opening}soup"], silent)
    assert list(clauses.content.words) == ["soup"] and clauses.texts[-1].endswith("soup")


def test_a_link_leaves_the_clauses_around_it_apart():
    found = Clauses.of(["Broken page at https://a.com/b?c=1. Cold soup", "网页打不开http://t.cn/A6，米饭太硬"], silent)
    assert found.texts == ["Broken page at", "Cold soup", "网页打不开", "米饭太硬"]


def test_markup_of_a_scraped_text_is_not_quoted():
    assert Clauses.of(["Cold &quot;soup&quot; again<br />Slow delivery"], silent).texts == [
        'Cold "soup" again',
        "Slow delivery",
    ]


def test_words_are_spelled_as_in_the_file(home):
    points = ["停車場太貴", "停車場太遠", "網路斷線", "網路很慢", "餐廳飯菜很冷", "餐廳飯菜太鹹"]
    texts = [f"{point}，{ending}" for point in points for ending in ("", "希望改善", "這個問題很嚴重")]
    themes = find_themes(texts, 3).themes
    assert all(word in "".join(texts) for theme in themes for word in [*theme.words, *theme.name.split("、")])
    content = ContentWords.of(["Soup and an iPhone", "Soup", "cold soup https://t.co/abc", "ＵＳＢ"])
    assert set(content.spelled) == {"soup", "iPhone", "cold", "ＵＳＢ"}
