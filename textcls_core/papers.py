"""The four papers' networks. Subclass one, override a method, and give the class to `register_model`.

Your model then has the paper's tokens, options, presets and explanations, so the two differ only in what you changed.
To add a layer or an option, write `__init__(self, options, sizes, ...)`, and call `super().__init__(options, sizes)`.
"""

from textcls_core.models.families.cahan.network import HierarchicalNetwork
from textcls_core.models.families.cgga.network import GatedNetwork
from textcls_core.models.families.gcn.network import GraphNetwork
from textcls_core.models.families.wca_dcnn.network import WordCnn

__all__ = ["CAHAN", "CGGA", "GCN", "WCADCNN"]


class CGGA(GatedNetwork):
    """The model `cgga`. You can override `gate`, `combine` and `pool`."""


class WCADCNN(WordCnn):
    """The model `wca-dcnn`. You can override `channel_weights` and `combine`."""


class CAHAN(HierarchicalNetwork):
    """The model `cahan-sum`. You can override `context` and `gate`."""


class GCN(GraphNetwork):
    """The model `gcn-attention`. You can override `word_edges`, `document_edges` and `hop`."""
