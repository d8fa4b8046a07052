"""Closer looks that any network allows: its token vectors and its heads. A family's own are in its stages.py."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from textcls_core.explain.instance import Instance
from textcls_core.models.base.probe import Probe
from textcls_core.models.base.stages import ForwardPass
from textcls_core.system.devices import running_on
from textcls_core.system.messages import Message
from textcls_core.text.vocabulary import UNKNOWN


def known_words(trace: ForwardPass) -> list[str]:
    vocabulary = trace.featuriser.vocabulary.words
    return [vocabulary[index - 1] for index in dict.fromkeys(trace.batch.words.tolist()) if index != UNKNOWN]


def word_map(trace: ForwardPass, word: str, count: int = 12) -> pd.DataFrame:
    """The word, its nearest neighbours by cosine and the text's other words, with `x` and `y` from PCA, from 0 to 1."""
    from sklearn.decomposition import PCA

    vocabulary = trace.featuriser.vocabulary.words
    table = next(layer for layer in trace.network.modules() if isinstance(layer, torch.nn.Embedding))
    with running_on(table.weight.device):
        vectors = torch.nn.functional.normalize(table.weight.detach().cpu()[1 : len(vocabulary) + 1]).numpy()
    chosen = vocabulary.index(word)
    cosines = vectors @ vectors[chosen]

    kinds = {vocabulary.index(other): Message("in the text") for other in known_words(trace)[:10]}
    kinds |= dict.fromkeys(np.argsort(-cosines)[: count + 1].tolist(), Message("neighbour"))
    kinds[chosen] = Message("chosen")
    rows = list(kinds)
    x, y = PCA(2, svd_solver="full").fit_transform(vectors[rows]).T if len(rows) > 1 else (0.0, 0.0)
    columns = {
        "word": [vocabulary[row] for row in rows],
        "kind": pd.Series(list(kinds.values()), dtype=object),
        "cosine": cosines[rows],
    }
    table = pd.DataFrame(columns | {"x": x, "y": y})
    for axis in "xy":
        table[axis] = (table[axis] - table[axis].min()) / (np.ptp(table[axis]) or 1)
    own_line = (table["y"].rank(method="first") - 1) / max(1, len(table) - 1)  # so that no label covers another
    return table.assign(label_y=own_line).sort_values("cosine", ascending=False)


@dataclass(frozen=True)
class Heads:
    weights_LATT: np.ndarray  # for each layer and head, row t is where position t looks
    change: float  # in the log-odds of the label that the whole model predicts

    @classmethod
    def of(cls, instance: Instance, off: Iterable[tuple[int, int]] = (), part: slice = slice(None)) -> "Heads":
        """`off` are layers and heads, counted from 0. The weights are those among the positions in `part`."""
        layers: list[Tensor] = []
        logits = instance.run(Probe(heads_off=tuple(off), self_attention=layers)).logits_BC
        after, before = instance.log_odds(torch.cat([logits, instance.output.logits_BC]), instance.predicted).tolist()
        weights_LATT = torch.stack([layer[0, :, part, part] for layer in layers]).numpy()
        return cls(weights_LATT, after - before)
