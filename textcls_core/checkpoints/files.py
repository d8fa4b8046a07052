"""Writing a trained model to a folder and reading it back. Nothing is pickled."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from safetensors import SafetensorError
from safetensors.torch import load, save

from textcls_core.checkpoints import header as names
from textcls_core.checkpoints.header import MAX_ROWS, Card, Checkpoint, Header, damaged, read_table
from textcls_core.checkpoints.predictions import read_predictions
from textcls_core.models.base.featuriser import Featuriser
from textcls_core.models.base.spec import ModelSpec
from textcls_core.models.registry import checkpoint_spec
from textcls_core.models.trained import TrainedModel
from textcls_core.system.devices import running_on
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message, message_of
from textcls_core.system.storage import file_digest, is_clutter, staged, write_json
from textcls_core.text.vocabulary import Vocabulary
from textcls_core.training.objectives import MultiLabel, SingleLabel
from textcls_core.training.seen import SeenTexts


def _is_replaceable(folder: Path) -> bool:
    return folder.is_dir() and all(
        (item.name in names.FILES and not item.is_dir()) or is_clutter(item.name) for item in folder.iterdir()
    )


def check_destination(folder: Path) -> None:
    """Only an earlier checkpoint or an empty folder is ever replaced."""
    if folder.exists() and not _is_replaceable(folder):
        raise TextClsError(
            Message(
                "{folder} exists and holds something other than a checkpoint. Choose a new or empty folder.",
                folder=folder,
            )
        )
    parent = next(parent for parent in folder.resolve().parents if parent.exists())
    if not parent.is_dir():
        raise TextClsError(
            Message(
                "{folder} cannot be made, because {parent} is a file. Choose another folder.",
                folder=folder,
                parent=parent,
            )
        )


def _compact(tensor: torch.Tensor) -> torch.Tensor:
    """Half precision wherever it loses nothing, which `Network.finish` arranges for all the large tensors."""
    tensor = tensor.detach().cpu().contiguous()
    return tensor.half() if tensor.is_floating_point() and tensor.half().float().equal(tensor) else tensor.clone()


def _write_table(path: Path, table: pd.DataFrame) -> None:
    table.to_parquet(path, index=False, compression="zstd", write_page_checksum=True)


def _write_sorted_numbers(path: Path, column: str, numbers: np.ndarray) -> None:
    pd.DataFrame({column: numbers}).to_parquet(
        path, index=False, use_dictionary=False, column_encoding="DELTA_BINARY_PACKED", write_page_checksum=True
    )


def write(
    folder: Path,
    trained: TrainedModel,
    header: Header,
    card: Card,
    predictions: pd.DataFrame | None,
    seen: SeenTexts | None,
) -> None:
    """What was written is loaded and tried before it replaces anything. No text is stored."""
    check_destination(folder)
    vocabulary = trained.featuriser.vocabulary
    with running_on(trained.device):
        weights = {name: _compact(tensor) for name, tensor in trained.network.state_dict().items()}
    try:
        with staged(folder.resolve()) as draft:
            draft.mkdir()
            write_json(draft / names.CARD, card.model_dump())
            (draft / names.WEIGHTS).write_bytes(save(weights))
            _write_table(draft / names.WORDS, pd.DataFrame({"word": vocabulary.words}, dtype=str))
            _write_sorted_numbers(draft / names.PAIRS, "key", vocabulary.pairs)
            digests = {name: file_digest(draft / name) for name in names.LEARNED}
            write_json(draft / names.MODEL, header.model_dump() | {"digests": digests})
            if predictions is not None:
                _write_table(draft / names.PREDICTIONS, predictions.drop(columns="text", errors="ignore"))
            if seen is not None and len(seen.hashes) <= MAX_ROWS:
                _write_sorted_numbers(draft / names.SEEN, "hash", seen.hashes)
            try_out(Checkpoint.at(draft, Message("What was written")))
            check_destination(folder)  # the user may have put something there meanwhile
    except TextClsError as error:
        raise TextClsError(
            Message(
                "The model was not saved, and {folder} is as it was. {cause}", folder=folder, cause=message_of(error)
            )
        ) from error
    except OSError as error:
        raise TextClsError(
            Message("Could not save the model in {folder}: {cause}.", folder=folder, cause=error.strerror or error)
        ) from error


@contextmanager
def _reading(checkpoint: Checkpoint, part: str) -> Iterator[None]:
    try:
        yield
    except TextClsError:
        raise
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        raise damaged(checkpoint.name, part) from error


def _read_parts(checkpoint: Checkpoint) -> tuple[ModelSpec, Featuriser, dict[str, torch.Tensor]]:
    header, folder = checkpoint.header, checkpoint.folder
    spec = checkpoint_spec(header.model, checkpoint.name)
    with _reading(checkpoint, names.MODEL):
        options = spec.stored_options(header.options)
        if options.backbone_for(header.language) != checkpoint.backbone:
            raise ValueError("the backbone has no revision")
    if header.is_from_hub:  # nothing was learned here
        return spec, spec.family.featuriser(options, header.language), {}
    for name in names.LEARNED:
        with _reading(checkpoint, name):
            if name in header.digests and header.digests[name] != file_digest(folder / name):
                raise ValueError("it is not as it was saved")
    with _reading(checkpoint, Message("its vocabulary")):
        words = [str(word) for word in read_table(folder / names.WORDS, ["word"])["word"]]
        pairs = read_table(folder / names.PAIRS, ["key"])["key"].to_numpy(np.int64)
        vocabulary = Vocabulary(words, pairs)
    with _reading(checkpoint, names.WEIGHTS):
        weights = load((folder / names.WEIGHTS).read_bytes())
        if not all(tensor.isfinite().all() for tensor in weights.values()):
            raise ValueError("a weight is not a number")
    return spec, spec.family.featuriser(options, header.language, tuple(header.dictionary), vocabulary), weights


def read(checkpoint: Checkpoint, device: torch.device) -> TrainedModel:
    """It downloads nothing: a backbone that is not on this machine is an error."""
    header = checkpoint.header
    spec, featuriser, weights = _read_parts(checkpoint)
    if checkpoint.backbone:
        checkpoint.backbone.sound_folder()  # a copy in memory must not hide that its files are gone or changed
    with _reading(checkpoint, names.WEIGHTS), torch.random.fork_rng([]):  # building a network draws random numbers
        sizes = replace(featuriser.sizes(len(header.labels)), multi_label=bool(header.thresholds))
        network = spec.build(featuriser.options, sizes)
        network.load_state_dict(weights)
    with running_on(device):
        network.to(device).eval()
    objective = (MultiLabel if header.thresholds else SingleLabel)(len(header.labels))
    fitted = header.temperature, header.history, header.thresholds
    return TrainedModel(
        spec, featuriser, network, header.language, list(header.labels), objective.probabilities, *fitted
    )


def read_seen(checkpoint: Checkpoint) -> SeenTexts | None:
    """None if the checkpoint has no record of them."""
    if not (checkpoint.folder / names.SEEN).is_file():
        return None
    with _reading(checkpoint, names.SEEN):
        return SeenTexts(read_table(checkpoint.folder / names.SEEN, ["hash"])["hash"].to_numpy(np.uint64))


def try_out(checkpoint: Checkpoint) -> None:
    """Read all of it and classify a text, so that whatever is wrong with it shows now.

    If its backbone is not on this machine, only what needs none is read.
    """
    if (checkpoint.folder / names.PREDICTIONS).is_file():
        read_predictions(checkpoint)
    read_seen(checkpoint)
    if checkpoint.backbone and not checkpoint.backbone.is_here:
        _read_parts(checkpoint)
        return
    trained = read(checkpoint, torch.device("cpu"))
    sample = trained.featuriser.encode(trained.read([" ".join([*trained.featuriser.vocabulary.words[:50], "a"])]))
    if not np.isfinite(trained.probabilities(sample)).all():
        raise damaged(checkpoint.name, names.WEIGHTS)
