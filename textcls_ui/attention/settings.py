"""The boxes that the page's tabs share."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.explain.explanation import UNSIGNED
from textcls_core.explain.methods import methods_for
from textcls_core.models.base.spec import ModelSpec
from textcls_core.models.registry import known_spec
from textcls_ui.parts.measures import method_title
from textcls_ui.shell import choices, widgets
from textcls_ui.shell.translations import label_namer, t

OWN = "attention"  # stands for each model's default method
QUICK = (OWN, "contribution")  # they take one forward pass


def specs_of(checkpoints: Sequence[Checkpoint]) -> list[ModelSpec]:
    """No model is loaded for this. One whose plugin is missing says so in its own box."""
    return [spec for checkpoint in checkpoints if (spec := known_spec(checkpoint.header.model))]


def pick_method(checkpoints: Sequence[Checkpoint], others: bool = True) -> str | None:
    """The switch between looking and adding and, with `others`, a box of the slower methods. None is the default."""
    offered = [methods_for(spec, bool(checkpoints[0].header.thresholds)) for spec in specs_of(checkpoints)]
    if not offered:
        return None
    shared = [method for method in offered[0] if all(method in methods for methods in offered)]
    switch = {OWN: t("Where it looks")} if any(methods[0] in UNSIGNED for methods in offered) else {}
    if "contribution" in shared:
        switch["contribution"] = t("What each word adds")
    slower = {method: method_title(method) for method in shared if method not in (*QUICK, *UNSIGNED)}
    default = OWN if OWN in switch else offered[0][0] if offered[0][0] in shared else "occlusion"
    if not others:
        slower = {default: slower[default]} if default in slower else {}
        switch = slower | switch
        slower = {}
    (method,) = widgets.chosen(t("Method"), "method", switch | slower, [default])

    def key(name: str, titles: dict[str, str]) -> str:
        store = partial(choices.remember, "method")
        return choices.widget_key(name, method if method in titles else None, lambda one: store(one or default), titles)

    looks: dict[str, Any] = {"label_visibility": "collapsed"}
    if len(switch | slower) > 1 and switch:
        on = method if method in switch else None
        st.segmented_control(
            t("Show"),
            list(switch),
            default=on,
            format_func=switch.__getitem__,
            required=True,
            key=key("show", switch),
            **looks,
        )
    if slower:
        index = list(slower).index(method) if method in slower else None
        looks |= {"placeholder": t("Another method"), "width": 160}
        st.selectbox(t("Method"), list(slower), index, slower.__getitem__, key("method", slower), **looks)
    return None if method == OWN else method


def pick_grouping(checkpoints: Sequence[Checkpoint]) -> bool:
    by_character = any(
        one.header.options["unit"] != "word" and one.header.language in ("zh", "mixed") for one in checkpoints
    )
    return by_character and widgets.toggle(t("Group characters into words"), "words")


def pick_label(checkpoint: Checkpoint, choice: str = "label") -> str | None:
    """None for the likeliest label."""
    name = label_namer(checkpoint.card.corpus)
    titles = {str(label): name(label) for label in checkpoint.header.labels}
    looks: dict[str, Any] = {"placeholder": t("For the likeliest label"), "label_visibility": "collapsed", "width": 230}
    return widgets.select_or_none(t("Explain the label"), choice, titles, **looks)
