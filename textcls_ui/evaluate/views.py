"""The page's tabs. Those that mean nothing for the chosen model are left out."""

from textcls_core.models.registry import known_spec
from textcls_ui.evaluate import (
    card,
    confusion,
    faithfulness,
    label_errors,
    scores,
    slices,
    source,
    text_map,
)
from textcls_ui.parts import behaviour
from textcls_ui.shell import visitor, widgets
from textcls_ui.shell.translations import t


def show() -> None:
    checkpoint, evaluated = source.pick()
    of_the_model = {
        "behaviour": (t("Behaviour"), lambda _: behaviour.show([checkpoint])),
        "card": (t("Curves and card"), lambda _: card.show(checkpoint)),
    }
    if not evaluated:
        if not checkpoint.card.test:  # it has no other place where these could be seen
            widgets.show_tab("detail", dict(reversed(of_the_model.items())), None)
        return
    scores.headline(evaluated)
    views = {
        "matrix": (t("Confusion"), confusion.show),
        "classes": (t("Classes"), scores.by_class),
        "calibration": (t("Confidence"), scores.calibration),
        "slices": (t("Slices"), slices.show),
        "labels": (t("Label errors"), label_errors.show),
        "map": (t("Map"), text_map.show),
        "faithful": (t("Faithfulness"), faithfulness.show),
        **of_the_model,
    }
    spec = known_spec(checkpoint.header.model)
    if spec and not spec.can("document vector"):
        del views["map"]
    if visitor.in_demo():  # it saves a corpus
        del views["labels"]
    if evaluated.evaluation.multi_label:
        views = {"classes": (t("Classes"), confusion.errors_by_label), **of_the_model}
    widgets.show_tab("detail", views, evaluated)
