"""The app's own JavaScript, as Streamlit components."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from textcls_core.explain.heatmap import STYLE as HEATMAP_STYLE

STYLE = HEATMAP_STYLE + Path(__file__).with_name("style.css").read_text(encoding="utf-8")


@cache
def _source(script: Path) -> str:
    """A script that imports other modules of its folder is sent with them all."""
    source = script.read_text(encoding="utf-8")
    if 'from "./' not in source:
        return source
    sources = {path.name: path.read_text(encoding="utf-8") for path in sorted(script.parent.glob("*.js"))}
    loader = Path(__file__).with_name("modules.js").read_text(encoding="utf-8")
    return f"const [SOURCES, MAIN] = {json.dumps([sources, script.name])};\n{loader}"


def mount(script: Path, key: str, data: Mapping[str, Any], state: Mapping[str, Any] | None = None) -> None:
    """Run a script with `data`. What it sends back is in `st.session_state[key]`, which starts as `state`.

    One that is given `html` draws it, in the app's style. Nothing sanitises that: escape it first.
    """
    looks = {"html": '<div id="root"></div>', "css": STYLE} if "html" in data else {}
    component = st.components.v2.component(script.stem, js=_source(script), **looks)  # type: ignore[arg-type]
    listeners: dict[str, Any] = {f"on_{name}_change": lambda: None for name in state or {}}
    component(key=key, data=dict(data), default=dict(state or {}), **listeners)
