"""A widget for any option, made from the option's own type, bounds and help."""

import typing
from pathlib import Path
from typing import Any

import streamlit as st
from pydantic.fields import FieldInfo

from textcls_core.models.options import FILE_OPTIONS
from textcls_ui import uploads
from textcls_ui.words import core, inert, m


def _bound(info: FieldInfo, *names: str) -> Any:
    return next((getattr(rule, name) for rule in info.metadata for name in names if hasattr(rule, name)), None)


def field(name: str, info: FieldInfo, value: Any, key: str, most: int | None = None) -> Any:
    """Its label is the option's name, as the command line and Python spell it."""
    shared: dict[str, Any] = {"label": inert(name), "help": inert(core(info.description or "")), "key": f"{key}:{name}"}
    if name in FILE_OPTIONS:
        file = st.file_uploader(**shared)
        if value and not file:
            return value if st.checkbox(m("Keep {name}", name=Path(value).name), True, key=f"{key}:{name}:keep") else ""
        return uploads.kept(file) if file else ""
    shared["persist_state"] = "session"
    if choices := typing.get_args(info.annotation):
        return st.selectbox(options=choices, index=choices.index(value), **shared)
    if isinstance(value, bool):
        return st.checkbox(value=value, **shared)
    low, high = _bound(info, "ge", "gt"), most or _bound(info, "le")
    if info.annotation is int:
        return st.number_input(min_value=low, max_value=high, value=min(value, high or value), **shared)
    step = 0.001 if name == "learning_rate" else 0.1
    return round(
        st.number_input(
            min_value=float(low), max_value=float(high), value=float(value), step=step, format="%g", **shared
        ),
        10,
    )
