"""Sweeps and cross-validation."""

from pathlib import Path

import pytest
from samples import flags, planted, planted_csv, write_csv

from textcls_core.experiments import trials
from textcls_core.experiments.plan import sweep
from textcls_core.experiments.table import Row, Table, TrialScores, run, so_far
from textcls_core.job import Job
from textcls_core.system.progress import Stopped


@pytest.fixture
def data(home, tmp_path):
    return planted_csv(tmp_path / "data.csv")


def test_a_sweep_chooses_on_validation(textcls, home, tmp_path):
    """The test labels are the wrong way round, so the setting that learns most has the worst test score."""
    opposite = {"good": "bad", "bad": "good"}
    rows = [(text, label, "train") for text, label in zip(*planted(), strict=True)]
    rows += [(text, opposite[label], "test") for text, label in zip(*planted(40, seed=1), strict=True)]
    data = write_csv(tmp_path / "data.csv", [("text", "label", "split"), *rows])
    short, whole, shorter = textcls("sweep", "svm", data, "--grid", "max_length=2,100,1", "--seeds", 1, "--json").json
    assert (whole["validation_accuracy"], whole["accuracy"]) == (1, 0) and min(
        short["accuracy"], shorter["accuracy"]
    ) > 0
    assert [short["best"], whole["best"], shorter["best"]] == [False, True, False]


def test_a_sweep_starts_from_its_seed_and_repeats_nothing(textcls, data, fits):
    command = ["sweep", "svm", data, "--seeds", 2, "--seed", 7, "--grid", "max_length=1,100"]
    cost = textcls(*command, "--estimate", "--json").json
    assert (cost["runs"], cost["to_do"], fits) == (4, 4, [])
    rows = textcls(*command, "--json").json
    planned = [(1, 7), (100, 7), (1, 8), (100, 8)]
    assert [(row["options"]["max_length"], row["seed"]) for row in rows] == planned
    assert [(job.options["max_length"], job.seed) for job in fits] == planned
    assert textcls(*command, "--estimate", "--json").json == {"runs": 4, "to_do": 0, "seconds": 0}
    assert len(textcls(*command, "--grid", "c=1,2", "--set", "min_count=2", "--json").json) == 8
    trained_so_far = len(fits)
    assert "Best on validation: max_length=100, with 100.0%" in textcls(*command).out and len(fits) == trained_so_far
    assert "seed is 4294967296" in textcls(*command, "--seed", 2**32 - 1).refusal


def test_the_estimate_is_the_known_time_of_each_trial_to_do(data):
    job = Job(model="svm", data=str(data))
    planned = sweep(job, {"c": [1.0]}, seeds=4).trials(job.corpus())
    ((first, trial),) = trials.run_trials(planned[:1])
    trials._store(first.key, trial.model_copy(update={"seconds": 5.0}))
    assert trials.estimate(planned) == trials.Cost(trials=4, to_do=3, seconds=15)


def test_a_setting_that_fails_is_recorded_and_the_sweep_goes_on(textcls, data):
    command = ["sweep", "ccnn", data, *flags("ccnn", epochs=1, learning_rate=1, embedding="random"), "--seeds", 1]
    done = textcls(*command, "--grid", "min_count=1000,2", "--grid", "learning_rate=0.01", "--json")
    failed, finished = done.json
    assert "No token occurs 1000 times" in failed["error"] and (failed["validation_accuracy"], failed["best"]) == (
        None,
        False,
    )
    assert finished["error"] is None and finished["best"] and "min_count=1000, learning_rate=0.01 failed" in done.err
    shown = textcls(*command, "--set", "weight_decay=10", "--grid", "learning_rate=1,0.001")
    assert "diverged" in shown.err and "Only learning_rate=0.001 finished" in shown.out
    assert "Every trial failed" in textcls(*command, "--grid", "min_count=999,1000").err


def test_a_stopped_sweep_names_no_best(data):
    job = Job(model="svm", data=str(data))
    corpus = job.corpus()
    plan = sweep(job, {"c": [1.0, 2.0]}, seeds=1)

    def stop_after_one(progress):
        if progress.fraction >= 0.5:
            raise Stopped

    with pytest.raises(Stopped):
        run(plan, corpus, stop_after_one)
    table = so_far(plan, plan.trials(corpus))
    assert [(row.finished, row.score) for row in table.rows] == [(1, 1), (0, None)]
    assert table.best is None and table.verdicts()[0].startswith("1 of 2 trials have ended")


