"""Models on a pretrained backbone: frozen under a linear head, or fine-tuned."""

from textcls_core.models.base.spec import Family, ModelSpec
from textcls_core.models.families.pretrained import options
from textcls_core.models.families.pretrained.featuriser import FrozenFeaturiser, TunedFeaturiser
from textcls_core.models.families.pretrained.frozen import FrozenEncoder
from textcls_core.models.families.pretrained.network import TunedEncoder
from textcls_core.models.families.pretrained.stages import frozen_columns, tuned_columns
from textcls_core.system.messages import Message

FROZEN = Family(
    Message("Transformers"),
    options.FrozenOptions,
    FrozenEncoder,
    FrozenFeaturiser,
    full=options.FROZEN_FULL,
    quick=options.FROZEN_QUICK,
    capabilities=("uniform attention", "gradients", "contributions", "document vector"),
    stages=frozen_columns,
    reference=FrozenEncoder,
    version=2,
)
TUNED = Family(
    Message("Transformers"),
    options.TunedOptions,
    TunedEncoder,
    TunedFeaturiser,
    full=options.TUNED_FULL,
    quick=options.TUNED_QUICK,
    capabilities=("uniform attention", "gradients", "contributions", "document vector"),
    stages=tuned_columns,
    reference=TunedEncoder,
    max_parameters=200_000_000,  # so that lora_rank=0 can tune and store all of a base-sized BERT
)
_OF_CHINESE_WORDS = ("unit", "user_dictionary", "segmenter", "split_unknown")

MODELS = [
    ModelSpec(
        "frozen-encoder",
        FROZEN,
        Message("A pretrained encoder's vectors beside TF-IDF, under a linear head: the one to try with few labels."),
        evidence="attention",
        unused=_OF_CHINESE_WORDS,
    ),
    ModelSpec(
        "bert",
        TUNED,
        Message("A pretrained encoder, fine-tuned by LoRA or whole. It is slow without a GPU."),
        evidence="attention",
        unused=(
            *_OF_CHINESE_WORDS,
            "whole_numbers",
            "vocabulary_size",
            "min_count",
            "embedding_dropout",
            "token_dropout",
        ),
    ),
]
