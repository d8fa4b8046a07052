from textcls_ui.shell import frame, visitor, widgets
from textcls_ui.shell.translations import t

with frame.page("Compare"):
    from textcls_ui.compare import behaviour, learning_curve, pair, table
    from textcls_ui.parts import pickers

    models = pickers.pick_task(lambda checkpoint: checkpoint.card.test, label_visibility="collapsed", width=320)
    table.show(models)
    views = {"behaviour": (t("Behaviour"), behaviour.show)}
    if not any(checkpoint.header.thresholds for checkpoint in models.values()):
        views = {
            "pair": (t("Is the difference real?"), pair.show),
            **views,
            "curve": (t("Learning curve"), learning_curve.show),
        }
    if visitor.in_demo():
        views.pop("curve", None)
    widgets.show_tab("comparison", views, models)
