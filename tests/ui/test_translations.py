"""The Chinese catalogue, against the messages in the source."""

import ast
import re
import string

import pytest
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po
from visiting import shown, visit

from textcls_core.data.label_names import label_name
from textcls_core.system.messages import Message
from textcls_core.system.paths import APP_ROOT
from textcls_ui.shell.translations import LOCALES, language_of_tag

SOURCES = [
    APP_ROOT / "app.py",
    *(path for folder in ("pages", "textcls_ui", "textcls_core") for path in (APP_ROOT / folder).rglob("*.py")),
]


@pytest.fixture(scope="module")
def chinese():
    with (LOCALES / "zh" / "LC_MESSAGES" / "messages.po").open("rb") as file:
        return {entry.id: entry.string for entry in read_po(file) if entry.id and entry.string and not entry.fuzzy}


def test_every_message_is_translated_and_none_is_stale(chinese):
    keywords = dict.fromkeys(["t", "m", "Message"])
    used = {found[1] for path in SOURCES for found in extract_from_file("python", path, keywords)}
    assert used ^ set(chinese) == set()


def test_no_message_is_inside_an_f_string_where_babel_may_not_find_it():
    hidden = [
        ast.unparse(call)
        for path in SOURCES
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.JoinedStr)
        for call in ast.walk(node)
        if isinstance(call, ast.Call) and ast.unparse(call.func) in ("t", "m", "Message")
    ]
    assert hidden == []


def test_a_translation_has_the_same_values(chinese):
    def fields(message):
        return {(name, form) for _, name, form, _ in string.Formatter().parse(message) if name is not None}

    assert [english for english, translated in chinese.items() if fields(english) != fields(translated)] == []


def test_no_message_that_the_app_can_show_advises_a_flag(chinese):
    assert [
        message
        for message in (*chinese, *chinese.values())
        if re.search(r"(?<![\w-])--[a-z]", message) and "textcls " not in message
    ] == []


def test_no_widget_is_given_untranslated_words():
    literal = [
        call.args[0].value
        for path in SOURCES
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(call, ast.Call) and ast.unparse(call.func).startswith(("st.", "widgets.")) and call.args
        if isinstance(call.args[0], ast.Constant) and " " in str(call.args[0].value)
    ]
    assert set(literal) == {"TextCls Lab"}


def test_a_language_tag_is_read_by_its_first_part():
    assert [language_of_tag(tag) for tag in ("zh-CN", "zh_TW", "ZH", "en-GB", "fr", "")] == ["zh"] * 3 + [
        "en",
        None,
        None,
    ]


def test_a_shipped_corpus_has_chinese_labels_and_a_users_corpus_its_own():
    assert isinstance(label_name("zh-reviews", "positive"), Message) and type(label_name("mine", "positive")) is str
    for name, asked in [
        ("Classify", {"task": "thucnews-titles"}),
        ("Attention", {"view": "faithful"}),
        ("Evaluate", {}),
    ]:
        visible = re.sub("<[^>]*>", "", shown(visit(name, lang="zh", **asked)))
        assert re.findall("positive|negative|sports|[Aa]ttention|[Oo]cclusion", visible) == []
