"""Visiting a page through AppTest, which is quick but is no browser; and things for the pages to show."""

import json
import re

import pandas as pd
from samples import planted
from streamlit.testing.v1 import AppTest

from textcls_core.data.library import Library
from textcls_core.data.splits import complete_split
from textcls_core.runs import run as runs
from textcls_core.runs.status import Status
from textcls_core.system.paths import APP_ROOT
from textcls_ui.shell.navigation import PAGES

DOWNLOADS = {}  # the id of a download button's file → its name and what makes it; conftest.py fills this


def rerun(app):
    app.run()
    assert not app.exception, app.exception[0].value
    return app


def visit(page, **query):
    app = AppTest.from_file(APP_ROOT / "app.py", default_timeout=200).switch_page(PAGES[page].script)
    app.query_params.update({"task": "zh-reviews"} | query)
    return rerun(app)


def shown(app):
    kinds = ("html", "markdown", "caption", "info", "warning", "success", "error")
    return " ".join(
        element.proto.body for kind in kinds for element in app.get(kind) if "<style>" not in element.proto.body
    )


def watched(app):
    """The data of each view of training on the page."""
    return [json.loads(one.proto.json) for one in app.get("bidi_component") if one.proto.component_name == "watch"]


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.replace("\\", "") == label)


def click(app, label):
    labelled(app.button, label).click()
    return rerun(app)


def turn_to(app, page):
    """As by the menu: the choices that were made so far come along."""
    app.query_params.clear()
    return rerun(app.switch_page(PAGES[page].script))


def choose(app, label, title):
    """Take the first option of a box that has these words in its title."""
    box = labelled(app.selectbox, label)
    box.set_value(next(option for option in box.options if title in option))
    return rerun(app)


def enter(app, label, value):
    labelled([*app.text_input, *app.text_area, *app.number_input, *app.toggle], label).set_value(value)
    return rerun(app)


def open_tab(app, title):
    next(group for group in app.button_group if title in group.options).set_value(title)
    return rerun(app)


def put_file(app, path):
    app.file_uploader[0].set_value([(path.name, path.read_bytes(), "application/octet-stream")])
    return rerun(app)


def downloaded(app, label, nth=0):
    """The file's name and its bytes."""
    button = [one for one in app.download_button if one.label == label][nth]
    name, make = DOWNLOADS[button.proto.deferred_file_id]
    content = make()
    return name, content.encode() if isinstance(content, str) else content


def source_ids(app):
    """The corpora and the models that are named as having made the results."""
    return set(re.findall('data-id="(.*?)"', shown(app)))


def has_button(app, words):
    return any(words in button.label for button in app.button)


def finished(job):
    run = runs.create("model", job.model_dump(mode="json"), job.owner)
    job.run().save(run.model_folder)
    run.write_status(Status(state="finished"))
    return run


def save_planted(name, seed=0, owner="", label=str, count=160):
    """A saved corpus. One label in nine is wrong, so that a model has mistakes to show."""
    texts, labels = planted(count, seed=seed)
    labels = [label("odd" if number % 9 == 0 else one) for number, one in enumerate(labels)]
    rows = complete_split(pd.DataFrame({"text": texts, "label": labels, "split": "train"}))
    Library(owner).save(name, rows)
    return rows
