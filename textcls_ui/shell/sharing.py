"""A link that holds what was typed. No other link does, since an address is kept in histories and logs."""

from urllib.parse import urlencode

import streamlit as st

from textcls_ui.shell import choices, door, navigation
from textcls_ui.shell.translations import t

_LONGEST = 7000  # of an address. Most proxies refuse one of over 8,000 characters


def offer(text: str) -> None:
    """A page with a text calls this. The button is drawn at the page's end, when all its choices are known."""
    st.session_state["to_share"] = {"text": [text]}


def add(name: str, *values: str) -> None:
    """The link also holds this choice, which changed the answer and is too private for the URL."""
    if "to_share" in st.session_state:
        st.session_state["to_share"][name] = list(values)


def draw(page: str) -> None:
    if (private := st.session_state.pop("to_share", None)) is None:
        return
    chosen = {name: values for name, values in choices.linked().items() if name not in ("example", "auto")}
    query = urlencode(chosen | private, doseq=True, errors="replace")
    link = f"{door.own_address()}/{navigation.path_of(page)}?{query}"
    if st.button(t("Share{as_a_verb}", as_a_verb=""), icon=":material/link:", type="tertiary", key="share"):

        @st.dialog(t("A link to this text"))
        def dialog() -> None:
            if len(link) > _LONGEST:
                st.info(t("This text is too long for a link."))
                return
            st.code(link, None, wrap_lines=True)
            st.caption(t("Anyone who has the link can read the text."))

        dialog()
