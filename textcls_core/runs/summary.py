"""A user's runs, described and set side by side."""

import re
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
from textcls_core.experiments.plan import Plan
from textcls_core.experiments.table import Table
from textcls_core.job import Job, command_line
from textcls_core.models.registry import MODELS, model_spec
from textcls_core.runs.run import Run
from textcls_core.runs.status import Status
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message, message_of
from textcls_core.system.progress import Epoch
from textcls_core.system.storage import read_json
from textcls_core.upgrading.experiments import read_plan, read_table

_FLAGS_IN_THE_HEADER = {"--out", "--preset", "--set", "--seed", "--device", "--refit"}


@dataclass(frozen=True)
class RunSummary:
    """A run as it was at one moment."""

    run: Run
    manifest: Manifest
    status: Status
    checkpoint: Checkpoint | None
    plan: Plan | None  # None unless it is an experiment

    @classmethod
    def of(cls, run: Run) -> "RunSummary":
        manifest = run.manifest
        status = run.status()
        try:
            plan = read_plan(manifest.job) if manifest.kind == "experiment" else None
        except (ValueError, LookupError, TypeError) as error:
            raise run.damaged() from error
        checkpoint = None
        try:
            checkpoint = of_run(run) if run.has_model else None
        except TextClsError as error:
            status = status.model_copy(update={"state": "failed", "error": message_of(error)})
        return cls(run, manifest, status, checkpoint, plan)

    def table(self) -> Table | None:
        """Read an experiment's result. It has none until it has finished."""
        try:
            return read_table(read_json(self.run.result_file), self.plan) if self.plan else None
        except FileNotFoundError:
            return None
        except (ValueError, LookupError, TypeError) as error:
            raise TextClsError(Message("The result of run {number} is damaged.", number=self.run.number)) from error

    @property
    def job(self) -> Job:
        """What was trained. For an experiment, it is the first arm's job."""
        if self.plan:
            return self.plan.job
        if self.manifest.imported and self.checkpoint:
            header = self.checkpoint.header
            card = self.checkpoint.card
            return Job(
                model=header.model,
                data=card.corpus or "",
                preset=header.preset,
                options=header.changes,
                seed=header.seed,
                fingerprint=card.fingerprint,
            )
        return Job.model_validate({"model": "", "data": ""} | self.manifest.job)

    @property
    def recipe(self) -> Job | None:
        """The job that trains its model again. None for an import that does not say how it was trained."""
        if not self.manifest.imported:
            return self.job
        return job_of(self.checkpoint) if self.checkpoint else None

    @property
    def models(self) -> list[str]:
        """The models that it trains. A study trains many, so its own name stands for them."""
        if not self.plan:
            return [self.job.model]
        if self.plan.study:
            return [self.plan.study]
        return list(dict.fromkeys(arm.job.model for arm in self.plan.arms))

    @property
    def name(self) -> str:
        return f"#{self.run.number} {self.manifest.title or ', '.join(self.models)}"

    @property
    def kind_title(self) -> Message:
        if self.plan:
            return self.plan.title
        return Message("import") if self.manifest.imported else Message("training")

    @property
    def changes(self) -> dict[str, Any]:
        """Where it departs from its preset. A sweep's values are joined, as in `3 | 5 | 7`."""
        if not self.plan:
            options = self.checkpoint.changes if self.checkpoint and not self.status.active else self.job.options
            return options | self._distillation
        if self.plan.study:
            return {}
        arms = self.plan.arms
        shared = {
            name: value
            for name, value in self.job.options.items()
            if all(arm.job.options.get(name) == value for arm in arms)
        }
        return shared | {name: " | ".join(map(str, values)) for name, values in self.plan.grid.items()}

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
        library = Library(owner)
        job = self.job
        if job.data not in library:
            return False
        if job.fingerprint:
            return job.fingerprint != named_corpus(job.data, owner).fingerprint
        tested_on = digest_of_predictions(self.checkpoint) if self.checkpoint else ""
        return tested_on not in ("", digest_of_test_split(library.rows(job.data)))

    def settings(self) -> dict[str, Any]:
        """Return every setting, whether the user chose it or the preset did."""
        job = self.job
        options = job.options
        with suppress(TextClsError):
            values = self.checkpoint.header.options if self.checkpoint else job.resolved().model_dump()
            options = {name: values[name] for name in model_spec(job.model).settable if name in values}
        if self.unfinished and "epochs" in options:
            options["epochs"] = f"{len(self.history)}/{options['epochs']}"
        basics = {"corpus": job.data, "model": job.model, "preset": job.preset, "seed": job.seed}
        basics["refit"] = job.refit or bool(self.checkpoint and self.checkpoint.card.refit)
        return basics | self._distillation | options


def job_of(checkpoint: Checkpoint) -> Job | None:
    """Return the job that trained a checkpoint, or None if the checkpoint does not say all of it."""
    header = checkpoint.header
    card = checkpoint.card
    with suppress(ValueError):  # the card has no job, or a damaged one
        job = Job.model_validate(card.job)
        if job.model in MODELS:
            job.resolved()
        return job
    flags = set(re.findall(r"--[a-z-]+", card.command))
    is_named_corpus = card.command.startswith(command_line("textcls", "train", header.model, card.corpus, "--out"))
    if not card.corpus or not is_named_corpus or not flags <= _FLAGS_IN_THE_HEADER:
        return None
    values = dict(header.options)
    if card.refit:  # the header then has the refit's values for these, and the history of the first training
        for name in ("epochs", "train_size", "train_tokens"):
            values.pop(name, None)
        if header.history and not values.get("patience"):
            values["epochs"] = len(header.history)
    return Job(
        model=header.model,
        data=card.corpus,
        preset=header.preset,
        options=header.changes,
        preset_values=values,
        seed=header.seed,
        refit=card.refit,
        fingerprint=card.fingerprint,
    )


def summaries(runs: Iterable[Run]) -> dict[str, RunSummary]:
    """Return them by number, the newest first. A run that is deleted meanwhile is left out."""
    found = {}
    for run in sorted(runs, key=lambda run: -run.number):
        with suppress(TextClsError):
            found[str(run.number)] = RunSummary.of(run)
    return found


def overview(runs: Iterable[RunSummary]) -> pd.DataFrame:
    rows = []
    for summary in runs:
        job = summary.job
        checkpoint = summary.checkpoint
        validation = checkpoint.card.validation if checkpoint else None
        test = stored_scores(checkpoint) if checkpoint else None
        rows.append(
            {
                "run": summary.run.number,
                "name": summary.manifest.title,
                "owner": summary.manifest.owner,
                "state": summary.status.state,
                "corpus": job.data,
                "preset": job.preset,
                "changes": summary.changes,
                "seed": job.seed,
                "validation": validation.accuracy if validation else None,
                "test": test.accuracy if test else None,
                "parameters": whole_size(checkpoint).parameters if checkpoint else None,
                "seconds": round(checkpoint.card.seconds) if checkpoint else None,
            }
        )
    return pd.DataFrame(rows)


def differences(runs: Sequence[RunSummary]) -> pd.DataFrame:
    """Return the settings in which the runs differ, with a row for each setting and a column for each run."""
    columns = {run.name: {name: str(value) for name, value in run.settings().items()} for run in runs}
    table = pd.DataFrame(columns).fillna("")
    return table[table.nunique(axis=1) > 1]
