"""The page's tabs. Those that mean nothing for the chosen model are left out."""

from textcls_core.models.registry import MODELS
from textcls_ui.evaluate import (
    card,
    confusion,
    faithfulness,
    label_errors,
    multi_label,
    scores,
    slices,
    source,
    text_map,
)
from textcls_ui.shell import widgets
from textcls_ui.shell.translations import t


def show() -> None:
    if not (evaluated := source.pick()):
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
        "card": (t("Curves and card"), card.show),
    }
    spec = MODELS.get(evaluated.checkpoint.header.model)
    if spec and not spec.can("document vector"):
        del views["map"]
    if evaluated.evaluation.multi_label:
        views = {"classes": (t("Classes"), multi_label.errors), "card": views["card"]}
    widgets.show_tab("detail", views, evaluated)
