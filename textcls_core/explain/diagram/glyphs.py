"""The picture inside each block of a diagram. Tokens are rows, as on the Inside page."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from textcls_core.explain.diagram.blocks import Block, Glyph
from textcls_core.explain.diagram.canvas import GOLD, GREY, PINK, TEAL, VIOLET, Canvas, Point

ROWS = 17  # the widest kernel is 16
COLOURS: dict[Glyph, str] = {
    "text": GREY,
    "table": TEAL,
    "window": VIOLET,
    "gate": VIOLET,
    "recurrent": PINK,
    "self-attention": VIOLET,
    "pooling": TEAL,
    "attention": GOLD,
    "graph": VIOLET,
    "dense": PINK,
    "bars": VIOLET,
}
_CELL = 18
_GOLDEN_RATIO = 1.618034
_STRONG = 0.95
_PALE = 0.28


@dataclass(frozen=True)
class Area:
    """The part of a canvas that one glyph fills. Places in it are shares of its width and height."""

    canvas: Canvas
    left: float
    top: float
    width: float
    height: float
    colour: str

    def at(self, across: float, down: float) -> Point:
        return self.left + across * self.width, self.top + down * self.height

    def cell(self, across: float, row: int, opacity: float, width: float = _CELL, hidden: bool = False) -> None:
        """A cell that dropout hides is grey and crossed out, so that it shows without colour too."""
        x, y = self.at(across, _down(row))
        height = 0.82 * self.height / ROWS
        self.canvas.box((x, y), width, height, GREY if hidden else self.colour, 0.2 if hidden else opacity)
        if hidden:
            arm = min(width, height) / 4
            self.canvas.line([(x - arm, y - arm), (x + arm, y + arm)], GREY, 1.5)
            self.canvas.line([(x - arm, y + arm), (x + arm, y - arm)], GREY, 1.5)

    def strip(self, across: float, rows: range, dropout: float = 0, width: float = _CELL) -> None:
        hidden = _hidden(len(rows), dropout)
        for number, row in enumerate(rows):
            self.cell(across, row, 0.75, width, number in hidden)

    def funnel(self, left: float, left_rows: range, right: float, right_rows: range, opacity: float) -> None:
        corners = [
            self.at(left, left_rows.start / ROWS),
            self.at(right, right_rows.start / ROWS),
            self.at(right, right_rows.stop / ROWS),
            self.at(left, left_rows.stop / ROWS),
        ]
        self.canvas.shape(corners, self.colour, opacity)


def _down(row: int) -> float:
    return (row + 0.5) / ROWS


def middle_rows(count: int) -> range:
    count = min(count, ROWS)
    first = ROWS // 2 - (count - 1) // 2
    return range(first, first + count)


def _hidden(count: int, share: float) -> set[int]:
    """The order is fixed, so a higher dropout hides the same cells and more. It spreads them evenly."""
    order = sorted(range(count), key=lambda cell: (cell + 1) * _GOLDEN_RATIO % 1)
    return set(order[: round(share * count)])


def _spread(count: int) -> list[float]:
    return [(number + 0.5) / count for number in range(count)]


def _text(area: Area, block: Block) -> None:
    """The tokens that one position can see are coloured."""
    lengths = random.Random(1)
    hidden = _hidden(ROWS, block.dropout)
    seen = middle_rows(block.window) if block.window > 1 else range(0)
    if seen:
        centre = area.at(0.5, (seen.start + seen.stop) / 2 / ROWS)
        area.canvas.box(centre, area.width, len(seen) * area.height / ROWS, VIOLET, 0.3, radius=8)
    for row in range(ROWS):
        area.cell(0.5, row, 0.8, area.width * lengths.uniform(0.35, 0.8), row in hidden)


def _table(area: Area, block: Block) -> None:
    shades = random.Random(2)
    places = _spread(6)
    hidden = _hidden(ROWS * len(places), block.dropout)
    for row in range(ROWS):
        for column, across in enumerate(places):
            area.cell(across, row, shades.uniform(0.45, 1), 0.14 * area.width, row * len(places) + column in hidden)


def _window(area: Area, block: Block) -> None:
    """Each layer has a strip. The cone shows what the middle position of the last one has read."""
    places = _spread(block.layers + 1) if block.layers > 1 else [0.12, 0.88]
    cone = [middle_rows(1 + above * (block.window - 1)) for above in range(block.layers, -1, -1)]
    width = min(_CELL, 0.6 * area.width / len(places))
    hidden = _hidden(ROWS, block.dropout)
    for layer in range(block.layers):
        area.funnel(places[layer], cone[layer], places[layer + 1], cone[layer + 1], 0.3)
    for layer, (across, read) in enumerate(zip(places, cone, strict=True)):
        for row in range(ROWS):
            area.cell(across, row, _STRONG if row in read else _PALE, width, layer == 0 and row in hidden)


def _gate(area: Area, block: Block) -> None:
    """Two convolutions read the same window. One is the signal, and the other says how much of it passes."""
    _window(replace(area, width=0.5 * area.width), block)
    (start, y) = area.at(0.52, 0.5)
    (x, _) = area.at(0.86, 0.5)
    for side, colour in ((-1, area.colour), (1, GOLD)):
        bend = y + 44 * side
        area.canvas.arrow([(start, y + 6 * side), (start + 14, bend), (x, bend), (x, y + 17 * side)], colour, 3)
    area.canvas.times((x, y), 14, area.colour)


def _recurrent(area: Area, block: Block) -> None:
    """Each layer has a chain that runs down the text, and one that runs up if it reads both ways."""
    directions = [1, -1] if block.both_ways else [1]
    steps = _spread(max(3, round(area.height / 60)))
    chains = _spread(block.layers * len(directions))
    radius = min(11, 0.35 * area.width / len(chains))
    for number, across in enumerate(chains):
        direction = directions[number % len(directions)]
        points = [area.at(across, down) for down in steps[::direction]]
        for (x, y), (_, next_y) in pairwise(points):
            gap = direction * (radius + 2)
            area.canvas.arrow([(x, y + gap), (x, next_y - gap)], area.colour, 2)
        for point in points:
            area.canvas.dot(point, radius, area.colour, _STRONG if direction == 1 else 0.55)


def _self_attention(area: Area, block: Block) -> None:
    places = _spread(block.layers + 1) if block.layers > 1 else [0.12, 0.88]
    for left, right in pairwise(places):
        for row in range(ROWS):
            area.canvas.line([area.at(left, _down(row)), area.at(right, 0.5)], area.colour, 1.5, 0.5)
    for across in places:
        area.strip(across, range(ROWS), width=min(_CELL, 0.5 * area.width / len(places)))


def _pooling(area: Area, block: Block) -> None:
    area.funnel(0.12, range(ROWS), 0.88, middle_rows(1), 0.22)
    area.strip(0.12, range(ROWS))
    area.canvas.dot(area.at(0.88, 0.5), 12, area.colour)


def _gather(area: Area, rows: range, target: Point, weights: random.Random) -> None:
    for row in rows:
        weight = weights.random() ** 3
        area.canvas.line([area.at(0.12, _down(row)), target], area.colour, 1 + 5 * weight, 0.3 + 0.6 * weight)


def _attention(area: Area, block: Block) -> None:
    weights = random.Random(5)
    if block.handed_on:
        _attention_in_context(area, block, weights)
        return
    step = min(0.12, 1 / block.heads)
    heads = [area.at(0.88, 0.5 + step * (number - (block.heads - 1) / 2)) for number in range(block.heads)]
    for number, head in enumerate(heads):
        _gather(area, range(number % 2, ROWS, min(2, block.heads)), head, weights)
    area.strip(0.12, range(ROWS))
    for head in heads:
        area.canvas.dot(head, min(12, 0.45 * step * area.height), area.colour)


def _attention_in_context(area: Area, block: Block, weights: random.Random) -> None:
    sentences = [range(first, first + 5) for first in (0, 6, 12)]
    vectors = [area.at(0.75, _down(rows[2])) for rows in sentences]
    for rows, vector in zip(sentences, vectors, strict=True):
        _gather(area, rows, vector, weights)
        area.strip(0.12, rows)
        area.canvas.dot(vector, 12, area.colour)
    for (x, y), (_, next_y) in pairwise(vectors):
        area.canvas.arrow([(x, y + 16), (x, next_y - 16)], PINK, 4)
        area.canvas.text((x + 18, (y + next_y) / 2), block.handed_on, 24, bold=True)


def _graph(area: Area, block: Block) -> None:
    """The text's node is in the middle, and each hop adds a ring of nodes."""
    inner = [area.at(0.5, 0.5)]
    rings = [inner]
    for hop in range(1, block.layers + 1):
        count = 3 + 3 * hop
        radius = 0.47 * hop / block.layers
        turns = [2 * math.pi * (share + 0.04 * hop) for share in _spread(count)]
        ring = [area.at(0.5 + radius * math.cos(turn), 0.5 + radius * math.sin(turn)) for turn in turns]
        for node in ring:
            for near in sorted(inner, key=partial(math.dist, node))[:2]:
                area.canvas.line([near, node], area.colour, 2, 0.5)
        rings.append(ring)
        inner = ring
    for hop, ring in enumerate(rings):
        for node in ring:
            area.canvas.dot(node, 10 - block.layers if hop else 13, area.colour if hop else PINK)


def _dense(area: Area, block: Block) -> None:
    outputs = middle_rows(5)
    hidden = _hidden(ROWS, block.dropout)
    for row in set(range(ROWS)) - hidden:
        for output in outputs[::2]:
            area.canvas.line([area.at(0.12, _down(row)), area.at(0.88, _down(output))], area.colour, 1, 0.35)
    area.strip(0.12, range(ROWS), block.dropout)
    area.strip(0.88, outputs)


def _bars(area: Area, block: Block) -> None:
    area.funnel(0.12, range(ROWS), 0.45, middle_rows(5), 0.16)
    area.strip(0.12, range(ROWS), block.dropout)
    for down, length in ((0.4, 0.16), (0.5, 0.5), (0.6, 0.09)):
        centre = area.at(0.5 + length / 2, down)
        area.canvas.box(centre, length * area.width, 0.075 * area.height, area.colour, 0.4 + length)


DRAW: dict[Glyph, Callable[[Area, Block], None]] = {
    "text": _text,
    "table": _table,
    "window": _window,
    "gate": _gate,
    "recurrent": _recurrent,
    "self-attention": _self_attention,
    "pooling": _pooling,
    "attention": _attention,
    "graph": _graph,
    "dense": _dense,
    "bars": _bars,
}
