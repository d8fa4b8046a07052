"""Evaluating a trained model on a corpus, fairly: on texts that it has not seen."""

from collections.abc import Sequence
from dataclasses import replace

from textcls_core.classifier import TextClassifier
from textcls_core.data.catalogue import share_texts
from textcls_core.data.corpus import Corpus
from textcls_core.data.splits import SPLITS, text_hash
from textcls_core.evaluation.evaluation import FLATTERED, Evaluation
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import ProgressCallback, silent
from textcls_core.upgrading.seen_texts import rebuilt_record


def _trained_on(model: TextClassifier, corpus: Corpus) -> bool:
    """Whether this corpus's test split is the model's own, under whatever name the file now has."""
    return model.test_ is not None and set(model.test_.rows["text_hash"]) == set(corpus.test.text.map(text_hash))


def choose_split(models: Sequence[TextClassifier], corpus: Corpus, split: str | None = None) -> str:
    """By default the test split, or all of a file that has none and is no model's own."""
    if split not in (None, "all", *SPLITS):
        raise TextClsError(
            Message("There is no split {split!r}. Choose from: {names}, all.", split=split, names=", ".join(SPLITS))
        )
    if split:
        return split
    return "test" if "test" in corpus.given_splits or any(_trained_on(model, corpus) for model in models) else "all"


def evaluate_on(
    model: TextClassifier,
    corpus: Corpus,
    split: str | None = None,
    on_progress: ProgressCallback = silent,
    include_seen: bool = False,
) -> tuple[Evaluation, str]:
    """The result, and the split that was used."""
    split = choose_split([model], corpus, split)
    rows = corpus.rows if split == "all" else corpus.split(split)
    result = model.evaluate(rows["text"], rows["label"], on_progress, include_seen=include_seen, warn=False)
    if result.seen is not None or model.header_.is_from_hub:
        return result, split
    if model.test_ and (record := rebuilt_record(model.card_.corpus, model.test_.rows["text_hash"], corpus)):
        result = replace(result.leaving_out(record.among(rows["text"]), include_seen), warning="")
    elif share_texts(model.card_.corpus or "", corpus.name):
        result = replace(result, warning=result.warning or FLATTERED)
    return result, split
