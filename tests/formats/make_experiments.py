"""Writes the experiments that a release before run format 3 ran in the background, with that release's own code.

    git archive COMMIT textcls_core | tar -x -C OLD
    PYTHONPATH=OLD python tests/formats/make_experiments.py COMMIT

Each experiment is run twice. The run with the odd number finishes, and the next is stopped after its first trial.
Never rewrite an old fixture.
"""

import os
import shutil
import sys
from importlib import import_module
from pathlib import Path

release = sys.argv[1]
sys.path.insert(0, str(Path(__file__).parents[1]))
home = Path(__file__).parent / "experiments" / release
home.mkdir(parents=True)
os.environ["TEXTCLS_HOME"] = str(home)

import pandas as pd  # noqa: E402
from samples import planted  # noqa: E402

from textcls_core.data.library import Library  # noqa: E402
from textcls_core.data.splits import complete_split  # noqa: E402

places = ["runs.run", "runs.worker", "experiments.job"]
if release == "763df09":
    places = ["training.runs", "worker", "experiment"]
runs, worker, jobs = (import_module(f"textcls_core.{place}") for place in places)

texts, labels = planted(80)
labels = ["odd" if number % 7 == 0 else label for number, label in enumerate(labels)]
Library().save("planted", complete_split(pd.DataFrame({"text": texts, "label": labels, "split": "train"})))

svm, knn = (
    jobs.Job(model=model, data="planted", preset="quick", device="cpu").model_dump(mode="json")
    for model in ("svm", "knn")
)
experiments = {
    "sweep": {"job": svm, "grid": {"max_length": [3, 50]}, "seeds": 2},
    "cross-validation": {"job": svm, "folds": 5},
    "study": {"name": "gates", "corpus": "planted", "scale": "small", "device": "cpu"},
}
if release != "763df09":
    experiments["learning-curve"] = {"jobs": [svm, knn], "sizes": [20, 0], "seeds": 2}

report = worker.Reporter.__call__


def stop_after_a_trial(reporter, progress):
    if any(home.glob("trials/*.json")):
        reporter.run.stop()
    report(reporter, progress)


for kind, fields in experiments.items():
    for reporting in (report, stop_after_a_trial):
        shutil.rmtree(home / "trials", ignore_errors=True)
        worker.Reporter.__call__ = reporting
        worker.main(runs.create(kind, fields).folder)
for folder in ("cache", "trials"):
    shutil.rmtree(home / folder, ignore_errors=True)
for file in [*home.rglob("*.lock"), *home.rglob("stop")]:
    file.unlink()
