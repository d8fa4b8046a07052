"""Writes the runs that one release stopped, with that release's own code.

    git archive COMMIT textcls_core | tar -x -C OLD
    PYTHONPATH=OLD python tests/formats/make_stopped.py COMMIT

Its worker does each run twice: once it is ended in the second epoch, and once it finishes. The second's answers are
what resuming the first must give. Never rewrite an old fixture.
"""

import json
import os
import shutil
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
home = Path(__file__).parent / "stopped" / sys.argv[1]
home.mkdir(parents=True)
os.environ["TEXTCLS_HOME"] = str(home)

import pandas as pd  # noqa: E402
from samples import planted, tiny_options  # noqa: E402

from textcls_core import load  # noqa: E402
from textcls_core.data.library import Library  # noqa: E402
from textcls_core.data.splits import complete_split  # noqa: E402
from textcls_core.models.registry import MODELS  # noqa: E402

IS_FIRST_RELEASE = sys.argv[1] == "763df09"
IS_BEFORE_FORMAT_3 = sys.argv[1] in ("763df09", "d6e7ecf", "d67a044")
places = ["runs.run", "runs.worker", "experiments.job" if IS_BEFORE_FORMAT_3 else "job"]
if IS_FIRST_RELEASE:
    places = ["training.runs", "worker", "experiment"]
runs, worker, jobs = (import_module(f"textcls_core.{place}") for place in places)
import_module("textcls_core.training.loop")._SECONDS_PER_REPORT = -1

texts, labels = planted(40)
# From release 0.3 on, the soft hyphen no longer cuts the word in two, so the vocabulary is another.
escaped = [text.replace("st", "s\xadt").replace(" we ", " w&#101; <br />") for text in texts]
for name, some in {"planted": texts, "escaped": escaped}.items():
    Library().save(name, complete_split(pd.DataFrame({"text": some, "label": labels, "split": "train"})))


def work(job, end=None):
    run = runs.create("train" if IS_BEFORE_FORMAT_3 else "model", job.model_dump(mode="json"))
    draw = worker.Reporter.draw

    def draw_and_stop(reporter, progress):
        draw(reporter, progress)
        if end and progress.history and progress.loss is not None:
            if end == "killed":
                raise KeyboardInterrupt
            run.stop()

    worker.Reporter.draw = draw_and_stop
    with suppress(KeyboardInterrupt):
        worker.main(run.folder)
    worker.Reporter.draw = draw
    return run


expected = {}
for name, data, end in [
    ("cgga", "planted", "stopped"),
    ("textcnn", "escaped", "stopped"),
    ("wca-dcnn", "escaped", "killed"),
    ("han", "planted", "killed"),
    ("gcn-attention", "planted", "stopped"),
    ("transformer", "planted", "killed"),
]:
    if name in MODELS:
        narrow = {key: 4 for key in ("embedding_size", "hidden_size", "filters") if key in tiny_options(name)}
        narrow |= {"layers": 1} if name == "transformer" else {}
        options = tiny_options(name, **narrow, epochs=3)
        job = jobs.Job(model=name, data=data, preset="quick", options=options, device="cpu")
        ended, whole = work(job, end), work(job)
        model = load(whole.model_folder, "cpu")
        words = pd.read_parquet(whole.model_folder / "vocabulary.parquet")["word"].tolist()
        answers = model.predict_proba(texts[:4]).round(5).tolist()
        expected[ended.number] = {"words": words, "answers": answers}
        shutil.rmtree(whole.folder)
(home / "expected.json").write_text(json.dumps(expected) + "\n", encoding="utf-8")
for folder in ("cache", "trials"):
    shutil.rmtree(home / folder, ignore_errors=True)
for file in [*home.rglob("*.lock"), *home.rglob("stop")]:
    file.unlink()
