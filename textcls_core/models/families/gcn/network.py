"""The GCN, on batches and sparse matrices. reference.py is the paper's model as plain code.

    Â = D^-½ (A + I) D^-½,    H_(l+1) = relu(Â H_l W_l)        A: positive PMI between words, TF-IDF to documents

A text to classify joins as a node that listens to its words and changes nothing else:

    h_0     = Σ_w a_w H_0[w]                                    a_w: its TF-IDF,   δ = 1 + Σ_w a_w
    h_(l+1) = relu((Σ_w a_w / √(δ · D_w) · H_l[w] + h_l / δ) W_l)

For a document that is in the graph, this is exactly its row of Â. Its state is h_K, or with `sum_depths` h_0 + … + h_K,
and attention over its own node and its words adds to that. With `bigrams`, a frequent pair is one more word.
The shapes' letters are explained in base/batch.py; M counts edges.
"""

import math
from typing import Self

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from textcls_core.models.base.batch import Batch
from textcls_core.models.base.network import Network, Output, Sizes, TrainingSet
from textcls_core.models.families.gcn.options import GraphOptions
from textcls_core.models.families.gcn.sparse import Edges, SparseMatrix
from textcls_core.models.fast_ops.cooccurrence import positive_pmi, strongest_neighbours
from textcls_core.models.fast_ops.dropout import Dropout
from textcls_core.models.layers.bags import Bags, ngram_bags
from textcls_core.models.layers.embedding import Embedding
from textcls_core.models.layers.pooling import group_softmax, group_sum
from textcls_core.system.messages import Message

NEIGHBOURS = 5
SLOW_RATE = 0.1  # at the graph's own learning rate, attention overfits before the graph has learned
LEAST_SCALE = 0.03


