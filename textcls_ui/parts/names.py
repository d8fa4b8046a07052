"""The one plain name of each model, corpus and option. An id is shown only where someone needs to type it."""

from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING, Any

from textcls_core.data.catalogue import CATALOGUE
from textcls_core.data.toys import CHINESE
from textcls_core.models.backbones.hub_classifier import HUB_MODELS
from textcls_core.system.messages import Message
from textcls_ui.shell.translations import core, t

if TYPE_CHECKING:
    from textcls_core.runs.summary import RunSummary

MODELS = {
    "cgga": "CGGA",
    "cgg": Message("CGGA without attention"),
    "ccnn": "CNN",
    "ccnn-a": Message("CNN with attention"),
    "bigru": "BiGRU",
    "ccnn-bigru": Message("CNN beside a BiGRU"),
    "wca-dcnn": "WCA-DCNN",
    "wc-dcnn": Message("WCA-DCNN without weights"),
    "wc-cnn": Message("Part-of-speech CNN"),
    "textcnn": "TextCNN",
    "cahan-sum": "CAHAN",
    "cahan-rnn": Message("CAHAN with RNN context"),
    "han": "HAN",
    "lstm": "LSTM",
    "att-lstm": Message("LSTM with attention"),
    "att-bilstm": Message("BiLSTM with attention"),
    "gcn-attention": Message("GCN with attention"),
    "gcn": "GCN",
    "transformer": Message("Transformer"),
    "frozen-encoder": Message("Frozen encoder"),
    "bert": "BERT",
    "prompted": Message("Prompted language model"),
    "svm": "SVM",
    "tfidf-lr": Message("Logistic regression"),
    "knn": Message("Nearest neighbours"),
    "text-features": Message("SVM with text features"),
    "nb-svm": "NB-SVM",
}
OPTIONS = {
    "activation": Message("Activation"),
    "adversarial": Message("Adversarial training"),
    "alpha_decimals": Message("Decimals of α"),
    "backbone": Message("Pretrained encoder"),
    "batch_size": Message("Batch size"),
    "bigrams": Message("Bigrams"),
    "c": Message("Penalty C"),
    "centroid": Message("Mean as the context"),
    "chinese_only": Message("Chinese words only"),
    "class_weights": Message("Class weights"),
    "dropout": Message("Dropout"),
    "embedding": Message("Starting vectors"),
    "embedding_dropout": Message("Embedding dropout"),
    "embedding_rate": Message("Embedding's learning rate"),
    "embedding_size": Message("Embedding size"),
    "epochs": Message("Epochs"),
    "equal_lengths": Message("States of equal length"),
    "filters": Message("Filters"),
    "freeze_embedding": Message("Freeze the embedding"),
    "gate": Message("Context gate"),
    "heads": Message("Heads"),
    "hidden_size": Message("Hidden size"),
    "hop_start": Message("Starting weight of a hop"),
    "kernel_size": Message("Kernel size"),
    "label_start": Message("Labels in the starting vectors"),
    "layers": Message("Layers"),
    "learning_rate": Message("Learning rate"),
    "local_keys": Message("Keys from the gate"),
    "lora_rank": Message("LoRA rank"),
    "max_length": Message("Longest text"),
    "max_pieces": Message("Most word pieces"),
    "min_count": Message("Least count of a token"),
    "min_windows": Message("Least windows of an edge"),
    "mixed_precision": Message("Mixed precision"),
    "neighbours": Message("Neighbours"),
    "optimizer": Message("Optimizer"),
    "pair_min_count": Message("Least count of a pair"),
    "pair_vocabulary_size": Message("Most pairs"),
    "passage_length": Message("Passage length"),
    "patience": Message("Patience"),
    "positions": Message("Position vectors"),
    "regions": Message("Pooling regions"),
    "remove_stop_words": Message("Remove stop words"),
    "scale_by_labels": Message("Scale words by their labels"),
    "split_unknown": Message("Split unknown words"),
    "steps_per_epoch": Message("Steps in an epoch"),
    "sum_depths": Message("Sum the depths"),
    "teacher_vectors": Message("Teacher's share of the vectors"),
    "teacher_weight": Message("Teacher's weight"),
    "tfidf": Message("TF-IDF too"),
    "token_dropout": Message("Word dropout"),
    "train_size": Message("Training texts"),
    "train_tokens": Message("Training tokens"),
    "transductive": Message("Transductive"),
    "tuned_layers": Message("Tuned layers"),
    "unit": Message("Unit of text"),
    "unsure_below": Message("Unsure below"),
    "user_dictionary": Message("User dictionary"),
    "validation_size": Message("Validation texts"),
    "vocabulary_size": Message("Vocabulary size"),
    "weight_decay": Message("Weight decay"),
    "word2vec_file": Message("File of word vectors"),
    "word2vec_passes": Message("Word2vec passes"),
    "word2vec_tokens": Message("Word2vec tokens"),
    "word2vec_window": Message("Word2vec window"),
    "z": Message("Channel ratio Z"),
    "add_mean": Message("Add the mean"),
    "adverb_list": Message("List of adverbs"),
    "alpha_counts_punctuation": Message("α counts punctuation"),
    "segmenter": Message("Word segmenter"),
    "whole_numbers": Message("Keep numbers whole"),
    "model": Message("Model"),
    "preset": Message("Preset"),
    "corpus": Message("Corpus"),
    "trained_on": Message("Trained on"),
    "prompt": Message("The prompt"),
    "answers": Message("Classes"),
    "examples": Message("Examples"),
    "correct_leaning": Message("Leaning corrected"),
    "refit": Message("Refit"),
    "seed": Message("Seed"),
    "teacher": Message("Teacher model"),
    "unlabelled": Message("Unlabelled texts"),
}


def model(name: str) -> str:
    """A user's own model keeps the name that they gave it."""
    return t("Hub classifier") if name in HUB_MODELS else core(MODELS.get(name, name))


def corpus(name: str) -> str:
    if name not in CATALOGUE:
        return name
    title = core(CATALOGUE[name].title)
    return t("{task}, in Chinese", task=title) if name.endswith(CHINESE) else title


def option(name: str) -> str:
    return core(OPTIONS.get(name, name))


def value(setting: Any) -> str:
    """A file is shown by its name alone, whichever system's path it has."""
    return PureWindowsPath(str(setting)).name


def settings(values: Mapping[str, Any]) -> str:
    """Such as "Layers 2, Dropout 0.3"."""
    return ", ".join(f"{option(name)} {value(setting)}" for name, setting in values.items())


def models_of(summary: "RunSummary") -> str:
    return ", ".join(map(model, summary.models))


def run(summary: "RunSummary") -> str:
    return f"#{summary.run.number} {summary.manifest.title or models_of(summary)}"
