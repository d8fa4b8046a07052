"""A classifier that transformers saved, as a checkpoint.

Its name is hf:OWNER/NAME, or hf: and a folder. @COMMIT may follow, and then #OLD=NEW,… to rename its labels.
"""

import warnings
from collections import Counter
from collections.abc import Mapping

from textcls_core.checkpoints.header import Card, Checkpoint, Header
from textcls_core.models.backbones.download import fetch
from textcls_core.models.backbones.hub_classifier import HubClassifier
from textcls_core.system.errors import TextClsError, TextClsNote
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress


def parse(name: str) -> tuple[HubClassifier, dict[str, str]]:
    """The classifier, and the new names of its labels."""
    place, _, renames = name.strip().removeprefix(HubClassifier.PREFIX).partition("#")
    pairs = [pair.partition("=") for pair in renames.split(",") if pair.strip()]
    if not all(new.strip() for _, _, new in pairs):
        raise TextClsError(Message("After #, write each label as OLD=NEW, such as LABEL_0=negative,LABEL_1=positive."))
    return HubClassifier.called(place), {old.strip(): new.strip() for old, _, new in pairs}


def _renamed(labels: list[str], renames: Mapping[str, str]) -> list[str]:
    by_letters = {label.casefold(): label for label in labels}
    new = {old if old in labels else by_letters.get(old.casefold(), old): name for old, name in renames.items()}
    if unknown := [old for old in new if old not in labels]:
        raise TextClsError(
            Message("The model has no label {label!r}. It has: {names}.", label=unknown[0], names=", ".join(labels))
        )
    labels = [new.get(label, label) for label in labels]
    label, count = Counter(labels).most_common(1)[0]
    if count > 1:
        raise TextClsError(
            Message("Two of the model's labels are called {label!r}. Give each its own name.", label=label)
        )
    return labels


def as_checkpoint(classifier: HubClassifier, renames: Mapping[str, str], name: str) -> Checkpoint:
    """It must be on this machine."""
    classifier = classifier.pinned()
    labels = _renamed(classifier.labels, renames)
    header = Header(
        model=classifier.model,
        preset="full",
        changes={},
        options={"backbone": classifier.name, "revision": classifier.revision, "unit": "auto"},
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
