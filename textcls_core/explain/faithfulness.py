"""Testing an explanation by deleting the words that it ranks first (DeYoung et al., 2020)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from scipy.stats import spearmanr

from textcls_core.evaluation.intervals import mean_interval
from textcls_core.explain.explanation import METHOD_TITLES
from textcls_core.explain.heatmap import LabelName
from textcls_core.explain.instance import Instance
from textcls_core.explain.methods import resolve_method, unit_scores
from textcls_core.models.base.probe import CannotFollow, Probe
from textcls_core.models.trained import TrainedModel
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress, ProgressCallback, silent

RANDOM = "random"
RANDOM_ORDERS = 10
SHARES = (0, 1, 5, 10, 20, 35, 50, 75, 100)  # per cent of the words, for the curves
AVERAGED = (1, 5, 10, 20, 50)
MARGIN = 0.03  # of probability: a smaller lead over the random order is called none


@dataclass(frozen=True)
class Faithfulness:
    """Probabilities are those of the predicted label. The dictionaries have each method, and RANDOM."""

    label: Any
    probability: float
    deleted: dict[str, list[float]]  # at each of SHARES, with the top-ranked words deleted
    kept: dict[str, list[float]]  # with only them kept
    agreement: dict[tuple[str, str], float | None]  # Spearman's correlation of two methods' scores
    uniform: float | None  # with every attention weight made equal; None for a model with no attention

    def _mean_drop(self, curve: list[float]) -> float:
        return self.probability - float(np.mean([curve[SHARES.index(share)] for share in AVERAGED]))

    def comprehensiveness(self, method: str) -> float:
        """What deleting the top words costs. Higher is more faithful."""
        return self._mean_drop(self.deleted[method])

    def sufficiency(self, method: str) -> float:
        """What keeping only the top words costs. Lower is more faithful."""
        return self._mean_drop(self.kept[method])

    def outcome(self, method: str) -> str:
        """`faithful`, `misleading` or `uninformative`."""
        lead = self.comprehensiveness(method) - self.comprehensiveness(RANDOM)
        return "faithful" if lead > MARGIN else "misleading" if lead < -MARGIN else "uninformative"

    def verdict(self, method: str, label_name: LabelName = str) -> str:
        ending = {
            "faithful": Message("so on this text it points at words that the answer depends on"),
            "misleading": Message("so on this text it points away from the words that the answer depends on"),
            "uninformative": Message("so on this text it tells you no more than a random order would"),
        }[self.outcome(method)]
        own, random = (round(-100 * self.comprehensiveness(name)) for name in (method, RANDOM))
        return Message(
            "Deleting the words that {method} ranks first moves the probability of “{label}” by "
            "{own:+} points, against {random:+} for random words, {ending}.",
            method=METHOD_TITLES.get(method, method),
            label=label_name(self.label),
            own=own,
            random=random,
            ending=ending,
        )

    def as_json(self) -> dict[str, Any]:
        methods: dict[str, dict[str, Any]] = {}
        for name in self.deleted:
            methods[name] = {
                "comprehensiveness": self.comprehensiveness(name),
                "sufficiency": self.sufficiency(name),
                "deleted": self.deleted[name],
                "kept": self.kept[name],
            }
            if name != RANDOM:
                methods[name]["verdict"] = self.verdict(name)
        agreement = [{"methods": pair, "spearman": value} for pair, value in self.agreement.items()]
        shares = [share / 100 for share in SHARES]
        return {
            "probability": self.probability,
            "shares": shares,
            "methods": methods,
            "agreement": agreement,
            "uniform_attention": self.uniform,
        }


def _spearman(first: np.ndarray, second: np.ndarray) -> float | None:
    """None when a method gives every word the same score, and so ranks nothing."""
    return float(spearmanr(first, second).statistic) if np.ptp(first) and np.ptp(second) else None


def _curve(instance: Instance, keep_KG: np.ndarray) -> list[float]:
    """The predicted label's probability at each of SHARES, as a mean over the orders."""
    probabilities = instance.probabilities(keep_KG)[:, instance.predicted]
    return probabilities.reshape(-1, len(SHARES)).mean(axis=0).tolist()


def measure(instance: Instance, scores: dict[str, np.ndarray], seed: int = 0) -> Faithfulness:
    """`scores` are each method's, for the predicted label."""
    random = np.random.default_rng(seed)
    size = len(instance)
    counts = np.ceil(np.array(SHARES) * size / 100)
    ties = random.permutation(size)  # so that equal scores do not favour the start of the text
    orders = {name: [np.lexsort((ties, -values))] for name, values in scores.items()}
    orders[RANDOM] = [random.permutation(size) for _ in range(RANDOM_ORDERS)]
    deleted = {}
    kept = {}
    for name, some in orders.items():
        ranks = [order.argsort() for order in some]
        top_KG = np.concatenate([rank < counts[:, None] for rank in ranks])  # a row for each order and share
        deleted[name] = _curve(instance, ~top_KG)
        kept[name] = _curve(instance, top_KG)
    trained = instance.trained
    uniform = None
    if trained.spec.can("uniform attention"):
        uniform = float(trained.calibrated(instance.run(Probe(uniform=True)).logits_BC)[0, instance.predicted])
    agreement = {pair: _spearman(scores[pair[0]], scores[pair[1]]) for pair in combinations(scores, 2)}
    answer = instance.answer
    return Faithfulness(answer.label, answer.probabilities[answer.label], deleted, kept, agreement, uniform)


def faithfulness(
    instance: Instance, methods: Sequence[str], on_progress: ProgressCallback = silent, seed: int = 0
) -> Faithfulness:
    names = dict.fromkeys(resolve_method(instance.trained.spec, method) for method in methods)
    scores = {}
    for name in names:
        try:
            scores[name] = unit_scores(instance, name, instance.predicted, on_progress)
        except CannotFollow:
            if len(names) == 1:  # beside other methods, it is left out
                raise
    return measure(instance, scores, seed)


def _with_interval(values: Sequence[float]) -> dict[str, Any]:
    return {"mean": float(np.mean(values)), "interval": mean_interval(values)}


def over_texts(
    trained: TrainedModel, texts: Sequence[str], methods: Sequence[str], on_progress: ProgressCallback = silent
) -> dict[str, Any]:
    """The same measures as means over texts, each with a 95% bootstrap interval. `lead` is over the random order."""
    results = []
    unchanged = []
    for number, text in enumerate(texts):
        on_progress(Progress(Message("Deleting words"), number, len(texts)))
        instance = Instance(trained, text)
        results.append(faithfulness(instance, methods, seed=number))
        if results[-1].uniform is not None:
            unchanged.append(float(instance.run(Probe(uniform=True)).logits_BC.argmax() == instance.predicted))
    by_method = {
        name: {
            "comprehensiveness": _with_interval([one.comprehensiveness(name) for one in results]),
            "sufficiency": _with_interval([one.sufficiency(name) for one in results]),
            "lead": _with_interval([one.comprehensiveness(name) - one.comprehensiveness(RANDOM) for one in results]),
        }
        for name in results[0].deleted
    }
    agreement = []
    for pair in results[0].agreement:
        correlations = [one.agreement[pair] for one in results]
        if defined := [value for value in correlations if value is not None]:
            agreement.append({"methods": pair} | _with_interval(defined))
    uniform = _with_interval(unchanged) if unchanged else None
    return {
        "texts": len(texts),
        "methods": by_method,
        "agreement": agreement,
        "same_label_with_uniform_attention": uniform,
    }
