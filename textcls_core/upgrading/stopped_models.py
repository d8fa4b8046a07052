"""Going on with a training that an earlier release stopped, from the checkpoint that it left."""

from contextlib import suppress
from pathlib import Path

from textcls_core import upgrading
from textcls_core.checkpoints.header import Checkpoint
from textcls_core.checkpoints.loading import read_parts
from textcls_core.data.corpus import Corpus
from textcls_core.models.base.options import Options
from textcls_core.models.registry import model_spec
from textcls_core.system.errors import TextClsError
from textcls_core.training import earlier_states


def prepare_resuming(folder: Path, resume: Path, model: str, options: Options, seed: int, corpus: Corpus) -> None:
    """If the folder holds this training as an earlier release stopped it, write the state that it goes on from."""
    with suppress(TextClsError):  # there is no such model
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
        if not resume.is_file() and upgrading.kept_no_state_on_a_stop(header.format):
            earlier_states.make_from_weights(resume, weights, header.history, featuriser.vocabulary)
        elif upgrading.is_before_0_3(header.digests):
            earlier_states.upgrade_by_history(resume, header.history, featuriser.vocabulary)
