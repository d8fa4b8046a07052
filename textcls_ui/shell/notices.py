"""What the app has to tell a user: mistakes, warnings, and things that were asked for but are not here."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import streamlit as st

from textcls_core import TextClsError
from textcls_core.models.backbones.backbone import Backbone, MissingBackbone
from textcls_core.models.backbones.download import KNOWN_BYTES, download_bytes, fetch
from textcls_core.models.backbones.hub_classifier import HubClassifier
from textcls_core.models.backbones.language_model import LanguageModel
from textcls_core.system.messages import Message, message_of
from textcls_ui.shell import choices, visitor
from textcls_ui.shell.progress_bar import progress_bar
from textcls_ui.shell.translations import core, inert, m, t


def reserve_place() -> None:
    """Under the page's title, for what was noticed before the page was drawn, or is noticed deep in a column."""
    st.session_state["elsewhere"] = {}
    st.session_state["notices"] = st.container(key="notices")
    with st.session_state["notices"]:
        show_pending()


def show_pending() -> None:
    for kind, message in st.session_state.pop("pending_notices", []):
        getattr(st, kind)(inert(core(message)))


def later(message: str, kind: str = "warning") -> None:
    """For a button's callback, which runs before the page is drawn. `kind` is success, warning or error."""
    st.session_state.setdefault("pending_notices", []).append((kind, message))


def attempt(action: Callable[..., object], *arguments: object) -> None:
    """For a callback too. A stale tab may ask it to act on what another tab has deleted."""
    try:
        action(*arguments)
    except (TextClsError, OSError) as error:
        later(_cause(error), "error")


def on_press(action: Callable[..., object], *arguments: object) -> Callable[[], None]:
    """This is a button's `on_click`. What the user entered just before the press is taken in first."""

    def callback() -> None:
        choices.collect()
        attempt(action, *arguments)

    return callback


def _cause(error: Exception) -> str:
    if isinstance(error, OSError):
        return Message("A file could not be read or written: {cause}.", cause=error.strerror or error)
    return message_of(error)


def know_where(model: str, title: str, tasks: Mapping[str, str]) -> None:
    """If this model is then missed, the notice offers the tasks that have it. They are an id → its title."""
    st.session_state["elsewhere"][model] = title, tasks


def missing(box: str, names: Sequence[str], instead: Sequence[str] = ()) -> None:
    said = m("{box}: “{name}” is not here.", box=box, name=", ".join(names))
    if instead:
        said += " " + m("“{name}” is shown instead.", name=", ".join(instead))
    with st.session_state["notices"]:
        st.warning(said, icon=":material/swap_horiz:")
        for name in names:
            title, tasks = st.session_state["elsewhere"].pop(name, ("", {}))
            if tasks:
                _offer_tasks(name, title, tasks)


def _offer_tasks(model: str, title: str, tasks: Mapping[str, str]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(m("You can open {model} in these tasks:", model=title), width="content")
        for task, task_title in tasks.items():
            st.button(inert(task_title), f"elsewhere:{model}:{task}", on_click=on_press(choices.remember, "task", task))


def warn(notes: Iterable[str]) -> None:
    """Notes that the core made."""
    for note in notes:
        st.warning(inert(core(note)), icon=":material/warning:")


@contextmanager
def guarded() -> Iterator[None]:
    """Show a mistake where it happened, or offer the download that would mend it. The rest of the page goes on."""
    try:
        yield
    except MissingBackbone as error:
        key = choices.numbered(f"offer:{error.backbone}")  # two models on a page may lack the same one
        with guarded():
            _offer_download(error.backbone, key)
    except (TextClsError, OSError) as error:
        st.error(inert(core(_cause(error))), icon=":material/error:")


def _offer_download(backbone: Backbone, key: str) -> None:
    name = backbone.name
    sizes = st.session_state.setdefault("backbone_bytes", dict(KNOWN_BYTES))
    if isinstance(backbone, HubClassifier):
        st.info(m("The classifier {name} is not on this machine yet.", name=name))
    elif isinstance(backbone, LanguageModel):
        st.info(m("The language model {name} is not on this machine yet.", name=name))
    else:
        st.info(m("This model needs the pretrained encoder {name}, which is not on this machine.", name=name))
    if visitor.in_demo():
        st.caption(t("This demo downloads nothing."))
    elif not visitor.is_local():
        st.caption(m("Your teacher can fetch it with: textcls download {name}", name=backbone.PREFIX + name))
    elif backbone not in sizes:
        if st.button(t("Ask the hub for its size"), key):
            sizes[backbone] = download_bytes(backbone)
            st.rerun()
    else:
        label = m("Download {name} ({megabytes:,.0f} MB)", name=name, megabytes=sizes[backbone] / 1e6)
        if st.button(label, key, type="primary", icon=":material/download:"):
            with progress_bar() as on_progress:
                fetch(backbone, on_progress)
            st.rerun()
        st.caption(t("It comes from Hugging Face, or the mirror in HF_ENDPOINT, and is kept for every later use."))
