"""Compare."""

from driving import (
    alerts,
    expect,
    expect_source,
    go,
    open_at,
    pick,
    press,
)
from visiting import click, finished, rerun, save_planted, shown, visit

from benchmarks.live import wait_for
from textcls_core.data.library import Library
from textcls_core.job import Job
from textcls_core.runs import run as runs


def test_compare_trains_the_missing_svm(own_model):
    app = click(visit("Compare", task="mine"), "Train the SVM baseline")
    wait_for(lambda: runs.runs()[-1].has_model)
    assert len(rerun(app).dataframe[0].value) == 2 and "McNemar" in shown(app)


def test_two_corpora_of_one_name_are_never_compared(page):
    save_planted("mine")
    old = finished(Job(model="svm", data="mine"))
    Library().delete("mine")
    save_planted("mine", seed=1)
    finished(Job(model="tfidf-lr", data="mine"))
    open_at(page, "/Compare?task=mine")
    expect(alerts(page)).to_contain_text("This task has one model")
    pick(page, "Task", "another corpus that was named mine")
    go(page, "Evaluate")
    expect_source(page, f"svm-run{old.number}")
    expect(alerts(page)).to_contain_text("not the one that the model was tested on")
    open_at(page, f"/Runs?runs={old.number}")
    press(page, "Run again")
    expect(alerts(page).first).to_contain_text("no longer the one that this run was started on")
