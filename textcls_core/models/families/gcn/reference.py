"""A graph convolutional network (GCN) with attention.

Shen Yanguang, Jia Yaoqing, Sheng Long and Fan Yongjian. 结合GCN和注意力机制的文本分类方法研究. It follows TextGCN (Yao,
Mao and Luo, 2019).

The idea: all the words and documents of a corpus are the nodes of one graph. A document has an edge to each of its
words, and a word has edges to the words that it often stands near. In one hop, every node takes a weighted sum of its
neighbours' states, and passes it through a layer. This one equation is the whole GCN:

    H_(l+1) = relu(Â H_l W_l)        Â holds the weights of the edges, and H_l has a row for each node

So a document learns from words that it does not contain. Attention then weighs the nodes before the label is chosen.

This is the network that the `paper` preset trains, for one text and without dropout. Its matrices are dense, so give it
only a small corpus. Run this file to train it on a toy task. Shapes are in brackets: V counts the vocabulary's words,
N the training documents, and D is `hidden_size`.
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
        # Each word's state before the first hop. An unknown word has the id 0, and no edges.
        self.embedding = nn.Embedding(words, D, padding_idx=0)
        # One layer W_l for each hop. All the nodes share it.
        self.W = nn.ModuleList(nn.Linear(D, D, bias=False) for _ in range(hops))
        for W in self.W.parameters():
            W.data = 4 * torch.eye(D)  # Ours: from a random start, hardly any signal reaches the last hop.
        # Attention compares the text's query with each node's key, and gathers the nodes' values.
        self.query = nn.Linear(D, D, bias=False)
        self.key = nn.Linear(D, D, bias=False)
        self.value = nn.Linear(D, D, bias=False)
        # One score for each class.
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
        M = len(windows)
        n_i = holds.sum(dim=0)  # [V] the windows that hold word i
        n_ij = holds.T @ holds  # [V, V] the windows that hold both i and j
        pmi = (n_ij * M / torch.outer(n_i, n_i)).log()  # PMI = ln(n_ij · M / (n_i · n_j))
        often = n_ij >= min_windows  # Ours: the PMI of a rare pair is mostly noise.
        return torch.where(often & (pmi > 0), pmi, 0).fill_diagonal_(0)

    def build_graph(self, texts: list[Tensor], window: int = 10, min_windows: int = 30) -> None:
        """Before training: the paper's idea, which is one graph of all the words and documents."""
        # Ours: the graph holds only training texts. The paper's holds the test texts too, and can read no others.
        with_word = torch.stack([self.counts(ids) > 0 for ids in texts]).sum(dim=0)
        self.idf = ((1 + len(texts)) / (1 + with_word)).log() + 1
        self.documents = torch.stack([self.tf_idf(ids) for ids in texts])  # [N, V]
        V = self.V
        A = torch.eye(V + len(texts))  # [V + N, V + N]  every node has an edge to itself
        A[:V, :V] += self.pmi(texts, window, min_windows)
        A[V:, :V] = self.documents
        A[:V, V:] = self.documents.T
        self.degree = A.sum(dim=1)
        self.A_hat = A / torch.outer(self.degree, self.degree).sqrt()  # Â = D^-½ A D^-½

    # Stage: hops
    def word_states(self) -> list[Tensor]:
        """The paper's GCN. It gives the words' states [V, D] at the start, and after each hop."""
        words = self.embedding.weight
        H = torch.cat([words, self.documents @ words])  # [V + N, D]  Ours: a document starts as the sum of its words.
        states = [words]
        for W in self.W:
            H = W(self.A_hat @ H).relu()  # [V + N, D]  H_(l+1) = relu(Â H_l W_l)
            states.append(H[: self.V])
        return states

    def forward(self, ids: Tensor) -> Tensor:
        """[T] ids of a text's words → [classes] logits."""
        # Stage: words
        H = self.word_states()  # H[0] is the embedding, [V, D]: H_0[w] = E[w]

        # Stage: node
        a = self.tf_idf(ids)  # [V]  a_w = TF-IDF
        h = a @ H[0]  # [D]  h_0 = Σ_w a_w H_0[w]

        # Stage: hops
        # Ours: the text joins as one more node. It listens to its words, and changes nothing else in the graph.
        delta = 1 + a.sum()  # δ = 1 + Σ_w a_w
        edges = a / (delta * self.degree[: self.V]).sqrt()  # [V]  a_w / √(δ · D_w): the text's row of Â
        for hop, W in enumerate(self.W):
            h = W(edges @ H[hop] + h / delta).relu()  # [D]  the same equation, for the text's row

        # Stage: node_attention
        # Ours: the text attends to its own words and to itself. The paper does not say which nodes take part.
        nodes = torch.vstack([H[-1][a > 0], h])  # [its different words + 1, D]
        # Our copy of the paper does not state the division by √d. It is the usual form of this attention.
        alpha = (self.key(nodes) @ self.query(h) / math.sqrt(len(h))).softmax(dim=0)  # softmax_n(q · k_n / √d)
        v = h + self.value(alpha @ nodes)  # [D]  v = h + W_v Σ_n α_n H[n]

        # Stage: output
        return self.output(v)  # [classes]  y = softmax(W v + b)


def toy_text() -> tuple[Tensor, int]:
    """Six words and a label. Two words belong to the label's topic, 1 to 10 or 11 to 20, and the others to none."""
    label = int(torch.randint(2, []))
    topical = torch.randint(1, 11, [2]) + 10 * label
    return torch.cat([topical, torch.randint(21, 40, [4])]), label


def main() -> None:
    torch.manual_seed(0)
    training = [toy_text() for _ in range(300)]
    test = [toy_text() for _ in range(100)]
    network = Gcn(words=40, classes=2, hidden_size=16, hops=2)
    network.build_graph([ids for ids, _ in training], min_windows=3)
    optimizer = torch.optim.Adam(network.parameters(), lr=0.02)
    for ids, label in training:
        loss = nn.functional.cross_entropy(network(ids), torch.tensor(label))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    right = sum(int(network(ids).argmax()) == label for ids, label in test)
    print(f"It classifies {right} of {len(test)} new texts correctly.")


if __name__ == "__main__":
    main()
