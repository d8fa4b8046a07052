"""A model's answers on labelled texts, kept by each text's hash so that they outlive the corpus."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from textcls_core.checkpoints.header import Checkpoint, Summary
from textcls_core.checkpoints.predictions import read_predictions
from textcls_core.data.label_spelling import spelled_as
from textcls_core.data.multi_label import NEEDS_ONE_LABEL, as_matrix, each_of, pack, unpack
from textcls_core.data.splits import text_hash
from textcls_core.evaluation.intervals import score_intervals
from textcls_core.models.backbones.hub_classifier import HUB_MODELS
from textcls_core.models.backbones.language_model import PROMPTED
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message, joined
from textcls_core.system.progress import ProgressCallback, silent
from textcls_core.system.templating import render
from textcls_core.training.scores import MultiLabelScores, Scores
from textcls_core.upgrading.seen_texts import seen_in_stored_answers

if TYPE_CHECKING:
    from textcls_core.models.trained import TrainedModel

FLATTERED = Message("The model was trained on some of these texts, so the score flatters it.")
REFIT = Message("These scores were taken before the model was trained again on every row, its test texts included.")
MAX_MATRIX_LABELS = 30  # a larger confusion matrix is not printed: its cells grow as the square


@dataclass(frozen=True)
class Evaluation:
    """`rows` has text_hash, label, predicted, confidence and seen. It also has text, unless it was stored.

    A row is left out of the scores if it is marked as `seen`, or if the model read no token: `predicted` is then empty.
    """

    known_labels: list[str]
    rows: pd.DataFrame
    seen: int | None = None  # of the texts given, those it saw in training; None if the model holds no record
    warning: str = ""  # what can be said instead, where `seen` is None
    multi_label = False

    @classmethod
    def of(
        cls,
        trained: "TrainedModel",
        texts: Sequence[str],
        labels: Sequence[Any],
        on_progress: ProgressCallback = silent,
    ) -> "Evaluation":
        if not len(texts):
            raise TextClsError(Message("There is no text to score the model on."))
        check_labels_match(trained, labels)
        tokens = trained.read(texts, on_progress, cache=True)
        if not tokens.lengths.any():
            raise TextClsError(Message("None of the texts has a token that this model reads."))
        probabilities = trained.probabilities(replace(trained.featuriser.encode(tokens), cache=True), on_progress)
        known = np.array([str(label) for label in trained.labels], dtype=object)
        if trained.thresholds:
            true = [pack(spelled_as(each_of(label), trained.labels)) for label in labels]
            predicted = np.array(
                [pack(known[reached]) for reached in probabilities >= trained.thresholds], dtype=object
            )
        else:
            true = spelled_as(one_each(labels), trained.labels)
            predicted = known[probabilities.argmax(1)]
        rows = {
            "text_hash": [text_hash(text) for text in texts],
            "label": true,
            "predicted": np.where(tokens.lengths > 0, predicted, ""),
            "confidence": probabilities.max(1).astype(np.float32),
            "seen": False,
            "text": pd.array(texts, dtype=object),
        }
        return (MultiLabelEvaluation if trained.thresholds else Evaluation)(known.tolist(), pd.DataFrame(rows))

    @classmethod
    def stored(cls, checkpoint: Checkpoint) -> "Evaluation":
        """On the test split of the corpus that it was trained on."""
        known = [str(label) for label in checkpoint.header.labels]
        kind = MultiLabelEvaluation if checkpoint.header.thresholds else Evaluation
        result = kind(known, read_predictions(checkpoint), checkpoint.card.seen_in_test)
        seen = seen_in_stored_answers(checkpoint, result.rows["text_hash"])
        return result if seen is None else result.leaving_out(seen)

    def leaving_out(self, seen: np.ndarray, include: bool = False) -> "Evaluation":
        """Count the rows that the model saw. Leave them out, unless told not to or nothing else is left."""
        keep_all = include or (self.rows["predicted"][~seen] == "").all()
        return replace(self, rows=self.rows.assign(seen=False if keep_all else seen), seen=int(seen.sum()))

    def spelled_like(self, other: "Evaluation") -> "Evaluation":
        """With the label 1.0 as 1, if that is how the other model knows it."""
        spelling = dict(zip(self.labels, spelled_as(self.labels, other.labels), strict=True)) | {"": ""}
        rows = self.rows.assign(label=self.rows["label"].map(spelling), predicted=self.rows["predicted"].map(spelling))
        return replace(self, known_labels=list(dict.fromkeys(spelling[name] for name in self.known_labels)), rows=rows)

    @cached_property
    def _is_seen(self) -> pd.Series:
        return self.rows.get("seen", pd.Series(False, self.rows.index))

    @property
    def seen_left_out(self) -> bool:
        return bool(self._is_seen.any())

    @cached_property
    def answered(self) -> pd.DataFrame:
        """The rows that are scored."""
        rows = self.rows[(self.rows["predicted"] != "") & ~self._is_seen].reset_index(drop=True)
        return rows.assign(right=rows["label"] == rows["predicted"])

    @cached_property
    def unknown_labels(self) -> list[str]:
        return sorted({one for label in set(self.rows["label"]) for one in unpack(label)} - set(self.known_labels))

    @property
    def labels(self) -> list[str]:
        """The order of the confusion matrix."""
        return self.known_labels + self.unknown_labels

    @cached_property
    def scores(self) -> Scores:
        true, predicted = (pd.Index(self.labels).get_indexer(self.answered[name]) for name in ("label", "predicted"))
        return Scores.of(true, predicted, len(self.labels))

    def by_class(self) -> pd.DataFrame:
        columns = {name: self.scores.values[name] for name in ("precision", "recall", "f1")}
        return pd.DataFrame({"label": self.labels, **columns, "texts": self.scores.support})

    @property
    def left_out(self) -> str:
        """One line on the seen texts that the scores leave out. Empty if there is none."""
        return left_out_line(int(self._is_seen.sum()), len(self.rows)) if self.seen_left_out else ""

    def _warning_of_seen(self) -> str:
        if not self.seen or self.seen_left_out:
            return self.warning
        count = Message(
            "It saw {seen:,} of the {total:,} in training or validation.", seen=self.seen, total=len(self.rows)
        )
        return joined([FLATTERED, count])

    def notes(self) -> list[str]:
        """Reasons to doubt the scores."""
        notes = [note] if (note := self._warning_of_seen()) else []
        if unknown := self.unknown_labels:
            listed = ", ".join(map(repr, unknown[:10]))
            if len(unknown) > 10:
                listed += ", …"
            notes.append(
                Message(
                    "The model does not know these labels: {listed}. Their texts count as mistakes. It knows: {names}.",
                    listed=listed,
                    names=", ".join(map(repr, self.known_labels[:20])),
                )
            )
        if unread := int((~self._is_seen).sum()) - len(self.answered):
            notes.append(
                Message(
                    "{unread:,} texts have no token that the model reads, and are left out of the scores.",
                    unread=unread,
                )
            )
        return notes

    @property
    def mistakes(self) -> pd.DataFrame:
        """The scored rows that it got wrong, the most confident first."""
        wrong = self.answered[~self.answered["right"]].drop(columns=["right", "seen"], errors="ignore")
        return wrong.sort_values("confidence", ascending=False, kind="stable", ignore_index=True)

    def most_confused(self, count: int = 10) -> pd.DataFrame:
        """The commonest mistakes: label, predicted, texts, and their share of that label's texts."""
        rows = self.answered
        pairs = rows[~rows["right"]].groupby(["label", "predicted"]).size().nlargest(count).reset_index(name="texts")
        return pairs.assign(share=pairs["texts"] / rows["label"].value_counts()[pairs["label"]].to_numpy())

    def _repr_html_(self) -> str:
        """For Jupyter. The classes keep MathJax from reading a label with $ in it as a formula."""
        summary = self.scores.summary()
        overall = [
            [name.replace("_", " "), summary[name], *ends] for name, ends in score_intervals(self.scores).items()
        ]
        tables = {
            f"{summary['texts']:,} texts, with 95% intervals": pd.DataFrame(
                overall, columns=["score", "value", "low", "high"]
            ),
            "By class": self.by_class(),
        }
        if self.multi_label:
            pass  # it has no confusion matrix
        elif len(self.labels) <= MAX_MATRIX_LABELS:
            matrix = pd.DataFrame(self.scores.confusion, columns=self.labels)
            matrix.insert(0, "true", self.labels, allow_duplicates=True)
            tables["Confusion matrix: a column for each predicted label"] = matrix
        else:
            tables["Commonest mistakes"] = self.most_confused()
        return render("evaluation.html", "notebook", notes=[self.left_out, *self.notes()], tables=tables)


