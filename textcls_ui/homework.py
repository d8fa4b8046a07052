"""The Homework page: taking an assignment's corpus, handing in, and the board. The teacher sets assignments here."""

from functools import partial

import pandas as pd
import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.course.assignments import (
    LONGEST_DESCRIPTION,
    LONGEST_NAME,
    Assignment,
    assignments,
    fits,
    set_assignment,
)
from textcls_core.course.marking import SAME_WEIGHTS
from textcls_core.data.library import Library
from textcls_core.runs import classroom
from textcls_core.runs.run import runs
from textcls_core.runs.summary import RunSummary, summaries
from textcls_core.system.messages import Message
from textcls_ui.parts import deleting, exports, files, html, names, pickers, results
from textcls_ui.shell import choices, navigation, notices, resources, visitor, widgets
from textcls_ui.shell.translations import core, m, t


def show() -> None:
    if found := assignments():
        assignment = found[widgets.select(t("Assignment"), "assignment", {name: name for name in found}, width=420)]
        st.markdown(assignment.about.description)
        if assignment.about.closed:
            st.info(t("This assignment is closed."))
            board = st.container()
        else:
            taking_part, board = st.columns([2, 3], gap="large")
            with taking_part, notices.guarded():
                _take_part(assignment)
        with board:
            _board(assignment)
            if visitor.is_local():
                with st.expander(t("Change this assignment")), notices.guarded():
                    _manage(assignment)
    else:
        st.markdown(t("No assignment has been set."))
        html.steps(
            {
                t("The teacher sets it"): t("It starts from a saved corpus, whose test texts stay hidden."),
                t("Students train"): t("Each student trains a model on the other texts, and hands in a run."),
                t("The board ranks them"): t("It shows the test scores when the teacher closes the assignment."),
            }
        )
    if visitor.is_local():
        with st.expander(t("Set an assignment"), expanded=not found), notices.guarded():
            _set()


def _take_part(assignment: Assignment) -> None:
    owner = visitor.owner()
    about = assignment.about
    st.markdown(t("**1.** Train a model on the assignment's texts."))
    if st.button(t("Open its corpus on Train"), icon=":material/model_training:"):
        rows = assignment.public_rows()
        saved = classroom.save_corpus(owner, Library(owner).free_name(about.name, rows), rows)
        navigation.go("Train", {"task": [saved]})
    st.markdown(t("**2.** Hand in your best run. A new one replaces your last."))
    public = resources.cached(("assignment", assignment.folder, about.created), lambda _: assignment.public_texts())
    finished = {
        number: (one, one.checkpoint)
        for number, one in summaries(runs(owner=owner)).items()
        if one.checkpoint and fits(one.checkpoint, public)
    }
    if not finished:
        st.caption(t("You have not trained a model on this assignment's texts yet."))
        return
    titles = {number: _title(*run) for number, run in finished.items()}
    number = widgets.select(t("Run"), "hand-in", titles)
    summary, checkpoint = finished[number]
    name = assignment.name_of(owner)
    if assignment.was_renamed(owner):
        st.caption(m("Your teacher has set your name on the board to {name}.", name=name))
    else:
        name = widgets.text(t("Your name on the board"), "board-name", name, max_chars=LONGEST_NAME)
    if st.button(t("Hand it in"), type="primary"):
        with st.spinner(t("Working…")):
            assignment.hand_in(owner, name, resources.model(checkpoint))
        st.success(m("You handed in {run} for {assignment}.", run=names.run(summary), assignment=about.name))
    if widgets.toggle(t("Show this run's validation mistakes"), "homework-mistakes"):
        model = resources.model(checkpoint)
        key = ("homework mistakes", resources.identity(checkpoint))
        rows = resources.cached(key, lambda _: assignment.mistakes_of(model), resources.TABLES)
        st.caption(t("Mistakes: {count:,}. The surest come first.", count=len(rows)))
        results.texts(rows, [pickers.as_listed(checkpoint) or checkpoint], "homework")


def _title(summary: RunSummary, checkpoint: Checkpoint) -> str:
    validation = checkpoint.card.validation
    score = t("validation {accuracy:.1%}", accuracy=validation.accuracy) if validation else ""
    parts = [names.run(summary), score, names.settings(summary.changes), core(summary.unfinished)]
    return " · ".join(filter(None, parts))


def _board(assignment: Assignment) -> None:
    about = assignment.about
    header, *rows = board = assignment.board_rows(core, for_teacher=visitor.is_local())
    if not rows:
        st.caption(t("Nobody has handed in yet."))
    else:
        rank, name, model, validation, *on_hidden_texts = header
        main_score_first = [rank, name, *on_hidden_texts[:3], validation, model, *on_hidden_texts[3:]]
        exports.table(pd.DataFrame(rows, columns=header), "board", scores=True, column_order=main_score_first)
    if visitor.is_local():
        notices.warn(assignment.notes())
        if any(row["same_as"] for row in assignment.board()):
            st.caption(core(SAME_WEIGHTS))
    if about.closed:
        st.caption(
            t(
                "The test scores are on {count:,} hidden texts, in per cent. Where one is far below its validation "
                "score, the model was fitted to the validation texts, by training or by many tries.",
                count=about.hidden_texts,
            )
        )
    else:
        st.caption(
            t("Scores are in per cent. Those on the hidden texts appear when the teacher closes the assignment.")
        )
    with st.container(horizontal=True):
        st.button(t("Refresh"), icon=":material/refresh:")
        if visitor.is_local():
            files.download_rows(f"{about.name}-marks", lambda: board, fits_xlsx=True)
            if not about.closed:
                with st.popover(t("Close it")):
                    st.markdown(
                        m("Nobody can hand in to {name} after this, and all see the test scores.", name=about.name)
                    )
                    st.button(
                        t("Close it for good"),
                        f"close:{assignment.folder.name}",
                        on_click=notices.on_press(assignment.close),
                        type="primary",
                    )


def _set() -> None:
    saved = {corpus.name: corpus.name for corpus in Library().saved()}
    st.caption(
        t("Visitors to a classroom server get a corpus's training and validation texts. Its test texts stay hidden.")
    )
    if not saved:
        navigation.link("Data", t("Save a corpus of your own first"))
        return
    corpus = widgets.select(t("Corpus"), "assigned", saved, width=420)
    name = widgets.text(
        t("Name"), f"assignment-name:{corpus}", corpus[:LONGEST_NAME], max_chars=LONGEST_NAME, width=420
    )
    about = t("What should the students do? You can use Markdown.")
    description = widgets.text(
        t("Description"), "assignment-about", "", st.text_area, placeholder=about, max_chars=LONGEST_DESCRIPTION
    )
    if st.button(t("Set it"), type="primary"):
        with st.spinner(t("Working…")):
            name = set_assignment(name, resources.corpus(corpus), description).about.name
        choices.remember("assignment", name)
        notices.later(Message("{name} is set.", name=name), "success")
        st.rerun()


def _manage(assignment: Assignment) -> None:
    about = assignment.about
    own = assignment.folder.name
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
