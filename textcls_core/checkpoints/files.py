"""Writing a trained model to a folder, and checking that all of it can be read. Nothing is pickled."""

from pathlib import Path

import numpy as np
import pandas as pd
import torch
from safetensors.torch import save

from textcls_core.checkpoints import header as names
from textcls_core.checkpoints.header import MAX_ROWS, Card, Checkpoint, Header, damaged, read_table
from textcls_core.checkpoints.loading import read_model, read_parts, reading
from textcls_core.checkpoints.predictions import read_predictions
from textcls_core.models.families.own.sample_outputs import sample_outputs
from textcls_core.models.families.own.spec import OwnSpec
from textcls_core.models.trained import TrainedModel
from textcls_core.system.devices import running_on
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message, message_of
from textcls_core.system.storage import file_digest, is_clutter, staged, write_json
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
        if isinstance(trained.spec, OwnSpec):
            of_own_model = {"sample_outputs": sample_outputs(trained.network), "original": trained.spec.original}
            header = header.model_copy(update=of_own_model)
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


def read_seen(checkpoint: Checkpoint) -> SeenTexts | None:
    """None if the checkpoint has no record of them."""
    if not (checkpoint.folder / names.SEEN).is_file():
        return None
    with reading(checkpoint, names.SEEN):
        return SeenTexts(read_table(checkpoint.folder / names.SEEN, ["hash"])["hash"].to_numpy(np.uint64))


def try_out(checkpoint: Checkpoint) -> None:
    """Read all of it and classify a text, so that whatever is wrong with it shows now.

    If its backbone is not on this machine, only what needs none is read.
    """
    if (checkpoint.folder / names.PREDICTIONS).is_file():
        read_predictions(checkpoint)
    read_seen(checkpoint)
    if checkpoint.backbone and not checkpoint.backbone.is_here:
        read_parts(checkpoint)
        return
    trained = read_model(checkpoint, torch.device("cpu"))
    sample = trained.featuriser.encode(trained.read([" ".join([*trained.featuriser.vocabulary.words[:50], "a"])]))
    if not np.isfinite(trained.probabilities(sample)).all():
        raise damaged(checkpoint.name, names.WEIGHTS)
