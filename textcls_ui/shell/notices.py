"""What the app has to tell a user: mistakes, warnings, and things that were asked for but are not here."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import streamlit as st

from textcls_core import TextClsError
from textcls_core.models.backbones.backbone import MissingBackbone
from textcls_core.system.messages import Message, message_of
from textcls_ui.shell import choices, downloads
from textcls_ui.shell.translations import core, inert, m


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
            downloads.offer(error.backbone, key)
    except (TextClsError, OSError) as error:
        st.error(inert(core(_cause(error))), icon=":material/error:")
