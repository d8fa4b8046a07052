"""Explaining one answer, by the network's own weights or by an attribution method."""

from typing import Any

import numpy as np

from textcls_core.analysis.attribution import ATTRIBUTIONS, SHAPLEY_PLAYERS
from textcls_core.analysis.explanation import Explanation, Sentence, Token
from textcls_core.analysis.subject import Subject
from textcls_core.errors import TextClsError
from textcls_core.models.options import DescentOptions
from textcls_core.models.spec import ModelSpec
from textcls_core.models.trained import Trained
from textcls_core.progress import Report, silent
from textcls_core.text.vocabulary import UNKNOWN


def methods_for(spec: ModelSpec) -> list[str]:
    """The methods that apply to a model, its default first."""
    gradients = ["integrated-gradients"] if issubclass(spec.family.options, DescentOptions) else []
    return [*([spec.evidence] if spec.evidence else []), "occlusion", *gradients, "shapley"]


def resolve_method(spec: ModelSpec, method: str | None) -> str:
    """`attention` stands for whatever the network itself can show."""
    offered = methods_for(spec)
    if method is None or (method == "attention" and spec.evidence):
        return offered[0]
    if method not in offered:
        raise TextClsError(f"{spec.name} has no method {method!r}. Choose from: {', '.join(offered)}.")
    return method


def unit_scores(subject: Subject, method: str, target: int, report: Report = silent) -> np.ndarray:
    if method in ATTRIBUTIONS:
        return ATTRIBUTIONS[method](subject, target, report)
    if method == "contribution":
        to_each = subject.by_unit(subject.output.contributions_NC) / subject.trained.temperature
        return to_each[:, target] - np.delete(to_each, target, axis=1).mean(axis=1)
    return subject.by_unit(subject.output.tokens_N)


def explain(trained: Trained, text: str, method: str | None, label: Any, words: bool, report: Report) -> Explanation:
    method = resolve_method(trained.spec, method)
    subject = Subject(trained, text, words)
    target = subject.class_of(label)
    scores = unit_scores(subject, method, target, report)
    answer, own = subject.answer, method == "attention"
    return Explanation(
        *(text, answer.label, answer.probabilities, method, trained.labels[target]),
        *(_tokens(subject, scores, own), _sentences(subject, scores, own), answer.warnings),
        remark=_remark(subject, method, scores),
    )


def _tokens(subject: Subject, scores: np.ndarray, own: bool) -> list[Token]:
    output, count = subject.output, len(subject)
    known = (subject.by_unit((subject.batch.words != UNKNOWN).astype(np.int64)) > 0).tolist()
    heads, in_sentence, gates = (
        subject.by_unit(values).tolist() if own and values is not None else [None] * count
        for values in (output.heads_NA, output.in_sentence_N, output.gates_N)
    )
    return [
        Token(subject.text[start:end], start, end, score, known[i], tuple(heads[i] or ()), in_sentence[i], gates[i])
        for i, (start, end, score) in enumerate(zip(subject.starts, subject.ends, scores.tolist(), strict=True))
    ]


def _sentences(subject: Subject, scores: np.ndarray, own: bool) -> list[Sentence]:
    """Under attention a sentence's words sum to its own weight; under other methods its score is their sum too."""
    if subject.output.sentences_S is None:
        return []
    gates = subject.output.gates_N if own else None
    sentences = []
    for first, length in zip(subject.batch.sentence_starts, subject.batch.sentence_lengths, strict=True):
        words = slice(first, first + length)
        start, end = int(subject.tokens.start[first]), int(subject.tokens.end[words][-1])
        gate = None if gates is None else float(gates[words].mean())
        sentences.append(Sentence(subject.text[start:end], start, end, float(scores[words].sum()), gate))
    return sentences


def _remark(subject: Subject, method: str, scores: np.ndarray) -> str:
    if method == "attention" and scores.sum() < 0.999:
        return f"The other {1 - scores.sum():.1%} goes to the text's own node in the graph."
    if method == "shapley" and len(subject) > SHAPLEY_PLAYERS:
        return f"In a text this long, neighbours are added together, in {SHAPLEY_PLAYERS} groups, and share a score."
    return ""
