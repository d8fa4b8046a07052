"""The models that a newcomer meets first, in plain words. The others follow them, under "All models"."""

from collections.abc import Iterable

from textcls_core.system.messages import Message
from textcls_ui.shell.translations import core, t

FIRST = 6
PLAIN = {
    "cahan-taught": (Message("Everyday reader"), Message("taught by a larger model; best on plain sentences")),
    "cgga": (Message("Gated network"), Message("reads characters or words through gates, then attends")),
    "wca-dcnn": (Message("Phrase spotter"), Message("finds telling phrases, and weighs parts of speech")),
    "cahan-sum": (Message("Sentence reader"), Message("attends to words, and then to sentences")),
    "gcn-attention": (Message("Word graph"), Message("learns from which words occur together")),
    "svm": (Message("Word counter"), Message("gives each word a weight; quick, and hard to beat")),
    "bert": (Message("Pretrained model"), Message("the most accurate, but slow, and needs a download")),
}


def titles(names: Iterable[str]) -> dict[str, str]:
    """In the order to offer them. Each title has the model's id after its `›`."""
    names = list(names)
    found = {}
    for name in [name for name in PLAIN if name in names][:FIRST]:
        found[name] = f"{core(PLAIN[name][0])} › {name}"
    heading = t("All models") + " › " if len(names) > FIRST else ""
    return found | {name: heading + name for name in names if name not in found}


def about(names: Iterable[str]) -> str:
    """Markdown: a line for each of the first ones."""
    first = [name for name in titles(names) if name in PLAIN][:FIRST]
    return "\n\n".join("**{}**: {}".format(*map(core, PLAIN[name])) for name in first)
