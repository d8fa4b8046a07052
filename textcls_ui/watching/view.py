"""A training, as watch.js plays it: a followed sentence, validation texts as dots, and the curves."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.data.corpus import is_available
from textcls_core.data.splits import text_hash
from textcls_core.explain.timeline import Timeline
from textcls_core.system.progress import Epoch
from textcls_core.system.templating import render
from textcls_core.text.showing import as_shown
from textcls_ui.charts import palette
from textcls_ui.shell import resources, scripts, visitor
from textcls_ui.shell.translations import label_namer, t
from textcls_ui.watching.wording import guide, view_words

Points = list[tuple[float, float]]  # each an epoch and a value
CHARTS = ("accuracy", "loss")
# The axes reach at least this far, so that they keep still during a run, and two views can be compared.
_BELOW_GUESSING = 0.4
_HIGH_LOSS = 1.5
_LONGEST_TEXT = 260  # characters of a dot's text that are shown


@dataclass(frozen=True)
class Training:
    """One that has no snapshots, such as a run of an earlier release, shows its curves by epoch."""

    name: str
    timeline: Timeline
    history: Sequence[Epoch] = ()
    losses: Sequence[tuple[float, float]] = ()  # training losses within the epochs, which earlier releases kept

    def points(self, field: str, of_epoch: str) -> Points:
        """The epochs stand in for the time before the first snapshot."""
        snapshots = self.timeline.snapshots
        first = snapshots[0].epoch if snapshots else math.inf
        earlier: Points = [(epoch.epoch, getattr(epoch, of_epoch)) for epoch in self.history]
        if field == "train_loss" and self.losses:
            earlier = list(self.losses)
        points = [point for point in earlier if point[0] < first]
        points += [(snapshot.epoch, getattr(snapshot, field)) for snapshot in snapshots]
        return [(epoch, value) for epoch, value in points if value is not None and math.isfinite(value)]


@dataclass(frozen=True)
class Followed:
    """What is known of the followed sentence beforehand."""

    truth: str | None = None  # its label
    window: Sequence[int] = ()  # the places of the tokens that one position of the network sees


def show(
    key: str,
    training: Training,
    corpus: str | None,
    *,
    earlier: Sequence[Training] = (),
    waiting: str = "",
    autoplay: bool = False,
    title: str = "",
    tall: bool = False,
    charts: Sequence[str] = CHARTS,
    followed: Followed | None = None,
) -> None:
    """The view starts again when `key` changes. `waiting` says what a training that has not ended is doing."""
    timeline = training.timeline
    followed = followed or Followed()
    earlier = [one for one in earlier if one.timeline.steps or one.history]
    drawn: dict[str, Callable[..., dict[str, Any]]] = {
        "accuracy": _accuracy_chart,
        "loss": partial(_loss_chart, least=_HIGH_LOSS if len(charts) == 1 else 0.5),
    }
    data = {
        "html": render("watch.html", "frame", "textcls_ui"),
        "id": key,
        "live": bool(waiting),
        "autoplay": autoplay,
        "waiting": waiting,
        "title": title,
        "tall": tall,
        "timeline": timeline.model_dump(exclude={"hashes", "right"}),
        "accuracies": [
            f"{snapshot.accuracy:.1%}" for snapshot in timeline.snapshots
        ],  # rounded as a lesson quotes them
        "labels": list(map(label_namer(corpus), timeline.labels)),
        "colours": [palette.COLOURS[place % len(palette.COLOURS)] for place in range(len(timeline.labels))],
        "shades": {"for": palette.FOR, "against": palette.AGAINST, "attention": palette.VIOLET, "grey": palette.GREY},
        "texts": _texts(timeline, corpus) if corpus and timeline.hashes else [],
        "truth": timeline.labels.index(followed.truth) if followed.truth in timeline.labels else None,
        "window": list(followed.window),
        "charts": [drawn[name](training, earlier) for name in charts],
        "epochs": max(1, *(max(one.timeline.epochs, len(one.history)) for one in [training, *earlier])),
        "stretched": bool(timeline.snapshots or waiting),
        "guide": guide(timeline),
        "words": view_words(len(followed.window)),
    }
    scripts.mount(Path(__file__).with_name("watch.js"), f"watch-{text_hash(key)}", data)


def of_checkpoint(checkpoint: Checkpoint) -> None:
    """A checkpoint holds only its curves by epoch."""
    show(checkpoint.name, Training(t("accuracy"), Timeline(), checkpoint.header.history), None)


def _texts(timeline: Timeline, corpus: str) -> list[str]:
    """Look up the dots' texts. There are none once the corpus has been deleted."""

    def found() -> list[str]:
        texts = timeline.texts_among(resources.corpus(corpus).rows["text"])
        return [text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…" for text in map(as_shown, texts)]

    if not is_available(corpus, visitor.owner()):
        return []
    return resources.RESULTS.get(("dots", resources.corpus_identity(corpus), *timeline.hashes), found)


def _line(name: str, look: str, points: Points) -> dict[str, Any]:
    return {"name": name, "look": look, "points": points}


def _earlier_lines(earlier: Sequence[Training], field: str, of_epoch: str) -> list[dict[str, Any]]:
    return [
        _line(one.name, "previous" if one is earlier[-1] else "earlier", one.points(field, of_epoch)) for one in earlier
    ]


def _values(lines: Sequence[dict[str, Any]]) -> list[float]:
    return [value for line in lines for _, value in line["points"]]


def _accuracy_chart(training: Training, earlier: Sequence[Training]) -> dict[str, Any]:
    """The axis runs from a whole ten points to 100%, so that noise looks like noise."""
    timeline = training.timeline
    lines = _earlier_lines(earlier, "accuracy", "validation_accuracy")
    if training.history and not timeline.snapshots:
        lines.append(_line(t("macro F1"), "beside", [(one.epoch, one.validation_macro_f1) for one in training.history]))
    lines.append(_line(training.name, "main", training.points("accuracy", "validation_accuracy")))
    lowest = min([0.9 if training.history and not timeline.snapshots else _BELOW_GUESSING, *_values(lines)])
    low = math.floor(10 * lowest) / 10
    title = t("Validation accuracy")
    if len(timeline.true) < timeline.validation_texts:
        title = t("Accuracy on these {count} texts", count=len(timeline.true))
    return {"title": title, "field": "accuracy", "percent": True, "range": [low, 1], "lines": lines}


def _loss_chart(training: Training, earlier: Sequence[Training], least: float) -> dict[str, Any]:
    lines = _earlier_lines(earlier[-1:], "validation_loss", "validation_loss")
    lines.append(_line(t("training"), "beside", training.points("train_loss", "train_loss")))
    lines.append(_line(t("validation"), "main", training.points("validation_loss", "validation_loss")))
    high = max(least, 1.05 * max(_values(lines), default=0))
    return {"title": t("Loss"), "field": "validation_loss", "percent": False, "range": [0, high], "lines": lines}
