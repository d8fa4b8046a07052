"""The behavioural tests of the models that are being compared."""

from textcls_core.checkpoints.header import Checkpoint
from textcls_ui.compare import pair
from textcls_ui.parts import behaviour, pickers
from textcls_ui.shell import choices, widgets
from textcls_ui.shell.translations import t

_MOST_MODELS = 6


def show(models: dict[str, Checkpoint]) -> None:
    """The user may add others. That choice lasts until another pair is compared."""
    compared = pair.compared(models)
    if choices.get("checked pair") not in ([], compared):
        choices.forget("checked")
    choices.remember("checked pair", *compared)
    for name in ("model", "against"):  # so that the link and a reload keep the pair
        choices.mark_shown(name, [one for one in choices.get(name)[:1] if one in models])
    chosen = widgets.multiselect(t("Models"), "checked", pickers.model_titles(models), compared, _MOST_MODELS)
    behaviour.show([models[name] for name in chosen])
