"""What all experiments share: the paired difference, the choice of metric, and `--out`."""

import csv
import shlex
import xml.etree.ElementTree as ET

import numpy as np
import pandas as pd
import pytest
from samples import LONG, as_long, planted_csv
from sklearn.metrics import f1_score

from textcls_core import TextClsError, compare
from textcls_core.evaluation.evaluation import Evaluation
from textcls_core.evaluation.side_by_side import ModelAnswers
from textcls_core.experiments import table as tables
from textcls_core.experiments.plan import comparison
from textcls_core.experiments.table import Table
from textcls_core.job import Job

COMMANDS = {
    "compare": "compare svm knn --data a.csv --seeds 2",
    "folds": "compare svm knn --data a.csv --folds 3",
    "curve": "compare svm knn --data a.csv --curve --sizes 10,20 --seeds 2",
    "sweep": "sweep svm a.csv --grid max_length=3,50 --seeds 2",
    "study": "study gates",
}


def answers(name, true, by_seed):
    rows = pd.DataFrame({"text_hash": [f"{n}." for n in range(len(true))], "label": true.astype(str), "confidence": 1})
    return ModelAnswers(name, [Evaluation(["0", "1"], rows.assign(predicted=one.astype(str))) for one in by_seed], 0, 0)


def simulated(random, seed_luck, texts=300, seeds=4):
    """Two models that are equally good. Each finds its own texts hard, and each seed has its own skill."""
    true = random.integers(0, 2, texts)

    def model(name):
        hardness = random.normal(size=texts)
        wrong = [hardness + random.normal(0, 0.5, texts) > 1 + random.normal(0, seed_luck) for _ in range(seeds)]
        return answers(name, true, [true ^ some for some in wrong])

    return [model("a"), model("b")]


@pytest.mark.parametrize("seed_luck", [as_long(0), 0.3])
def test_the_interval_of_a_difference_covers_the_truth(seed_luck):
    random = np.random.default_rng(0)
    rows = [Table.of_answers(simulated(random, seed_luck), "", {}, "macro_f1").rows[1] for _ in range(40)]
    intervals = [row.difference_interval for row in rows]
    assert sum(low < 0 < high for low, high in intervals) >= 35
    assert np.mean([high - low for low, high in intervals]) < 0.12 + seed_luck


def test_the_metric_is_scikit_learns():
    entries = simulated(np.random.default_rng(1), 0.3)
    scores = [[f1_score(one.rows.label, one.rows.predicted, average="macro") for one in e.evaluations] for e in entries]
    second = Table.of_answers(entries, "", {}, "macro_f1").rows[1]
    assert (second.score, second.sd) == pytest.approx((np.mean(scores[1]), np.std(scores[1], ddof=1)))
    assert second.difference == pytest.approx(np.mean(scores[1]) - np.mean(scores[0]))


def test_cross_validation_scores_every_text(home, tmp_path):
    table = compare(["svm", "knn"], planted_csv(tmp_path / "a.csv"), folds=4, seeds=2)
    assert table.texts.tolist() == [160, 160] and table.seeds.tolist() == [2, 2]
    assert table.difference[1] == pytest.approx(table.accuracy[1] - table.accuracy[0])


@pytest.mark.parametrize("kind", COMMANDS)
def test_each_experiment_writes_a_table_and_a_chart(kind, textcls, home, tmp_path, monkeypatch):
    command = COMMANDS[kind]
    monkeypatch.chdir(tmp_path)
    planted_csv(tmp_path / "a.csv")

    def written(name):
        result = textcls(*command.split(), "--metric", "macro_f1", "--out", name)
        assert result.code == 0, result.err
        return (tmp_path / name).read_bytes()

    rows = list(csv.DictReader(written("t.csv").decode("utf-8-sig").splitlines()))
    assert any(float(row["difference_low"]) < float(row["difference_high"]) for row in rows if row["difference"])
    latex = written("t.tex").decode()
    assert r"$\pm$" in latex and "seeds" in latex
    assert ET.fromstring(written("c.svg")).tag.endswith("svg")
    if kind != "compare" and not LONG:  # the rest is code that they share
        return
    assert written("c.png")[1:4] == b"PNG" and written("c.pdf").startswith(b"%PDF")
    assert all(written(name) for name in ("t.csv", "t.tex", "c.svg", "c.png", "c.pdf"))  # each replaces its own
    (tmp_path / "essay.pdf").write_bytes(b"%PDF my essay")
    assert "not replaced" in textcls(*command.split(), "--out", "essay.pdf").refusal
    assert "macro_f1" in textcls(*command.split(), "--metric", "f2", "--out", "t.csv").refusal


def test_a_sweep_is_paired_on_validation(textcls, home, tmp_path):
    data = planted_csv(tmp_path / "a.csv")
    short, long = textcls("sweep", "svm", data, "--grid", "max_length=3,50", "--seeds", 1, "--json").json
    assert long["best"] and long["difference"] == 0
    assert short["difference"] == pytest.approx(short["validation_accuracy"] - long["validation_accuracy"])
    assert short["difference_low"] < short["difference"] < short["difference_high"]


@pytest.mark.parametrize(("validation_size", "texts"), [(0, 40), (30, 30)])
def test_any_two_jobs_are_paired_on_the_validation_texts_that_they_share(home, tmp_path, validation_size, texts):
    data = str(planted_csv(tmp_path / "a.csv", 400))
    weak = Job(model="svm", data=data, options={"max_length": 2, "validation_size": validation_size})
    plan = comparison({"weak": weak, "strong": Job(model="nb-svm", data=data, preset="quick")}, 3, on_validation=True)
    table = tables.run(plan, weak.corpus())
    first, second = table.rows
    assert (second.score, second.finished, second.texts) == (1, 3, texts)
    assert 0 < second.difference_interval[0] < second.difference == pytest.approx(1 - first.score)
    assert table.verdicts()[0].startswith(f"strong is better than weak, by {100 * second.difference:.1f} points")
    assert Table.model_validate_json(table.model_dump_json()) == table


def test_jobs_of_two_corpora_are_not_compared():
    with pytest.raises(TextClsError, match="only on one corpus"):
        comparison({name: Job(model="svm", data=name) for name in ("r8", "mr")}).check()


def test_a_plans_command_gives_the_plans_table(textcls, home, tmp_path):
    data = str(planted_csv(tmp_path / "a.csv"))
    jobs = {str(length): Job(model="svm", data=data, options={"max_length": length}, seed=3) for length in (2, 4)}
    plan = comparison(jobs, 2, "macro_f1", folds=3)
    rows = tables.run(plan, plan.job.corpus()).rows
    printed = textcls(*shlex.split(plan.command())[1:], "--json").json
    assert [(row["macro_f1"], row["difference"]) for row in printed] == [
        pytest.approx((row.score, row.difference)) for row in rows
    ]
