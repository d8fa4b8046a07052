"""A backbone in memory. Its weights are loaded once for each device, and every model that uses it shares them."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor, nn

from textcls_core.models.backbones.backbone import Backbone, damaged
from textcls_core.models.backbones.word_pieces import WordPieces
from textcls_core.models.fast_ops.linear import replace_linear_layers
from textcls_core.models.layers.self_attention import SelfAttentionPass
from textcls_core.system.errors import TextClsError

LOADING = threading.RLock()
_KEPT = 4  # backbones in memory, beside those that a model still holds


def _attend(
    layer: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Tensor | None,
    *,
    attention_pass: SelfAttentionPass,
    **unused: Any,
) -> tuple[Tensor, None]:
    """What transformers calls in each layer. `attention_pass` is handed down from the call of the whole model."""
    return attention_pass.attend(query, key, value).transpose(1, 2), None


def own_attention() -> str:
    """The name under which transformers knows `_attend`."""
    from transformers import AttentionInterface

    AttentionInterface.register("textcls", _attend)
    return "textcls"


@contextmanager
def reading(backbone: Backbone) -> Iterator[dict[str, Any]]:
    """Gives the settings with which transformers reads files: only from this machine, and never as code."""
    from transformers.utils import logging

    verbosity = logging.get_verbosity()
    bars = logging.is_progress_bar_enabled()
    logging.set_verbosity_error()  # it would list the heads of pretraining, which are left out on purpose
    logging.disable_progress_bar()
    try:
        yield {"local_files_only": True, "trust_remote_code": False}
    except (MemoryError, TextClsError):
        raise
    except Exception as error:  # tokenizers and safetensors raise plain Exceptions
        raise damaged(backbone.name) from error
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


@lru_cache(2 * _KEPT)  # one on a GPU is on the CPU too
def _model(backbone: Backbone, device: torch.device) -> nn.Module:
    from transformers import AutoModel

    folder = backbone.sound_folder()
    with reading(backbone) as settings, torch.random.fork_rng([]), torch.device("cpu"):
        model, loaded = AutoModel.from_pretrained(
            folder,
            use_safetensors=True,
            attn_implementation=own_attention(),
            dtype=torch.float32,
            output_loading_info=True,
            **settings,
        )
        if missing := [name for name in loaded["missing_keys"] if not name.startswith("pooler.")]:
            raise KeyError(missing)
    model.pooler = None  # we take the mean of the states instead
    replace_linear_layers(model)
    return model.requires_grad_(False).eval().to(device)


@lru_cache(_KEPT)
def _word_pieces(backbone: Backbone) -> WordPieces:
    from transformers import AutoConfig, AutoTokenizer

    folder = backbone.sound_folder()
    with reading(backbone) as settings:
        config = AutoConfig.from_pretrained(folder, **settings)
        tokenizer = AutoTokenizer.from_pretrained(folder, **settings)
        positions = config.max_position_embeddings - 2  # RoBERTa never uses its first two
        return WordPieces(tokenizer.backend_tokenizer, tokenizer.unk_token_id, tokenizer.pad_token_id or 0, positions)


def shared_model(backbone: Backbone, device: torch.device) -> nn.Module:
    """Nobody may change it."""
    with LOADING:
        return _model(backbone, device)


def word_pieces(backbone: Backbone) -> WordPieces:
    with LOADING:
        return _word_pieces(backbone)
