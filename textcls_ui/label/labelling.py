"""One text at a time, beside what the labels have achieved so far."""

from pathlib import Path
from typing import Any

import streamlit as st

from textcls_core.data.label_names import NO_LABEL
from textcls_core.data.multi_label import readable, unpack
from textcls_core.labelling.learner import Learner
from textcls_core.labelling.pool import Labels, Last, Pool
from textcls_core.text.showing import as_shown
from textcls_ui.label import classes, estimate
from textcls_ui.parts import html
from textcls_ui.shell import notices, scripts
from textcls_ui.shell.translations import core, inert, m, t

_KEYS = "1234567890"
_LONGEST = 3000  # characters shown
_LONGEST_QUOTED = 80  # of the text that was labelled last


def show(learner: Learner) -> None:
    scripts.mount(Path(__file__).with_name("keys.js"), "keys", {})  # first, so that it guards the first text too
    left, right = st.columns([3, 2], gap="large")
    with left:
        _card(learner)
    with right:
        estimate.show(learner)
        classes.offer_sentiment(learner, learner.pool.labels())


def _on_screen() -> dict[Pool, int | None]:
    """A text stays until it is answered, whatever the learner finds meanwhile."""
    return st.session_state.setdefault("on_screen", {})


def _undone() -> dict[tuple[Pool, int | None], str | None]:
    """It holds the label that an undo took from a text, until that text is answered again."""
    return st.session_state.setdefault("undone", {})


def _answer(pool: Pool, text: int, classes: list[int] | None) -> None:
    pool.answer(text, classes)
    _on_screen().pop(pool, None)
    _undone().pop((pool, text), None)


def _answer_ticked(pool: Pool, text: int, boxes: dict[int, str]) -> None:
    _answer(pool, text, [number for number, key in boxes.items() if st.session_state[key]])


def _undo(pool: Pool, last: Last) -> None:
    _on_screen()[pool] = pool.undo(last.entry)
    if last.text is not None:
        _undone()[pool, last.text] = last.label


def _ticked(pool: Pool, labels: Labels, text: int | None) -> list[str]:
    """A text that comes back, after an undo or a new class, has the ticks that it had."""
    if text is None:
        return []
    return unpack(_undone().get((pool, text)) or labels.everything.get(text) or "")


def _buttons(pool: Pool, labels: Labels, text: int | None) -> None:
    """Each key names the text, so a press for an earlier text can never count for this one. keys.js reads them.

    Boxes stand in a form, so ticking one waits for no server.
    """
    shown = f"{pool.path.stem}-{text}"
    several = labels.settings.several
    entry = labels.last.entry if labels.last else 0
    keys = dict(zip(labels.classes, _KEYS, strict=False))
    draw = st.form_submit_button if several else st.button

    def button(title: str, key: str | None, name: object, *action: Any, **looks: Any) -> None:
        looks.setdefault("disabled", text is None)
        draw(title, key=f"answer-{key}-{name}-{shown}", on_click=notices.on_press(*action), shortcut=key, **looks)

    with st.form(f"ticks-{shown}", border=False) if several else st.container():
        if several:
            boxes = {number: f"answer-{keys.get(number)}-{number}-{shown}" for number in labels.classes}
            ticked = _ticked(pool, labels, text)
            with st.container(horizontal=True):
                for number, name in labels.classes.items():
                    title = f"`{keys[number]}` {inert(name)}" if number in keys else inert(name)
                    st.checkbox(title, name in ticked, boxes[number])
        with st.container(horizontal=True):
            if several:
                button(t("Next"), "N", 0, _answer_ticked, pool, text, boxes, type="primary")
            for number, name in () if several else labels.classes.items():
                button(inert(name), keys.get(number), number, _answer, pool, text, [number], type="primary")
            button(t("Skip"), "S", 0, _answer, pool, text, None)
            button(t("Undo"), "U", entry, _undo, pool, labels.last, disabled=not entry)


def _named(label: str) -> str:
    return readable(label) or core(NO_LABEL)


def _show_last(pool: Pool, last: Last) -> None:
    if last.text is None:
        st.caption(m("Last step: a class was merged into {label}.", label=last.label))
        return
    quoted = as_shown(pool.texts[last.text])
    if len(quoted) > _LONGEST_QUOTED:
        quoted = quoted[:_LONGEST_QUOTED] + "…"
    if last.label is None:
        st.caption(m("Last skipped: “{text}”", text=quoted))
    else:
        st.caption(m("Last label: {label}, for “{text}”", label=_named(last.label), text=quoted))


@st.fragment
def _card(learner: Learner) -> None:
    """The buttons stand above the text, so that they do not move."""
    notices.show_pending()
    with notices.guarded():
        pool = learner.pool
        labels = learner.pool.labels()
        uncertain = learner.learned(labels).uncertain
        if (text := _on_screen().get(pool)) is None:
            text = _on_screen()[pool] = pool.next_text(uncertain)
        _buttons(pool, labels, text)
        if text is None:
            st.success(t("Every text has been labelled or skipped."))
        else:
            with st.container(border=True, key="to-label"):
                html.quote(pool.texts[text], _LONGEST)
        said = m("Labelled: {count:,} of {total:,} different texts.", count=len(labels.known), total=len(pool.texts))
        if text is not None and text in uncertain and text != pool.next_text():  # a guess would bias the random sample
            said += " " + m("The model guesses: {label}.", label=_named(uncertain[text]))
        st.caption(said)
        if labels.outdated:
            st.caption(
                t(
                    "The choices have changed, so earlier answers count only after you give them again. Texts to ask "
                    "again: {count:,}.",
                    count=len(labels.outdated),
                )
            )
        if labels.last:
            _show_last(pool, labels.last)
        learner.catch_up(labels)
