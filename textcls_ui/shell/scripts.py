"""The app's own JavaScript, as Streamlit components."""

import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from textcls_core.explain.heatmap import STYLE as HEATMAP_STYLE

STYLE = HEATMAP_STYLE + Path(__file__).with_name("style.css").read_text(encoding="utf-8")
_IMPORT = re.compile(r'from "(\.[./\w]+\.js)"')


def _modules(script: Path) -> dict[str, str]:
    """The source of a script and of all that it imports, by file name."""
    sources = {script.name: script.read_text(encoding="utf-8")}
    for imported in _IMPORT.findall(sources[script.name]):
        sources |= _modules(script.parent / imported)
    return sources


@cache
def _source(script: Path) -> str:
    """A script that imports other modules is sent with them all."""
    sources = _modules(script)
    if len(sources) == 1:
        return sources[script.name]
    loader = Path(__file__).with_name("modules.js").read_text(encoding="utf-8")
    return f"const [SOURCES, MAIN] = {json.dumps([sources, script.name])};\n{loader}"


@cache
def _style(script: Path) -> str:
    """A script may have a style sheet of its own beside it."""
    own = script.with_suffix(".css")
    return own.read_text(encoding="utf-8") if own.is_file() else STYLE


def mount(script: Path, key: str, data: Mapping[str, Any], state: Mapping[str, Any] | None = None) -> None:
    """Run a script with `data`. What it sends back is in `st.session_state[key]`, which starts as `state`.

    One that is given `html` draws it. Nothing sanitises that: escape it first.
    """
    looks = {"html": '<div id="root"></div>', "css": _style(script)} if "html" in data else {}
    component = st.components.v2.component(script.stem, js=_source(script), **looks)  # type: ignore[arg-type]
    listeners: dict[str, Any] = {f"on_{name}_change": lambda: None for name in state or {}}
    component(key=key, data=dict(data), default=dict(state or {}), **listeners)
