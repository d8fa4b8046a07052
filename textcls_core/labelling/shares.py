"""A class's share, corrected for the model's errors: the regression estimator of survey sampling.

    b     = cov(y, p) / var(p)                        on the checked texts; p is the model's probability, y is 0 or 1
    share = mean(y) + b · (mean of p over all texts − mean of p over the checked)

It stays right when the model is bad, and is then about as precise as the checked texts alone.
"""

import numpy as np
from scipy import stats

from textcls_core.evaluation.intervals import wilson

FEWEST_OF_A_KIND = 5  # checked texts with the class, and without it; with fewer, b cannot be trusted
_UNSEEN_ERROR = 0.75  # added to the squared residuals, since a small sample may happen to hold none of the mistakes


def _has_a_slope(p_checked: np.ndarray, y_checked: np.ndarray) -> bool:
    hits = int(y_checked.sum())
    return bool(min(hits, len(y_checked) - hits) >= FEWEST_OF_A_KIND and np.ptp(p_checked) >= 1e-6)


def corrected_share(p_all: np.ndarray, p_checked: np.ndarray, y_checked: np.ndarray) -> tuple[float, list[float]]:
    """With its 95% interval."""
    size, hits = len(y_checked), int(y_checked.sum())
    if not _has_a_slope(p_checked, y_checked):
        return hits / size, wilson(hits, size)
    slope, intercept = np.polyfit(p_checked, y_checked.astype(float), 1)
    share = float(np.clip(intercept + slope * p_all.mean(), 0, 1))
    residual_variance = (np.square(y_checked - intercept - slope * p_checked).sum() + _UNSEEN_ERROR) / (size - 2)
    distance = (p_all.mean() - p_checked.mean()) ** 2 / np.square(p_checked - p_checked.mean()).sum()
    margin = float(stats.t.ppf(0.975, size - 2) * np.sqrt(residual_variance * (1 / size + distance)))
    return share, [max(0.0, share - margin), min(1.0, share + margin)]


def borrowed_share(p_group: np.ndarray, p_all: np.ndarray, p_checked: np.ndarray, y_checked: np.ndarray) -> float:
    """For a group with too few checked texts of its own, as if the model erred there as it does in the whole file."""
    slope = np.polyfit(p_checked, y_checked.astype(float), 1)[0] if _has_a_slope(p_checked, y_checked) else 1
    whole, _ = corrected_share(p_all, p_checked, y_checked)
    return float(np.clip(whole + slope * (p_group.mean() - p_all.mean()), 0, 1))
