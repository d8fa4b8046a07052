"""The sentences that the view says by itself. It fills in their fields in the browser."""

from textcls_core.explain.timeline import Timeline
from textcls_ui.charts.palette import COLOURS
from textcls_ui.shell.translations import t

_FIELDS = {name: f"{{{name}}}" for name in ("step", "steps", "count", "label", "true", "answer", "right")}


def guide(timeline: Timeline) -> str:
    if timeline.steps:
        return _of_dots(timeline)
    return _of_dots(timeline) + " " + t("This model is fitted in one step, so it has no training curves.")


def _of_dots(timeline: Timeline) -> str:
    if timeline.multi_label or len(timeline.labels) > len(COLOURS):
        return t("Each dot is a validation text. It lies on the right if the whole answer is right. Point at one.")
    return t("Each dot is a validation text, coloured by its true label. Point at one to read it.")


def view_words(window: int) -> dict[str, str]:
    """`window` is the number of tokens in the frame that is drawn on the sentence."""
    return {
        "play": t("Play the training"),
        "pause": t("Pause"),
        "slider": t("The step of training"),
        "before": t("Before training"),
        "step": t("Step {step} of {steps}", **_FIELDS),
        "ofAll": t("of {count} texts are right", **_FIELDS),
        "ofSample": t("of these {count} are right", **_FIELDS),
        "colours": t("Orange words speak for “{label}”, and blue ones against it.", **_FIELDS),
        "attention": t("The shading is the attention."),
        "unknown": t("Dotted words are unknown to the model."),
        "window": t("The frame shows how many tokens one position sees: {count}.", count=window) if window else "",
        "unreadable": t("The followed text has no token that this model reads."),
        "sure": t("sure"),
        "unsure": t("unsure"),
        "wrong": t("Wrong answer"),
        "right": t("Right answer"),
        "keys": t("The validation texts. Use the arrow keys to go through the mistakes."),
        "labels": t("True label: {true}. Answer: {answer}.", **_FIELDS),
        "record": t("It is right in {right} of {count} snapshots.", **_FIELDS),
        "gone": t("This text is no longer in the corpus."),
        "matrix": t("Confusion matrix"),
        "truth": t("True label"),
        "answer": t("Answer"),
        "yes": t("yes"),
        "no": t("no"),
        "none": t("no label"),
        "comma": t(", "),
        "epoch": t("Epoch"),
        "save": t("Save as SVG"),
    }
