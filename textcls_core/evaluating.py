"""Evaluating a trained model on a corpus, fairly: on texts that it has not seen."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from textcls_core.classifier import TextClassifier
from textcls_core.data.catalogue import share_texts
from textcls_core.data.corpus import Corpus, is_available, named_corpus
from textcls_core.data.splits import SPLITS, text_hash
from textcls_core.evaluation.evaluation import FLATTERED, Evaluation
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import ProgressCallback, silent
from textcls_core.training.seen import SeenTexts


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


def _own_corpus(model: TextClassifier, corpus: Corpus) -> Corpus | None:
    """The one that the model was trained on, if it is this one or is on this machine."""
    if _trained_on(model, corpus):
        return corpus
    name = model.card_.corpus
    with suppress(TextClsError):  # a damaged corpus tells nothing
        if name and is_available(name) and _trained_on(model, named := named_corpus(name)):
            return named
    return None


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
    if model.header_.is_from_hub:
        return result, split
    if result.seen is None and (own := _own_corpus(model, corpus)):  # the checkpoint has no record of what it saw
        record = SeenTexts.of(own.rows["text"][own.rows["split"] != "test"])
        result = replace(result.leaving_out(record.among(rows["text"]), include_seen), warning="")
    elif result.seen is None and share_texts(model.card_.corpus or "", corpus.name):
        result = replace(result, warning=result.warning or FLATTERED)
    return result, split
