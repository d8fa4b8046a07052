"""Visiting a page through AppTest, which is quick but is no browser; and things for the pages to show."""

import pandas as pd
from samples import planted
from streamlit.testing.v1 import AppTest

from textcls_core.data.library import Library
from textcls_core.data.splits import complete_split
from textcls_core.runs import run as runs
from textcls_core.runs.status import Status
from textcls_core.system.paths import APP_ROOT
from textcls_ui.shell.navigation import PAGES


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


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.replace("\\", "") == label)


def click(app, label):
    labelled(app.button, label).click()
    return rerun(app)


def finished(job):
    run = runs.create("train", job.model_dump(mode="json"), job.owner)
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
