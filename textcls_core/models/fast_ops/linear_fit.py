"""Fitting one of scikit-learn's linear models, for one label a text or for several."""

from typing import Any

import numpy as np
from scipy import sparse

from textcls_core.models.base.network import TrainingSet

ALWAYS = 10.0  # the margin of a label that every training text has


def fit_lines(model: Any, features: sparse.csr_matrix, training: TrainingSet) -> np.ndarray:
    """[lines, features + 1] each line's weights, and then its bias. Two classes of one label share a line."""
    if training.labels.ndim == 1:
        model.fit(features, training.labels, training.class_weights[training.labels])
        return np.column_stack([model.coef_, model.intercept_])
    lines = []
    for wanted, counts in training.yes_or_no():
        if wanted.all():
            lines.append(np.append(np.zeros(features.shape[1]), ALWAYS))
        else:
            lines.append(np.append(model.fit(features, wanted, counts).coef_, model.intercept_))
    return np.array(lines)
