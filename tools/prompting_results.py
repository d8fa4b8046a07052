"""Measures what the lesson on prompting shows. Run it as `python -m tools.prompting_results`. It can be resumed."""

from typing import Any

import numpy as np

from benchmarks.prompting import CANDIDATES, CLASSES, log_probabilities, short_texts
from textcls_core import zero_shot
from textcls_core.course.pretrained_results import PROMPTING_FILE
from textcls_core.models.backbones.language_model import FLAN_T5_BASE, SMOLLM2, LanguageModel
from textcls_core.models.families.prompted.options import DEFAULT_PROMPT
from textcls_core.system.storage import write_json

_CORPUS = "20newsgroups"


def _trial(saved: LanguageModel, prompt: str, examples: int, count: int) -> dict[str, Any]:
    """The examples are training texts, as many of each class."""
    rows = short_texts(_CORPUS, count)
    solved = short_texts(_CORPUS, examples, "train")
    pairs = list(zip(solved.text, solved.label, strict=True))
    model = zero_shot(CLASSES[_CORPUS], model=saved.name, prompt=prompt, examples=pairs, device="cpu")
    trained: Any = model.trained_
    scores = log_probabilities(model, rows.text.tolist()) - trained.options.leaning
    return {
        "model": saved.name,
        "prompt": prompt,
        "examples": examples,
        "texts": len(rows),
        "tokens": round(np.mean([len(trained.featuriser.tokenizer.ids(text)) for text in rows.text])),
        "accuracy": float(np.mean(np.array(trained.labels)[scores.argmax(1)] == rows.label)),
    }


if __name__ == "__main__":
    results = {
        "corpus": _CORPUS,
        "wording": [_trial(FLAN_T5_BASE, prompt, 0, 100) for prompt in CANDIDATES.values()],
        "examples": [_trial(saved, DEFAULT_PROMPT, some, 40) for saved in (SMOLLM2, FLAN_T5_BASE) for some in (0, 4)],
    }
    write_json(PROMPTING_FILE, results)
