"""Explaining one answer, by the network's own weights or by an attribution method."""

from dataclasses import replace
from typing import Any

import numpy as np
from torch import Tensor

from textcls_core.explain.attribution import ATTRIBUTIONS, grouping_remark
from textcls_core.explain.explanation import UNSIGNED, Explanation, Sentence, Token
from textcls_core.explain.heatmap import DrawnExplanation
from textcls_core.explain.instance import Instance
from textcls_core.models.base.probe import NO_PROBE, CannotFollow
from textcls_core.models.base.spec import ModelSpec
from textcls_core.models.trained import TrainedModel
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message, joined
from textcls_core.system.progress import ProgressCallback, silent


def methods_for(spec: ModelSpec, multi_label: bool = False) -> list[str]:
    """The methods that apply to a model, its default first. Attention cannot say which of several labels it serves."""
    default = spec.evidence if spec.evidence and not (multi_label and spec.evidence in UNSIGNED) else "occlusion"
    contribution = ["contribution"] if spec.can("contributions") else []
    gradients = ["integrated-gradients"] if spec.can("gradients") else []
    return list(dict.fromkeys([default, *contribution, "occlusion", *gradients, "shapley"]))


def resolve_method(spec: ModelSpec, method: str | None) -> str:
    """`attention` stands for whatever the network itself can show. `contribution` can always be tried."""
    offered = methods_for(spec)
    if method is None or (method == "attention" and spec.evidence):
        return offered[0]
    if method not in (*offered, "contribution"):
        raise TextClsError(
            Message(
                "{name} has no method {method!r}. Choose from: {names}.",
                name=spec.name,
                method=method,
                names=", ".join(offered),
            )
        )
    return method


def unit_scores(instance: Instance, method: str, target: int, on_progress: ProgressCallback = silent) -> np.ndarray:
    if method in ATTRIBUTIONS:
        return ATTRIBUTIONS[method](instance, target, on_progress)
    if method == "contribution":
        return instance.by_unit(instance.followed.contributions(target).scores_N)
    if instance.output.tokens_N is None:
        raise TextClsError(
            Message(
                "With these options, {name} gives its tokens no weights. Choose another method, such as occlusion.",
                name=instance.trained.spec.name,
            )
        )
    return instance.by_unit(instance.output.tokens_N)


def explain(
    trained: TrainedModel, text: str, method: str | None, label: Any, words: bool, on_progress: ProgressCallback
) -> Explanation:
    method = resolve_method(trained.spec, method or methods_for(trained.spec, bool(trained.thresholds))[0])
    remark = ""
    if method == "contribution":
        try:
            return _by_contribution(Instance(trained, text, words, follow=NO_PROBE), label)
        except CannotFollow as error:
            method = "occlusion"
            remark = error.with_occlusion
    instance = Instance(trained, text, words)
    target = instance.class_of(label)
    scores = unit_scores(instance, method, target, on_progress)
    remarks = [one for one in (remark, _remark(instance, method, scores)) if one]
    return replace(_explanation(instance, method, target, scores), remark=joined(remarks) if remarks else "")


def _by_contribution(instance: Instance, label: Any) -> Explanation:
    target = instance.class_of(label)
    parts = instance.followed.contributions(target)
    found = _explanation(instance, "contribution", target, instance.by_unit(parts.scores_N))
    return replace(found, bias=parts.bias, rival=None if parts.rival is None else instance.trained.labels[parts.rival])


def _explanation(instance: Instance, method: str, target: int, scores: np.ndarray) -> Explanation:
    answer = instance.answer
    own = method == "attention"
    return DrawnExplanation(
        text=instance.text,
        label=answer.label,
        probabilities=answer.probabilities,
        method=method,
        explained=instance.trained.labels[target],
        tokens=_tokens(instance, scores, own),
        sentences=_sentences(instance, scores, own),
        warnings=answer.warnings,
        labels=answer.labels,
        unsure=answer.unsure,
    )


def _has_context(instance: Instance, token: int) -> bool:
    """CAHAN's first sentence has no earlier one, so its λ weighs nothing against the word."""
    return token >= instance.batch.sentence_lengths[0]


def _tokens(instance: Instance, scores: np.ndarray, own: bool) -> list[Token]:
    """With `own`, the scores are the network's attention, and each token also gets the parts of that."""

    def by_unit(values_N: Tensor | None) -> list[Any]:
        return [None] * len(instance) if values_N is None else instance.by_unit(values_N).tolist()

    known = (instance.by_unit(instance.batch.known.astype(np.int64)) > 0).tolist()
    heads = by_unit(instance.output.heads_NA if own else None)
    in_sentence = by_unit(instance.output.in_sentence_N if own else None)
    gates = by_unit(instance.output.gates_N if own else None)
    tokens = []
    for unit, (start, end, score) in enumerate(zip(instance.starts, instance.ends, scores.tolist(), strict=True)):
        gate = gates[unit] if gates[unit] is not None and _has_context(instance, instance.first[unit]) else None
        text = instance.text[start:end]
        tokens.append(Token(text, start, end, score, known[unit], tuple(heads[unit] or ()), in_sentence[unit], gate))
    return tokens


def _sentences(instance: Instance, scores: np.ndarray, own: bool) -> list[Sentence]:
    """Under attention a sentence's words sum to its own weight; under other methods its score is their sum too."""
    if not instance.trained.spec.can("sentences"):
        return []
    gates = instance.output.gates_N if own else None
    sentences = []
    for first, length in zip(instance.batch.sentence_starts, instance.batch.sentence_lengths, strict=True):
        words = slice(first, first + length)
        start = int(instance.tokens.start[first])
        end = int(instance.tokens.end[words][-1])
        gate = float(gates[words].mean()) if gates is not None and _has_context(instance, first) else None
        sentences.append(Sentence(instance.text[start:end], start, end, float(scores[words].sum()), gate))
    return sentences


def _remark(instance: Instance, method: str, scores: np.ndarray) -> str:
    if method == "attention":
        return instance.trained.network.attention_remark(float(scores.sum()))
    return grouping_remark(method, instance)
