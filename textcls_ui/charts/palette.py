"""Colours that suit both themes. A change of theme reruns nothing, so a chart must never ask which one is on.

A thing keeps its colour on every page. Orange and blue mean "for" and "against", and nothing else.
"""

from textcls_core.explain import heatmap

FOR, AGAINST, VIOLET = (f"#{bytes(one).hex()}" for one in (heatmap.FOR, heatmap.AGAINST, heatmap.ATTENTION))
TEAL = "#14a596"
PINK = "#e0529c"
GOLD = "#b5c400"
RED = "#c81e3c"
GREY = "#8a8f98"
POSITIVE = TEAL  # a number in a vector
NEGATIVE = PINK
INK = "currentColor"  # the page's own text colour
FAINT = "rgba(128, 128, 128, 0.08)"

# One for each class, as far apart as twenty can be. Beyond that they repeat.
COLOURS = [
    VIOLET,
    TEAL,
    PINK,
    GOLD,
    "#7a4a1e",
    RED,
    "#3cc832",
    GREY,
    "#1c4f8f",
    "#ffb3a0",
    "#f032e6",
    "#4f6b00",
    "#c4b0ff",
    "#8c1c64",
    "#e6d98c",
    "#00565b",
    "#a0f0b4",
    "#9ff3ff",
    "#4a10c0",
    "#ff5a36",
]
METHOD_COLOURS = {
    "attention": VIOLET,
    "max-pooling": VIOLET,
    "contribution": TEAL,
    "occlusion": PINK,
    "integrated-gradients": GOLD,
    "shapley": "#7a4a1e",
    "random": GREY,
}