class MultiLabelEvaluation(Evaluation):
    """Where a text can have several labels. `label` and `predicted` are packed, and `right` means all of them."""

    multi_label = True

    @cached_property
    def scores(self) -> MultiLabelScores:  # type: ignore[override]
        parts = (as_matrix(map(unpack, self.answered[name]), self.labels) for name in ("label", "predicted"))
        return MultiLabelScores(*parts)

    def by_class(self) -> pd.DataFrame:
        true = self.scores.true
        predicted = self.scores.predicted
        return super().by_class().assign(missed=(true & ~predicted).sum(0), false_alarms=(predicted & ~true).sum(0))

    def spelled_like(self, other: Evaluation) -> Evaluation:
        raise TextClsError(NEEDS_ONE_LABEL)


def check_labels_match(trained: "TrainedModel", labels: Iterable[Any]) -> None:
    """A hub model did not learn its labels from a corpus. Where they differ from these, its answers are no mistakes."""
    if trained.spec.name not in (*HUB_MODELS, PROMPTED):
        return
    known = [str(label) for label in trained.labels]
    given = set(spelled_as({one for label in labels for one in each_of(label)}, trained.labels))
    unknown = sorted(given - set(known))
    if unknown and trained.spec.name == PROMPTED:
        raise TextClsError(
            Message(
                "The texts have labels that the model does not have: {unknown}. It has: {names}. Name its classes as "
                "the texts do, or leave those texts out.",
                unknown=", ".join(unknown[:10]),
                names=", ".join(known[:20]),
            )
        )
    if unknown:
        raise TextClsError(
            Message(
                "The texts have labels that the model does not have: {unknown}. It has: {names}. Say which is which "
                "after the model's name, as in hf:OWNER/NAME#{old}={new}, or leave those texts out.",
                unknown=", ".join(unknown[:10]),
                names=", ".join(trained.labels[:20]),
                old=next((label for label in trained.labels if label not in given), "OLD"),
                new=unknown[0],
            )
        )


