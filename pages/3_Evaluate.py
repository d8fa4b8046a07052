from textcls_ui.shell import frame, widgets
from textcls_ui.shell.translations import t

with frame.page("Evaluate"):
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
    from textcls_ui.parts import pickers

    (checkpoint,) = pickers.pick_models(most=1)
    if evaluated := source.pick(checkpoint):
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
        if evaluated.evaluation.multi_label:
            idle = {name: (title, multi_label.no_meaning) for name, (title, _) in views.items()}
            views = {"classes": (t("Classes"), multi_label.errors), "card": views["card"]}
            views |= {name: view for name, view in idle.items() if name not in views}
        widgets.show_tab("detail", views, evaluated)
