"""What can be taken out of a pool: its spreadsheet with labels, a corpus, and the makings of a report."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from textcls_core.data.multi_label import readable, unpack
from textcls_core.data.reading.table import distinct_names
from textcls_core.data.splits import complete_split
from textcls_core.labelling.checked import Checked
from textcls_core.labelling.learner import Learner, as_arrays, label_of
from textcls_core.labelling.pool import Labels, Pool
from textcls_core.labelling.report import Classified
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import ProgressCallback, silent

TOO_FEW = Message("Label some texts of at least two classes first.")
_TEST_EVERY = 5


def _has_two_classes(labels: Labels) -> bool:
    return len({one for label in set(labels.known.values()) for one in unpack(label)}) > 1


def guesses(learner: Learner, labels: Labels, report: ProgressCallback = silent) -> list[str]:
    """For each text, by a model of all the labels."""
    guesser = learner.guesser(labels, report)
    return [label_of(row, labels) for row in guesser.chosen(guesser.probabilities(*as_arrays(labels)))]


def labelled_rows(learner: Learner, report: ProgressCallback = silent) -> Iterator[list[Any]]:
    """The header, and then each row's own cells, its label, and whether that is given or predicted."""
    pool, labels = learner.pool, learner.pool.labels()
    guessed = guesses(learner, labels, report) if labels.settings.start or _has_two_classes(labels) else []
    sample = set(labels.sample)
    yield distinct_names([*pool.columns, "label", "label_source", "check_sample"])
    for cells, text, label in pool.labelled_rows():
        guess = guessed[text] if guessed and text is not None else None
        source = "given" if label else "predicted" if guess else None
        yield [*cells, readable(label or guess or "") or None, source, "yes" if text in sample else "no"]


def corpus_rows(pool: Pool, labels: Labels) -> pd.DataFrame:
    """Its test split is a fifth of the random sample, since other texts may have been picked for being hard."""
    if not _has_two_classes(labels):
        raise TextClsError(TOO_FEW)
    pairs = dict.fromkeys((text, label) for _, text, label in pool.labelled_rows() if text is not None and label)
    test = set(labels.sample[_TEST_EVERY - 1 :: _TEST_EVERY]) if len(labels.sample) > len(labels.from_file) else set()
    rows = [(pool.texts[text], label, "test" if text in test else "train") for text, label in pairs]
    return complete_split(pd.DataFrame(rows, columns=["text", "label", "split"]))


def for_report(
    learner: Learner, labels: Labels, by: str | None, report: ProgressCallback = silent
) -> tuple[Classified, Checked]:
    if not labels.known:
        raise TextClsError(TOO_FEW)
    pool, learned, all_rows = learner.pool, learner.learn(labels, report), learner.pool.rows()
    assert learned.chosen is not None
    rows = learner.rows(labels, learned.p)
    chosen = np.where(rows.unknown[:, None], learned.chosen[rows.text], rows.y == 1)
    cells = [cells[pool.columns.index(by)] for cells, text in all_rows if text is not None] if by else []
    model = Message("a model that learned from your labels")
    texts, classes = [pool.texts[text] for text in rows.text], list(labels.classes.values())
    classified = Classified(pool.name, model, classes, texts, rows.p, chosen, by, cells, len(all_rows) - len(texts))
    skipped = Message(
        "Check texts that were skipped: {count:,}. If they differ from the rest, the shares are off.",
        count=labels.skipped,
    )
    return classified, Checked(rows, learned.chosen[rows.text], (skipped,) * bool(labels.skipped))
