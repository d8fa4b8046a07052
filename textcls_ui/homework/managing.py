"""What the teacher can change in an assignment that is set."""

from functools import partial

import streamlit as st

from textcls_core.course.assignments import LONGEST_DESCRIPTION, LONGEST_NAME, Assignment
from textcls_ui.parts import deleting
from textcls_ui.shell import choices, notices, visitor, widgets
from textcls_ui.shell.translations import m, t


def show(assignment: Assignment) -> None:
    about, own = assignment.about, assignment.folder.name
    key = choices.widget_key(f"description:{own}", about.description, partial(notices.attempt, assignment.describe))
    st.text_area(t("Description"), about.description, max_chars=LONGEST_DESCRIPTION, key=key)
    entries = {row["name"]: row["name"] for row in assignment.board()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if name := widgets.select_or_none(t("An entry"), f"entry:{own}", entries, placeholder=t("Choose")):
            key = choices.widget_key(f"rename:{own}:{name}", name, partial(notices.attempt, _rename, assignment, name))
            st.text_input(t("Its name on the board"), name, LONGEST_NAME, key)
            owner = assignment.owner_of(name)
            st.button(
                m("Remove {name}", name=name),
                f"remove:{own}:{visitor.tag(owner)}",
                on_click=notices.on_press(_remove, assignment, owner),
            )
    deleting.button(
        about.name, t("Its board and its hidden texts go with it. Download the marks first."), _delete, assignment
    )


def _rename(assignment: Assignment, name: str, new: str) -> None:
    assignment.rename_entry(name, new)
    choices.forget(f"entry:{assignment.folder.name}")


def _remove(assignment: Assignment, owner: str) -> None:
    assignment.remove_entry(owner)
    choices.forget(f"entry:{assignment.folder.name}")


def _delete(assignment: Assignment) -> None:
    assignment.delete()
    choices.forget("assignment")
