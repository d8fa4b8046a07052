"""A 95% interval that covers both the luck of the seeds and the luck of the test texts.

Models that are compared share their seeds and their texts, so a difference is taken seed by seed and text by text.
Over n seeds its variance is `of_texts + of_a_seed / n`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse, stats

from textcls_core.training.scores import SCORES, from_counts

REPEATS = 1000
_REPEATS_AT_ONCE = 200


@dataclass(frozen=True)
class Luck:
    """The two variances of a score or a difference. More seeds shrink only the second."""

    of_texts: float
    of_a_seed: float
    from_seeds_alone: bool = False  # both were estimated from the spread of the seeds, as in cross-validation

    @classmethod
    def on_shared_texts(cls, by_seed_S: np.ndarray, redrawn_SR: np.ndarray) -> "Luck":
        """From each seed's value on the test texts, and on R redrawn sets of them."""
        moves_SR = redrawn_SR - by_seed_S[:, None]
        # Seeds disagree on single texts. That shows in both variances and must count once. It is also the least that
        # the seeds' variance can be, however well a few of them happen to agree.
        of_both = float(moves_SR.var(axis=0, ddof=1).mean())
        of_texts = float(moves_SR.mean(axis=0).var()) - of_both / len(by_seed_S)
        return cls(max(0, of_texts), max(float(by_seed_S.var(ddof=1)), of_both))

    @classmethod
    def on_folds(cls, by_fold_S: np.ndarray, folds: int) -> "Luck":
        """The training sets overlap, so this has the correction of Nadeau and Bengio (2003)."""
        of_a_fold = float(by_fold_S.var(ddof=1))
        return cls(of_a_fold / (folds - 1), of_a_fold, from_seeds_alone=True)

    def variance(self, seeds: int) -> float:
        return self.of_texts + self.of_a_seed / seeds

    def freedom(self, seeds: int) -> float:
        """Satterthwaite's: the texts are many, so their part is taken as known."""
        if self.from_seeds_alone or not self.of_a_seed:
            return seeds - 1
        return (seeds - 1) * (self.variance(seeds) * seeds / self.of_a_seed) ** 2

    def margin(self, seeds: int) -> float:
        """Half the width of the 95% interval."""
        return float(stats.t.ppf(0.975, self.freedom(seeds)) * np.sqrt(self.variance(seeds)))


def _tally(times_drawn_RT: np.ndarray, labels_T: np.ndarray, classes: int) -> np.ndarray:
    """[R, C] how often each class occurs in each of R draws of the T texts. A label of -1 counts for none."""
    texts = np.flatnonzero(labels_T >= 0)
    one_hot_TC = sparse.csr_array((np.ones(len(texts)), (texts, labels_T[texts])), shape=(len(labels_T), classes))
    return times_drawn_RT @ one_hot_TC


def _scores_of_draws(draws_RT: np.ndarray, true: np.ndarray, answers: Sequence[np.ndarray]) -> np.ndarray:
    classes = 1 + max(true.max(), *(predicted.max() for predicted in answers))
    times_drawn_RT = np.asfortranarray([np.bincount(draw, minlength=len(true)) for draw in draws_RT], dtype=float)
    support = _tally(times_drawn_RT, true, classes)
    table = []
    for predicted in answers:
        right = _tally(times_drawn_RT, np.where(predicted == true, true, -1), classes)
        scores = from_counts(right, support, _tally(times_drawn_RT, predicted, classes))
        table.append([scores[metric] for metric in SCORES])
    return np.array(table)


def observed_scores(true: np.ndarray, answers: Sequence[np.ndarray]) -> np.ndarray:
    """[answers, SCORES]. Each of the `answers` has a class for every text, or -1, which counts as a mistake."""
    return _scores_of_draws(np.arange(len(true))[None], true, answers)[..., 0]


def redrawn_scores(true: np.ndarray, answers: Sequence[np.ndarray], repeats: int = REPEATS) -> np.ndarray:
    """[answers, SCORES, repeats] by the bootstrap. The draws depend only on the number of texts, so they are paired."""

    def of_draws(draws_RT: np.ndarray, axis: int) -> np.ndarray:
        found = _scores_of_draws(np.atleast_2d(draws_RT), true, answers)
        return found if draws_RT.ndim == 2 else found[..., 0]

    if len(true) < 2:  # every draw is the same
        return observed_scores(true, answers)[..., None].repeat(repeats, axis=-1)
    texts = np.arange(len(true))
    settings = {"n_resamples": repeats, "batch": _REPEATS_AT_ONCE, "method": "percentile"}
    return stats.bootstrap((texts,), of_draws, vectorized=True, rng=0, **settings).bootstrap_distribution
