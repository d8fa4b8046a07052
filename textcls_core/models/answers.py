"""A model's answer for one text, with what a user should know before trusting it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from textcls_core.data.multi_label import threshold_margins
from textcls_core.models.base.batch import Batch
from textcls_core.models.trained import TrainedModel
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import ProgressCallback, silent
from textcls_core.text.language import LANGUAGE_NAMES, language_of
from textcls_core.text.normalise import without_escapes
from textcls_core.text.tokens import MAX_CHARACTERS, Tokens

MOSTLY_UNKNOWN = 0.5
_SOME_UNKNOWN = 0.2
_EMOJI = re.compile("[\u231a-\u23ff\u2600-\u27bf\u2b50-\u2b55\U0001f000-\U0001f3fa\U0001f400-\U0001faff]")
UNSURE = Message("The model is unsure: it does not clearly prefer any label. A person may well see an answer.")


@dataclass(frozen=True)
class Answer:
    """A text that cannot be classified has no label, and a `reason`."""

    label: Any
    probabilities: dict[Any, float]
    warnings: tuple[str, ...] = ()
    reason: str | None = None
    unfamiliar: bool = False  # in another language, mostly unknown, or with unknown emoji: its confidence is no guide
    labels: list[Any] | None = None  # if a text can have several: all that it has. `label` is then only the likeliest
    least_sure: float | None = None  # if a text can have several: the confidence of its least sure yes or no

    @property
    def unsure(self) -> bool:
        return UNSURE in self.warnings

    @property
    def ranked(self) -> list[tuple[Any, float]]:
        return sorted(self.probabilities.items(), key=lambda pair: -pair[1])

    @property
    def confidence(self) -> float | None:
        return self.probabilities.get(self.label)

    def as_json(self) -> dict[str, Any]:
        answer = {"label": self.label} if self.labels is None else {"labels": self.labels}
        return answer | {"probabilities": self.probabilities, "warnings": self.warnings, "reason": self.reason}

    def checked(self, name: str = Message("The text")) -> "Answer":
        if self.reason:
            raise TextClsError(Message("{name} cannot be classified: {reason}.", name=name, reason=self.reason))
        return self


def unknown_shares(tokens: Tokens, batch: Batch) -> np.ndarray:
    """[B] the share of each text's words that the model never learned. Punctuation is not counted; no words is 1."""
    is_word = tokens.lookup(lambda word: word[0].isalnum()) > 0
    words = np.bincount(tokens.text[is_word], minlength=len(batch))
    unknown = np.bincount(tokens.text[is_word & ~batch.known], minlength=len(batch))
    return np.where(words > 0, unknown / np.maximum(words, 1), 1.0)


def answers_for(
    trained: TrainedModel, texts: Sequence[str], tokens: Tokens, batch: Batch, rows: np.ndarray
) -> list[Answer]:
    """Put words to the probabilities in `rows`."""
    answers = []
    warnings = _warnings(trained, texts, tokens, batch)
    for index, (text, row) in enumerate(zip(texts, rows.tolist(), strict=True)):
        if not tokens.lengths[index]:
            answers.append(Answer(None, {}, reason=_reason(text), labels=[] if trained.thresholds else None))
            continue
        label = trained.labels[row.index(max(row))]
        unfamiliar = bool(len(warnings[index]) > tokens.cut_short[index])
        doubts = (UNSURE, *warnings[index]) if max(row) < trained.options.unsure_below else warnings[index]
        probabilities = dict(zip(trained.labels, row, strict=True))
        answer = Answer(label, probabilities, doubts, None, unfamiliar)
        if trained.thresholds:
            sure = _confidences(rows[index], trained.thresholds, trained.margin_temperature)
            labels = labels_reached(probabilities, trained.thresholds)
            answer = replace(answer, labels=labels, least_sure=float(sure.min()))
        answers.append(answer)
    return answers


def labels_reached(probabilities: Mapping[Any, float], thresholds: Sequence[float]) -> list[Any]:
    pairs = zip(probabilities.items(), thresholds, strict=True)
    return [label for (label, probability), threshold in pairs if probability >= threshold]


