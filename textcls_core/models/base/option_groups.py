"""Which options a user is shown first, and how the others are grouped."""

from textcls_core.system.messages import Message

MOST_MAIN = 8
MAIN = (  # a model shows the first of these that it has
    "backbone",
    "kernel_size",
    "layers",
    "activation",
    "neighbours",
    "c",
    "dropout",
    "epochs",
    "learning_rate",
    "hidden_size",
    "filters",
    "heads",
    "lora_rank",
    "max_length",
    "train_size",
)
# A user cannot set these. A stored checkpoint or job has them, to stay the model that it was.
RETIRED = ("add_mean", "alpha_counts_punctuation", "adverb_list", "whole_numbers", "segmenter")

TEXT = Message("Text")
ARCHITECTURE = Message("Architecture")
TRAINING = Message("Training")
GROUPS = (TEXT, ARCHITECTURE, TRAINING)
_OF_TEXT = {
    "unit",
    "max_length",
    "max_pieces",
    "vocabulary_size",
    "min_count",
    "user_dictionary",
    "split_unknown",
    "bigrams",
    "remove_stop_words",
    "chinese_only",
    "alpha_decimals",
    "pair_min_count",
    "pair_vocabulary_size",
}
_OF_TRAINING = {
    "train_size",
    "train_tokens",
    "validation_size",
    "class_weights",
    "unsure_below",
    "c",
    "epochs",
    "patience",
    "learning_rate",
    "batch_size",
    "steps_per_epoch",
    "optimizer",
    "weight_decay",
    "mixed_precision",
    "dropout",
    "embedding_dropout",
    "token_dropout",
    "adversarial",
    "passage_length",
    "teacher_weight",
    "embedding",
    "embedding_rate",
    "freeze_embedding",
    "label_start",
    "teacher_vectors",
    "scale_by_labels",
    "hop_start",
}


def group_of(option: str) -> str:
    if option in _OF_TRAINING or option.startswith("word2vec"):
        return TRAINING
    return TEXT if option in _OF_TEXT else ARCHITECTURE