def test_a_setting_that_failed_with_one_seed_is_not_the_best():
    plan = sweep(Job(model="svm", data=""), {"c": [1, 2, 3]}, seeds=2)

    def row(arm, *scores):
        ended = [
            TrialScores(arm=arm, seed=0, validation={"accuracy": one}, error=None if one else "No.") for one in scores
        ]
        return Row.of_trials(arm, None, 2, ended, plan)

    table = Table.of_plan(plan, "", [row("c=1", 0.9, 0), row("c=2", 0.8, 0.7), row("c=3", 0.6, 0.75)])
    assert (table.best.arm, table.best.score, table.is_close) == ("c=2", 0.75, True)
    assert (table.rows[0].finished, table.rows[0].failed, table.rows[0].error) == (1, 1, "No.")


@pytest.mark.parametrize("damage", ["[]", "{}", '{"validation": 3}', "\0\0", "score", "another's"])
def test_a_damaged_trial_is_trained_again(textcls, data, home, fits, damage):
    command = ["sweep", "svm", data, "--grid", "max_length=1,100", "--seeds", 1, "--json"]
    before = textcls(*command).json
    file, other = (home / "trials").iterdir()
    altered = {
        "score": file.read_text().replace('"accuracy": ', '"accuracy": 0, "was": '),
        "another's": other.read_text(),
    }
    file.write_text(altered.get(damage, damage))
    after = textcls(*command).json
    assert len(fits) == 3 and [row | {"seconds": 0} for row in after] == [row | {"seconds": 0} for row in before]


@pytest.mark.long
def test_workers_on_this_machine_need_no_ascii_folder(textcls, data, tmp_path, monkeypatch, fits):
    (tmp_path / "张三").mkdir()
    for variable in ("JOBLIB_TEMP_FOLDER", "TMPDIR", "TEMP"):
        monkeypatch.setenv(variable, str(tmp_path / "张三"))
    command = ["sweep", "svm", data, "--grid", "min_count=2,1000,3", "--seeds", 1, "--jobs", 2, "--json"]
    assert [row["validation_accuracy"] for row in textcls(*command).json] == [1, None, 1] and fits == []


def test_a_sweep_on_a_cluster_that_shares_no_folder(textcls, tmp_path, home, monkeypatch):
    from distributed import LocalCluster

    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path)
    settings = {"host": "127.0.0.1", "dashboard_address": None, "env": {"TEXTCLS_HOME": str(tmp_path / "far")}}
    with LocalCluster(n_workers=1, threads_per_worker=1, local_directory=tmp_path / "dask", **settings) as cluster:
        monkeypatch.chdir(tmp_path / "here")  # the worker cannot see these relative paths
        planted_csv(Path("data.csv"), language="zh")
        Path("words.txt").write_text("房间早餐\n", encoding="utf-8")
        command = [
            "sweep",
            "han",
            "data.csv",
            *flags("han", user_dictionary="words.txt"),
            "--grid",
            "layers=1,2",
            "--seeds",
            1,
            "--device",
            "cpu",
            "--json",
        ]
        far = textcls(*command, "--scheduler", cluster.scheduler_address).json
    assert any((tmp_path / "far" / "cache").iterdir()) and len(list((home / "trials").iterdir())) == 2
    monkeypatch.setenv("TEXTCLS_HOME", str(tmp_path / "other"))
    assert [run | {"seconds": 0} for run in far] == [run | {"seconds": 0} for run in textcls(*command).json]


def test_cross_validation_tests_every_text_once(textcls, data, tmp_path):
    result = textcls("train", "svm", data, "--out", tmp_path / "m", "--folds", 4, "--json").json["cross_validation"]
    assert (result["texts"], len(result["folds"])) == (160, 4) and result["interval"][0] > 0.9


def test_a_sweep_of_sizes_names_only_sizes_that_were_trained_on(textcls, home, tmp_path):
    data = planted_csv(tmp_path / "data.csv", 400)
    rows = textcls("sweep", "svm", data, "--grid", "train_size=250,1000,4000", "--seeds", 1, "--json").json
    assert [(row["options"]["train_size"], row["train_texts"]) for row in rows] == [(250, 250), (280, 280)]
