"""One model's own view of a backbone: the shared weights, with whatever that model learns on top of them."""

import copy
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from textcls_core.models.backbones.backbone import Backbone
from textcls_core.models.backbones.loading import LOADING, own_attention, shared_model
from textcls_core.models.backbones.word_pieces import Pieces
from textcls_core.models.base.batch import Batch
from textcls_core.models.layers.self_attention import SelfAttentionPass

LORA_ALPHA = 16  # whatever the rank, so that one learning rate suits them all


@dataclass(frozen=True)
class Encoded:
    vectors_BD: Tensor  # the mean of each text's states
    tokens_N: Tensor | None  # attention rollout, if it was asked for


def layer_of(name: str) -> int | None:
    """The layer that a part of a backbone is in, by the part's name."""
    found = re.search(r"\.layer\.(\d+)\.", name)
    return int(found[1]) if found else None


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
        watch_layers(self.model)

    def __setstate__(self, state: dict[str, Any]) -> None:
        own_attention()  # a pickle names it, and a new process has not registered it yet
        vars(self).update(state)

    @property
    def width(self) -> int:
        return self.model.config.hidden_size

    def _in_top(self, layers: int, name: str) -> bool:
        """Whether a part is in one of the top `layers`. With 0 every part is, and so in ALBERT, which has one layer."""
        if not layers or self.model.config.model_type == "albert":
            return True
        layer = layer_of(name)
        return layer is not None and layer >= self.model.config.num_hidden_layers - layers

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

        # Stage: mean
        vectors_BD = (states_BPD * mask_BP[..., None]).sum(1) / mask_BP.sum(1, keepdim=True)  # p = mean over t of H_t
        batch.probe.record("mean", vectors_BD)

        tokens_N = by_token(attention.rollout(), batch, pieces) if explain else None
        return Encoded(vectors_BD, tokens_N)


def _record_layer(layer: nn.Module, arguments: Any, keywords: dict[str, Any], states_BPD: Tensor) -> None:
    keywords["attention_pass"].probe.record("layers", states_BPD)


def watch_layers(model: Any) -> None:
    """Let a probe record the states after each layer. With transformers' own hooks, the model could not be copied."""
    with LOADING:
        if not hasattr(model, "is_watched"):
            for layer in model.modules():
                if isinstance(layer, model.can_record_outputs["hidden_states"]):
                    layer.register_forward_hook(_record_layer, with_kwargs=True)
            model.is_watched = True


def scaled_by_presence(vectors_BPE: Tensor, batch: Batch, pieces: Pieces) -> Tensor:
    """Under a probe, a piece fades with its token."""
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
