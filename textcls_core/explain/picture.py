"""A text's way through a model, as the data from which Inside draws its picture.

The picture has two views. One shows the evidence that each row holds and hands on, and the other each row's vector.
"""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from textcls_core.explain import story
from textcls_core.explain.attribution import occlusion
from textcls_core.explain.explanation import addition
from textcls_core.explain.flow import Flow, Links
from textcls_core.explain.heatmap import LabelName, Translate
from textcls_core.explain.passages import Folding, Passage
from textcls_core.explain.stages import Trace
from textcls_core.models.base import wiring
from textcls_core.models.base.probe import CannotFollow
from textcls_core.models.base.stages import Stage
from textcls_core.models.trained import TrainedModel
from textcls_core.system.messages import Message
from textcls_core.system.progress import silent
from textcls_core.text.showing import as_shown
from textcls_core.text.tokens import sentence_numbers

MOST_CELLS = 64  # of one row. A longer vector is drawn from so many of its numbers, evenly spaced
_LINKS_FOR_A_ROW = 2  # on average, beside the one by which it keeps its own evidence
_FAINTEST_LINK = 0.005  # of the evidence that a stage is handed, or of the tokens' scores if they are larger
_MOST_HEADS = 4  # that are named for a link
_ENOUGH_HEADS = 0.8  # the share of a link that the named heads should carry
_MOST_SHARED = 3  # words that join a training text to the text
_DOCUMENT_LENGTH = 200  # characters of a training text that are sent
_NAME_LENGTH = 24  # characters of a passage, where a sentence names it
CONTRIBUTIONS = Stage(
    "contributions",
    Message("What each token adds"),
    r"\ln \frac{p_\text{label}}{p_\text{rival}} = \sum_t c_t + \text{bias}",
    Message(
        "Each token adds to the answer or takes away from it. To find how much, the answer is followed back through "
        "the network, with every gate and attention weight held as it is. The bias is what no token adds."
    ),
    detail="contribution",
)
OCCLUSION = Stage(
    "contributions",
    Message("What deleting it costs"),
    "",
    Message(
        "Each bar shows how much the answer's log-odds fall when that token alone is deleted. These numbers do not "
        "add up to the answer."
    ),
    detail="occlusion",
)


@dataclass(frozen=True)
class View:
    """What the user has chosen to see."""

    vectors: bool = False  # in place of the evidence
    versus: tuple[int | None, int | None] = (None, None)  # a class and its rival. By default, the likeliest two
    opened: Passage | None = None  # of a long text
    heads_off: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class _Groups:
    """The rows of a stage as they are drawn. Several of its own rows can be one of these."""

    group: np.ndarray  # for each of the stage's own rows
    places: np.ndarray | None  # [groups, 2] in lines
    names: list[str]

    @cached_property
    def members(self) -> sparse.csr_array:
        """[groups, rows]"""
        rows = np.arange(len(self.group))
        return sparse.csr_array((np.ones(len(rows)), (self.group, rows)), shape=(len(self.names), len(rows)))


def _rounded(values: np.ndarray) -> list[Any]:
    """To four digits of the largest."""
    largest = float(np.abs(values).max(initial=0)) or 1
    return values.astype(float).round(3 - math.floor(math.log10(largest))).tolist()


def _shortened(name: str) -> str:
    return name if len(name) <= _NAME_LENGTH or isinstance(name, Message) else f"{name[: _NAME_LENGTH - 1]}…"


def _carriers(heads_A: np.ndarray) -> list[list[float]]:
    """The heads that carry most of a link, each with what it carries."""
    along_A = (heads_A * np.sign(heads_A.sum())).clip(min=0)
    order = np.argsort(-along_A)
    count = np.searchsorted(along_A[order].cumsum(), _ENOUGH_HEADS * along_A.sum()) + 1
    return [[int(head), round(float(heads_A[head]), 4)] for head in order[: min(count, _MOST_HEADS)]]


