"""Train, Runs and Compare say what was really run and compared."""

import re
import shutil
from pathlib import Path

import pytest
from samples import PLANTED
from visiting import click, finished, labelled, rerun, save_planted, shown, visit

from textcls_core.evaluation.behaviour.checking import named_apart
from textcls_core.experiments.plan import cross_validation, sweep
from textcls_core.job import Job
from textcls_core.models.base.option_groups import RETIRED
from textcls_core.runs import queue
from textcls_core.runs import run as runs
from textcls_core.runs.status import Status
from textcls_core.system.messages import Message
from textcls_ui.charts import matrices


@pytest.fixture
def started(home, monkeypatch):
    """The kind and the plan of each run that a page starts. None is really done."""
    found = []

    def start(kind, plan, owner="", sentence=""):
        found.append((kind, plan))
        return stored(kind, plan)

    monkeypatch.setattr(queue, "_start", start)
    monkeypatch.setattr("streamlit.switch_page", lambda *page, **query: None)  # AppTest cannot; `again` does it
    return found


def stored(kind, plan, **status):
    run = runs.create(kind, plan.model_dump(mode="json"))
    run.write_status(Status(state="stopped").model_copy(update=status))
    return run


def again(run, button):
    app = click(visit("Runs", runs=str(run.number)), "Run again with changes")
    app.switch_page("pages/6_Train.py")
    return click(rerun(app), button)


@pytest.mark.parametrize("release", ["763df09", "d6e7ecf"])
def test_run_again_gives_an_old_run_its_own_preset(home, started, release):
    shutil.copytree(Path(__file__).parents[1] / "formats" / "stopped" / release, home)
    old = Job.model_validate(runs.Run(1).manifest.job)
    again(runs.Run(1), "Start training")
    ((_, job),) = started
    todays = old.model_copy(update={"preset_values": {}})
    new, then, now = (one.resolved().model_dump(exclude=set(RETIRED)) for one in (job, old, todays))
    assert new == then
    assert (then != now) == (release == "763df09")  # the preset of d6e7ecf differs only in a deleted option


def test_run_again_keeps_the_kind_of_run(started):
    save_planted("mine")
    job = Job(model="svm", data="mine", preset="quick", options={"c": 3.0}, seed=4)
    again(stored("experiment", cross_validation(job)), "Cross-validate")
    again(stored("experiment", sweep(job, {"bigrams": [100, 200]}, seeds=2)), "Start the sweep")
    again(stored("model", job.model_copy(update={"refit": True})), "Start training")
    (_, folds), (_, swept), (_, one) = started
    assert folds.splits.folds == 5 and (swept.grid, swept.seeds, one.refit) == ({"bigrams": [100, 200]}, 2, True)
    assert all((new.resolved(), new.seed) == (job.resolved(), 4) for new in (folds.job, swept.job, one))


def test_a_sweeps_form_reads_thousands(started):
    save_planted("mine", count=1600)
    app = visit("Train", task="mine", train="svm", mode="sweep")
    labelled(app.text_input, "Values of Training texts").set_value("250, 1,000")
    click(rerun(app), "Start the sweep")
    assert started[0][1].grid == {"train_size": [250, 1000]}


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(("option", "value"), [("kernel_size", 20), ("hidden_size", 31), ("learning_rate", 3)])
def test_an_error_on_train_has_the_forms_names(home, language, option, value):
    save_planted("mine")
    app = visit("Train", task="mine", train="cgga", lang=language)
    box = next(box for box in app.number_input if f"`{option}`" in box.help)
    error = rerun(box.set_value(value) and app).error[0].value
    assert box.label in error and "CGGA" in error and not re.search("cgga|_", error)


def test_a_failed_run_has_the_forms_names_and_the_users_own_words(home):
    save_planted("mine")
    error = Message("Lower learning_rate. {name!r}, {path}", name="svm", path="batch_size=1")
    stored("model", Job(model="svm", data="mine"), state="failed", error=error)
    said = visit("Train", task="mine").error[0].value.replace("\\", "").replace("\u2060", "")
    assert said == "Lower “Learning rate”. 'svm', batch_size=1"


def test_compare_counts_the_backbone_and_the_texts(home):
    app = visit("Compare", model="bert", against="svm")
    table = app.dataframe[0].value.set_index("name")
    assert table.loc["BERT", "bytes"] > 412 and table.loc["BERT", "parameters"] > 10**8
    count = int(re.search(r"the same ([\d,]+) test texts", shown(app))[1].replace(",", ""))
    assert 0.9 * table["texts"].min() < count <= table.loc[["BERT", "SVM"], "texts"].min()


def test_behaviour_tests_the_pair_and_keeps_own_tests_apart(home, monkeypatch):
    save_planted("mine", label={"good": "positive", "bad": "negative", "odd": "negative"}.get)
    names = [f"{model}-run{finished(Job(model=model, data='mine')).number}" for model in ("svm", "nb-svm", "tfidf-lr")]
    drawn, grid = [], matrices.grid
    monkeypatch.setattr(matrices, "grid", lambda *given, **more: drawn.append(given) or grid(*given, **more))
    app = visit("Compare", task="mine", model=names[1], against=names[0], comparison="behaviour", lang="zh")
    assert app.multiselect[0].value == [names[1], names[0]]
    app.text_area[0].set_value(f"[否定]\ntemplate = so {{w}}\nw = {PLANTED['en']['good'][0]}\nexpect = negative")
    rerun(app)
    _, rows, *_ = drawn[-1]
    assert rows[0].startswith("否定") and "否定" in rows[1:] and len(set(rows)) == len(rows)
    assert "否定" in app.expander[0].info[0].value


def test_no_own_test_takes_anothers_place():
    assert list(named_apart({"Negation": [1], "Negation (yours)": [2]}).values()) == [[1], [2]]
