"""Tiny language models with random weights, built on the spot."""

import string

import torch
from samples import FILLER, PLANTED

CHAT = (
    "{% for one in messages %}<|start|>{{ one.role }}\n{{ one.content }}<|end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|start|>assistant\n<think>\n{% endif %}"
)
_WORDS = [*FILLER["en"], *PLANTED["en"], *PLANTED["en"]["good"], *PLANTED["en"]["bad"], "very", "enough", "Text"]
_DECODER = {"hidden_size": 24, "num_hidden_layers": 2, "num_attention_heads": 2, "max_position_embeddings": 256}
_LLAMA = _DECODER | {"intermediate_size": 24, "num_key_value_heads": 1, "initializer_range": 0.2}
SETTINGS = {
    "t5": {"d_model": 24, "d_kv": 8, "d_ff": 24, "num_layers": 2, "num_heads": 2, "decoder_start_token_id": 0},
    "gpt2": _DECODER | {"initializer_range": 0.2},
    "llama": _LLAMA,
    "mistral": _LLAMA | {"sliding_window": 12},
    "bloom": {"hidden_size": 24, "n_layer": 2, "n_head": 2, "initializer_range": 0.2},
}


def _like_t5s():
    """Its special tokens are also among its ordinary pieces, and it has none for Chinese."""
    from transformers import T5Tokenizer

    letters = [(letter, -8.0) for letter in "▁" + string.ascii_letters + string.digits + string.punctuation]
    pieces = [("<pad>", 0.0), ("</s>", 0.0), ("<unk>", 0.0), *letters, *((f"▁{word}", -2.0) for word in _WORDS)]
    return T5Tokenizer(vocab=pieces, extra_ids=0, model_max_length=256)


def _of_bytes(chat_template, more_text):
    from tokenizers import ByteLevelBPETokenizer, Tokenizer
    from transformers import PreTrainedTokenizerFast

    learner = ByteLevelBPETokenizer()
    texts = [*_WORDS, *(f" {word}" for word in _WORDS), *more_text]
    learner.train_from_iterator(texts, 600, 1, False, ["<|end|>", "<|start|>"])
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=Tokenizer.from_str(learner.to_str()), eos_token="<|end|>")
    tokenizer.add_tokens(["<think>"])  # not declared as special
    tokenizer.chat_template = chat_template
    return tokenizer


def build_language_model(folder, kind="t5", more_text=""):
    """The llama has a chat template. A decoder has a piece for each character of `more_text`."""
    from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM

    tokenizer = _like_t5s() if kind == "t5" else _of_bytes(CHAT if kind == "llama" else None, more_text)
    marks = {"bos_token_id": None, "eos_token_id": tokenizer.eos_token_id}
    config = AutoConfig.for_model(kind, vocab_size=len(tokenizer), **marks, **SETTINGS[kind])
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        (AutoModelForSeq2SeqLM if kind == "t5" else AutoModelForCausalLM).from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