class Picture:
    def __init__(
        self,
        trained: TrainedModel,
        text: str,
        view: View = View(),
        translate: Translate = str,
        label_name: LabelName = str,
        documents: Sequence[tuple[str, Any]] = (),
    ) -> None:
        """`documents` are training texts with their labels, for a model whose idea is a graph."""
        self.documents = documents
        self.translate = translate
        self.label_name = label_name
        self.flow: Flow | None = None
        self.remark = ""  # says why the scores are those of occlusion
        target, rival = view.versus
        try:
            self.trace = Trace(trained, text, view.heads_off, follow=True)
            self.target = self._likeliest_but(rival) if target is None else target
            self.flow = Flow(self.trace.instance.followed, list(self.trace.stages.values()), self.target, rival)
            self.scores_N = self.flow.contributions.scores_N
        except CannotFollow as error:
            self.trace = Trace(trained, text)
            self.target = self.trace.predicted if target is None else target
            self.scores_N = occlusion(self.trace.instance, self.target, silent)
            self.remark = error.with_occlusion
        self.shows_evidence = self.flow is not None and not view.vectors

        tokens = self.trace.tokens
        sentence_N = tokens.sentence
        if trained.options.unit != "word":
            sentence_N = np.array(sentence_numbers(text[: tokens.end[-1]], tokens.start.tolist()))
        self.folding = Folding(sentence_N, self.scores_N, view.opened)
        self.names = [self._text_of(line) for line in self.folding.lines]
        self.scores = np.add.reduceat(self.scores_N, [line.first for line in self.folding.lines])
        *self.columns, (self.prediction,) = self.trace.columns
        self.groups = {stage.name: self._grouped(stage) for column in self.columns for stage in column}

    def _likeliest_but(self, rival: int | None) -> int:
        return next(int(one) for one in self.trace.output.logits_BC[0].argsort(descending=True) if one != rival)

    def _text_of(self, line: Passage) -> str:
        tokens = self.trace.tokens
        return " ".join(as_shown(self.trace.text[tokens.start[line.first] : tokens.end[line.end - 1]]).split())

    def _grouped(self, stage: Stage) -> _Groups:
        places = stage.wiring.places
        rows = np.arange(len(stage.rows))
        if places is None and stage.rows == self.trace.words:
            places = wiring.centred(rows + 0.5)
        if places is None or not stage.rows:
            return _Groups(rows, places, stage.rows)
        group, heights = self.folding.grouped(places, whole_lines=self.shows_evidence)
        sizes = np.bincount(group)
        first_rows = np.unique(group, return_index=True)[1]
        names = [
            stage.rows[row] if size == 1 else self.names[int(top)]
            for size, row, top in zip(sizes, first_rows, heights[:, 0], strict=True)
        ]
        return _Groups(group, heights, names)

    def as_json(self) -> dict[str, Any]:
        before = [(wiring.TOKENS,), *(tuple(stage.name for stage in column) for column in self.columns)]
        found: dict[str, Any] = {
            "view": "evidence" if self.shows_evidence else "vectors",
            "tokens": self.names,
            "unknown": self._unknown_lines(),
            "folds": self._folds(),
            "scores": self._heading(CONTRIBUTIONS if self.flow else OCCLUSION) | {"values": self.scores.tolist()},
            "columns": [
                [self._stage(stage, sources) for stage in column]
                for column, sources in zip(self.columns, before, strict=False)
            ],
            "answer": self._heading(self.prediction) | self._answer(),
            "warnings": [self.translate(one) for one in (*self.trace.instance.answer.warnings, self.remark) if one],
            "idea": next((self._idea(stage) for stage in self.trace.stages.values() if stage.idea), None),
            "links": [],
        }
        if self.flow and self.shows_evidence:
            links = self.flow.links({name: self.groups[name].group for name in self.flow.held})
            found["links"] = [link for some in links for link in self._strongest(some)]
            self._tell_the_story(found, links)
        return found

    def _unknown_lines(self) -> list[int]:
        known = self.trace.batch.known
        return [number for number, line in enumerate(self.folding.lines) if not known[line.first : line.end].any()]

    def _folds(self) -> list[dict[str, Any]]:
        """Each passage that a click opens or closes: its lines, and the passage to open for that."""
        folds: list[dict[str, Any]] = []
        for number, line in enumerate(self.folding.lines):
            if line.size > 1:
                token = line.first + int(np.abs(self.scores_N[line.first : line.end]).argmax())
                strongest = [self.trace.words[token], float(self.scores_N[token])]
                folds.append({"lines": [number, number], "click": line, "strongest": strongest})
        for passage, parent in self.folding.unfolded.items():
            lines = self.folding.line_of(np.array([passage.first, passage.end - 1])).tolist()
            folds.append({"lines": lines, "click": parent, "strongest": None})
        return folds

    def _idea(self, stage: Stage) -> dict[str, Any]:
        """A folded line has the mean of its tokens' values."""
        idea = stage.idea
        lines = []
        assert idea
        for line in self.folding.lines:
            values = np.zeros(0) if idea.values_N is None else idea.values_N[line.first : line.end]
            value = float(np.nanmean(values)) if np.isfinite(values).any() else None
            names = idea.names_N[line.first] if idea.names_N and line.size == 1 else []
            lines.append(
                {
                    "value": value,
                    "bar": None if value is None else float(np.clip(value / idea.full, 0, 1)),
                    "shown": "" if value is None else format(value, idea.form),
                    "names": [self.translate(name) for name in names],
                    "sentence": self.translate(idea.about(line.first)) if line.size == 1 else "",
                }
            )
        is_graph = idea.values_N is None
        return {
            "name": stage.name,
            "title": self.translate(idea.title),
            "sentence": self.translate(idea.sentence),
            "lines": lines,
            "hasNames": bool(idea.names_N),
            "neighbours": max(1, *map(len, idea.names_N)) if is_graph else 0,
            "chain": self.translate(idea.chain),
            "documents": [self._document(*document) for document in self.documents if is_graph],
        }

    def _document(self, text: str, label: Any) -> dict[str, Any]:
        """With the lines of the rarest words that it shares with the text. A vocabulary lists rare words last."""
        trained = self.trace.trained
        words_N = self.trace.batch.words
        shared = np.intersect1d(words_N[self.trace.batch.known], trained.featuriser.encode(trained.read([text])).words)
        tokens = np.array([np.argmax(words_N == word) for word in shared[-_MOST_SHARED:]], int)
        name = Message(
            "A near training text ({label}): {text}",
            label=self.label_name(label),
            text=" ".join(as_shown(text[:_DOCUMENT_LENGTH]).split()),
        )
        return {"name": self.translate(name), "lines": np.unique(self.folding.line_of(tokens)).tolist()}

    def _heading(self, stage: Stage) -> dict[str, Any]:
        first_sentence = re.split(r"(?<=\.) |(?<=。)", self.translate(stage.purpose))[0]
        return {"name": stage.name, "title": self.translate(stage.title), "sentence": first_sentence}

    def _stage(self, stage: Stage, column_before: tuple[str, ...]) -> dict[str, Any]:
        groups = self.groups[stage.name]
        found = self._heading(stage) | {
            "rows": [self.translate(name) for name in groups.names],
            "places": None if groups.places is None else groups.places.round(3).tolist(),
            "shape": stage.values.shape,
            "layer": stage.layer,
            "named": stage.wiring.named,
        }
        if not self.shows_evidence:
            return found | self._vectors(stage, stage.wiring.sources or column_before)
        held = self._held(stage.name)
        return found | {"evidence": None if held is None else held.round(4).tolist()}

    def _held(self, stage: str) -> np.ndarray | None:
        assert self.flow
        return np.bincount(self.groups[stage].group, self.flow.held[stage]) if stage in self.flow.held else None

    def _vectors(self, stage: Stage, sources: tuple[str, ...]) -> dict[str, Any]:
        """A folded line has the mean of its vectors, reads what any of its rows read, and gets all their attention."""
        wired = stage.wiring
        own = self.groups[stage.name]
        width = stage.values.shape[1]
        lines = self.folding.line_of(np.arange(len(self.scores_N)))
        read = self.groups.get(sources[0]) or _Groups(lines, None, self.names)
        means = own.members / own.members.sum(axis=1)[:, None]
        numbers = np.linspace(0, width - 1, min(width, MOST_CELLS)).round().astype(int)
        values = means @ stage.values[:, numbers]
        sizes = np.abs(values[values != 0])
        found: dict[str, Any] = {
            "width": width,
            "numbers": numbers.tolist(),
            "values": _rounded(values),
            # One colour scale serves the whole stage. A few large values would leave all the others pale.
            "scale": float(np.quantile(sizes, 0.95 if width > 2 else 1)) if sizes.size else 1.0,
            "sources": sources,
            "spans": None,
            "attention": None if wired.attention is None else _rounded(read.members @ wired.attention),
            "weights": None,
        }
        if wired.spans is not None:
            spans = np.tile([len(read.names), -1], (len(own.names), 1))
            reads = wired.spans[:, 0] <= wired.spans[:, 1]
            np.minimum.at(spans[:, 0], own.group[reads], read.group[wired.spans[reads, 0]])
            np.maximum.at(spans[:, 1], own.group[reads], read.group[wired.spans[reads, 1]])
            found["spans"] = spans.tolist()
        if wired.weights is not None:
            weights = sparse.csr_array(means @ wired.weights @ read.members.T[: wired.weights.shape[1]])
            weights.sort_indices()
            pairs = list(zip(weights.indices.tolist(), _rounded(weights.data), strict=True))
            found["weights"] = [pairs[start:end] for start, end in pairwise(weights.indptr)]
        return found

    def _strongest(self, links: Links) -> Iterable[dict[str, Any]]:
        sizes = np.abs(links.evidence_TS)
        faintest = _FAINTEST_LINK * max(sizes.sum(), np.abs(self.scores).sum())
        order = np.argsort(-sizes, axis=None)[: (1 + _LINKS_FOR_A_ROW) * max(sizes.shape)]
        for row, read in zip(*np.unravel_index(order, sizes.shape), strict=True):
            if sizes[row, read] > faintest:
                by_heads = links.heads_ATS is not None and row != read
                yield {
                    "from": [links.source, int(read)],
                    "to": [links.target, int(row)],
                    "evidence": round(float(links.evidence_TS[row, read]), 4),
                    "heads": _carriers(links.heads_ATS[:, row, read]) if by_heads else [],  # type: ignore[index]
                }

    def _label(self, number: int) -> dict[str, Any]:
        trained = self.trace.trained
        label = trained.labels[number]
        return {"label": self.label_name(label), "probability": self.trace.probabilities[label]}

    def _answer(self) -> dict[str, Any]:
        trained = self.trace.trained
        predicted = self.trace.predicted
        enough = trained.thresholds[predicted] if trained.thresholds else trained.options.unsure_below
        parts = self.flow.contributions if self.flow else None
        return self._label(self.target) | {
            "unsure": bool(self.target == predicted and self._label(predicted)["probability"] < enough),
            "predicted": None if self.target == predicted else self._label(predicted),
            "rival": None if parts is None or parts.rival is None else self._label(parts.rival),
            "bias": None if parts is None else parts.bias,
        }

    def _tell_the_story(self, picture: dict[str, Any], links: list[Links]) -> None:
        """It takes the place of each heading's general sentence."""
        answer = picture["answer"]
        label = answer["label"]
        rival = answer["rival"] and answer["rival"]["label"]
        picture["scores"]["sentence"] = self.translate(story.of_words(self.trace.words, self.scores_N, label, rival))
        drawn = {}
        for name, groups in self.groups.items():
            if (held := self._held(name)) is not None:
                title = self.trace.stages[name].title
                drawn[name] = story.Rows(title, [_shortened(one) for one in groups.names], groups.places, held)
        for stage in (stage for column in picture["columns"] for stage in column if stage["name"] in drawn):
            arriving = [(drawn[some.source], some) for some in links if some.target == stage["name"]]
            stage["sentence"] = self.translate(story.of_stage(drawn[stage["name"]], arriving))
        answer["sentence"] = self.translate(addition(float(self.scores.sum()), answer["bias"], label, rival))
