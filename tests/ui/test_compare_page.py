"""Compare."""

from visiting import choose, click, finished, rerun, save_planted, shown, source_ids, turn_to, visit

from textcls_core.data.library import Library
from textcls_core.job import Job


def test_compare_trains_the_missing_svm(own_model, runs_at_once):
    app = click(visit("Compare", task="mine"), "Train the SVM baseline")
    assert len(rerun(app).dataframe[0].value) == 2 and "McNemar" in shown(app)


def test_two_corpora_of_one_name_are_never_compared(home):
    save_planted("mine")
    old = finished(Job(model="svm", data="mine"))
    Library().delete("mine")
    save_planted("mine", seed=1)
    finished(Job(model="tfidf-lr", data="mine"))
    app = visit("Compare", task="mine")
    assert "This task has one model" in shown(app)
    turn_to(choose(app, "Task", "another corpus that was named mine"), "Evaluate")
    assert f"svm-run{old.number}" in source_ids(app) and "not the one that the model was tested on" in shown(app)
    app = click(visit("Runs", runs=str(old.number)), "Run again with changes")
    assert "no longer the one that this run was started on" in shown(app)
