"""One text at a time, beside what the labels have achieved so far."""

from pathlib import Path

import streamlit as st

from textcls_core.labelling.learner import FEWEST_CHECKED, Learner, Point, trend
from textcls_core.labelling.log import SKIPPED
from textcls_core.labelling.pool import Labels, Last, Pool
from textcls_ui.charts import plots
from textcls_ui.charts.palette import VIOLET
from textcls_ui.parts import html
from textcls_ui.shell import notices, scripts
from textcls_ui.shell.translations import core, inert, m, t

_KEYS = "1234567890"
_LONGEST = 3000  # characters shown
_LONGEST_QUOTED = 80  # of the text that was labelled last
_SECONDS_PER_POLL = 3


def show(learner: Learner) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        _card(learner)
    with right:
        _progress(learner)
    scripts.mount(Path(__file__).with_name("keys.js"), "keys", {})


def _on_screen() -> dict[Pool, int | None]:
    """A text stays until it is answered, whatever the learner finds meanwhile."""
    return st.session_state.setdefault("on_screen", {})


def _answer(pool: Pool, text: int, class_number: int) -> None:
    pool.answer(text, class_number)
    _on_screen().pop(pool, None)


def _undo(pool: Pool, entry: int) -> None:
    _on_screen()[pool] = pool.undo(entry)


def _buttons(pool: Pool, labels: Labels, text: int | None) -> None:
    """Each key names the text, so a press for an earlier text can never count for this one. keys.js reads them."""
    shown = f"{pool.path.stem}-{text}"
    with st.container(horizontal=True):
        for place, (number, name) in enumerate([*labels.classes.items(), (SKIPPED, t("Skip"))]):
            key = "S" if number == SKIPPED else _KEYS[place : place + 1] or None
            looks = {"type": "secondary" if number == SKIPPED else "primary", "disabled": text is None}
            action = {"on_click": notices.attempt, "args": (_answer, pool, text, number)}
            st.button(inert(name), f"answer-{key}-{number}-{shown}", shortcut=key, **looks, **action)  # type: ignore[arg-type]
        entry = labels.last.entry if labels.last else 0
        action = {"on_click": notices.attempt, "args": (_undo, pool, entry)}
        st.button(t("Undo"), f"answer-U-{entry}-{shown}", shortcut="U", disabled=not entry, **action)  # type: ignore[arg-type]


def _show_last(pool: Pool, last: Last) -> None:
    if last.text is None:
        st.caption(m("Last step: a class was merged into {label}.", label=last.label))
        return
    quoted = pool.texts[last.text][:_LONGEST_QUOTED] + "…" * (len(pool.texts[last.text]) > _LONGEST_QUOTED)
    if last.label is None:
        st.caption(m("Last skipped: “{text}”", text=quoted))
    else:
        st.caption(m("Last label: {label}, for “{text}”", label=last.label, text=quoted))


@st.fragment
def _card(learner: Learner) -> None:
    """The buttons stand above the text, so that they do not move."""
    notices.show_pending()
    with notices.guarded():
        pool, uncertain, labels = learner.pool, learner.learned.uncertain, learner.pool.labels()
        if (text := _on_screen().get(pool)) is None:
            text = _on_screen()[pool] = pool.next_text(uncertain)
        _buttons(pool, labels, text)
        if text is None:
            st.success(t("Every text has been labelled or skipped."))
        else:
            with st.container(border=True, key="to-label"):
                html.quote(pool.texts[text], _LONGEST)
        given = sum(label is not None for label in labels.everything.values())
        said = m("Labelled: {count:,} of {total:,} different texts.", count=given, total=len(pool.texts))
        if text is not None and uncertain.get(text) in labels.classes.values():
            said += " " + m("The model guesses: {label}.", label=uncertain[text])
        st.caption(said)
        if labels.last:
            _show_last(pool, labels.last)
        learner.catch_up(labels)


@st.fragment(run_every=_SECONDS_PER_POLL)
def _progress(learner: Learner) -> None:
    with notices.guarded():
        labels, learned = learner.pool.labels(), learner.learned
        learner.catch_up(labels)
        if curve := learned.curve(labels):
            interval = "{:.0%} – {:.0%}".format(*curve[-1].interval)
            st.metric(t("The model's accuracy"), f"{curve[-1].accuracy:.0%}", interval, "off", delta_arrow="off")
            plots.show(_chart(curve), t("Accuracy"))
            st.markdown(core(trend(curve)))
        elif len(labels.checked) >= FEWEST_CHECKED and learner.is_busy:
            st.info(t("The model is reading the texts. You can go on labelling."), icon=":material/hourglass_top:")
        else:
            st.info(t("The model's accuracy shows here once {count} check texts are labelled.", count=FEWEST_CHECKED))
        notices.warn(filter(None, [learned.error]))
        st.caption(
            t(
                "{training:,} labels train the model, {model}. Every third text is a random check text, which it never "
                "trains on: {checked:,} are labelled, and {skipped:,} skipped. The accuracy comes from "
                "those alone.",
                training=len(labels.training),
                model=learner.model,
                checked=len(labels.checked),
                skipped=labels.checks_skipped,
            )
        )
        if learner.offered == ["svm"]:
            st.caption(
                t("A pretrained encoder needs far fewer labels. Choose frozen-encoder on Train to download one.")
            )


def _chart(curve: list[Point]) -> plots.VegaLite:
    rows = [
        {"labels": one.labels, "accuracy": one.accuracy, "low": one.interval[0], "high": one.interval[1]}
        for one in curve
    ]
    share = {"type": "quantitative", "title": t("Accuracy"), "axis": {"format": "%"}, "scale": {"zero": False}}
    band = {
        "mark": {"type": "area", "opacity": 0.2, "color": VIOLET},
        "encoding": {"y": share | {"field": "low"}, "y2": {"field": "high"}},
    }
    line = {
        "mark": {"type": "line", "point": {"color": VIOLET}, "color": VIOLET},
        "encoding": {"y": share | {"field": "accuracy"}},
    }
    across = {"x": {"field": "labels", "type": "quantitative", "title": t("Training labels")}}
    return plots.VegaLite(data={"values": rows}, height=240, encoding=across, layer=[band, line])
