"""The settings in which compared models differ, in the app's words."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from textcls_core.experiments.exports import shown
from textcls_core.experiments.settings import Differences, differing_names
from textcls_ui.parts import exports, names, pickers
from textcls_ui.shell.translations import core, m, t

_MOST_NAMED = 4  # in the heading. With no more than these, the table starts open


def in_words(corpus: str, settings: Differences, title: Callable[[str], str] = str) -> exports.Settings:
    """Every model gets the same settings in the same order, with the corpus first. `title` names a model."""
    listed = dict.fromkeys(name for values in settings.values() for name in values)
    found = {}
    for model, values in settings.items():
        own = {names.option(name): _value(name, values[name]) if name in values else "" for name in listed}
        found[title(model)] = {t("Corpus"): names.corpus(corpus)} | own
    return found


def _value(name: str, value: Any) -> str:
    if value is None:
        return t("unknown")
    if isinstance(value, bool):
        return t("yes") if value else t("no")
    if name == "model":
        return names.model(value)
    if name == "preset":
        return core(pickers.PRESET_TITLES.get(value, value))
    if name == "trained_on":
        return names.corpus(value)
    return shown(value) if value != "" else t("None")


def show(corpus: str, settings: Differences, title: Callable[[str], str] = str) -> None:
    differing = [names.option(name) for name in differing_names(settings)]
    first = ", ".join(differing[:_MOST_NAMED])
    if not differing:
        heading = m("These models have the same settings")
    elif len(differing) <= _MOST_NAMED:
        heading = m("Settings that differ: {names}", names=first)
    else:
        heading = m("Settings that differ: {names}, and {count} more", names=first, count=len(differing) - _MOST_NAMED)
    says_more_than_the_names = differing not in ([], [names.option("model")])
    with st.expander(heading, expanded=says_more_than_the_names and len(differing) <= _MOST_NAMED):
        table = pd.DataFrame(in_words(corpus, settings, title))
        exports.table(
            table.rename_axis(t("Setting")).reset_index(allow_duplicates=True),
            "settings",
            scores=True,
            height="content",
        )
