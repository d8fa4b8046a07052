"""The JSON that Label Studio, doccano, Prodigy and Argilla export. This finds the labels where it is not flat.

Label Studio   The answer to a choices, taxonomy or rating question. The user picks one of several questions.
doccano        `label`, or that of the `annotations`.
Prodigy        `accept`, or `label`. A text that was answered with reject or ignore is skipped.
Argilla        The `responses` to a question.

A model's predictions and suggestions are never labels. A text is skipped if its annotators disagree.
"""

from collections import defaultdict
from typing import Any, NamedTuple

from textcls_core.system.messages import Message

DISAGREE = Message("annotators who disagree")


class Annotated(NamedTuple):
    fields: dict[str, Any]  # the text, and whatever else the tool kept
    labels: dict[str, Any]  # by column: a label, or a list of them
    withdrawn: str | None = None


def _objects(value: Any) -> list[dict[str, Any]]:
    return [part for part in value if isinstance(part, dict)] if isinstance(value, list) else []


def _without(item: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in item.items() if key not in keys}


def _one_or_all(labels: Any) -> Any:
    return labels[0] if isinstance(labels, list) and len(labels) == 1 else labels


def chosen_in(value: Any) -> Any:
    """The answer to one of Label Studio's or Argilla's questions, or None if it is not about a class."""
    if not isinstance(value, dict):
        return None
    if isinstance(paths := value.get("taxonomy"), list):
        return _one_or_all([" > ".join(map(str, path)) if isinstance(path, list) else path for path in paths])
    return _one_or_all(value.get("choices", value.get("rating", value.get("value"))))


def _label_studio(item: dict[str, Any]) -> Annotated:
    """A column for each question. `predictions` are a model's, so they are no labels."""
    answers = defaultdict(list)
    for annotation in _objects(item.get("annotations") or item.get("completions")):
        for result in [] if annotation.get("was_cancelled") else _objects(annotation.get("result")):
            if (chosen := chosen_in(result.get("value"))) is not None:
                answers[str(result.get("from_name", "label"))].append(chosen)
    labels = {question: given[0] for question, given in answers.items()}
    agreed = all(chosen == given[0] for given in answers.values() for chosen in given)
    fields = _without(item, "annotations", "completions")
    return Annotated(fields, labels, None if agreed else DISAGREE)


def _doccano(item: dict[str, Any]) -> Annotated:
    labels = [annotation["label"] for annotation in _objects(item["annotations"])]
    distinct = [label for place, label in enumerate(labels) if label not in labels[:place]]
    return Annotated(_without(item, "annotations"), {"label": _one_or_all(distinct)})


def _prodigy(item: dict[str, Any]) -> Annotated:
    """The annotator chose among options, or was shown one label and said yes or no."""
    column = "accept" if "accept" in item else "label"
    reasons = {"reject": Message("a label that was rejected"), "ignore": Message("a text that was passed over")}
    return Annotated(_without(item, column), {column: _one_or_all(item[column])}, reasons.get(item["answer"]))


def _are_classes(annotations: list[dict[str, Any]]) -> bool:
    """Rather than marked spans."""
    return bool(annotations) and all("label" in one and "start_offset" not in one for one in annotations)


def _is_choices(value: Any) -> bool:
    return isinstance(value, dict) and list(value) == ["choices"]


def annotated(item: dict[str, Any]) -> Annotated:
    """An item that is from none of these tools has fields only."""
    if isinstance(item.get("data"), dict) and ("annotations" in item or "completions" in item):
        return _label_studio(item)
    if "annotations" in item and "label" not in item and _are_classes(_objects(item["annotations"])):
        return _doccano(item)
    if item.get("answer") in ("accept", "reject", "ignore") and ("accept" in item or "label" in item):
        return _prodigy(item)
    if isinstance(item.get("fields"), dict) and isinstance(responses := item.get("responses"), dict):
        return Annotated(_without(item, "responses"), {f"responses.{name}": some for name, some in responses.items()})
    # Label Studio's short form wraps an answer only when it has several choices.
    several = {key: value["choices"] for key, value in item.items() if _is_choices(value)}
    return Annotated(item | several, {})
