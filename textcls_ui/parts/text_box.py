"""The text that Classify, Attention and Inside share.

It is the chosen `example` if there is one, else the user's own `text`, else the task's first example. So looking at an
example loses nothing that was typed, and only the name of an example ever stands in the URL.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.data.corpus import is_available
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.text.showing import as_read
from textcls_ui.parts import pickers
from textcls_ui.parts.examples import EXAMPLES, FOR_LANGUAGE, TITLES
from textcls_ui.shell import choices, demo, notices, resources, scripts, sharing, visitor, widgets
from textcls_ui.shell.fragment import Fragment
from textcls_ui.shell.translations import core, label_namer, m, t

_OWN = "own"
_QUOTED = "quoted"
_TYPING = Path(__file__).with_name("typing.js")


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


@dataclass(frozen=True)
class TextBox:
    """The places for the box and for the examples under it."""

    place: DeltaGenerator
    row: DeltaGenerator
    examples: dict[str, tuple[str, str]]
    chosen: str | None  # the example that the user has picked

    @property
    def _current(self) -> str:
        return self.chosen or (_OWN if choices.get("text") else next(iter(self.examples)))

    @property
    def text(self) -> str:
        if self._current == _OWN:
            return choices.first("text")
        _, text = self.examples[self._current]
        return text

    def show(self) -> str:
        """A key runs the whole page again, which ends any work on the earlier text."""
        with self.place:
            self._draw()
        demo.check_text(self.text)
        return self.text

    def show_with(self, draw: Callable[[str], None]) -> None:
        """A key runs only `draw` again. It draws at the place where this is called."""
        below = st.container()

        def draw_result() -> None:
            with below, notices.guarded():
                demo.check_text(self.text)
                draw(self.text)

        with self.place:
            Fragment("text", self._draw, draw_result, pickers.fingerprint).show()

    def _draw(self) -> None:
        """The examples are drawn with the box, since the user's first key adds their own text to them."""
        key = choices.widget_key("text", self.text, _typed)
        hint = t("Type or paste a text here.")
        st.text_area(t("Text"), self.text, "content", key=key, placeholder=hint, label_visibility="collapsed")

        titles = {name: title for name, (title, _) in self.examples.items()}
        if choices.get("text"):
            titles = {_OWN: t("Your text")} | titles
        self.row.pills(
            t("Examples"),
            list(titles),
            default=self._current,
            format_func=titles.__getitem__,
            key=choices.widget_key("example", self._current, _picked, titles),
            required=True,
            label_visibility="collapsed",
        )


def prepare(task: str, language: str, slow: bool) -> TextBox:
    """It has the examples of this task or, if it has none, of this language. `slow` work waits for a longer pause."""
    examples = _examples(task, language)
    chosen = widgets.chosen(t("Examples"), "example", {name: title for name, (title, _) in examples.items()}, [])
    place = st.container(key="text-box", gap=None)  # typing.js and memory.js find it by this key
    with place:
        scripts.mount(_TYPING, "typing", {"slow": slow})
    with st.container(key="examples", horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        row = st.container(key="pills", width="content")
        if is_available(task, visitor.owner()):
            _offer_random(task)
    prepared = TextBox(place, row, examples, chosen[0] if chosen else None)
    sharing.offer(prepared.text)
    return prepared


def _offer_random(task: str) -> None:
    about = t("Pick a real text from the corpus's test split.")
    if st.button(t("Random"), "random-text", about, type="tertiary", icon=":material/casino:"):
        with notices.guarded():
            _quote_at_random(task)
            st.rerun()


def box(task: str, language: str, slow: bool) -> str:
    return prepare(task, language, slow).show()


def with_models(most: int, slow: bool = False) -> tuple[list[Checkpoint], TextBox]:
    """The box stands beside the task and its models."""
    left, right = st.columns([2.45, 1])
    with right:
        checkpoints = pickers.pick_models(most)
    slow = slow or any(checkpoint.backbone for checkpoint in checkpoints)
    with left:
        return checkpoints, prepare(pickers.task_of(checkpoints[0]), checkpoints[0].header.language, slow)
