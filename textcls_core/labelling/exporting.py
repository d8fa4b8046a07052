"""What can be taken out of a pool: its spreadsheet with labels, a corpus, and the makings of a report."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from textcls_core.data.reading.table import distinct_names
from textcls_core.data.splits import complete_split
from textcls_core.labelling.guessing import Guesser, held_out_probabilities
from textcls_core.labelling.learner import Learner
from textcls_core.labelling.pool import Labels, Pool
from textcls_core.labelling.report import Checked, Classified
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import Report, silent

TOO_FEW = Message("Label some texts of at least two classes first.")


def labelled_rows(learner: Learner, report: Report = silent) -> Iterator[list[Any]]:
    """The header, and then each row's own cells, its label, and whether that is given or predicted."""
    pool, labels = learner.pool, learner.pool.labels()
    found = {text: (label, "given") for text, label in labels.everything.items() if label}
    if guesser := learner.guesser(tuple(labels.training.items())):
        rest = [text for text in range(len(pool.texts)) if text not in found]
        guesses = guesser.guesses([pool.texts[text] for text in rest], report)
        found |= {text: (guess, "predicted") for text, guess in zip(rest, guesses, strict=True)}
    checked = {text for text, _ in labels.checked}
    yield distinct_names([*pool.columns, "label", "label_source", "check_sample"])
    for cells, text in pool.rows():
        label, source = found.get(-1 if text is None else text, (None, None))
        yield [*cells, label, source, "yes" if text in checked else "no"]


def corpus_rows(pool: Pool, labels: Labels) -> pd.DataFrame:
    """The check sample is its test split, since only that is random."""
    rows = [
        (pool.texts[text], label, "test" if text < pool.first_free else "train")
        for text, label in labels.everything.items()
        if label
    ]
    if len(set(labels.training.values())) < 2:
        raise TextClsError(TOO_FEW)
    return complete_split(pd.DataFrame(rows, columns=["text", "label", "split"]))


def for_report(learner: Learner, labels: Labels, by: str | None, report: Report = silent) -> tuple[Classified, Checked]:
    pool, classes = learner.pool, list(labels.classes.values())
    training = {pool.texts[text]: label for text, label in labels.training.items()}
    if not (guesser := Guesser.of(learner.model, learner.language, training)):
        raise TextClsError(TOO_FEW)
    probabilities = guesser.probabilities(pool.texts, classes, report)
    probabilities[list(labels.training)] = held_out_probabilities(learner.model, learner.language, training, classes)
    rows = pool.rows()
    texts = [text for _, text in rows if text is not None]
    place = pool.columns.index(by) if by else None
    cells = [] if place is None else [cells[place] for cells, text in rows if text is not None]
    chosen = np.eye(len(classes), dtype=bool)[probabilities.argmax(axis=1)]
    classified = Classified(
        pool.name, learner.model, classes, [pool.texts[text] for text in texts], probabilities[texts], chosen[texts],
        by, cells, len(rows) - len(texts),
    )  # fmt: skip
    sample = [text for text, _ in labels.checked]
    answers = [[label] for _, label in labels.checked]
    return classified, Checked(
        [pool.texts[text] for text in sample], answers, probabilities[sample], labels.checks_skipped
    )
