"""Adds the language models and the time of an answer to the shipped result of `today`, and leaves its arms alone.

Run it as `python -m tools.answering`. If it is stopped, it goes on where it was.
"""

from textcls_core.commands.output import progress
from textcls_core.experiments.studies.answering import ASKED
from textcls_core.experiments.studies.results import MEASURED
from textcls_core.experiments.studies.running import answering_of, study_plan
from textcls_core.models.backbones.download import fetch
from textcls_core.system.devices import keep_freed_memory
from textcls_core.system.storage import read_json, write_json

if __name__ == "__main__":
    keep_freed_memory()
    path = MEASURED / "today.json"
    plan = study_plan("today", device="cpu")
    with progress() as on_progress:
        for saved in ASKED:
            fetch(saved, on_progress)
        found = answering_of(plan, plan.job.corpus(on_progress), on_progress)
    write_json(path, read_json(path) | {"answering": found})
