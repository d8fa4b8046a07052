"""A checkpoint's answers on its test split."""

import pandas as pd

from textcls_core.checkpoints.header import PREDICTIONS, Checkpoint, damaged, read_table
from textcls_core.data.labelled_rows import MAX_CLASSES
from textcls_core.data.multi_label import unpack
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

COLUMNS = {"text_hash": str, "label": str, "predicted": str, "confidence": float}


def read_predictions(checkpoint: Checkpoint) -> pd.DataFrame:
    if not (checkpoint.folder / PREDICTIONS).is_file():
        raise TextClsError(
            Message("{name} was saved without test predictions. Give it labelled texts to score.", name=checkpoint.name)
        )
    try:
        rows = read_table(checkpoint.folder / PREDICTIONS, list(COLUMNS), ["seen"]).astype(COLUMNS)
        rows["seen"] = rows["seen"].astype(bool) if "seen" in rows else False
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise damaged(checkpoint.name, PREDICTIONS) from error
    known = [str(label) for label in checkpoint.header.labels]
    if rows.isna().any(axis=None) or rows["seen"].all():
        raise damaged(checkpoint.name, PREDICTIONS)
    true, predicted = ({one for label in set(rows[name]) for one in unpack(label)} for name in ("label", "predicted"))
    if not predicted <= set(known) or len(true) > 2 * MAX_CLASSES:
        raise damaged(checkpoint.name, PREDICTIONS)
    return rows
