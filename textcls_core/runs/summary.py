"""A user's runs, of every kind, described and set side by side."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pandas as pd

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.checkpoints.listing import of_run
from textcls_core.checkpoints.run_folder import Manifest
from textcls_core.checkpoints.size import whole_size
from textcls_core.checkpoints.tasks import digest_of_predictions, digest_of_test_split
from textcls_core.data.corpus import named_corpus
from textcls_core.data.library import Library
from textcls_core.evaluation.evaluation import stored_scores
from textcls_core.experiments.learning_curves import LearningCurve
from textcls_core.experiments.studies.plan import StudyPlan
from textcls_core.job import Job
from textcls_core.models.registry import model_spec
from textcls_core.runs.recipe import job_of
from textcls_core.runs.run import Run
from textcls_core.runs.status import Status
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import message_of
from textcls_core.system.progress import Epoch


@dataclass(frozen=True)
class RunSummary:
    """A run as it was at one moment."""

    run: Run
    manifest: Manifest
    status: Status
    checkpoint: Checkpoint | None

    @classmethod
    def of(cls, run: Run) -> "RunSummary":
        manifest, status, checkpoint = run.manifest, run.status(), None
        try:
            checkpoint = of_run(run) if run.has_model else None
        except TextClsError as error:
            status = status.model_copy(update={"state": "failed", "error": message_of(error)})
        return cls(run, manifest, status, checkpoint)

    @property
    def job(self) -> Job:
        """What was trained. For a study, which trains many models, `model` is the study's name."""
        kind, stored = self.manifest.kind, self.manifest.job
        if kind == "study":
            study = StudyPlan.model_validate(stored)
            return Job(model=study.name, data=study.data, preset=study.budget.preset)
        if kind == "learning-curve":
            jobs = LearningCurve.model_validate(stored).jobs
            return jobs[0].model_copy(update={"model": ", ".join(job.model for job in jobs)})
        if kind == "import" and self.checkpoint:
            header, card = self.checkpoint.header, self.checkpoint.card
            corpus = {"data": card.corpus or "", "fingerprint": card.fingerprint}
            return Job(model=header.model, preset=header.preset, options=header.changes, seed=header.seed, **corpus)  # type: ignore[arg-type]
        return Job.model_validate({"model": "", "data": ""} | stored.get("job", stored))

    @property
    def recipe(self) -> Job | None:
        """The job that trains its model again. None for an import that does not say how it was trained."""
        if self.manifest.kind != "import":
            return self.job
        return job_of(self.checkpoint) if self.checkpoint else None

    @property
    def name(self) -> str:
        return f"#{self.run.number} {self.manifest.title or self.job.model}"

    @property
    def changes(self) -> dict[str, Any]:
        """Where it departs from its preset. A sweep's values are joined, as in `3 | 5 | 7`."""
        grid = {name: " | ".join(map(str, values)) for name, values in self.manifest.job.get("grid", {}).items()}
        options = self.checkpoint.changes if self.checkpoint and not self.status.active else self.job.options
        return options | grid | self._distillation

    @property
    def unfinished(self) -> str:
        return self.checkpoint.unfinished if self.checkpoint else ""

    @property
    def _distillation(self) -> dict[str, str]:
        return (self.recipe or self.job).model_dump(include={"teacher", "unlabelled"}, exclude_defaults=True)

    @property
    def history(self) -> list[Epoch]:
        return self.checkpoint.header.history if self.checkpoint and not self.status.active else self.status.history

    def corpus_was_replaced(self, owner: str) -> bool:
        """Whether the name of its corpus now means other texts, for this owner."""
        library, job = Library(owner), self.job
        if job.data not in library:
            return False
        if job.fingerprint:
            return job.fingerprint != named_corpus(job.data, owner).fingerprint
        tested_on = digest_of_predictions(self.checkpoint) if self.checkpoint else ""
        return tested_on not in ("", digest_of_test_split(library.rows(job.data)))

    def settings(self) -> dict[str, Any]:
        """Every setting, whether the user chose it or the preset did."""
        job, options = self.job, self.job.options
        with suppress(TextClsError):
            values = self.checkpoint.header.options if self.checkpoint else job.resolved().model_dump()
            options = {name: values[name] for name in model_spec(job.model).settable if name in values}
        if self.unfinished and "epochs" in options:
            options["epochs"] = f"{len(self.history)}/{options['epochs']}"
        basics = {"corpus": job.data, "model": job.model, "preset": job.preset, "seed": job.seed}
        basics["refit"] = job.refit or bool(self.checkpoint and self.checkpoint.card.refit)
        return basics | self._distillation | options


def summaries(runs: Iterable[Run]) -> dict[str, RunSummary]:
    """By number, the newest first. A run that is deleted meanwhile is left out."""
    found = {}
    for run in sorted(runs, key=lambda run: -run.number):
        with suppress(TextClsError):
            found[str(run.number)] = RunSummary.of(run)
    return found


def overview(runs: Iterable[RunSummary]) -> pd.DataFrame:
    rows = []
    for summary in runs:
        job, manifest = summary.job, summary.manifest
        row = {"run": summary.run.number, "name": manifest.title, "owner": manifest.owner, "kind": manifest.kind}
        row |= {"state": summary.status.state, "corpus": job.data, "model": job.model, "preset": job.preset}
        row |= {"changes": summary.changes, "seed": job.seed}
        row |= dict.fromkeys(("validation", "test", "parameters", "seconds"))
        if summary.checkpoint:
            card, test = summary.checkpoint.card, stored_scores(summary.checkpoint)
            row |= {
                "validation": card.validation and card.validation.accuracy,
                "test": test and test.accuracy,
            }
            row |= {"parameters": whole_size(summary.checkpoint).parameters, "seconds": round(card.seconds)}
        rows.append(row)
    return pd.DataFrame(rows)


def differences(runs: Sequence[RunSummary]) -> pd.DataFrame:
    """The settings in which the runs differ: a row for each, a column for each run."""
    columns = {run.name: {name: str(value) for name, value in run.settings().items()} for run in runs}
    table = pd.DataFrame(columns).fillna("")
    return table[table.nunique(axis=1) > 1]
