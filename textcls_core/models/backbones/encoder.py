"""One model's own view of a backbone: the shared weights, with whatever that model learns on top of them."""

import copy
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from textcls_core.models.backbones.backbone import Backbone
from textcls_core.models.backbones.loading import shared_model
from textcls_core.models.backbones.word_pieces import Pieces
from textcls_core.models.base.batch import Batch
from textcls_core.models.layers.self_attention import SelfAttentionPass

LORA_ALPHA = 16  # whatever the rank, so that one learning rate suits them all


@dataclass(frozen=True)
class Encoded:
    vectors_BD: Tensor  # the mean of each text's states
    states_BPD: Tensor
    pieces: Pieces
    tokens_N: Tensor | None  # attention rollout, if it was asked for

    def split_mean(self, values_BPC: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """The mean of some values over the pieces, as [N, C] the tokens' terms and [B, C] those of [CLS] and [SEP]."""
        mask_BP, owners = self.pieces.mask_BP, self.pieces.owners
        terms_BPC = values_BPC.detach().float().cpu().numpy() * (mask_BP / mask_BP.sum(1, keepdims=True))[..., None]
        is_mark_BP = (owners.getnnz(axis=1) == 0).reshape(mask_BP.shape)
        of_tokens_NC = owners.T @ terms_BPC.reshape(mask_BP.size, -1)
        return batch.tensor(of_tokens_NC), batch.tensor((terms_BPC * is_mark_BP[..., None]).sum(1))


class Encoder:
    """It is no `nn.Module`, so the network that holds it neither counts nor stores the backbone.

    Its layers are its own objects, and only the numbers in them are shared. Two adapters therefore never meet, and need
    no lock. It has no dropout: a pretrained network hardly overfits in the few epochs that it is tuned for.
    """

    def __init__(self, backbone: Backbone) -> None:
        self.backbone = backbone
        shared = shared_model(backbone, torch.device("cpu"))
        views = {id(weight): nn.Parameter(weight.data, requires_grad=False) for weight in shared.parameters()}
        self.model: Any = copy.deepcopy(shared, views)  # the second argument gives the copies to use
        self.pretrained = dict(self.model.named_parameters())

    @property
    def width(self) -> int:
        return self.model.config.hidden_size

    def _in_top(self, layers: int, name: str) -> bool:
        """Whether a part is in one of the top `layers`. With 0 every part is, and so in ALBERT, which has one layer."""
        if not layers or self.model.config.model_type == "albert":
            return True
        found = re.search(r"\.layer\.(\d+)\.", name)
        return found is not None and int(found[1]) >= self.model.config.num_hidden_layers - layers

    def add_lora(self, rank: int, layers: int = 0) -> None:
        """Beside each linear layer W, learn a thin B·A. B starts at zero, so at first nothing changes."""
        from peft import LoraConfig, inject_adapter_in_model

        linear = [name for name, part in self.model.named_modules() if isinstance(part, nn.Linear)]
        tuned = [name for name in linear if self._in_top(layers, name)]
        config = LoraConfig(r=rank, lora_alpha=LORA_ALPHA, target_modules=tuned)
        with torch.device("cpu"):
            inject_adapter_in_model(config, self.model).eval()

    def unfreeze(self, layers: int = 0) -> None:
        for name in [name for name in self.pretrained if self._in_top(layers, name)]:
            weight = self.pretrained.pop(name)
            weight.data = weight.data.clone()
            weight.requires_grad = True

    def learned(self) -> dict[str, nn.Parameter]:
        return {name: weight for name, weight in self.model.named_parameters() if weight.requires_grad}

    def move_to(self, device: torch.device) -> None:
        for name, weight in self.pretrained.items():
            weight.data = shared_model(self.backbone, device).get_parameter(name).data
        self.model.to(device)

    def __call__(self, batch: Batch, pieces: Pieces, explain: bool = False) -> Encoded:
        mask_BP = batch.tensor(pieces.mask_BP)
        attention = SelfAttentionPass(mask_BP, batch.probe, explain)

        # Stage: pieces
        vectors_BPE = self.model.get_input_embeddings()(batch.tensor(pieces.ids_BP))  # x_t = E[piece_t]
        vectors_BPE = scaled_by_presence(vectors_BPE, batch, pieces)
        batch.probe.record("pieces", vectors_BPE)

        # Stage: self_attention
        # The backbone adds the positions, and runs its layers. Each of them calls `attention.attend`.
        states_BPD = self.model(inputs_embeds=vectors_BPE, attention_pass=attention).last_hidden_state
        batch.probe.record("states", states_BPD)

        # Stage: mean
        vectors_BD = (states_BPD * mask_BP[..., None]).sum(1) / mask_BP.sum(1, keepdim=True)  # p = mean over t of H_t

        tokens_N = by_token(attention.rollout(), batch, pieces) if explain else None
        return Encoded(vectors_BD, states_BPD, pieces, tokens_N)


def scaled_by_presence(vectors_BPE: Tensor, batch: Batch, pieces: Pieces) -> Tensor:
    """Under the probe of integrated gradients, a piece fades with its token."""
    if batch.probe.presence_N is None:
        return vectors_BPE
    owners = pieces.owners.tocoo()
    absence = batch.tensor(owners.data) * (1 - batch.probe.presence_N[batch.tensor(owners.col.astype(np.int64))])
    absence_BP = absence.new_zeros(owners.shape[0]).index_add(0, batch.tensor(owners.row.astype(np.int64)), absence)
    return vectors_BPE * (1 - absence_BP).view(*vectors_BPE.shape[:2], 1)


def by_token(weights_BP: Tensor, batch: Batch, pieces: Pieces) -> Tensor:
    """[N] each token's share of the weight that falls on its text's tokens, leaving out [CLS] and [SEP]."""
    weights_N = pieces.owners.T @ weights_BP.detach().float().cpu().numpy().ravel()
    totals_B = np.bincount(batch.text, weights_N).clip(min=1e-12)
    return batch.tensor(weights_N / totals_B[batch.text])
