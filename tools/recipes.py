"""Training the shipped checkpoints again. Each one's model.json and card.json are its recipe.

`python -m tools.recipes [NAME]…` trains them into build/checkpoints/, and tests their behaviour. To ship one, copy its
folder into checkpoints/. An interrupted call goes on where it was.
"""

import sys
from pathlib import Path

from textcls_core.checkpoints.header import CARD, Bias, Checked, Checkpoint
from textcls_core.checkpoints.listing import shipped
from textcls_core.classifier import TextClassifier, load
from textcls_core.commands.output import progress, say
from textcls_core.data.corpus import named_corpus
from textcls_core.evaluation.behaviour.checking import IDENTITY_ALONE
from textcls_core.job import Job, train_and_save
from textcls_core.system import paths
from textcls_core.system.progress import ProgressCallback
from textcls_core.system.storage import write_json
from tools.everyday.distillation import teach

BUILT = paths.APP_ROOT / "build" / "checkpoints"
_BIASES = 8  # that a card quotes


def job_of(checkpoint: Checkpoint) -> Job:
    """Return the job that trained it, without any teacher. A later change to a preset does not change that job."""
    header = checkpoint.header
    assert checkpoint.card.corpus
    return Job(
        model=header.model,
        data=checkpoint.card.corpus,
        preset=header.preset,
        preset_values=header.options,
        options=header.changes,
        seed=header.seed,
    )


def train(checkpoint: Checkpoint, folder: Path, on_progress: ProgressCallback) -> TextClassifier:
    job = job_of(checkpoint)
    if checkpoint.card.teacher:
        return teach(job, folder, f"python -m tools.recipes {checkpoint.name}", on_progress)
    return train_and_save(job, job.corpus(on_progress), folder, on_progress)


def record_checks(folder: Path, on_progress: ProgressCallback) -> None:
    """Put the results of the behavioural tests on a checkpoint's card."""
    model = load(folder)
    results = model.check(texts=named_corpus(model.card_.corpus or "").validation["text"], report=on_progress)
    model.card_.checks = [Checked(name=one.name, cases=one.cases, failure_rate=one.failure_rate) for one in results]
    failures = [failure for one in results if one.name == IDENTITY_ALONE for failure in one.failures]
    model.card_.biases = [
        Bias(text=one.text, label=one.predicted, confidence=round(one.confidence, 3)) for one in failures[:_BIASES]
    ]
    write_json(folder / CARD, model.card_.model_dump())


def main(names: list[str]) -> None:
    recipes = {checkpoint.name: checkpoint for checkpoint in shipped()}
    if unknown := [name for name in names if name not in recipes]:
        sys.exit(f"There is no shipped checkpoint {unknown[0]!r}. Choose from: {', '.join(recipes)}.")
    for name in names or recipes:
        folder = BUILT / name
        with progress() as on_progress:
            if not folder.is_dir() or Checkpoint.at(folder).card.stopped:
                train(recipes[name], folder, on_progress)
            if not Checkpoint.at(folder).card.checks:
                record_checks(folder, on_progress)
        now = Checkpoint.at(folder).card.validation
        before = recipes[name].card.validation
        assert now and before
        say(f"{name}: validation accuracy {now.accuracy:.2%}, and {before.accuracy:.2%} as shipped. Saved in {folder}.")


if __name__ == "__main__":
    main(sys.argv[1:])
