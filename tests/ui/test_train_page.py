"""Train."""

import re

import pytest
from driving import (
    alerts,
    expect,
    expect_source,
    fill,
    go,
    open_at,
    settle,
)
from samples import as_long, planted, write_csv
from visiting import (
    choose,
    click,
    finished,
    labelled,
    put_file,
    rerun,
    save_planted,
    shown,
    visit,
)

from benchmarks.live import wait_for
from textcls_core.checkpoints import listing
from textcls_core.experiments import table
from textcls_core.experiments.plan import sweep
from textcls_core.job import Job
from textcls_core.models.registry import MODELS
from textcls_core.runs import run as runs
from textcls_core.runs.status import Status
from textcls_core.runs.summary import RunSummary
from textcls_ui.parts import names


def test_every_model_has_a_form_and_a_parameter_count(own_model, tiny_backbones):
    for name, spec in MODELS.items():
        app = visit("Train", task="mine", train=name)
        fields = {
            widget.label.replace("\\", "")
            for kind in ("number_input", "selectbox", "toggle", "text_input", "file_uploader")
            for widget in getattr(app, kind)
        }
        assert {names.OPTIONS[option] for option in spec.offered} <= fields and " will have " in shown(app), name


def test_train_leads_with_validation(own_model):
    app = visit("Train")
    assert [metric.label for metric in app.metric] == ["Validation accuracy", "Validation macro F1"]
    labelled(app.toggle, "Show the test score").set_value(True)
    assert rerun(app).metric[-1].label == "Test accuracy"


def test_a_sweep_and_a_cross_validation_in_the_app(own_model, runs_at_once):
    app = visit("Train", task="mine", train="svm", mode="sweep")
    labelled(app.number_input, "Seed").set_value(7)
    assert "9 trials, of which 0" in shown(rerun(app))
    click(app, "Start the sweep")
    click(visit("Train", task="mine", train="svm"), "Start training")  # so small a corpus is cross-validated
    swept = RunSummary.of(runs.Run(2))
    assert {trial.seed for trial in swept.table().trials} == {7, 8, 9}
    assert "Best on validation" in shown(visit("Train", task="mine", run="2"))
    assert "Each of the 160 texts" in shown(visit("Train", task="mine", run="3"))

    click(visit("Train", task="mine", run="2"), "Train the best setting")
    best = swept.plan.arm(swept.table().best.arm)
    assert (runs.Run(4).manifest.kind, runs.Run(4).manifest.job["options"]) == ("model", best.setting)


def test_any_corpus_can_be_cross_validated(runs_at_once):
    save_planted("mine", count=1200)
    click(visit("Train", task="mine", train="svm", mode="folds"), "Cross-validate")
    assert "Each of the 1,200 texts" in shown(visit("Train", task="mine", run="1"))


@pytest.mark.parametrize(
    "cases", [[("kernel_size", 20, 3)], as_long([("dropout", 0.95, 0.2), ("seed", -1, 4)])], ids=["one", "others"]
)
def test_a_value_out_of_range_is_never_trained_as_another(page, cases):
    save_planted("mine")
    open_at(page, "/Train?task=mine&train=cgga")
    for option, wrong, right in cases:
        page.get_by_role("spinbutton", name=names.OPTIONS[option], exact=True).fill(str(wrong))
        page.get_by_role("button", name="Start training").click()
        expect(alerts(page).filter(has_text=str(wrong))).to_contain_text(re.compile(names.OPTIONS[option], re.I))
        settle(page)
        assert runs.runs() == []
        fill(page, names.OPTIONS[option], right)
    page.get_by_role("spinbutton", name="Layers").fill("2")
    page.get_by_role("button", name="Start training").dblclick(delay=60)
    expect(page.get_by_role("button", name="Classify with it")).to_be_visible()
    (run,) = runs.runs()
    header = listing.of_run(run).header
    trained = header.options | {"seed": header.seed}
    assert trained["layers"] == 2 and all(trained[option] == right for option, _, right in cases)


def test_a_student_is_taught_with_an_uploaded_file_and_run_again(runs_at_once, tmp_path):
    save_planted("mine")
    teacher = listing.of_run(finished(Job(model="svm", data="mine"))).name
    app = choose(visit("Train", task="mine", train="gcn"), "Teacher", "SVM · full · mine")
    put_file(app, write_csv(tmp_path / "more.csv", [["text"], *([text] for text in planted(30, seed=5)[0])]))
    assert "GCN (distilled)" in shown(click(click(app, "Start training"), "Classify with it"))
    run = runs.runs()[-1]
    assert (run.manifest.job["teacher"], listing.of_run(run).card.unlabelled_texts) == (teacher, 30)
    app = click(visit("Runs", runs=str(run.number)), "Run again with changes")
    assert "Using more.parquet." in shown(app).replace("\\", "").replace("\u2060", "")


def test_the_buttons_stop_and_resume_a_run(runs_at_once):
    save_planted("mine")
    run = finished(Job(model="svm", data="mine"))
    with run.alive_lock():
        run.write_status(Status(state="running"))
        app = click(visit("Train", task="mine"), "Stop run 1")
        assert run.stop_asked
        run.write_status(Status(state="stopped"))
    assert "The best epoch so far is kept" in shown(rerun(app))
    click(app, "Resume run 1")
    assert run.status().state == "finished"


@pytest.mark.long
def test_a_stopped_run_is_resumed(page):
    save_planted("mine")
    open_at(page, "/Train?task=mine&train=cgga")
    fill(page, "Epochs", 400)
    page.get_by_text("Advanced").click()
    fill(page, "Patience", 100)
    page.get_by_role("button", name="Start training").click()
    wait_for(lambda: any(run.status().history for run in runs.runs()))
    page.get_by_role("button", name="Stop run").click()
    expect(alerts(page).filter(has_text="The best epoch so far is kept")).to_be_visible()
    (run,) = runs.runs()
    before = len(run.status().history)
    page.get_by_role("button", name="Resume run").click()
    wait_for(lambda: len(run.status().history) > before)
    expect(page.get_by_role("button", name="Stop run")).to_be_visible()


def test_a_press_counts_though_the_run_ends_at_that_moment(page):
    """The worker saves its model before it says that it has finished. A button shown in between was dropped."""
    open_at(page, "/")
    save_planted("mine")
    run = finished(Job(model="svm", data="mine"))
    with run.alive_lock():
        run.write_status(Status(state="running"))
        go(page, "Train")
        expect(page.get_by_role("button", name="Stop run")).to_be_visible()
        assert page.get_by_role("button", name="Classify with it").count() == 0
        run.write_status(Status(state="finished"))
    page.get_by_role("button", name="Classify with it").dblclick()
    expect(page.locator("h1")).to_have_text("Classify")
    expect_source(page, f"svm-run{run.number}")


def test_a_stopped_sweep_names_no_best(home):
    save_planted("mine")
    job = Job(model="svm", data="mine", preset="quick")
    table.run(sweep(job, {"c": [1.0]}, seeds=1), job.corpus())
    run = runs.create("experiment", sweep(job, {"c": [1.0, 2.0]}, seeds=1).model_dump(mode="json"))
    run.write_status(Status(state="stopped"))
    app = visit("Train", task="mine")
    assert "Best" not in shown(app) and app.dataframe[0].value["finished"].tolist() == [1, 0]
