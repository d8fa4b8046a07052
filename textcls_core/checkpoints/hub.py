"""A classifier that transformers saved, as a checkpoint.

Its name is hf:OWNER/NAME, or hf: and a folder. @COMMIT may follow, and then #OLD=NEW,… to rename or merge its labels.
"""

import warnings
from collections.abc import Mapping
from typing import Any

from textcls_core.checkpoints.header import Card, Checkpoint, Header
from textcls_core.models.backbones.download import fetch
from textcls_core.models.backbones.hub_classifier import HubClassifier
from textcls_core.models.backbones.hub_model import is_address
from textcls_core.system.errors import TextClsError, TextClsNote
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress


def parse(name: str) -> tuple[HubClassifier, dict[str, str]]:
    """The classifier, and the new names of its labels."""
    place, _, renames = name.strip().removeprefix(HubClassifier.PREFIX).partition("#")
    if is_address(place) and "=" not in renames:  # it names a heading of the page
        renames = ""
    pairs = [pair.partition("=") for pair in renames.split(",") if pair.strip()]
    if not all(new.strip() for _, _, new in pairs):
        raise TextClsError(Message("After #, write each label as OLD=NEW, such as LABEL_0=negative,LABEL_1=positive."))
    return HubClassifier.called(place), {old.strip(): new.strip() for old, _, new in pairs}


def renamed(labels: list[str], renames: Mapping[str, str]) -> list[str]:
    """Return the name of each output of the head. Several may have the same."""
    by_letters = {label.casefold(): label for label in labels}
    new = {old if old in labels else by_letters.get(old.casefold(), old): name for old, name in renames.items()}
    if unknown := [old for old in new if old not in labels]:
        raise TextClsError(
            Message("The model has no label {label!r}. It has: {names}.", label=unknown[0], names=", ".join(labels))
        )
    return [new.get(label, label) for label in labels]


def _outputs_by_label(classifier: HubClassifier, renames: Mapping[str, str]) -> dict[str, list[int]]:
    outputs: dict[str, list[int]] = {}
    for number, label in enumerate(renamed(classifier.labels, renames)):
        if label in outputs and classifier.multi_label:  # such probabilities do not add up
            raise TextClsError(
                Message("Two of the model's labels are called {label!r}. Give each its own name.", label=label)
            )
        outputs.setdefault(label, []).append(number)
    if len(outputs) < 2:
        raise TextClsError(Message("All of the model's labels have one name. Give it at least two different ones."))
    return outputs


def as_checkpoint(classifier: HubClassifier, renames: Mapping[str, str], name: str) -> Checkpoint:
    """It must be on this machine."""
    from textcls_core.models.families.hub.loading import model_of

    classifier = classifier.pinned()
    outputs = _outputs_by_label(classifier, renames)
    labels = list(outputs)
    options: dict[str, Any] = {"backbone": classifier.name, "revision": classifier.revision, "unit": "auto"}
    if len(labels) < len(classifier.labels):
        options["outputs_of_labels"] = list(outputs.values())
    header = Header(
        model=model_of(classifier),
        preset="full",
        changes={},
        options=options,
        seed=0,
        language=classifier.language,
        labels=list(labels),
        thresholds=[0.5] * len(labels) if classifier.multi_label else None,
    )
    card = Card(backbone=classifier.credit(), parameters=classifier.count_parameters())
    return Checkpoint(name, classifier.folder(), header, card)


def find_on_hub(name: str) -> Checkpoint:
    """It is downloaded if it is not on this machine, with a note of its size."""
    classifier, renames = parse(name)
    said: set[str] = set()

    def say_size(progress: Progress) -> None:
        if progress.total and not said:
            said.add(progress.stage)
            warnings.warn(progress.stage, TextClsNote, stacklevel=2)

    return as_checkpoint(fetch(classifier, say_size), renames, name)
