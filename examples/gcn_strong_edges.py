"""The GCN on another graph. Try it with:

textcls compare gcn-attention strong-edges --data zh-reviews --preset quick --plugin examples/gcn_strong_edges.py
"""

from torch import Tensor

from textcls_core import register_model
from textcls_core.papers import GCN


class StrongEdges(GCN):
    """The GCN with only the strong edges between words."""

    def word_edges(self, pmi: Tensor) -> Tensor:
        # A PMI of 1 means that two words meet 2.7 times as often as by chance. A weight of 0 removes the edge.
        return pmi * (pmi > 1)


register_model("strong-edges", StrongEdges)
