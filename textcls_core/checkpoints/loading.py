"""From a checkpoint to the model that answers. A first answer waits for this, so it does without pandas."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load

from textcls_core.checkpoints import header as names
from textcls_core.checkpoints.header import Checkpoint, damaged, read_columns
from textcls_core.models.base.featuriser import Featuriser
from textcls_core.models.base.spec import ModelSpec
from textcls_core.models.families.own.sample_outputs import check_sample_outputs
from textcls_core.models.registry import checkpoint_spec
from textcls_core.models.trained import TrainedModel
from textcls_core.system.devices import running_on
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.storage import file_digest
from textcls_core.text.vocabulary import Vocabulary
from textcls_core.training.objectives import MultiLabel, SingleLabel


@contextmanager
def reading(checkpoint: Checkpoint, part: str) -> Iterator[None]:
    try:
        yield
    except TextClsError:
        raise
    except (OSError, ValueError, KeyError, TypeError, OverflowError, RuntimeError, SafetensorError) as error:
        raise damaged(checkpoint.name, part) from error


def read_parts(checkpoint: Checkpoint) -> tuple[ModelSpec, Featuriser, dict[str, torch.Tensor]]:
    header = checkpoint.header
    folder = checkpoint.folder
    spec = checkpoint_spec(header.model, checkpoint.name)
    with reading(checkpoint, names.MODEL):
        options = spec.stored_options(header.options)
        if options.backbone_for(header.language) != checkpoint.backbone:
            raise ValueError("the backbone has no revision")
    if header.is_from_hub:  # nothing was learned here
        return spec, spec.family.featuriser(options, header.language), {}
    for name in names.LEARNED:
        with reading(checkpoint, name):
            if name in header.digests and header.digests[name] != file_digest(folder / name):
                raise ValueError("it is not as it was saved")
    with reading(checkpoint, Message("its vocabulary")):
        words = [str(word) for word in read_columns(folder / names.WORDS, ["word"])["word"].to_pylist()]
        pairs = np.array(read_columns(folder / names.PAIRS, ["key"])["key"].to_pylist(), np.int64)
        vocabulary = Vocabulary(words, pairs)
    with reading(checkpoint, names.WEIGHTS):
        weights = load((folder / names.WEIGHTS).read_bytes())
        if not all(tensor.isfinite().all() for tensor in weights.values()):
            raise ValueError("a weight is not a number")
    return spec, spec.family.featuriser(options, header.language, tuple(header.dictionary), vocabulary), weights


def read_model(checkpoint: Checkpoint, device: torch.device) -> TrainedModel:
    """It downloads nothing: a backbone that is not on this machine is an error."""
    header = checkpoint.header
    spec, featuriser, weights = read_parts(checkpoint)
    if checkpoint.backbone:
        checkpoint.backbone.sound_folder()  # a copy in memory must not hide that its files are gone or changed
    with reading(checkpoint, names.WEIGHTS), torch.random.fork_rng([]):  # building a network draws random numbers
        sizes = replace(featuriser.sizes(len(header.labels)), multi_label=bool(header.thresholds))
        network = spec.build(featuriser.options, sizes)
        network.load_state_dict(weights)
    if header.sample_outputs:
        check_sample_outputs(spec.name, network.eval(), header.sample_outputs)
    with running_on(device):
        network.to(device).eval()
    objective = (MultiLabel if header.thresholds else SingleLabel)(len(header.labels))
    return TrainedModel(
        spec,
        featuriser,
        network,
        header.language,
        list(header.labels),
        objective.probabilities,
        header.temperature,
        header.history,
        header.thresholds,
        header.margin_temperature,
        temperature_is_fitted=checkpoint.card.train_texts > 0,
    )
