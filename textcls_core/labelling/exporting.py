"""What can be taken out of a pool: its spreadsheet with labels, a corpus, and the makings of a report."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from textcls_core.data.multi_label import as_matrix
from textcls_core.data.reading.table import distinct_names
from textcls_core.data.splits import complete_split
from textcls_core.labelling.checked import Checked
from textcls_core.labelling.guessing import Guesser, held_out_probabilities
from textcls_core.labelling.learner import Learner
from textcls_core.labelling.pool import Labels, Pool
from textcls_core.labelling.report import Classified
from textcls_core.labelling.shares import Rows
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import ProgressCallback, silent

TOO_FEW = Message("Label some texts of at least two classes first.")


def labelled_rows(learner: Learner, report: ProgressCallback = silent) -> Iterator[list[Any]]:
    """The header, and then each row's own cells, its label, and whether that is given or predicted."""
    pool, labels = learner.pool, learner.pool.labels()
    rows, guesses = pool.labelled_rows(), {}
    if guesser := learner.guesser(tuple(labels.training.items())):
        rest = sorted({text for _, text, label in rows if text is not None and not label})
        guesses = dict(zip(rest, guesser.guesses([pool.texts[text] for text in rest], report), strict=True))
    checked = {text for text, _ in labels.checked}
    yield distinct_names([*pool.columns, "label", "label_source", "check_sample"])
    for cells, text, label in rows:
        guess = None if text is None else guesses.get(text)
        source = "given" if label else "predicted" if guess else None
        yield [*cells, label or guess, source, "yes" if text in checked else "no"]


def corpus_rows(pool: Pool, labels: Labels) -> pd.DataFrame:
    """The check sample is its test split, since only that is random."""
    pairs = dict.fromkeys((text, label) for _, text, label in pool.labelled_rows() if text is not None and label)
    rows = [(pool.texts[text], label, "test" if text < pool.first_free else "train") for text, label in pairs]
    if len(set(labels.training.values())) < 2:
        raise TextClsError(TOO_FEW)
    return complete_split(pd.DataFrame(rows, columns=["text", "label", "split"]))


def _probabilities(learner: Learner, labels: Labels, report: ProgressCallback) -> np.ndarray:
    """For each text, from a model that did not train on it."""
    pool, classes = learner.pool, list(labels.classes.values())
    training = {pool.texts[text]: label for text, label in labels.training.items()}
    if not (guesser := Guesser.of(learner.model, learner.language, training)):
        raise TextClsError(TOO_FEW)
    probabilities = guesser.probabilities(pool.texts, classes, report)
    probabilities[list(labels.training)] = held_out_probabilities(learner.model, learner.language, training, classes)
    return probabilities


def for_report(
    learner: Learner, labels: Labels, by: str | None, report: ProgressCallback = silent
) -> tuple[Classified, Checked]:
    pool, classes, all_rows = learner.pool, list(labels.classes.values()), learner.pool.labelled_rows()
    rows = [(cells, text, label) for cells, text, label in all_rows if text is not None]
    texts, known = np.array([text for _, text, _ in rows]), np.array([label in classes for _, _, label in rows])
    y = as_matrix(([label] for _, _, label in rows), classes).astype(float)
    p = y.copy() if known.all() else _probabilities(learner, labels, report)[texts]
    chosen = np.eye(len(classes), dtype=bool)[np.where(known[:, None], y, p).argmax(axis=1)]
    y[~known] = np.nan
    by_hand = known & ~np.isin(texts, list(labels.from_file))
    sampled = by_hand & np.isin(texts, [text for text, _ in labels.checked])
    estimated = Rows.of(texts, np.zeros(len(rows)), p, y, sampled, picked=by_hand & ~sampled)

    cells = [cells[pool.columns.index(by)] for cells, _, _ in rows] if by else []
    left_out, row_texts = len(all_rows) - len(rows), [pool.texts[text] for text in texts]
    skipped = Message(
        "Check texts that were skipped: {count:,}. If they differ from the rest, the shares are off.",
        count=labels.checks_skipped,
    )
    classified = Classified(pool.name, learner.model, classes, row_texts, p, chosen, by, cells, left_out)
    return classified, Checked(estimated, (skipped,) * bool(labels.checks_skipped))
