from textcls_ui.shell import frame, visitor, widgets
from textcls_ui.shell.translations import t

with frame.page("Compare"):
    from textcls_ui import compare
    from textcls_ui.parts import pickers

    models = pickers.pick_task(lambda checkpoint: checkpoint.card.test, label_visibility="collapsed", width=320)
    compare.show_table(models)
    views = {"behaviour": (t("Behaviour"), compare.show_behaviour)}
    if not any(checkpoint.header.thresholds for checkpoint in models.values()):
        views = {
            "pair": (t("Is the difference real?"), compare.show_pair),
            **views,
            "curve": (t("Learning curve"), compare.show_learning_curve),
        }
    if visitor.in_demo():
        views.pop("curve", None)
    widgets.show_tab("comparison", views, models)
