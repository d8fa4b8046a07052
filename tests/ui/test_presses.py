"""A press acts after whatever was entered just before it."""

import re

from samples import complaints, write_csv
from streamlit.testing.v1 import AppTest
from visiting import click, labelled, visit

from textcls_core.data.reading.columns import choose
from textcls_core.data.reading.formats import open_table
from textcls_core.data.reading.table import Reading
from textcls_core.labelling import store
from textcls_core.labelling.pool import Pool
from textcls_core.labelling.pool_themes import ALL, PoolThemes
from textcls_core.system.paths import APP_ROOT
from textcls_ui.shell import choices, navigation


def test_every_button_takes_in_the_entries_first():
    callbacks = {
        callback
        for path in (APP_ROOT / "textcls_ui").rglob("*.py")
        for callback in re.findall(r"""on_click"?[=:] ?([\w."]+)""", path.read_text(encoding="utf-8"))
    }
    assert callbacks <= {"notices.on_press", "on_press", '"ignore"', '"rerun"'}


def page_with_a_note():
    import streamlit as st

    from textcls_ui.shell import choices, notices, widgets

    choices.start_page()
    widgets.text("Note", "note", "old")
    st.button("Keep", on_click=notices.on_press(lambda: choices.remember("kept", choices.first("note"))))
    st.text(choices.first("kept"))


def test_a_callback_sees_what_was_typed_with_the_press():
    app = AppTest.from_function(page_with_a_note, default_timeout=60).run()
    app.text_input[0].set_value("new")
    assert click(app, "Keep").text[0].value == "new"


def test_a_theme_that_is_renamed_and_dropped_at_once_is_gone(home, tmp_path):
    table = open_table(write_csv(tmp_path / "complaints.csv", [("comment",), *zip(complaints(60)[0])]), Reading())
    pool = Pool(store.create(table, choose(table, Reading(), labelled=False)))
    app = click(visit("Label", pool=pool.path.stem, step="themes"), "Find themes")
    before = PoolThemes.of(pool, ALL).kept
    labelled(app.text_input, "Name").set_value(before[1].name)  # which alone would merge the two
    click(app, "Drop it")
    assert not app.error
    assert [theme.rows for theme in PoolThemes.of(pool, ALL).kept] == [theme.rows for theme in before[1:]]


def test_a_lessons_link_forgets_the_choices_of_one_model_too(monkeypatch):
    earlier = {"heads:en-reviews/bert": ["0.0"], "stage": ["output"], "lang": ["zh"], "text": ["Mine."]}
    monkeypatch.setattr(choices, "everything", lambda: earlier)
    opened = navigation.as_in_a_new_tab({"model": ["bert"], "label:topics/svm": ["sport"]})
    assert opened == {"heads:en-reviews/bert": [], "stage": [], "model": ["bert"], "label:topics/svm": ["sport"]}
