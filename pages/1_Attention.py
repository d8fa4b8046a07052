from textcls_ui import frame
from textcls_ui.words import t

with frame.page("Attention", "See which words a model relies on, and test whether it really does."):
    from textcls_ui import pickers
    from textcls_ui.views import faithfulness, heatmaps, repetition, what_if

    checkpoints = pickers.pick_models(most=2)
    text = pickers.text_box(checkpoints[0], t("Explain"))
    views = {
        "heatmap": (t("Heatmap"), heatmaps.show),
        "methods": (t("All methods"), heatmaps.show_methods),
        "faithful": (t("Is it faithful?"), faithfulness.show),
        "what-if": (t("What if?"), what_if.show),
        "sentences": (t("Key sentences"), heatmaps.show_key_sentences),
        "repeats": (t("HAN and CAHAN"), repetition.show),
    }
    frame.show_tab("view", views, checkpoints, text)
