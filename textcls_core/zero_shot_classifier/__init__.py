"""A classifier made from the names of its classes, with no labelled text.

With a language model it is a prompted one, which `prompting.py` makes. Without, it is a `frozen-encoder` whose weights
are the descriptions' own vectors. A class's score is then the cosine between the text and its description.
"""

import os
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

import torch
from torch.nn import functional

from textcls_core.checkpoints.header import Card, Header
from textcls_core.classifier import TextClassifier
from textcls_core.data.labelled_rows import MAX_CLASSES
from textcls_core.data.splits import repeat_key
from textcls_core.models.backbones.backbone import Backbone
from textcls_core.models.backbones.download import fetch
from textcls_core.models.backbones.language_model import LanguageModel
from textcls_core.models.families.pretrained.sentence_encoder import SPEC, SentenceEncoder
from textcls_core.models.families.prompted.options import DEFAULT_PROMPT
from textcls_core.models.trained import TrainedModel
from textcls_core.system.devices import resolve_device
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import ProgressCallback, silent
from textcls_core.training.examples import as_texts
from textcls_core.training.objectives import SingleLabel
from textcls_core.zero_shot_classifier.prompting import Examples, prompted

_TEMPERATURE = 0.1  # with it, confidence is near accuracy on validation texts: see `python -m benchmarks zero_shot`
_MOST_TEXTS = 500  # from which the centre is taken
_FEWEST_TEXTS = 10  # the mean of fewer says more about those texts than about their kind


def _described(classes: Mapping[Any, str] | Iterable[str]) -> dict[Any, str]:
    if isinstance(classes, str):
        raise TextClsError(Message("Give a list of class names, or a dictionary from each name to its description."))
    pairs = list(classes.items()) if isinstance(classes, Mapping) else [(name, "") for name in classes]
    if not 2 <= len(pairs) <= MAX_CLASSES:
        raise TextClsError(Message("Give from 2 to {most:,} classes.", most=MAX_CLASSES))
    if not all(isinstance(name, str | int) and str(name).strip() and isinstance(words, str) for name, words in pairs):
        raise TextClsError(Message("Each class needs a name, and its description must be text."))
    described = {name: words.strip() or str(name).replace("_", " ") for name, words in pairs}
    for some in ([str(name) for name, _ in pairs], list(described.values())):
        if len(set(map(repeat_key, some))) < len(pairs):
            raise TextClsError(Message("Two classes have the same name or description. Give each its own."))
    return described


def zero_shot(
    classes: Mapping[Any, str] | Iterable[str],
    texts: Iterable[Any] = (),
    *,
    model: str | os.PathLike[str] | None = None,
    prompt: str | None = None,
    examples: Examples = (),
    correct_leaning: bool = True,
    backbone: str = "auto",
    device: str = "auto",
    report: ProgressCallback = silent,
) -> TextClassifier:
    """Return a trained classifier that needs no labelled text. It asks a language model, if you name one.

    Otherwise an encoder picks the class that is nearest in meaning, and is right far less often than a trained model.

    Args:
        classes: The names of the classes, or a dictionary from each name to a description of it.
        texts: Unlabelled texts of the kind that it will classify. The encoder then ignores what they all share.
        model: A language model to ask, as "hf:OWNER/NAME" or a folder. It is downloaded if it is not on this machine.
        prompt: The question. It has {text} where the text stands, and may have {classes} for a list of the classes.
        examples: Pairs of a text and its class, which the language model reads before the question.
        correct_leaning: Subtract the language model's scores for an empty text, which show what it prefers anyway.
        backbone: The pretrained encoder. auto is the multilingual one, which puts sentences of like meaning
            together. It is downloaded if it is not on this machine.
        device: auto, cuda, mps or cpu.
        report: A function that is called with the progress.

    >>> zero_shot({"sport": "games and athletes", "food": "meals and cooking"}).classes_.tolist()
    ['food', 'sport']
    """
    described = _described(classes)
    strings = as_texts(texts)
    if model is None:
        if prompt is not None or list(examples):
            raise TextClsError(Message("A prompt and examples need a language model. Name one with model=."))
        return _by_encoder(described, strings, backbone, device, report)
    if strings or backbone != "auto":
        raise TextClsError(Message("A language model takes no texts and no backbone. Give labelled texts as examples."))
    asked = DEFAULT_PROMPT if prompt is None else prompt
    return prompted(described, LanguageModel.called(str(model)), asked, examples, correct_leaning, device, report)


def _by_encoder(
    described: dict[Any, str], strings: list[str], backbone: str, device: str, report: ProgressCallback
) -> TextClassifier:
    pinned = fetch(Backbone.named(backbone, "mixed"), report)
    labels = list(described)
    encoder = SentenceEncoder.on(pinned, resolve_device(device), len(labels))
    of_classes_CD = encoder.vectors(list(described.values()))
    if not of_classes_CD.any(axis=1).all():
        raise TextClsError(Message("Each class needs a name, and its description must be text."))
    of_texts_BD = encoder.vectors(strings[:: -(-len(strings) // _MOST_TEXTS) or 1], report)
    of_texts_BD = of_texts_BD[of_texts_BD.any(axis=1)]

    network = encoder.network
    options = encoder.featuriser.options
    if len(of_texts_BD) >= _FEWEST_TEXTS:
        network.centre.copy_(torch.from_numpy(of_texts_BD.mean(axis=0)))
    network.output.weight.data.copy_(functional.normalize(torch.from_numpy(of_classes_CD)))
    network.output.bias.data.zero_()
    network.finish()
    to_probabilities = SingleLabel(len(labels)).probabilities
    trained = TrainedModel(
        SPEC, encoder.featuriser, network, "other", labels, to_probabilities, _TEMPERATURE, temperature_is_fitted=False
    )

    changes = {"backbone": pinned.name, "tfidf": False, "max_pieces": options.max_pieces}
    header = Header(
        model=SPEC.name,
        preset="full",
        changes=changes,
        options=options.model_dump(),
        seed=0,
        language="other",
        labels=labels,
        temperature=_TEMPERATURE,
    )
    card = Card(
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        credit="made from descriptions of its classes, with no labelled text",
        backbone=pinned.credit(),
        device=trained.device.type,
        parameters=network.count_parameters(),
    )
    return TextClassifier(SPEC.name, "full", changes, device=device).holding(trained, header, card)
