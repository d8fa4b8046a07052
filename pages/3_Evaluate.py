from textcls_ui import frame
from textcls_ui.words import t

with frame.page("Evaluate", "How good is a model on texts that it never saw, and where does it go wrong?"):
    from textcls_ui import pickers
    from textcls_ui.views import card, confusion, faithfulness, mistakes, scored, scores

    (checkpoint,) = pickers.pick_models(most=1)
    if result := scored.pick(checkpoint):
        scores.headline(result)
        views = {
            "matrix": (t("Confusion"), confusion.show),
            "classes": (t("Classes"), scores.by_class),
            "calibration": (t("Confidence"), scores.calibration),
            "slices": (t("Slices"), mistakes.slices),
            "labels": (t("Label errors"), mistakes.label_errors),
            "map": (t("Map"), mistakes.text_map),
            "faithful": (t("Faithfulness"), faithfulness.over_sample),
            "card": (t("Curves and card"), card.show),
        }
        frame.show_tab("detail", views, result)
