"""A text's way through a model, as the data from which Inside draws its picture."""

import math
import re
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from textcls_core.explain.attribution import occlusion
from textcls_core.explain.contributions import Contributions
from textcls_core.explain.heatmap import LabelName, Translate
from textcls_core.explain.stages import Trace
from textcls_core.models.base import wiring
from textcls_core.models.base.stages import Stage
from textcls_core.system.messages import Message, joined
from textcls_core.system.progress import silent

MOST_CELLS = 64  # of one row. A longer vector is drawn from so many of its numbers, evenly spaced
CONTRIBUTIONS = Stage(
    "contributions",
    Message("What each token adds"),
    r"\ln \frac{p_\text{label}}{p_\text{rival}} = \sum_t c_t + \text{bias}",
    Message(
        "Each token adds to the answer or takes away from it, and with the bias these add up to its log-odds. The "
        "rival is the likeliest other label."
    ),
    detail="contribution",
)
OCCLUSION = Stage(
    "contributions",
    Message("What deleting it costs"),
    "",
    Message(
        "Each ribbon shows how much the answer's log-odds fall when that token alone is deleted. These numbers do not "
        "add up to the answer."
    ),
    detail="occlusion",
)


def ribbon_stage(trace: Trace) -> Stage:
    """What the signed ribbons show. Where a network gives no contributions, it is occlusion."""
    if not trace.trained.spec.can("contributions"):
        return OCCLUSION
    return replace(CONTRIBUTIONS, purpose=joined([CONTRIBUTIONS.purpose, trace.network.contribution_remark()]))


def _rounded(values: np.ndarray) -> list[Any]:
    """To four digits of the largest."""
    largest = float(np.abs(values).max(initial=0)) or 1
    return values.astype(float).round(3 - math.floor(math.log10(largest))).tolist()


@dataclass(frozen=True)
class Picture:
    trace: Trace
    translate: Translate = str
    label_name: LabelName = str

    def as_json(self) -> dict[str, Any]:
        *columns, (prediction,) = self.trace.columns
        before = [(wiring.TOKENS,), *(tuple(stage.name for stage in column) for column in columns)]
        target = int(np.argmax(list(self.trace.probabilities.values())))
        return {
            "tokens": self.trace.words,
            "unknown": np.flatnonzero(~self.trace.batch.known).tolist(),
            "columns": [
                [self._stage(stage, sources) for stage in column]
                for column, sources in zip(columns, before, strict=False)
            ],
            "ribbons": self._heading(ribbon_stage(self.trace)) | self._ribbons(target),
            "answer": self._heading(prediction) | self._answer(self.trace.trained.labels[target]),
        }

    def _heading(self, stage: Stage) -> dict[str, Any]:
        first_sentence = re.split(r"(?<=\.) |(?<=。)", self.translate(stage.purpose))[0]
        return {"name": stage.name, "title": self.translate(stage.title), "sentence": first_sentence}

    def _stage(self, stage: Stage, column_before: tuple[str, ...]) -> dict[str, Any]:
        wired, (rows, width) = stage.wiring, stage.values.shape
        numbers = np.linspace(0, width - 1, min(width, MOST_CELLS)).round().astype(int)
        sizes = np.abs(stage.values[stage.values != 0])
        places = wired.places
        if places is None and stage.rows == self.trace.words:
            places = wiring.centred(np.arange(rows) + 0.5)
        found = self._heading(stage) | {
            "rows": [self.translate(row) for row in stage.rows],
            "width": width,
            "numbers": numbers.tolist(),
            "values": _rounded(stage.values[:, numbers]),
            # One colour scale serves the whole stage. A few large values would leave all the others pale.
            "scale": float(np.quantile(sizes, 0.95 if width > 2 else 1)) if sizes.size else 1.0,
            "places": None if places is None else places.round(3).tolist(),
            "named": wired.named,
            "sources": wired.sources or column_before,
            "spans": None if wired.spans is None else wired.spans.tolist(),
            "attention": None if wired.attention is None else _rounded(wired.attention),
            "weights": None,
        }
        if (weights := wired.weights) is not None:
            pairs = list(zip(weights.indices.tolist(), _rounded(weights.data), strict=True))
            found["weights"] = [pairs[start:end] for start, end in pairwise(weights.indptr)]
        return found

    def _ribbons(self, target: int) -> dict[str, Any]:
        trained = self.trace.trained
        if not trained.spec.can("contributions"):
            return {"scores": occlusion(self.trace.instance, target, silent).tolist(), "bias": None, "rival": None}
        parts = Contributions.of(trained, self.trace.output, target)
        rival = None if parts.rival is None else self._label(trained.labels[parts.rival])
        return {"scores": parts.scores_N.tolist(), "bias": parts.bias, "rival": rival}

    def _label(self, label: Any) -> dict[str, Any]:
        return {"label": self.label_name(label), "probability": self.trace.probabilities[label]}

    def _answer(self, label: Any) -> dict[str, Any]:
        trained, probability = self.trace.trained, self.trace.probabilities[label]
        enough = trained.thresholds[trained.labels.index(label)] if trained.thresholds else trained.options.unsure_below
        return self._label(label) | {"unsure": bool(probability < enough)}
