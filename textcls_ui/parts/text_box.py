"""The text that Classify, Attention and Inside share.

It is the chosen `example` if there is one, else the user's own `text`, else the task's first example. So looking at an
example loses nothing that was typed, and only the name of an example ever stands in the URL.
"""

import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.data.corpus import is_available
from textcls_ui.parts import pickers
from textcls_ui.parts.examples import EXAMPLES, FOR_LANGUAGE, TITLES
from textcls_ui.shell import choices, resources, visitor, widgets
from textcls_ui.shell.translations import core, t

_OWN, _QUOTED = "own", "quoted"


def quoting(text: str) -> dict[str, list[str]]:
    """The choices that put a text from a corpus in the box."""
    return {"example": [_QUOTED], _QUOTED: [text]}


def _examples(checkpoint: Checkpoint) -> dict[str, tuple[str, str]]:
    """An id → its title and its text."""
    task = pickers.task_of(checkpoint)
    if task not in EXAMPLES and is_available(task, visitor.owner()):
        corpus = resources.corpus(task)
        rows = (corpus.validation if len(corpus.validation) else corpus.train).drop_duplicates("label").head(3)
        numbered = enumerate(rows["text"], start=1)
        found = {str(number): (t("Example {number}", number=number), text) for number, text in numbered}
    else:
        texts = EXAMPLES.get(task, FOR_LANGUAGE[checkpoint.header.language])
        found = {name: (core(TITLES[name]), text) for name, text in texts.items()}
    if choices.get(_QUOTED):
        found[_QUOTED] = t("From the corpus"), choices.first(_QUOTED)
    return found


def _typed(text: str) -> None:
    choices.remember("text", text)
    choices.forget("example")
    choices.remember("auto")


def _picked(example: str) -> None:
    choices.remember("example", *([] if example == _OWN else [example]))


def show(checkpoint: Checkpoint, action: str) -> str:
    examples = _examples(checkpoint)
    chosen = widgets.chosen(t("Examples"), "example", {name: title for name, (title, _) in examples.items()}, [])
    if choices.get("text"):
        examples = {_OWN: (t("Your text"), choices.first("text"))} | examples
    current = chosen[0] if chosen else next(iter(examples))
    titles, text = {name: title for name, (title, _) in examples.items()}, examples[current][1]
    with st.container(key="text-box"):  # memory.js finds it by this key
        key = choices.widget_key("text", text, _typed)
        st.text_area(t("Text"), text, 100, key=key, placeholder=t("Paste a text here."), label_visibility="collapsed")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(action, type="primary")  # pressing it leaves the box, which is what sends the text
        st.pills(
            t("Examples"),
            list(titles),
            default=current,
            format_func=titles.__getitem__,
            key=choices.widget_key("example", current, _picked, titles),
            required=True,
            label_visibility="collapsed",
        )
    return text
