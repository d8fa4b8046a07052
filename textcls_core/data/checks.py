"""What to know about a corpus before training on it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from textcls_core.data.corpus import Corpus
from textcls_core.data.multi_label import one_by_one, readable, strata
from textcls_core.data.splits import SPLITS, repeat_key, shuffled_order, stratified_head
from textcls_core.system.messages import Message
from textcls_core.text.cache import cached_tokens
from textcls_core.text.language import detect_language
from textcls_core.text.tokens import Unit

SAMPLE = 3000  # texts that lengths and telling words are taken from
LONGEST = 20_000  # tokens counted in one text
RARE = 10
_WORDS_READ = 200


@dataclass(frozen=True)
class Checks:
    corpus: Corpus

    @cached_property
    def balance(self) -> pd.DataFrame:
        """Texts by label and split, the largest class first."""
        rows = one_by_one(self.corpus.rows)
        table = rows.groupby(["label", "split"]).size().unstack(fill_value=0).reindex(columns=SPLITS, fill_value=0)
        return table.loc[table.sum(axis=1).sort_values(ascending=False, kind="stable").index]

    @property
    def split_sizes(self) -> dict[str, int]:
        """Texts in each split. A multi-label text counts once here, and in `balance` once for each label."""
        return {name: int((self.corpus.rows["split"] == name).sum()) for name in SPLITS}

    @cached_property
    def _recurring(self) -> pd.DataFrame:
        """The rows whose text occurs more than once, spacing and capitals aside."""
        rows = self.corpus.rows.assign(key=[hash(repeat_key(text)) for text in self.corpus.rows["text"]])
        return rows[rows.duplicated("key", keep=False)]

    def _groups(self, column: str | None = None) -> pd.DataFrame:
        """Recurring texts; with `column`, those whose rows differ in it."""
        rows = self._recurring
        rows = rows[rows.groupby("key")[column].transform("nunique") > 1] if column else rows
        table = rows.groupby("key", sort=False).agg(
            text=("text", "first"), times=("text", "size"), labels=("label", "unique"), splits=("split", "unique")
        )
        joined = {
            name: [", ".join(sorted(map(readable, values))) for values in table[name]] for name in ("labels", "splits")
        }
        return table.assign(**joined).sort_values("times", ascending=False, kind="stable").reset_index(drop=True)

    @cached_property
    def repeats(self) -> pd.DataFrame:
        return self._groups()

    @property
    def repeated_rows(self) -> int:
        """Rows that repeat an earlier one: a text that occurs four times gives three."""
        return int((self.repeats["times"] - 1).sum())

    @cached_property
    def conflicts(self) -> pd.DataFrame:
        return self._groups("label")

    @cached_property
    def shared(self) -> pd.DataFrame:
        return self._groups("split")

    @cached_property
    def _sample(self) -> pd.DataFrame:
        """Of the training split, so that looking at it gives nothing of the test split away."""
        rows = self.corpus.rows[self.corpus.rows["split"] == "train"]
        rows = rows if len(rows) else self.corpus.rows
        rows = rows.iloc[shuffled_order(rows["text"].tolist(), rows["label"].to_numpy())]
        return rows.iloc[stratified_head(strata(rows["label"].to_numpy()), SAMPLE)]

    def lengths(self, unit: Unit = "auto") -> np.ndarray:
        return cached_tokens(self._sample["text"].tolist()[:1000], unit, LONGEST).lengths

    @cached_property
    def telling_words(self) -> dict[str, list[str]]:
        """For each label, the words most surely commoner in its texts: by the z-score of their log-odds ratio."""
        tokens = cached_tokens(self._sample["text"].tolist(), "word", _WORDS_READ).without(
            lambda word: not word[0].isalpha()
        )
        found = pd.DataFrame(
            {"text": tokens.text, "word": np.array(tokens.words, object)[tokens.form]}
        ).drop_duplicates()
        labels = one_by_one(self._sample[["label"]].reset_index(drop=True))["label"]
        everywhere = found["word"].value_counts()
        sizes = labels.value_counts()
        telling: dict[str, list[str]] = {label: [] for label in self.balance.index}
        for label, words in found.join(labels, on="text").groupby("label")["word"]:
            inside = words.value_counts()
            size = sizes[label]
            texts = len(self._sample)
            outside = everywhere[inside.index] - inside
            a, b, c, d = (count + 0.5 for count in (inside, size - inside, outside, texts - size - outside))
            z = np.log(a * d / (b * c)) / np.sqrt(1 / a + 1 / b + 1 / c + 1 / d)
            telling[label] = z[(z > 0) & (inside > 1)].sort_index().nlargest(12).index.tolist()
        return telling

    def advice(self) -> list[str]:
        sizes = self.balance.sum(axis=1)
        notes: list[str] = []

        def listed(labels: pd.Index) -> str:
            some = ", ".join(map(repr, labels[:6]))
            return f"{some}, …" if len(labels) > 6 else some

        if len(sizes) < 2:
            notes.append(
                Message(
                    "Every text has the label {labels}. Training needs at least two classes.",
                    labels=listed(sizes.index),
                )
            )
        if len(untrained := self.balance.index[self.balance["train"] == 0]):
            notes.append(
                Message("No training text has the label {labels}, so no model can learn it.", labels=listed(untrained))
            )
        if len(rare := sizes.index[sizes < RARE]):
            notes.append(
                Message(
                    "Fewer than {rare} texts have the label {labels}. Such a class is hard to learn and "
                    "its scores are noise: add texts, or merge it into another.",
                    rare=RARE,
                    labels=listed(rare),
                )
            )
        if not self.corpus.multi_label and sizes.iloc[0] > 5 * sizes.iloc[-1] and sizes.iloc[-1] >= RARE:
            notes.append(
                Message(
                    "The classes are uneven: always answering {label!r} is right {share:.0%} of the "
                    "time. Read macro F1, and try class_weights=balanced.",
                    label=sizes.index[0],
                    share=sizes.iloc[0] / sizes.sum(),
                )
            )
        if len(self.conflicts):
            notes.append(
                Message(
                    "Texts with more than one label: {count:,}. No model can get all their rows right.",
                    count=len(self.conflicts),
                )
            )
        return notes

    def summary(self) -> dict[str, Any]:
        corpus = self.corpus
        lengths = self.lengths()
        return {
            "rows": len(corpus.rows),
            "labels": dict(sorted(self.balance.sum(axis=1).to_dict().items())),
            "skipped": sum(map(len, corpus.skipped.values())),
            "skipped_reasons": {reason: len(places) for reason, places in corpus.skipped.items()},
            "damaged": corpus.damaged,
            "read_as": corpus.read_as,
            "splits": self.split_sizes,
            "multi_label": corpus.multi_label,
            "language": detect_language(self._sample["text"].tolist()),
            "tokens": {name: int(np.percentile(lengths, q)) for name, q in (("median", 50), ("p90", 90), ("max", 100))},
            "repeats": self.repeated_rows,
            "conflicts": len(self.conflicts),
            "shared_between_splits": len(self.shared),
            "telling_words": dict(sorted(self.telling_words.items())),
        }
