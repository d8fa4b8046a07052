"""The job that trained an imported checkpoint, from which its command, its Python and its form are made."""

import re
from contextlib import suppress

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.job import Job, command_line
from textcls_core.models.registry import MODELS

_FLAGS_IN_THE_HEADER = {"--out", "--preset", "--set", "--seed", "--device", "--refit"}


def job_of(checkpoint: Checkpoint) -> Job | None:
    """None if the checkpoint does not say all that it was trained with."""
    header, card = checkpoint.header, checkpoint.card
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
