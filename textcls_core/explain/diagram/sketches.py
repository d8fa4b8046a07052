"""Each paper's idea as a small picture, for its card. No size in it is a measurement."""

from collections.abc import Callable
from itertools import pairwise

from textcls_core.explain.diagram.canvas import GOLD, GREY, PINK, TEAL, VIOLET, Canvas

Sketch = Callable[[Canvas], None]


def sketch_svg(sketch: Sketch, description: str) -> str:
    canvas = Canvas(300, 104, "page")
    sketch(canvas)
    return canvas.svg(description)


def gates(canvas: Canvas) -> None:
    """The tokens at the top flow down through gates that stand more or less open."""
    for number, opening in enumerate((0.15, 0.3, 1, 0.85, 0.1, 0.5)):
        x = 25 + 50 * number
        gap = 15 * opening
        left = [(x - 15, 24), (x - gap, 48), (x - gap, 80)]
        right = [(x + gap, 80), (x + gap, 48), (x + 15, 24)]
        canvas.shape(left + right, VIOLET, 0.3)
        canvas.box((x, 12), 32, 20, VIOLET, 0.9)
        canvas.box((x, 92), 32, 20, VIOLET, 0.1 + 0.8 * opening)
        for side in (-1, 1):
            canvas.line([(x + side * (gap + 3), 52), (x + side * 21, 52)], GOLD, 6)


def channels(canvas: Canvas) -> None:
    """The upper channel has the words. In the lower one, a colour is a part of speech, and a height is its α."""
    for number, (colour, alpha) in enumerate(((PINK, 0.6), (GREY, 0.25), (GOLD, 1), (GREY, 0.25), (PINK, 0.6))):
        x = 44 + 38 * number
        canvas.line([(x, 32), (x, 72 - 24 * alpha)], GREY, 1.5, 0.6)
        canvas.box((x, 20), 32, 20, TEAL, 0.9)
        canvas.box((x, 76), 32, 48 * alpha, colour, 0.9)
    canvas.text((12, 76), "α", 22, bold=True)
    canvas.arrow([(218, 20), (240, 20), (266, 38)], TEAL, 3)
    canvas.arrow([(218, 76), (240, 76), (266, 58)], PINK, 3)
    canvas.dot((281, 48), 15, VIOLET)


def context(canvas: Canvas) -> None:
    """Each sentence gathers its words by attention, and hands a context to the next."""
    sentences = {44: (1, 0.2, 0.5), 150: (0.2, 0.9, 0.3), 256: (0.3, 0.2, 1)}
    for x, weights in sentences.items():
        for step, weight in zip((-29, 0, 29), weights, strict=True):
            canvas.line([(x + step, 22), (x, 80)], GOLD, 1 + 5 * weight, 0.3 + 0.6 * weight)
            canvas.box((x + step, 12), 25, 20, TEAL, 0.9)
        canvas.dot((x, 84), 15, VIOLET)
    for x, next_x in pairwise(sentences):
        canvas.arrow([(x + 21, 84), (next_x - 19, 84)], PINK, 4)
        canvas.text(((x + next_x) / 2, 66), "c", 22, bold=True)


def graph(canvas: Canvas) -> None:
    """The sheets are texts, and the dots are words."""
    texts = [(20, 52), (150, 52), (280, 52)]
    words = [(72, 14), (88, 60), (62, 92), (196, 12), (222, 52), (204, 92), (120, 10)]
    for first, second in ((0, 1), (1, 2), (0, 6), (6, 3), (3, 4), (4, 5)):
        canvas.line([words[first], words[second]], GREY, 2, 0.6)
    for text, word, weight in ((0, 0, 2), (0, 1, 4), (0, 2, 2), (1, 1, 6), (1, 6, 2), (1, 3, 2), (1, 5, 4), (2, 4, 4)):
        canvas.line([texts[text], words[word]], VIOLET, weight, 0.6)
    canvas.line([texts[2], words[5]], VIOLET, 2, 0.6)
    for place in words:
        canvas.dot(place, 9, TEAL)
    for x, y in texts:
        canvas.box((x, y), 30, 38, PINK, 1, radius=5)
        for down in (-9, 0, 9):
            canvas.line([(x - 8, y + down), (x + 8, y + down)], "#ffffff", 2.5)
