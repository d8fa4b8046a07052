"""The part of a page that follows the typing. A key runs only that part again, and anything else the whole page."""

from collections.abc import Callable

import streamlit as st

from textcls_ui.shell import choices, demo


class Fragment:
    """`draw_box` draws the widget of the choice named `typed`, and `draw_result` everything that shows its value.

    The whole page runs again if another choice has changed, or the URL, or what `depends_on` gives.
    """

    def __init__(
        self,
        typed: str,
        draw_box: Callable[[], None],
        draw_result: Callable[[], None],
        depends_on: Callable[[], object],
    ) -> None:
        self._typed = typed
        self._draw_box = draw_box
        self._draw_result = draw_result
        self._depends_on = depends_on
        self._bookmark = choices.bookmark()
        self._is_on_the_page = False
        self._drawn_in: object = None  # the surroundings that the rest of the page shows
        self._linked: dict[str, list[str]] = {}

    def show(self) -> None:
        st.fragment(self._run)()

    def _run(self) -> None:
        if self._is_on_the_page:
            self._run_alone()
            return
        self._is_on_the_page = True
        self._draw_box()
        self._draw_result()
        self._drawn_in = self._surroundings()
        self._linked = choices.linked()

    def _run_alone(self) -> None:
        choices.collect()
        with demo.limited():
            if self._surroundings() != self._drawn_in or demo.is_spent():
                st.rerun()
            choices.return_to(self._bookmark)
            try:
                self._draw_result()  # first, or the browser would still be busy with the box when the result comes
            finally:
                self._draw_box()
        if choices.linked() != self._linked:
            st.rerun()

    def _surroundings(self) -> object:
        others = {name: values for name, values in choices.everything().items() if name != self._typed}
        return others, self._depends_on()
