"""What can be taken out of a pool: its spreadsheet with labels, a corpus, and the makings of a report."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from textcls_core.data import export_columns as added
from textcls_core.data.multi_label import readable, unpack
from textcls_core.data.reading.table import distinct_names
from textcls_core.data.splits import complete_split
from textcls_core.labelling.learner import Learner, as_arrays, label_of, share_names
from textcls_core.labelling.origin import about_texts
from textcls_core.labelling.pool import Labels, Pool
from textcls_core.reports.checked import Checked
from textcls_core.reports.report import Classified
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import ProgressCallback, silent

TOO_FEW = Message("Label some texts of at least two classes first.")
_TEST_EVERY = 5


def _has_two_classes(labels: Labels) -> bool:
    return len({one for label in set(labels.known.values()) for one in unpack(label)}) > 1


def guesses(learner: Learner, labels: Labels, on_progress: ProgressCallback = silent) -> list[str]:
    """For each text, by a model of all the labels."""
    guesser = learner.guesser(labels, on_progress)
    return [label_of(row, labels) for row in guesser.chosen(guesser.probabilities(*as_arrays(labels)))]


def _place_in_sample(text: int | None, labels: Labels) -> str:
    if text in labels.outdated and labels.everything[text] is not None:
        return added.OUTDATED
    if text is None or text >= labels.drawn:
        return added.NOT_IN_SAMPLE
    return added.SKIPPED if labels.everything[text] is None else added.IN_SAMPLE


def labelled_rows(learner: Learner, on_progress: ProgressCallback = silent) -> Iterator[list[Any]]:
    """The header, and then each row's own cells, its label, and whether that is given or predicted.

    If the pool's table is an export itself, the columns that were added to it then give way to the new ones.
    """
    pool = learner.pool
    labels = learner.pool.labels()
    guessed = guesses(learner, labels, on_progress) if labels.settings.start or _has_two_classes(labels) else []
    earlier = added.export_columns(pool.columns) or ()
    kept = [place for place in range(len(pool.columns)) if place not in earlier]
    yield distinct_names([*(pool.columns[place] for place in kept), *added.NAMES])
    for cells, text, label in pool.labelled_rows():
        guess = guessed[text] if guessed and text is not None else None
        source = "given" if label else added.PREDICTED if guess else None
        own = [cells[place] for place in kept]
        yield [*own, readable(label or guess or "") or None, source, _place_in_sample(text, labels)]


def corpus_rows(pool: Pool, labels: Labels) -> pd.DataFrame:
    """Its test split is a fifth of the random sample, since other texts may have been picked for being hard."""
    if not _has_two_classes(labels):
        raise TextClsError(TOO_FEW)
    pairs = dict.fromkeys((text, label) for _, text, label in pool.labelled_rows() if text is not None and label)
    test = set(labels.sample[_TEST_EVERY - 1 :: _TEST_EVERY]) if len(labels.sample) > len(labels.from_file) else set()
    rows = [(pool.texts[text], label, "test" if text in test else "train") for text, label in pairs]
    return complete_split(pd.DataFrame(rows, columns=["text", "label", "split"]))


def for_report(
    learner: Learner, labels: Labels, by: str | None, on_progress: ProgressCallback = silent
) -> tuple[Classified, Checked]:
    if not labels.known:
        raise TextClsError(TOO_FEW)
    pool = learner.pool
    learned = learner.learn(labels, on_progress)
    all_rows = learner.pool.rows()
    assert learned.chosen is not None
    rows = learner.rows(labels, learned.p)
    chosen = rows.y == 1
    chosen[rows.unknown, : len(labels.classes)] = learned.chosen[rows.text[rows.unknown]]
    cells = [cells[pool.columns.index(by)] for cells, text in all_rows if text is not None] if by else []
    model = Message("a model that learned from your labels")
    texts = [pool.texts[text] for text in rows.text]
    classes = share_names(labels)
    classified = Classified(
        pool.name, model, classes, texts, rows.p, chosen, by, cells, len(all_rows) - len(texts), about=about_texts(pool)
    )
    return classified, Checked(rows, learned.chosen[rows.text], _notes(labels))


def _notes(labels: Labels) -> tuple[str, ...]:
    notes = []
    if labels.skipped:
        notes.append(
            Message("A skipped text is in no class. The texts that would be skipped have a share of their own.")
        )
    if labels.outdated:
        notes.append(
            Message(
                "Texts that were answered before the choices changed, and that count as unlabelled: {count:,}.",
                count=len(labels.outdated),
            )
        )
    return tuple(notes)
