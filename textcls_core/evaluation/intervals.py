"""95% intervals: how far a figure could move on another test set of the same size."""

from collections.abc import Sequence

import numpy as np
from scipy import optimize, sparse, stats

from textcls_core.training.scores import SCORES, MultiLabelScores, Scores, from_counts

RESAMPLES = 2000
_RESAMPLES_AT_ONCE = 100
_Z = float(stats.norm.ppf(0.975))


def wilson(right: float, total: float) -> list[float]:
    """For a share. Unlike a bootstrap, it is still honest when every answer is right. The counts need not be whole."""
    centre = (right + _Z**2 / 2) / (total + _Z**2)
    margin = _Z * np.sqrt(max(0, right * (total - right)) / total + _Z**2 / 4) / (total + _Z**2)
    return [float(centre - margin) if right > 0 else 0.0, float(centre + margin) if right < total else 1.0]


def mean_interval(values: Sequence[float]) -> list[float]:
    """For a mean, by the bootstrap."""
    if len(values) == 1:
        return [float(values[0])] * 2
    result = stats.bootstrap((values,), np.mean, n_resamples=RESAMPLES, method="percentile", rng=0)
    return [float(end) for end in result.confidence_interval]


def tango(wins: int, losses: int, total: int) -> list[float]:
    """For the difference of two accuracies on the same texts: the score interval of Tango (1998).

    Of `total` texts, only the first model is right on `wins`, and only the second on `losses`. A continuity
    correction of half a text keeps the coverage near 95% even when the two seldom disagree.
    """
    return [_tango_low(wins, losses, total), -_tango_low(losses, wins, total)]


def _tango_low(wins: int, losses: int, total: int) -> float:
    """The true difference that the observed one exceeds by just 1.96 standard errors."""
    if losses == total:
        return -1.0

    def excess(difference: float) -> float:
        # Given the difference, the likeliest chance of a loss is a root of a·x² + b·x + c.
        a = 2 * total
        b = (2 * total - wins + losses) * difference - wins - losses
        c = -losses * difference * (1 - difference)
        loss_chance = (np.sqrt(max(0, b * b - 4 * a * c)) - b) / (2 * a)
        variance = total * (2 * loss_chance + difference * (1 - difference))
        return wins - losses - 0.5 - total * difference - _Z * np.sqrt(max(0, variance))

    return optimize.brentq(excess, -1, (wins - losses) / total)


def _multi_label_intervals(scores: MultiLabelScores) -> dict[str, list[float]]:
    random = np.random.default_rng(0)
    texts = len(scores.true)
    draws = (
        random.multinomial(texts, np.full(texts, 1 / texts), _RESAMPLES_AT_ONCE)
        for _ in range(RESAMPLES // _RESAMPLES_AT_ONCE)
    )
    batches = [scores.weighted(times_drawn.astype(float)) for times_drawn in draws]
    names = ("micro_f1", *SCORES[::-1])
    intervals = {name: np.quantile([batch[name] for batch in batches], [0.025, 0.975]).tolist() for name in names}
    return intervals | {"accuracy": wilson(round(scores.accuracy * texts), texts)}


def score_intervals(scores: Scores | MultiLabelScores) -> dict[str, list[float]]:
    """Wilson's for accuracy, and a bootstrap over texts for the macro scores.

    Each resample is drawn as counts of the confusion matrix's cells. SciPy's bootstrap draws every text, which takes
    about 40 times as long for 50,000 texts in ten classes.
    """
    if isinstance(scores, MultiLabelScores):
        return _multi_label_intervals(scores)
    confusion = scores.confusion
    total = scores.confusion.sum()
    true, predicted = np.nonzero(confusion)  # of each cell that holds any text
    one_hot = sparse.eye_array(len(confusion), format="csr")
    random = np.random.default_rng(0)
    batches = []
    for _ in range(RESAMPLES // _RESAMPLES_AT_ONCE):
        cells = random.multinomial(total, confusion[true, predicted] / total, _RESAMPLES_AT_ONCE)
        right = cells * (true == predicted)
        batches.append(from_counts(right @ one_hot[true], cells @ one_hot[true], cells @ one_hot[predicted]))
    intervals = {name: np.quantile([batch[name] for batch in batches], [0.025, 0.975]).tolist() for name in SCORES}
    return intervals | {"accuracy": wilson(confusion.trace(), total)}