def _confidences(probabilities: np.ndarray, thresholds: Sequence[float], margin_temperature: float) -> np.ndarray:
    """A label's yes or no is sure if its probability is near 1 or 0, or if it is far from the label's threshold.

    The second matters when a model gives 0.1 to texts without a label, and only 0.4 to those with it.
    """
    margins = threshold_margins(probabilities, thresholds)
    by_probability = np.where(margins >= 0, probabilities, 1 - probabilities)
    by_margin = 1 / (1 + np.exp(-np.abs(margins) / margin_temperature))
    return np.maximum(by_probability, by_margin)


def warnings_about(trained: TrainedModel, text: str) -> tuple[str, ...]:
    """Those that can be told without running the network: all but `UNSURE`."""
    tokens = trained.read([text])
    return _warnings(trained, [text], tokens, trained.featuriser.encode(tokens))[0]


def _cuts_start(trained: TrainedModel) -> bool:
    """Return whether a long text loses its start and not its end. Only a hub classifier's tokenizer can say so."""
    return getattr(trained.featuriser, "cuts_start", False)


def _warnings(trained: TrainedModel, texts: Sequence[str], tokens: Tokens, batch: Batch) -> list[tuple[str, ...]]:
    unknown = unknown_shares(tokens, batch)
    last = np.cumsum(tokens.lengths) - 1
    warnings = []
    known = batch.known
    for index, text in enumerate(texts):
        own = slice(last[index] + 1 - tokens.lengths[index], last[index] + 1)
        read = text
        if tokens.cut_short[index] and tokens.lengths[index]:
            read = text[tokens.start[own.start] :] if _cuts_start(trained) else text[: tokens.end[last[index]]]
        warnings.append(_warnings_of_one(trained, text, read, unknown[index]) if tokens.lengths[index] else ())
        if tokens.lengths[index] and (found := _EMOJI.findall(without_escapes(read)[0])):
            learned = "".join(tokens.forms[form] for form in tokens.form[own][known[own]])
            if unread := [emoji for emoji in dict.fromkeys(found) if emoji not in learned]:
                warnings[-1] += (Message("The model cannot read these emoji: {emoji}", emoji=" ".join(unread[:10])),)
    return warnings


def _warnings_of_one(trained: TrainedModel, text: str, read: str, unknown: float) -> tuple[str, ...]:
    """`read` is the part of the text that the model read."""
    warnings = []
    if read != text and _cuts_start(trained):
        warnings.append(
            Message(
                "The text was cut short: the model reads {max_length:,} tokens, here the last "
                "{read:,} of {count:,} characters.",
                max_length=trained.featuriser.max_length,
                read=len(read),
                count=len(text),
            )
        )
    elif read != text:
        warnings.append(
            Message(
                "The text was cut short: the model reads {max_length:,} tokens, here the first "
                "{read:,} of {count:,} characters.",
                max_length=trained.featuriser.max_length,
                read=len(read),
                count=len(text),
            )
        )
    language = language_of(text)
    if language == "other" and trained.language != "other":
        if unknown > _SOME_UNKNOWN or trained.options.backbone_for(trained.language):  # a backbone knows any letters
            learned = LANGUAGE_NAMES[trained.language]
            warnings.append(
                Message("The text is in another language than the model's, which is {learned}.", learned=learned)
            )
    elif language and trained.language not in (language, "mixed", "other"):
        warnings.append(
            Message(
                "The text looks {language}, but the model learned {learned}: {share:.0%} of its "
                "tokens are unknown to the model.",
                language=LANGUAGE_NAMES[language],
                learned=LANGUAGE_NAMES[trained.language],
                share=unknown,
            )
        )
    elif unknown == 1:
        warnings.append(Message("The model knows none of the words in this text, so its answer means little."))
    elif unknown > MOSTLY_UNKNOWN:
        warnings.append(Message("{share:.0%} of the text's tokens are unknown to the model.", share=unknown))
    return tuple(warnings)


def _reason(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        return Message("it has {count:,} characters, and the limit is {limit:,}", count=len(text), limit=MAX_CHARACTERS)
    return Message("it has no token that this model reads") if text.strip() else Message("it is empty")


def classify(trained: TrainedModel, texts: Sequence[str], on_progress: ProgressCallback = silent) -> list[Answer]:
    tokens = trained.read(texts, on_progress)
    batch = trained.featuriser.encode(tokens)
    return answers_for(trained, texts, tokens, batch, trained.probabilities(batch, on_progress))
