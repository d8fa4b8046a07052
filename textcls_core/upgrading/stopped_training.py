"""Going on with a training that an earlier release stopped: its saved state is written again in today's form.

Such a state has no vocabulary, and its word ids are those of the tokens that its release found in the texts.
"""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from textcls_core import upgrading
from textcls_core.checkpoints.header import Checkpoint
from textcls_core.checkpoints.loading import read_parts
from textcls_core.data.corpus import Corpus
from textcls_core.models.base.options import Options
from textcls_core.models.registry import model_spec
from textcls_core.system.derived import read_arrays, read_unchecked
from textcls_core.system.errors import TextClsError
from textcls_core.training.examples import Selection
from textcls_core.training.resuming import MATCHED, ResumeFile, history_in
from textcls_core.training.trainer import Trainer

_UNUSABLE = (OSError, KeyError, TypeError, ValueError)  # training then warns that it starts from the first epoch


def upgrade_by_checkpoint(folder: Path, resume: Path, model: str, options: Options, seed: int, corpus: Corpus) -> None:
    """If the folder holds this training as an earlier release stopped it, write the state that it goes on from."""
    with suppress(TextClsError, *_UNUSABLE):  # there may be no such model
        stopped = Checkpoint.at(folder)
        header = stopped.header
        card = stopped.card
        compared = set(model_spec(model).settable) - {"backbone", "revision"}  # training pins those two
        has_these_options = options.model_dump(include=compared).items() <= header.options.items()
        is_this_job = (header.model, header.seed) == (model, seed) and has_these_options
        is_this_corpus = card.fingerprint == corpus.fingerprint if card.fingerprint else card.corpus == corpus.name
        if not (is_this_job and is_this_corpus and card.stopped and header.history):
            return
        _, featuriser, weights = read_parts(stopped)
        file = ResumeFile(resume, MATCHED, featuriser.vocabulary)
        if not resume.is_file() and upgrading.kept_no_state_on_a_stop(header.format):
            arrays = {f"{part}/{name}": one.numpy() for part in ("network", "best") for name, one in weights.items()}
            file.write(arrays, header.history)  # training goes on from these weights, with a fresh optimiser
        elif upgrading.is_before_0_3(header.digests) and (found := read_unchecked(resume)):
            arrays, metadata = found
            history = history_in(metadata)
            # A history holds each epoch's time to the millisecond, so no other training has the same one.
            if upgrading.is_earlier_state(metadata) and history[: len(header.history)] == header.history:
                file.write(arrays, history)


def upgrade_by_signature(trainer: Trainer, resume: Path, seed: int) -> None:
    """Upgrade the file if an earlier release signed it for this training, or if it is from before signatures."""
    found = read_unchecked(resume)
    if not found or not upgrading.is_earlier_state(found[1]):
        return
    arrays, metadata = found
    as_then = {"0.2": replace(trainer, selection=_as_read_before_0_3(trainer.selection)), "0.3": trainer}
    for release, earlier in as_then.items():
        # The signature covers the token ids, so those are made again as that release made them.
        featuriser, train = earlier.learn_vocabulary()
        validation = earlier.encode(featuriser, earlier.selection.validation.texts)
        splits = (trainer.training_examples(train), trainer.validation_examples(validation))
        examples = b"".join(split.texts.as_bytes() + split.targets.tobytes() for split in splits)
        options = trainer.options.model_dump()
        origins = upgrading.state_origins(release, trainer.spec.name, trainer.plugin, options, seed, examples)
        if upgrading.is_unchecked_state(metadata) or any(read_arrays(resume, origin) for origin in origins):
            with suppress(*_UNUSABLE):
                ResumeFile(resume, trainer.origin(seed), featuriser.vocabulary).write(arrays, history_in(metadata))
                return


def _as_read_before_0_3(selection: Selection) -> Selection:
    respell = upgrading.as_read_before_0_3
    return replace(
        selection,
        train=replace(selection.train, texts=respell(selection.train.texts)),
        validation=replace(selection.validation, texts=respell(selection.validation.texts)),
        unlabelled=respell(selection.unlabelled),
    )
