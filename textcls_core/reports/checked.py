"""The labels that a person gave to some of a file's rows, and the refusal of a sample that cannot correct a share."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from textcls_core.classifier import TextClassifier
from textcls_core.data.corpus import Corpus, corpus_of
from textcls_core.data.export_columns import IN_SAMPLE, SKIPPED, export_columns
from textcls_core.data.label_spelling import spelled_as
from textcls_core.data.multi_label import as_matrix, unpack
from textcls_core.data.reading.columns import choose
from textcls_core.data.reading.formats import open_table
from textcls_core.data.reading.multi_label import reading_for
from textcls_core.data.reading.table import Reading, Table, as_text
from textcls_core.data.splits import repeat_key
from textcls_core.reports.shares import Rows
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.text.empty_cells import has_words

_MOST_OUTSIDE = 0.05  # of a sample's texts. A few may have been edited on the way, and are left out
# A difference between the sample and the rest must be this unlikely by chance before the sample is refused.
_LEVEL = 1e-4
_LEVEL_FOR_A_BLOCK = 0.01  # for a sample from one stretch of the file, which is random only if the file is shuffled


@dataclass(frozen=True)
class Checked:
    rows: Rows
    predicted: np.ndarray  # [rows, classes] the model's own answers. `rows` may have one more column, for skips
    notes: tuple[str, ...] = ()

    @property
    def accuracy(self) -> float | None:
        """The share of the random sample's texts whose labels the model gets all right."""
        y, skips = np.hsplit(self.rows.y, [self.predicted.shape[1]])
        drawn = np.flatnonzero(self.rows.sampled & ~skips.any(axis=1))
        drawn = drawn[np.unique(self.rows.text[drawn], return_index=True)[1]]
        return float((self.predicted[drawn] == y[drawn].round()).all(axis=1).mean()) if len(drawn) else None


def read_checked(path: Path, reading: Reading, text_columns: Sequence[str], label_set: Sequence[str]) -> Corpus:
    """`text_columns` are those of the file that it is a sample of, and are used if it has them too."""
    table = open_table(path, reading)
    if set(text_columns) <= set(table.columns) and table.has_header:
        reading = replace(reading, text_column=tuple(text_columns))
    if (added := export_columns(table.columns)) and reading.label_column in (None, table.columns[added.label]):
        table = _random_sample_of(table, added.check)
        reading = replace(reading, label_column=table.columns[added.label])
    return corpus_of(table, choose(table, reading_for(table, reading, label_set), labelled=True))


def _random_sample_of(export: Table, check: int) -> Table:
    """An export of Label marks its random sample. Its other labels may be outdated, or picked by the model."""
    marks = Counter(as_text(row.cells[check]) for row in export.rows() if not row.problem)
    if marks[SKIPPED]:
        raise TextClsError(
            Message(
                "Some texts of the random sample in {name} were skipped, so the others cannot stand for the whole "
                "file. Use the report on the Label page, which gives skipped texts a share of their own.",
                name=export.name,
            )
        )
    if not marks[IN_SAMPLE]:
        raise TextClsError(
            Message("No row of {name} is in a random sample. Label some texts, and export again.", name=export.name)
        )
    return replace(export, rows=lambda: (row for row in export.rows() if row.problem or row.cells[check] == IN_SAMPLE))


def _labels_by_text(model: TextClassifier, sample: Corpus) -> pd.DataFrame:
    """A row of 0 and 1 for each text that the model can read, by its `repeat_key`. Labels that disagree share it."""
    classes = [str(label) for label in model.trained_.labels]
    rows = sample.rows[sample.rows["text"].map(has_words)]
    rows = rows.loc[[not answer.reason for answer in model.classify(rows["text"])]]
    labels = [spelled_as(unpack(label), model.trained_.labels) for label in rows["label"]]
    if unknown := sorted({one for some in labels for one in some} - set(classes)):
        raise TextClsError(
            Message(
                "The checked sample has labels that the model does not know: {unknown}. Use only these: {names}.",
                unknown=", ".join(map(repr, unknown[:10])),
                names=", ".join(classes[:20]),
            )
        )
    table = pd.DataFrame(as_matrix(labels, classes), index=[repeat_key(text) for text in rows["text"]], dtype=float)
    return table.groupby(level=0).mean()


def checked_by(model: TextClassifier, sample: Corpus, texts: Sequence[str], p: np.ndarray) -> Checked:
    """`texts` are the file's, and `p` the model's probabilities for them.

    The model is right too often on the texts that it was trained on. So those are a stratum of their own.
    """
    labels = _labels_by_text(model, sample)
    keys = pd.Index([repeat_key(text) for text in texts])
    outside = int((~labels.index.isin(keys)).sum())
    if labels.empty or outside > _MOST_OUTSIDE * len(labels):
        raise TextClsError(
            Message(
                "{count:,} of the {total:,} checked texts are not in the file. Draw the sample from the file itself.",
                count=outside,
                total=len(labels),
            )
        )
    y = labels.reindex(keys).to_numpy()
    sampled = ~np.isnan(y[:, 0])
    seen = np.zeros(len(texts), bool) if model.seen_ is None else model.seen_.among(texts)
    if seen[sampled].all() and not seen.all():
        raise TextClsError(
            Message("The model was trained on the checked texts, so they cannot check it. Label a new random sample.")
        )
    rows = Rows.of(keys.factorize()[0], seen, p, y, sampled, np.zeros(len(texts), bool))
    lengths = np.array([len(text) for text in texts])
    if any(_is_plainly_not_random(rows.where(part), lengths[part]) for part in (seen, ~seen) if part.any()):
        raise TextClsError(
            Message(
                "The checked texts are plainly not a random sample: they differ from the rest of the file by more than "
                "chance allows. Shuffle all the rows, and label the first ones."
            )
        )
    note = Message("Checked texts that are not in this file, and are left out: {count:,}.", count=outside)
    thresholds = model.trained_.thresholds
    predicted = p >= thresholds if thresholds else p == p.max(axis=1, keepdims=True)
    return Checked(rows, predicted, (note,) if outside else ())


def _is_plainly_not_random(rows: Rows, lengths: np.ndarray) -> bool:
    """Texts with equally many copies are equally likely to be drawn. So those in the sample must be like the others."""
    _, first, copies = np.unique(rows.text, return_index=True, return_counts=True)
    texts = np.sort(first[copies == np.bincount(copies).argmax()])
    drawn = rows.sampled[texts]
    if drawn.all() or drawn.sum() < 2:
        return False
    features = np.column_stack([rows.p[texts], lengths[texts]])
    by_chance = np.nan_to_num(stats.mannwhitneyu(features[drawn], features[~drawn], method="asymptotic").pvalue, nan=1)
    is_a_block = stats.ks_2samp(texts[drawn], texts[~drawn], method="asymp").pvalue < _LEVEL
    if is_a_block and _are_sorted(rows.y[texts[drawn]]):
        return True
    return by_chance.min() * len(by_chance) < (_LEVEL_FOR_A_BLOCK if is_a_block else _LEVEL)


def _are_sorted(y: np.ndarray) -> bool:
    """Whether labels in the file's order are all one, or change far less often than shuffled ones would."""
    _, label, counts = np.unique(y, axis=0, return_inverse=True, return_counts=True)
    changes = np.count_nonzero(np.diff(label.ravel()))
    chance = 1 - np.square(counts / len(y)).sum()
    return len(counts) == 1 or stats.binom.cdf(changes, len(y) - 1, chance) < _LEVEL