def stored_scores(checkpoint: Checkpoint) -> Summary | None:
    """Its test scores. Those of an older checkpoint are taken again, without the texts that it saw in training."""
    if checkpoint.may_score_seen_texts:
        with suppress(TextClsError):
            return Summary(**Evaluation.stored(checkpoint).scores.summary())
    return checkpoint.card.test


def left_out_line(seen: int, total: int) -> str:
    return Message(
        "The model saw {seen:,} of the {total:,} texts in training, so the scores leave those out.",
        seen=seen,
        total=total,
    )


def errors_of(rows: pd.DataFrame, label: str, missed: bool) -> pd.DataFrame:
    """The rows of a `MultiLabelEvaluation` that have the label and did not get it, or the reverse."""
    has, got = (rows[name].map(lambda some: label in unpack(some)).astype(bool) for name in ("label", "predicted"))
    return rows[has & ~got if missed else got & ~has]


def one_each(labels: Iterable[Any]) -> list[Any]:
    """For a model that gives one label. Lists of exactly one will do."""
    some = [each_of(label) for label in labels]
    if any(len(one) != 1 for one in some):
        raise TextClsError(Message("These texts can have several labels, but the model gives exactly one to each."))
    return [one for (one,) in some]


def with_texts(rows: pd.DataFrame, texts: Iterable[str]) -> pd.DataFrame:
    """The rows whose `text_hash` belongs to one of these texts, with the column `text`."""
    by_hash = {text_hash(text): text for text in texts}
    rows = rows[rows["text_hash"].isin(by_hash)]
    return rows.assign(text=pd.array([by_hash[key] for key in rows["text_hash"]], dtype=str))
