"""A few numbers that a trained network gives, by which its checkpoint can tell that the user's code was edited.

A digest of the source would not do: it changes with a comment, and Python does not keep every class's source.
"""

import copy

import numpy as np
import torch

from textcls_core.models.base.network import Network
from textcls_core.models.families.own.checks import differ, invented_texts
from textcls_core.models.families.own.network import changed_code

_MOST_CLASSES = 4


@torch.no_grad()
def sample_outputs(network: Network) -> list[float]:
    """Its logits for some invented texts. They are always computed on the CPU, because a GPU rounds differently."""
    if next(network.parameters()).device.type != "cpu":
        network = copy.deepcopy(network).cpu()
    texts = invented_texts(network.options.max_length, network.sizes.words)
    numbers = network(texts).logits_BC[:, :_MOST_CLASSES].flatten().tolist()
    if "word_edges" in network.changes.ideas:  # it runs only before training, so the logits do not show it
        numbers += network.word_edges(torch.linspace(0.1, 8, 12)).float().tolist()  # type: ignore[operator]
    return np.nan_to_num(numbers).tolist()


def check_sample_outputs(name: str, network: Network, stored: list[float]) -> None:
    found = sample_outputs(network)
    if len(found) != len(stored) or differ(torch.tensor(stored), torch.tensor(found)):
        raise changed_code(name)
