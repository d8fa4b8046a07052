"""CGGA as plain code: one text of T tokens, no padding, no dropout. The ablations leave parts of it out."""

import math

import torch
from torch import Tensor, nn

from textcls_core.models.base.network import Sizes
from textcls_core.models.families.cgga.options import BIGRAM_WIDTH, NORM_EPSILON, GatedOptions


class Cgga(nn.Module):
    def __init__(self, options: GatedOptions, sizes: Sizes) -> None:
        super().__init__()
        self.options = options
        D, k, (convolutions, gates, grus) = options.hidden_size, options.kernel_size, options.depths()
        self.embedding = nn.Embedding(sizes.words, options.embedding_size, padding_idx=0)
        if options.bigrams:
            self.bigram_embedding = nn.Embedding(sizes.pairs, BIGRAM_WIDTH, padding_idx=0)
        width = options.embedding_size + (BIGRAM_WIDTH if options.bigrams else 0)
        self.shared = nn.ModuleList(nn.Conv1d(D if i else width, D, k, padding="same") for i in range(convolutions))
        width = D if convolutions else width
        both = D if options.activation == "relu" else 2 * D  # W and V are the halves of one convolution
        self.gates = nn.ModuleList(nn.Conv1d(D if i else width, both, k, padding="same") for i in range(gates))
        self.gru = nn.GRU(width, D // 2, grus, batch_first=True, bidirectional=True) if grus else None
        width = (D if gates else 0) + (D // 2 * 2 if grus else 0)
        if options.attention:
            self.query, self.merge = nn.Linear(width, D), nn.Linear(D, width)
            self.key = nn.Linear(D if options.local_keys else width, D, bias=False)
            self.value = nn.Linear(width, D, bias=False)
        self.output = nn.Linear(width, sizes.classes)

    def forward(self, ids: Tensor, bigrams: Tensor) -> Tensor:
        """[T] ids of the tokens, and of the bigrams that they begin → [classes] logits."""
        # Stage: embedding
        F = self.embedding(ids)  # x_t = E[token_t]
        if self.options.bigrams:
            F = torch.cat([F, self.bigram_embedding(bigrams)], dim=1)

        # Stage: convolution
        for depth, convolution in enumerate(self.shared):
            new = convolution(F.T).T  # F_t = W · [x_(t−1); x_t; x_(t+1)] + b, for a kernel of 3
            F = F + new.relu() if depth else new  # later layers are residual

        # Stage: gate
        G = F
        for depth, convolution in enumerate(self.gates):
            both = convolution(G.T).T  # [ X*W + b ; X*V + c ]
            signal, gate = both[:, : self.options.hidden_size], both[:, self.options.hidden_size :]
            match self.options.activation:
                case "gtru":
                    new = signal.relu() * gate.tanh()  # GTRU(X) = relu(X*W + b) ⊙ tanh(X*V + c)
                case "gtu":
                    new = signal.tanh() * gate.sigmoid()  # GTU(X) = tanh(X*W + b) ⊙ σ(X*V + c)
                case "glu":
                    new = signal * gate.sigmoid()  # GLU(X) = (X*W + b) ⊙ σ(X*V + c)
                case "relu":
                    new = signal.relu()  # no gate
            G = G + new if depth else new
        branches = [G] if self.gates else []

        # Stage: bigru
        if self.gru is not None:
            states, _ = self.gru(F)  # h_t = [ forward GRU ; backward GRU ]
            branches.append(states)

        # Stage: mean
        H = torch.cat(branches, dim=1)  # H = [ GTRU(F) ; BiGRU(F) ]
        v = p = H.mean(dim=0)  # p = mean over t of H_t

        # Stage: heads
        if self.options.attention:
            if self.options.equal_lengths:
                H = H / (H.square().mean(dim=1, keepdim=True) + NORM_EPSILON).sqrt()
            keys = self.key(H[:, : self.options.hidden_size] if self.options.local_keys else H)  # the GTRU half
            parts = [x.chunk(self.options.heads, dim=-1) for x in (self.query(p), keys, self.value(H))]
            heads = []
            for q, K, V in zip(*parts, strict=True):
                alpha = (K @ q / math.sqrt(len(q))).softmax(dim=0)  # α_t = softmax_t(q · k_t / √d)
                heads.append(alpha @ V)  # Σ_t α_t v_t
            v = self.merge(torch.cat(heads))  # v = MultiHead(p, H, H)
            if self.options.add_mean:
                v = p + v

        # Stage: output
        return self.output(v)  # y = softmax(W v + b)
