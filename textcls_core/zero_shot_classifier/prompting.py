"""A classifier that asks a language model, and a look at what that model reads and would write."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import torch

from textcls_core.checkpoints.header import Card, Header
from textcls_core.classifier import TextClassifier
from textcls_core.data.label_spelling import spelled_as
from textcls_core.models.backbones.download import fetch
from textcls_core.models.backbones.language_model import LanguageModel
from textcls_core.models.families.prompted import SPEC
from textcls_core.models.families.prompted.loading import question_of
from textcls_core.models.families.prompted.network import PromptedFeaturiser, PromptedNetwork
from textcls_core.models.families.prompted.options import MOST_CHARACTERS, PromptedOptions, check_prompt
from textcls_core.models.trained import TrainedModel
from textcls_core.system.devices import resolve_device, running_on
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress, ProgressCallback
from textcls_core.text.language import Language
from textcls_core.training.objectives import SingleLabel
from textcls_core.training.seen import SeenTexts

Examples = Iterable[tuple[str, Any]] | Mapping[str, Any]
_NEXT_WORDS = 5


def _whole(text: str) -> str:
    """A tokenizer refuses half of a character."""
    return text.encode(errors="replace").decode()


def _numbered(examples: Examples, labels: Sequence[Any]) -> tuple[tuple[str, int], ...]:
    """Return each example's text with the number of its label."""
    names = [str(label) for label in labels]
    numbered = []
    for pair in examples.items() if isinstance(examples, Mapping) else examples:
        if not (isinstance(pair, tuple | list) and len(pair) == 2 and isinstance(pair[0], str) and pair[0].strip()):
            raise TextClsError(Message("Each example needs a text and its class."))
        (name,) = spelled_as([pair[1]], labels)
        if name not in names:
            raise TextClsError(
                Message(
                    "An example has the class “{label}”, which is not one of: {names}.",
                    label=name[:80],
                    names=", ".join(names[:20]),
                )
            )
        numbered.append((_whole(pair[0].strip()), names.index(name)))
    return tuple(numbered)


def _options(described: Mapping[Any, str], model: LanguageModel, prompt: str, examples: Examples) -> PromptedOptions:
    check_prompt(prompt)
    answers = tuple(map(_whole, described.values()))
    numbered = _numbered(examples, list(described))
    if len(prompt) + sum(map(len, answers)) + sum(len(text) for text, _ in numbered) > MOST_CHARACTERS:
        raise TextClsError(
            Message("The prompt, its classes and its examples can have {limit:,} characters.", limit=MOST_CHARACTERS)
        )
    asked = {"backbone": model.name, "prompt": _whole(prompt), "answers": answers, "examples": numbered}
    return PromptedOptions.model_validate(asked)


def _language(options: PromptedOptions) -> Language:
    """The vocabulary says more than a model's README, which calls FLAN-T5 multilingual."""
    if not question_of(options).tokenizer.reads_chinese:
        return "en"
    return "zh" if options.pinned_backbone.language == "zh" else "other"


def _network(options: PromptedOptions, device: torch.device) -> PromptedNetwork:
    sizes = PromptedFeaturiser(options, "other").sizes(len(options.answers))
    with running_on(device):
        return PromptedNetwork(options, sizes).to(device).eval()


def _leaning(options: PromptedOptions, device: torch.device) -> tuple[float, ...]:
    with running_on(device):
        return tuple(_network(options, device).log_probabilities([""])[0].tolist())


def prompted(
    described: Mapping[Any, str],
    model: LanguageModel,
    prompt: str,
    examples: Examples,
    correct_leaning: bool,
    device: str,
    on_progress: ProgressCallback,
) -> TextClassifier:
    """`described` has the words of each label's answer. The model is downloaded once all else is found to be right."""
    place = resolve_device(device)
    options = _options(described, model, prompt, examples)
    model = fetch(model, on_progress)
    options = options.on_backbone(model)
    on_progress(Progress(Message("Loading {name}", name=model.name)))
    language = _language(options)
    labels = list(described)
    if correct_leaning:
        options = options.model_copy(update={"leaning": _leaning(options, place)})

    trained = TrainedModel(
        SPEC,
        PromptedFeaturiser(options, language),
        _network(options, place),
        language,
        labels,
        SingleLabel(len(labels)).probabilities,
        temperature_is_fitted=False,
    )
    stored = options.model_dump(mode="json", exclude_defaults=True) | {"unit": options.unit}
    header = Header(
        model=SPEC.name, preset="full", changes={}, options=stored, seed=0, language=language, labels=labels
    )
    card = Card(
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        backbone=model.credit(),
        device=place.type,
        parameters=model.count_parameters(),
    )
    seen = SeenTexts.of(text for text, _ in options.examples) if options.examples else None
    return TextClassifier(SPEC.name, "full", device=device).holding(trained, header, card, seen=seen)


@dataclass(frozen=True)
class Reading:
    read: str  # all that the language model read, spelled out from its ids
    next_words: list[tuple[str, float]]  # the likeliest first pieces of its answer, each with its probability


def reading_of(model: TextClassifier, text: str) -> Reading:
    """Return what a prompted model reads when it classifies the text, and what it would write next."""
    trained = model.trained_
    assert isinstance(trained.network, PromptedNetwork)
    (spellings,) = trained.featuriser.encode(trained.read([text])).by_text  # type: ignore[attr-defined]
    with running_on(trained.device):
        scorer = trained.network.scorer
        ids = scorer.question.ids("".join(spellings))
        likeliest = scorer.next_piece(ids).topk(_NEXT_WORDS)
        pieces = likeliest.indices.tolist()
        chances = likeliest.values.tolist()
    spelled = scorer.question.tokenizer.spelled
    return Reading(spelled(ids), [(spelled([piece]), chance) for piece, chance in zip(pieces, chances, strict=True)])
