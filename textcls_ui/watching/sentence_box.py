"""The box for the sentence that the next training follows."""

from textcls_core.explain.timeline import LONGEST_SENTENCE
from textcls_ui.shell import widgets
from textcls_ui.shell.translations import t


def show(name: str, example: str) -> str:
    """`name` tells this box from those of other corpora. An empty box stands for the example."""
    about = t("The next training shows the model's answer for this text, and the score of each word, as they change.")
    typed = widgets.text(
        t("A text to follow in training"),
        f"follow:{name}",
        example,
        max_chars=LONGEST_SENTENCE,
        placeholder=example,
        help=about,
    )
    return typed.strip()[:LONGEST_SENTENCE] or example
