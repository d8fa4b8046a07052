"""Writes the fixture of a new format version: `python tests/formats/make.py VERSION MODEL…`.

Name the models that the version adds or changes. Never rewrite an old fixture.
"""

import os
import shutil
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
os.environ["HF_HUB_CACHE"] = str(Path(__file__).parent / sys.argv[1] / "hub")

import backbones
import pandas as pd
from samples import planted, tiny_options

from textcls_core.data.library import Library
from textcls_core.data.splits import complete_split
from textcls_core.job import Job
from textcls_core.models.registry import MODELS
from textcls_core.runs import run as runs
from textcls_core.runs.status import Status
from textcls_core.system.storage import write_json

home = Path(__file__).parent / sys.argv[1]
home.mkdir()
os.environ["TEXTCLS_HOME"] = str(home)
texts, labels = planted(40)
Library().save("planted", complete_split(pd.DataFrame({"text": texts, "label": labels, "split": "train"})))
cached = home / "hub" / "models--tiny--bert"
backbones.build(cached / "snapshots" / backbones.COMMIT, "en")
(cached / "refs").mkdir()
(cached / "refs" / "main").write_text(backbones.COMMIT, encoding="utf-8")
expected = {}
for name in sys.argv[2:]:
    narrow = {key: 4 for key in ("embedding_size", "hidden_size", "filters") if key in tiny_options(name)}
    if "backbone" in MODELS[name].offered:
        narrow["backbone"] = "tiny/bert"
    job = Job(model=name, data="planted", preset="quick", options=tiny_options(name, **narrow), device="cpu")
    run, model = runs.create("model", job.model_dump(mode="json")), job.run()
    model.save(run.model_folder)
    run.write_status(Status(state="finished", history=model.header_.history))
    expected[name] = model.predict_proba(job.corpus().test.text).round(6).tolist()
write_json(home / "expected.json", expected, indent=None)
shutil.rmtree(home / "cache")
for lock in home.rglob("*.lock"):
    lock.unlink()
