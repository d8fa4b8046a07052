"""How faithful the shipped checkpoints' own heatmaps are."""

import math
from typing import Any

import torch

from benchmarks.measuring import show
from textcls_core import TextClassifier, load, load_corpus
from textcls_core.checkpoints.listing import shipped
from textcls_core.data.splits import text_hash
from textcls_core.explain.faithfulness import over_texts


def _points(value: dict[str, Any] | None) -> str:
    if not value:
        return ""
    mean, low, high = (f"{100 * number:.0f}" for number in (value["mean"], *value["interval"]))
    return f"{mean} ({low} to {high})"


def _print_row(name: str, device: torch.device, longest: float = math.inf, count: int = 50) -> None:
    model, test = load(name, device.type), load_corpus(name.split("/")[0]).test
    texts = sorted((text for text in test.text if len(text) <= longest), key=text_hash)[:count]
    own = model.methods[0]
    found = over_texts(model.trained_, texts, [own, "contribution", "occlusion"])
    leads = {method: _points(values["lead"]) for method, values in found["methods"].items()}
    cells = ["" if own == "contribution" else leads[own], leads["contribution"], leads["occlusion"]]
    print(f"| `{name}` | {' | '.join(cells)} | {_points(found['same_label_with_uniform_attention'])} |", flush=True)


def faithfulness(device: torch.device) -> None:
    """On 50 test texts each, in points with 95% intervals. The rows are those of docs/explanations.md."""
    for checkpoint in shipped():
        if not checkpoint.backbone:
            _print_row(checkpoint.name, device)


def hops(device: torch.device) -> None:
    """Accuracy of the shipped graph models on 600 test texts, whole and with every hop zeroed."""
    for checkpoint in (one for one in shipped() if one.header.model.startswith("gcn")):
        model, test = load(checkpoint.name, device.type), load_corpus(str(checkpoint.card.corpus)).test
        test = test.sample(600, random_state=0)
        whole = model.score(test.text, test.label)
        zero_hops(model)
        show(checkpoint.name, f"{whole:.1%}, and {model.score(test.text, test.label):.1%} with no hops")


@torch.no_grad()
def zero_hops(model: TextClassifier) -> None:
    for name, tensor in model.trained_.network.state_dict().items():
        if name.startswith(("W.", "word_states")):
            tensor.zero_()


def rollout(device: torch.device) -> None:
    """The same rows for bert, on 20 short texts each. On long ones it would take hours."""
    for task, longest in {"en-reviews": 300, "thucnews-titles": 30, "zh-reviews": 30}.items():
        _print_row(f"{task}/bert", device, longest, count=20)
