"""The boxes that the page's tabs share."""

from collections.abc import Sequence

from textcls_core.checkpoints.header import Checkpoint
from textcls_ui.parts.measures import method_title
from textcls_ui.shell import resources, widgets
from textcls_ui.shell.translations import label_namer, t

OWN = "attention"  # stands for whatever a model itself can show


def pick_method(checkpoints: Sequence[Checkpoint]) -> str:
    """One that every model offers. Their own views count as one method."""
    offered = [resources.model(checkpoint).methods for checkpoint in checkpoints]
    own = dict.fromkeys(methods[0] for methods in offered)
    shared = [method for method in offered[0] if all(method in methods for methods in offered) and method != OWN]
    titles = {} if "occlusion" in own else {OWN: " / ".join(map(method_title, own))}
    titles |= {method: method_title(method) for method in shared if not titles or method not in own}
    return widgets.select(t("Method"), "method", titles, width=260, label_visibility="collapsed")


def pick_grouping(checkpoints: Sequence[Checkpoint]) -> bool:
    by_character = any(one.header.options["unit"] != "word" and one.header.language != "en" for one in checkpoints)
    return by_character and widgets.toggle(t("Group characters into words"), "words")


def pick_label(checkpoint: Checkpoint, choice: str = "label") -> str | None:
    """None for the likeliest label."""
    name = label_namer(checkpoint.card.corpus)
    titles = {str(label): name(label) for label in checkpoint.header.labels}
    return widgets.select_or_none(t("Explain the label"), choice, titles, placeholder=t("The likeliest one"), width=260)
