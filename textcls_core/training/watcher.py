"""How training lets itself be watched."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from torch import Tensor

from textcls_core.models.base.batch import Batch
from textcls_core.models.trained import TrainedModel
from textcls_core.training.examples import Examples
from textcls_core.training.objectives import Objective


@dataclass(frozen=True)
class Step:
    """Where gradient descent stands."""

    number: int  # of the steps taken so far
    total: int
    per_epoch: int
    losses: Sequence[Tensor]  # of this epoch's steps
    is_last: bool = False  # also when training ends early


class Watcher:
    """Training tells it what happens. It must leave the network and the random numbers as it finds them."""

    def start(self, model: TrainedModel, objective: Objective, validation: Examples, encoded: Batch) -> None:
        """The model is about to be trained in place. `encoded` holds the validation texts."""

    def after_step(self, step: Step) -> None:
        """It is also called before the first step, and never for a model that is fitted in one step."""

    def finish(self, model: TrainedModel, right_B: np.ndarray) -> None:
        """The model is the one that is kept. `right_B` says which validation texts it gets right."""
