"""The GCN with attention, as the `paper` preset trains it. It reads one text, and leaves out dropout.

There are V words, and 0 is the id of an unknown one. The matrices are dense, so give it only a small corpus.
A comment that starts with "Ours" marks something that the paper does not say, and that we had to decide.
"""

import math

import torch
from torch import Tensor, nn


class Gcn(nn.Module):
    def __init__(self, words: int, classes: int, hidden_size: int = 64, hops: int = 3) -> None:
        super().__init__()
        D = hidden_size
        self.V = words
        self.embedding = nn.Embedding(words, D, padding_idx=0)
        self.W = nn.ModuleList(nn.Linear(D, D, bias=False) for _ in range(hops))
        for W in self.W.parameters():
            W.data = 4 * torch.eye(D)  # Ours: from a random start, hardly any signal reaches the last hop.
        self.query, self.key, self.value = (nn.Linear(D, D, bias=False) for _ in range(3))
        self.output = nn.Linear(D, classes)

    def counts(self, ids: Tensor) -> Tensor:
        """[V] how often each known word occurs."""
        return torch.bincount(ids[ids != 0], minlength=self.V).float()

    def tf_idf(self, ids: Tensor) -> Tensor:
        """[V] a text's edges to its words."""
        counts = self.counts(ids)
        tf = torch.where(counts > 0, 1 + counts.log(), 0)
        return nn.functional.normalize(tf * self.idf, dim=0)

    def pmi(self, texts: list[Tensor], window: int, min_windows: int) -> Tensor:
        """[V, V] the edges between words: how much more often two words share a window than they would by chance."""
        windows = [ids[i : i + window] for ids in texts for i in range(max(1, len(ids) - window + 1))]
        holds = torch.stack([self.counts(ids) > 0 for ids in windows]).float()  # [M, V]
        M, n_i, n_ij = len(windows), holds.sum(dim=0), holds.T @ holds
        pmi = (n_ij * M / torch.outer(n_i, n_i)).log()  # PMI = ln(n_ij · M / (n_i · n_j))
        often = n_ij >= min_windows  # Ours: the PMI of a rare pair is mostly noise.
        return torch.where(often & (pmi > 0), pmi, 0).fill_diagonal_(0)

    def build_graph(self, texts: list[Tensor], window: int = 10, min_windows: int = 30) -> None:
        """Before training: the paper's idea, which is one graph of all the words and documents."""
        # Ours: the graph holds only training texts. The paper's holds the test texts too, and can read no others.
        with_word = torch.stack([self.counts(ids) > 0 for ids in texts]).sum(dim=0)
        self.idf = ((1 + len(texts)) / (1 + with_word)).log() + 1
        self.documents = torch.stack([self.tf_idf(ids) for ids in texts])
        V = self.V
        A = torch.eye(V + len(texts))  # every node has an edge to itself
        A[:V, :V] += self.pmi(texts, window, min_windows)
        A[V:, :V] = self.documents
        A[:V, V:] = self.documents.T
        self.degree = A.sum(dim=1)
        self.A_hat = A / torch.outer(self.degree, self.degree).sqrt()  # Â = D^-½ A D^-½

    def forward(self, ids: Tensor) -> Tensor:
        """[T] ids of a text's words → [classes] logits."""
        # Stage: words
        V, words = self.V, self.embedding.weight  # H_0[w] = E[w]

        # Stage: node
        a = self.tf_idf(ids)  # a_w = TF-IDF
        h = a @ words  # h_0 = Σ_w a_w H_0[w]

        # Stage: hops
        H = torch.cat([words, self.documents @ words])  # H_0: the words, then the training documents
        # Ours: the text joins as one more node. It listens to its words, and changes nothing else in the graph.
        delta = 1 + a.sum()  # δ = 1 + Σ_w a_w
        edges = a / (delta * self.degree[:V]).sqrt()  # a_w / √(δ · D_w): the text's row of Â
        for W in self.W:
            h = W(edges @ H[:V] + h / delta).relu()  # h_(l+1) = relu((Σ_w … H_l[w] + h_l / δ) W_l)
            H = W(self.A_hat @ H).relu()  # H_(l+1) = relu(Â H_l W_l)

        # Stage: node_attention
        # Ours: the text attends to its own words and to itself. The paper does not say which nodes take part.
        nodes = torch.vstack([H[:V][a > 0], h])
        alpha = (self.key(nodes) @ self.query(h) / math.sqrt(len(h))).softmax(dim=0)  # softmax_n(q · k_n / √d)
        v = h + self.value(alpha @ nodes)  # v = h + W_v Σ_n α_n H[n]

        # Stage: output
        return self.output(v)  # y = softmax(W v + b)
