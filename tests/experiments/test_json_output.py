"""The `--json` of every experiment command on a small seeded case, against a recording.

The models are linear, so that the figures are the same on every machine. After a change that is meant to move them,
record them again with `TEXTCLS_TESTS_RECORD=1 pytest tests/experiments/test_json_output.py`.
"""

import json
import os
from dataclasses import replace
from pathlib import Path

import pytest
from samples import planted, write_csv

from textcls_core.experiments.studies.catalogue import STUDIES, Arm

RECORDED = Path(__file__).with_name("json_output.json")
COMMANDS = [
    "sweep svm a.csv --grid max_length=3,6,50 --seeds 2 --seed 4",
    "sweep svm a.csv --grid min_count=2,1000 --grid train_size=40,999 --seeds 1 --metric macro_f1",
    "sweep svm a.csv --grid c=1,2 --estimate",
    "train svm a.csv --out model --folds 3",
    "compare svm knn nb-svm --data a.csv --seeds 2",
    "compare svm knn --data a.csv --folds 3 --seeds 2 --metric macro_recall",
    "compare svm knn nb-svm --data a.csv --curve --sizes 12,30,all --seeds 2",
    "compare en-reviews/svm knn --data a.csv",
    "compare en-reviews/svm en-reviews/han",
    "study gates --run --corpus a.csv --scale small",
    "study gates",
    "study gates --plan",
]
NOT_REPEATABLE = {"seconds", "models", "device"}
ADDED_SINCE = {"corpus", "preset", "settings"}


def assert_same(found, recorded, where):
    if isinstance(recorded, dict):
        assert list(recorded) == [key for key in found if key in recorded or key not in ADDED_SINCE], where
        for key in recorded.keys() - NOT_REPEATABLE:
            assert_same(found[key], recorded[key], f"{where}: {key}")
    elif isinstance(recorded, list):
        assert len(found) == len(recorded), where
        for number, pair in enumerate(zip(found, recorded, strict=True)):
            assert_same(*pair, f"{where}: {number}")
    else:
        assert found == pytest.approx(recorded, abs=1e-7), where


@pytest.mark.parametrize("command", COMMANDS)
def test_the_json_is_as_recorded(command, textcls, home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts, labels = planted(150)
    labels = [{"good": "positive", "bad": "negative"}[label] for label in labels]
    labels[::7] = labels[::-7]  # wrong labels, so that no model is perfect
    write_csv(tmp_path / "a.csv", [("text", "label"), *zip(texts, labels, strict=True)])
    if "--run" in command:
        arms = {"ReLU": Arm("svm"), "GLU": Arm("knn"), "GTU": Arm("svm", {"max_length": 4}), "GTRU": Arm("nb-svm")}
        monkeypatch.setitem(STUDIES, "gates", replace(STUDIES["gates"], arms=arms))

    found = textcls(*command.split(), "--json").json

    recorded = json.loads(RECORDED.read_text(encoding="utf-8"))
    if os.environ.get("TEXTCLS_TESTS_RECORD"):
        recorded[command] = found
        lines = [f"{json.dumps(name)}: {json.dumps(value)}" for name, value in recorded.items()]
        RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    assert_same(found, recorded[command], command)
