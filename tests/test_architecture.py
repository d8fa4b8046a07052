"""The direction of imports, the catalogue of messages, and the manual."""

import ast
import re
import shlex
import string

import pytest
from messages import ROOT, calls, core_messages, interface_messages
from samples import planted_csv

from textcls_ui.words import CHINESE, to_chinese

_ABOVE_THE_CLASSIFIER = ("experiment", "trials", "sweeps", "cross_validation", "studies", "worker", "commands", "cli")
_ABOVE = tuple(
    f"textcls_core.{name}" for name in ("classifier", "labelling", "scoring", "classroom", *_ABOVE_THE_CLASSIFIER)
)
_MODELS = ("torch", "textcls_core.models", "textcls_core.training", "textcls_core.analysis", "textcls_core.store")
FORBIDDEN = {
    "textcls_core": ("streamlit", "altair", "textcls_ui", "pages", "benchmarks", "pickle"),
    "textcls_ui": ("pages", "benchmarks", "pickle"),
    "textcls_core/text": (*_MODELS, *_ABOVE, "textcls_core.data"),
    "textcls_core/data": (*_MODELS, *_ABOVE),
    "textcls_core/models": (*_MODELS[2:], *_ABOVE, "textcls_core.data", "textcls_core.storage", "pathlib"),
    **{f"textcls_core/{name}": _ABOVE for name in ("training", "analysis", "store", "inside")},
}


@pytest.mark.parametrize("folder", FORBIDDEN)
def test_imports_run_one_way(folder):
    wrong = []
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [f"{getattr(node, 'module', '')}.{alias.name}.".lstrip(".") for alias in node.names]
                wrong += [
                    (path.name, name)
                    for name in names
                    if name.startswith(tuple(f"{one}." for one in FORBIDDEN[folder]))
                ]
    assert wrong == []


def test_every_message_is_translated_and_none_is_stale():
    assert (core_messages() | interface_messages()) ^ set(CHINESE) == set()


def test_a_translation_has_the_same_values():
    def fields(message):
        return {(name, form) for _, name, form, _ in string.Formatter().parse(message) if name is not None}

    assert [english for english, chinese in CHINESE.items() if fields(english) != fields(chinese)] == []


def test_the_cores_messages_are_recognised_by_their_shape():
    for english in core_messages():
        values = [f"‹{number}›" for number in range(6)]
        assert re.sub(r"\W", "", to_chinese(english.format(*values))) == re.sub(
            r"\W", "", CHINESE[english].format(*values)
        )
    assert to_chinese("The text cannot be classified: it is empty.") == "这段文本无法分类：内容为空。"


def test_no_widget_is_given_untranslated_words():
    literal = [
        (path.name, call.args[0].value)
        for path, call in calls()
        if ast.unparse(call.func).startswith("st.") and call.args and isinstance(call.args[0], ast.Constant)
        if isinstance(call.args[0].value, str) and " " in call.args[0].value
    ]
    assert literal == [("frame.py", "TextCls Lab")]


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / name).read_text(encoding="utf-8"), re.DOTALL)


def test_the_readmes_examples_run(textcls, tmp_path, monkeypatch, home):
    monkeypatch.chdir(tmp_path)
    planted_csv(tmp_path / "labelled.csv")
    planted_csv(tmp_path / "new.csv")
    commands = [
        line for block in blocks("README.md", "sh") for line in block.splitlines() if line.startswith("textcls ")
    ]
    commands = [shlex.split(line, comments=True)[1:] for line in commands if not line.startswith("textcls app")]
    assert len(commands) >= 3 and [textcls(*command).code for command in commands] == [0] * len(commands)
    names = {}
    exec("\n".join(blocks("README.md", "python")), names)
    assert names["explanation"].sentences


def test_links_in_the_manual_lead_somewhere():
    for page in (*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")):
        targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
        assert [target for target in targets if not (page.parent / target).exists()] == [], page.name
