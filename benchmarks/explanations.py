"""How faithful the shipped checkpoints' own heatmaps are."""

import math
import time
from typing import Any

import torch

from benchmarks.measuring import show
from textcls_core import TextClassifier, load, load_corpus
from textcls_core.checkpoints.listing import shipped
from textcls_core.data.splits import text_hash
from textcls_core.explain.faithfulness import over_texts
from textcls_core.models.families.gcn.stages import without_neighbours

_LONGEST_FOR_BERT = {"en-reviews": 300, "thucnews-titles": 30, "zh-reviews": 30}  # characters: occlusion is slow


def _points(value: dict[str, Any] | None) -> str:
    if not value:
        return ""
    mean, low, high = (round(100 * number) for number in (value["mean"], *value["interval"]))
    return f"{mean} ({low} to {high})"


def _times_a_plain_answer(model: TextClassifier, texts: list[str]) -> float:
    """The processor time of contributions, in times that of classifying each text alone."""
    model.explain(texts[0], "contribution")
    plain = explaining = 0.0
    for text in texts:
        started = time.process_time()
        model.classify([text])
        classified = time.process_time()
        model.explain(text, "contribution")
        explaining += time.process_time() - classified
        plain += classified - started
    return explaining / plain


def _print_row(name: str, device: torch.device) -> None:
    model = load(name, device.type)
    task = name.split("/")[0]
    longest, count = (_LONGEST_FOR_BERT[task], 20) if name.endswith("/bert") else (math.inf, 50)
    texts = sorted((text for text in load_corpus(task).test.text if len(text) <= longest), key=text_hash)[:count]
    own = model.methods[0]
    found = over_texts(model.trained_, texts, [own, "contribution", "occlusion"])
    leads = {method: values["lead"] for method, values in found["methods"].items()}
    cells = [
        "" if own == "contribution" else _points(leads[own]),
        _points(leads["contribution"]),
        _points(leads["occlusion"]),
        f"{leads['contribution']['mean'] / leads['occlusion']['mean']:.2f}",
        f"{_times_a_plain_answer(model, texts):.1f}",
        _points(found["same_label_with_uniform_attention"]),
    ]
    print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


def faithfulness(device: torch.device) -> None:
    """On 50 test texts each, or 20 short ones for bert. docs/explanations.md has some of the rows.

    Before the last column come contribution's share of occlusion's lead, and its time in plain answers.
    """
    for checkpoint in shipped():
        _print_row(checkpoint.name, device)


def hops(device: torch.device) -> None:
    """The shipped graphs' accuracy on 600 test texts: whole, with the words' edges cut, and with every hop zeroed."""
    for checkpoint in (one for one in shipped() if one.header.model.startswith("gcn")):
        model = load(checkpoint.name, device.type)
        test = load_corpus(str(checkpoint.card.corpus)).test
        test = test.sample(600, random_state=0)
        whole = model.score(test.text, test.label)
        model.trained_.network = without_neighbours(model.trained_.network)  # type: ignore[arg-type]
        alone = model.score(test.text, test.label)
        zero_hops(model)
        show(
            checkpoint.name,
            f"{whole:.1%}; {alone:.1%} with no neighbours; {model.score(test.text, test.label):.1%} with no hops",
        )


@torch.no_grad()
def zero_hops(model: TextClassifier) -> None:
    for name, tensor in model.trained_.network.state_dict().items():
        if name.startswith(("W.", "word_states")):
            tensor.zero_()