class GraphNetwork(Network):
    """While it trains, it holds the graph. Afterwards it keeps only the words' states, degrees and neighbours."""

    options: GraphOptions
    ideas = ("word_edges", "document_edges", "hop")
    pads = False
    idf: Tensor
    degree: Tensor
    neighbours: Tensor
    neighbour_pmi: Tensor
    word_states: Tensor  # [K, V, D]: H_1 … H_K

    def __init__(self, options: GraphOptions, sizes: Sizes) -> None:
        super().__init__(options, sizes)
        width = options.hidden_size
        self.embedding = Embedding(sizes.terms, width, deviation=0.02)
        self.W = nn.ModuleList(nn.Linear(width, width, bias=False) for _ in range(options.layers))
        if options.hop_start:
            for W in self.W.parameters():
                nn.init.eye_(W).data.mul_(options.hop_start)
        self.embedding_dropout = Dropout(options.embedding_dropout)
        self.dropout = Dropout(options.dropout)
        self.output = nn.Linear(width, sizes.classes)
        if options.attention:
            self.query = nn.Linear(width, width, bias=False)
            self.key = nn.Linear(width, width, bias=False)
            self.value = nn.Linear(width, width, bias=False)
            nn.init.zeros_(self.value.weight)  # it starts as the plain GCN
        self.register_buffer("idf", torch.ones(sizes.terms))
        self.register_buffer("degree", torch.ones(sizes.terms))
        self.register_buffer("neighbours", torch.zeros(sizes.terms, NEIGHBOURS, dtype=torch.int32))
        self.register_buffer("neighbour_pmi", torch.zeros(sizes.terms, NEIGHBOURS))
        self.register_buffer("word_states", torch.zeros(options.layers, sizes.terms, width))
        self.graph: tuple[SparseMatrix, SparseMatrix, SparseMatrix] | None = None
        self.scales_V1: Tensor | float = 1.0  # of the embedding; `finish` multiplies them into it

    def word_edges(self, pmi: Tensor) -> Tensor:
        """Weigh the edges between words. The paper's weight is the PMI itself.

        The graph is built once, before training, so the weights cannot be learned. A weight of 0 removes the edge.

        Args:
            pmi: The positive PMI of each pair of words that has an edge, `[edges]`. The result has the same shape.
        """
        return pmi

    def document_edges(self, tf: Tensor, idf: Tensor) -> Tensor:
        """Weigh the edges between texts and their words. The paper's TF-IDF is `tf * idf`.

        Each text's weights are then scaled to length 1. They cannot be learned either.

        Args:
            tf: 1 + ln(how often the word occurs in the text), `[edges]`. The edges are those of many texts.
            idf: The word's inverse document frequency, of the same shape. The result has that shape too.
        """
        return tf * idf

    def hop(self, heard: Tensor, W: nn.Module) -> Tensor:
        """Give each node's next state, from what it has heard. The paper's is `W(heard).relu()`.

        Args:
            heard: Â H, the weighted sum of each node's neighbours and itself, `[nodes, hidden_size]`.
            W: This hop's linear layer. The result has the shape of `heard`.
        """
        return W(heard).relu()

    def text_edges(self, bags: Bags, batch: Batch, idf: Tensor) -> Tensor:
        """[M] the weights a_w of the edges from each text to its words."""
        return bags.unit_length(batch, self.document_edges(bags.tf(batch), idf[batch.tensor(bags.term)]).float())

    def bags(self, texts: Batch) -> Bags:
        return ngram_bags(texts, self.sizes)

    def prepare(self, training: TrainingSet) -> None:
        texts = training.texts
        words = self.sizes.terms
        device = self.idf.device
        bags = self.bags(texts)
        idf = bags.idf()
        if self.options.scale_by_labels:
            # Adam moves every word's vector at much the same speed, and TF-IDF weighs rare words most. Unscaled, the
            # network learns the rare words by heart before it finds a common word that decides.
            scales_V = bags.label_ratios(training.labels, self.sizes.classes).std(axis=1) + LEAST_SCALE
            self.scales_V1 = torch.tensor(scales_V[:, None], dtype=torch.float32, device=device)
        if training.unlabelled is not None:
            texts = texts.joined(training.unlabelled)
            bags = self.bags(texts)
        tf_idf = bags.matrix(self.text_edges(bags, texts, idf))
        pmi = positive_pmi(texts, words, self.options.kernel_size, self.options.min_windows)
        pmi.data = self.word_edges(torch.from_numpy(pmi.data)).float().numpy()
        pmi.eliminate_zeros()
        A = sparse.bmat([[pmi, tf_idf.T], [tf_idf, None]], format="csr") + sparse.identity(words + len(texts))
        degree = np.asarray(A.sum(axis=1)).ravel()
        A_hat = (sparse.diags(degree**-0.5) @ A @ sparse.diags(degree**-0.5)).tocsr()

        self.graph = SparseMatrix(tf_idf, device), SparseMatrix(A_hat, device), SparseMatrix(A_hat[:words], device)
        neighbours, neighbour_pmi = strongest_neighbours(pmi, NEIGHBOURS)
        self.idf.copy_(idf)
        self.degree.copy_(torch.from_numpy(degree[:words]))
        self.neighbours.copy_(torch.from_numpy(neighbours))
        self.neighbour_pmi.copy_(torch.from_numpy(neighbour_pmi))

    def word_inputs(self) -> Tensor:
        """H_0 of the words."""
        return self.embedding.weight if self.graph is None else self.embedding.weight * self.scales_V1

    def propagate(self) -> list[Tensor]:
        """H_0 … H_K of the words, through the whole graph."""
        assert self.graph is not None
        tf_idf, A_hat, word_rows = self.graph
        states = [self.embedding_dropout(self.word_inputs())]
        nodes = torch.cat([states[0], tf_idf @ states[0]])
        for depth, W in enumerate(self.W, start=1):
            last = depth == len(self.W)  # no word listens to the documents after the last hop
            nodes = self.hop((word_rows if last else A_hat) @ nodes, W)  # H_(l+1) = relu(Â H_l W_l)
            states.append(nodes[: self.sizes.terms].float())
        return states

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        if not mode and self.graph is not None and self.W:
            with torch.no_grad():
                self.word_states.copy_(torch.stack(self.propagate()[1:]).half())
        return self

    def finish(self) -> None:
        self.embedding.weight.data = self.word_inputs().detach()
        self.scales_V1 = 1.0
        super().finish()
        self.graph = None

    def parameter_groups(self) -> list[tuple[list[nn.Parameter], float]]:
        slow = list(self.W.parameters()) if self.options.hop_start else []
        if self.options.attention:
            slow += [*self.query.parameters(), *self.key.parameters(), *self.value.parameters()]
        fast = [parameter for parameter in self.parameters() if not any(parameter is other for other in slow)]
        return [(fast, 1.0), (slow, SLOW_RATE)]

    def forward(self, batch: Batch, explain: bool = False) -> Output:
        H = self.propagate() if self.training else [self.word_inputs(), *self.word_states]
        bags = self.bags(batch)
        edges = Edges(batch.tensor(bags.text), batch.tensor(bags.term), batch.tensor(bags.starts))
        presence_M = bags.presence(batch)  # 1, except under a probe
        a_M = presence_M * self.text_edges(bags, batch, self.idf)

        text_BD = self.join_graph(H, edges, a_M, batch)
        weights_M = None
        if self.options.attention:
            attended_BD, weights_M = self.attend(text_BD, H, edges, presence_M, batch)
            batch.probe.record("attended", attended_BD)
            text_BD = text_BD + attended_BD
        batch.probe.record("document", text_BD)

        output = Output(self.output(self.dropout(text_BD)))
        if explain and weights_M is not None:
            output.tokens_N = bags.per_token(batch, weights_M)
        return output

    def normalised(self, edges: Edges, a_M: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """[M] each text's row of Â, and [B] its degree δ."""
        delta_B = 1 + group_sum(a_M, edges.text_M, len(batch))  # δ = 1 + Σ a_w
        return a_M * (delta_B[edges.text_M] * self.degree[edges.word_M]).rsqrt(), delta_B  # a_w / √(δ · D_w)

    def final_states(self, H: list[Tensor]) -> Tensor:
        """[V, D] what attention reads of each word."""
        return torch.stack(H).sum(0) if self.options.sum_depths else H[-1]

    def join_graph(self, H: list[Tensor], edges: Edges, a_M: Tensor, batch: Batch) -> Tensor:
        """[B, D] the state of each text's node."""
        normalised_M, delta_B = self.normalised(edges, a_M, batch)
        node_BD = summed_BD = edges.weighted_sum(H[0], a_M)  # h_0
        batch.probe.record("node", node_BD)
        for H_l, W in zip(H, self.W, strict=False):
            heard_BD = edges.weighted_sum(H_l, normalised_M) + node_BD / delta_B.unsqueeze(1)
            node_BD = self.hop(heard_BD, W)  # h_(l+1)
            batch.probe.record("node", node_BD)
            summed_BD = summed_BD + node_BD
        return summed_BD if self.options.sum_depths else node_BD

    def attend(
        self, text_BD: Tensor, H: list[Tensor], edges: Edges, presence_M: Tensor | float, batch: Batch
    ) -> tuple[Tensor, Tensor]:
        """Attention over each text's words and its own node: what it adds, and the weights of the words."""
        words_VD = self.final_states(H)
        query_BD = (self.query(text_BD) @ self.key.weight).float()  # q · (W_k h) = (W_kᵀ q) · h
        query_BD = query_BD / math.sqrt(text_BD.shape[1])
        to_words_M = presence_M * edges.dot_products(query_BD, words_VD)
        to_itself_B = (query_BD * text_BD).sum(1)
        scores = batch.probe.attention_scores(torch.cat([to_words_M, to_itself_B]))

        texts = torch.cat([edges.text_M, torch.arange(len(batch), device=batch.device)])
        weights_M, own_B = group_softmax(scores, texts, len(batch)).split([len(to_words_M), len(batch)])
        average_BD = edges.weighted_sum(words_VD, presence_M * weights_M) + own_B.unsqueeze(1) * text_BD
        return self.value(average_BD), weights_M

    def attention_remark(self, total: float) -> str:
        if total >= 0.999:
            return ""
        return Message("The other {share:.1%} goes to the text's own node in the graph.", share=1 - total)
