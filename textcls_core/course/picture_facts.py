"""What a lesson can quote from Inside's picture of one text."""

import numpy as np

from textcls_core.explain.heatmap import LabelName, Translate
from textcls_core.explain.picture import Picture, View
from textcls_core.explain.stages import Trace
from textcls_core.models.trained import TrainedModel


def picture_facts(trained: TrainedModel, text: str, translate: Translate, label_name: LabelName) -> dict[str, str]:
    """The strongest token on each side, and the largest move between two rows.

    If heads carry that move, `after` is the probability that the label keeps when they are switched off.
    """
    picture = Picture(trained, text, View(), translate, label_name)
    drawn = picture.as_json()
    words = picture.trace.words
    label = trained.labels[picture.target]
    facts = {
        "label": label_name(label),
        "confidence": f"{picture.trace.probabilities[label]:.1%}",
        "first": words[np.argmax(picture.scores_N)],
        "against": words[np.argmin(picture.scores_N)] if picture.scores_N.min() < 0 else "",
    }
    stages = {stage["name"]: stage for column in drawn["columns"] for stage in column}
    moves = [
        link
        for link in drawn["links"]
        if link["to"][0] in stages
        and stages[link["from"][0]]["rows"] == stages[link["to"][0]]["rows"]
        and link["from"][1] != link["to"][1]
    ]
    if not moves:
        return facts
    move = max(moves, key=lambda link: abs(link["evidence"]))
    stage = stages[move["to"][0]]
    facts |= {"stage": stage["title"], "source": stage["rows"][move["from"][1]], "target": stage["rows"][move["to"][1]]}
    if move["heads"]:
        without = Trace(trained, text, [(stage["layer"], head) for head, _ in move["heads"]])
        facts["after"] = f"{without.probabilities[label]:.1%}"
    return facts
