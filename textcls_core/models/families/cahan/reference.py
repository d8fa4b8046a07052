"""CAHAN: attention over the words of each sentence, in the context of the earlier sentences.

Ren Jianhua, Li Jing and Meng Xiangfu. 上下文感知与层级注意力网络的文档分类方法 (Document Classification Method Based on
Context Awareness and Hierarchical Attention Network). Journal of Frontiers of Computer Science and Technology 15(2),
305–314, 2021. DOI 10.3778/j.issn.1673-9418.1912048. It follows Remy, Tixier and Vazirgiannis (2019).

The idea: HAN (Yang et al., 2016) sums up each sentence with attention over its words, and then the text with attention
over its sentences. It reads each sentence alone, so a repeated sentence gets the same word weights every time. CAHAN
gives the word attention a context c, the sum of the sentences so far. A gate λ weighs that context against each word.

This is the network that the `paper` preset trains, for one text and without dropout. Run this file to train it on a
toy task. Shapes are in brackets: S counts the sentences, T one sentence's words, E is `embedding_size`, and D is twice
`hidden_size`.
A comment that starts with "Ours" marks something that the paper does not say, and that we had to decide.
"""

import torch
from torch import Tensor, nn


class Cahan(nn.Module):
    def __init__(self, words: int, classes: int, embedding_size: int = 100, hidden_size: int = 50) -> None:
        super().__init__()
        D = 2 * hidden_size
        # One vector for each word. A rare word has the id 0. Ours: its vector is zero, and stays so.
        self.embedding = nn.Embedding(words, embedding_size, padding_idx=0)
        # It reads one sentence in both directions, so that each word's state h knows the words around it.
        self.word_gru = nn.GRU(embedding_size, hidden_size, batch_first=True, bidirectional=True)
        # The gate λ is made from a word's state through A, and from the context through B.
        self.A = nn.Linear(D, D, bias=False)
        self.B = nn.Linear(D, D)
        # A word's key is made from its state through W, and from the context through W_c. The bias b is added to both.
        self.W = nn.Linear(D, D, bias=False)
        self.W_c = nn.Linear(D, D, bias=False)
        self.b = nn.Parameter(torch.zeros(D))
        # u is the key of an important word, and is learned. The more a word's key agrees with u, the higher its score.
        self.u = nn.Linear(D, 1, bias=False)
        # The same again one level up, with no context: a BiGRU over the sentences, their keys, and their own u.
        self.sentence_gru = nn.GRU(D, hidden_size, batch_first=True, bidirectional=True)
        self.W_s = nn.Linear(D, D)
        self.u_s = nn.Linear(D, 1, bias=False)
        # One score for each class.
        self.output = nn.Linear(D, classes)

    def forward(self, sentences: list[Tensor]) -> Tensor:
        """The ids of each sentence's words → [classes] logits."""
        s: list[Tensor] = []
        c = torch.zeros_like(self.b)  # [D]  c_1 = 0: the first sentence has no context
        for ids in sentences:
            # Stage: embedding
            x = self.embedding(ids)  # [T, E]  x_it = E[word_it]

            # Stage: bigru
            h, _ = self.word_gru(x)  # [T, D]  h_it = [ forward GRU ; backward GRU ], over sentence i alone

            # Stage: word_attention
            # The gate follows Remy et al. (2019), because our copy of the paper lacks its formula.
            gate = (self.A(h) + self.B(c)).sigmoid()  # [T, D]  λ_it = σ(A h_it + B c_i + b_λ)
            keys = (1 - gate) * self.W(h) + gate * self.W_c(c)  # [T, D]  (1 − λ_it) ⊙ W h_it + λ_it ⊙ W_c c_i
            e = self.u((keys + self.b).tanh())  # [T, 1]  e_it = u · tanh(… + b)
            s.append((e.softmax(dim=0) * h).sum(dim=0))  # [D]  s_i = Σ_t softmax_t(e_it) h_it
            c = c + s[-1]  # the paper's idea: c_(i+1) = s_1 + … + s_i

        # Stage: sentence_gru
        g, _ = self.sentence_gru(torch.stack(s))  # [S, D]  g_i = BiGRU(s_1, …, s_n)_i

        # Stage: sentence_attention
        e = self.u_s(self.W_s(g).tanh())  # [S, 1]  e_i = u · tanh(W g_i + b)
        v = (e.softmax(dim=0) * g).sum(dim=0)  # [D]  v = Σ_i softmax_i(e_i) g_i

        # Stage: output
        return self.output(v)  # [classes]  y = softmax(W v + b)


def toy_text() -> tuple[list[Tensor], int]:
    """Three sentences and a label. Each sentence has one opinion, the word 1 or 2. The last opinion is the label."""
    sentences = torch.randint(3, 20, [3, 4])
    opinions = torch.randint(2, [3])
    sentences[torch.arange(3), torch.randint(4, [3])] = 1 + opinions
    return list(sentences), int(opinions[-1])


def main() -> None:
    torch.manual_seed(0)
    training = [toy_text() for _ in range(150)]
    test = [toy_text() for _ in range(100)]
    network = Cahan(words=20, classes=2, embedding_size=16, hidden_size=8)
    optimizer = torch.optim.Adam(network.parameters(), lr=0.01)
    for sentences, label in training:
        loss = nn.functional.cross_entropy(network(sentences), torch.tensor(label))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    right = sum(int(network(sentences).argmax()) == label for sentences, label in test)
    print(f"It classifies {right} of {len(test)} new texts correctly.")


if __name__ == "__main__":
    main()
