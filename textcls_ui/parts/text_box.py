"""The text that Classify, Attention and Inside share.

It is the chosen `example` if there is one, else the user's own `text`, else the task's first example. So looking at an
example loses nothing that was typed, and only the name of an example ever stands in the URL.
"""

import math
from pathlib import Path

import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.data.corpus import is_available
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.text.showing import as_read
from textcls_ui.parts import pickers
from textcls_ui.parts.examples import EXAMPLES, FOR_LANGUAGE, TITLES
from textcls_ui.shell import choices, demo, resources, scripts, sharing, visitor, widgets
from textcls_ui.shell.translations import core, label_namer, m, t

_OWN, _QUOTED = "own", "quoted"
_TYPING = Path(__file__).with_name("typing.js")
_PAUSE, _LONG_PAUSE = 40, 700  # milliseconds without a key, after which the text is sent
_LONG = 2000  # characters


def quoting(text: str) -> dict[str, list[str]]:
    """The choices that put a text from a corpus in the box."""
    return {"example": [_QUOTED], _QUOTED: [text]}


def _examples(task: str, language: str) -> dict[str, tuple[str, str]]:
    """An id → its title and its text."""
    if task not in EXAMPLES and is_available(task, visitor.owner()):
        corpus = resources.corpus(task)
        rows = (corpus.validation if len(corpus.validation) else corpus.train).drop_duplicates("label").head(3)
        numbered = enumerate(rows["text"].map(as_read), start=1)
        found = {str(number): (t("Example {number}", number=number), text) for number, text in numbered}
    else:
        texts = EXAMPLES.get(task, FOR_LANGUAGE.get(language, FOR_LANGUAGE["mixed"]))
        found = {name: (core(TITLES[name]), text) for name, text in texts.items()}
    match choices.get(_QUOTED):
        case [text]:
            found[_QUOTED] = t("From the corpus"), text
        case [text, corpus_name, label]:
            found[_QUOTED] = m("Labelled {label}", label=label_namer(corpus_name)(label)), text
    return found


def _quote_at_random(task: str) -> None:
    """The text is one of the test split, and another than the one that is shown."""
    rows = resources.corpus(task).test
    longest = demo.most_characters() or math.inf
    rows = rows[rows["text"].str.len() <= longest]
    drawn = [(as_read(row.text), str(row.label)) for row in rows.sample(min(2, len(rows))).itertuples()]
    if not drawn:
        raise TextClsError(Message("This corpus has no test texts."))
    text, label = next((one for one in drawn if one[0] != choices.first(_QUOTED)), drawn[0])
    choices.remember("example", _QUOTED)
    choices.remember(_QUOTED, text, task, label)


def is_own(text: str) -> bool:
    """Whether the user typed this text. Nothing of such a text may stand in the URL."""
    return text == choices.first("text")


def _typed(text: str) -> None:
    choices.remember("text", text)
    choices.forget("example")
    choices.remember("auto")


def _picked(example: str) -> None:
    choices.remember("example", *([] if example == _OWN else [example]))


def box(task: str, language: str, slow: bool) -> str:
    """With the examples of this task or, if it has none, of this language."""
    examples = _examples(task, language)
    chosen = widgets.chosen(t("Examples"), "example", {name: title for name, (title, _) in examples.items()}, [])
    if choices.get("text"):
        examples = {_OWN: (t("Your text"), choices.first("text"))} | examples
    current = chosen[0] if chosen else next(iter(examples))
    titles, text = {name: title for name, (title, _) in examples.items()}, examples[current][1]
    slow = slow or len(text) > _LONG
    with st.container(key="text-box", gap=None):  # typing.js and memory.js find it by this key
        key, hint = choices.widget_key("text", text, _typed), t("Type or paste a text here.")
        st.text_area(t("Text"), text, "content", key=key, placeholder=hint, label_visibility="collapsed")
        scripts.mount(_TYPING, "typing", {"pause": _LONG_PAUSE if slow else _PAUSE})
    row = st.container(key="examples", horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False)
    row.pills(
        t("Examples"),
        list(titles),
        default=current,
        format_func=titles.__getitem__,
        key=choices.widget_key("example", current, _picked, titles),
        required=True,
        label_visibility="collapsed",
    )
    has_corpus = is_available(task, visitor.owner())
    about = t("Pick a real text from the corpus's test split.")
    if has_corpus and row.button(t("Random"), "random-text", about, type="tertiary", icon=":material/casino:"):
        _quote_at_random(task)
        st.rerun()
    demo.check_text(text)
    sharing.offer(text)
    return text


def with_models(most: int, slow: bool = False) -> tuple[list[Checkpoint], str]:
    """The text, beside the task and its models. `slow` work waits for a longer pause in the typing."""
    left, right = st.columns([2.45, 1])
    with right:
        checkpoints = pickers.pick_models(most)
    slow = slow or any(checkpoint.backbone for checkpoint in checkpoints)
    with left:
        return checkpoints, box(pickers.task_of(checkpoints[0]), checkpoints[0].header.language, slow)
