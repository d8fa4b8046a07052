"""A diagram as a landscape SVG, for a page, a slide or a thesis."""

from collections.abc import Callable
from dataclasses import replace

from textcls_core.explain.diagram.blocks import Block, Diagram
from textcls_core.explain.diagram.canvas import GREY, Canvas, Theme
from textcls_core.explain.diagram.glyphs import COLOURS, DRAW, Area
from textcls_core.system.messages import Message
from textcls_core.system.svg import text_width, wrapped

Translate = Callable[[str], str]

_LEAST_WIDTH = 1280
_LEAST_PANEL = 154
_WIDEST_PANEL = 210
_MARGIN = 24
_GAP = 26
_PADDING = 12
_TOP = 76
_PANELS = 480
_LEAST_PANEL_HEIGHT = 190
_FOOT = 84
# These are font sizes.
_TITLE = 22
_NOTE = 19
_SENTENCE = 24
_THUMBNAIL = 0.42  # its height, as a share of its width
_BOLD = 1.12  # how much wider bold letters are


def as_svg(diagram: Diagram, title: str, translate: Translate = str, theme: Theme = "light") -> str:
    count = len(diagram.columns)
    width = max(_LEAST_WIDTH, 2 * _MARGIN + count * _LEAST_PANEL + (count - 1) * _GAP)
    height = max(_PANELS, _LEAST_PANEL_HEIGHT * max(map(len, diagram.columns)))
    canvas = Canvas(max(width, round(1.4 * (_TOP + height + _FOOT))), _TOP + height + _FOOT, theme)
    panel = min(_WIDEST_PANEL, (canvas.width - 2 * _MARGIN - (count - 1) * _GAP) / count)
    step = (canvas.width - 2 * _MARGIN - panel) / (count - 1)
    canvas.text((_MARGIN, 40), title, 32, bold=True, anchor="start")

    before: list[float] = []
    for number, column in enumerate(diagram.columns):
        left = _MARGIN + number * step
        each = (height + _PADDING) / len(column)
        middles = [_TOP + (row + 0.5) * each - _PADDING / 2 for row in range(len(column))]
        for block, middle in zip(column, middles, strict=True):
            area = Area(canvas, left, middle - (each - _PADDING) / 2, panel, each - _PADDING, COLOURS[block.glyph])
            _panel(area, _with_window(block, diagram), translate, alone=len(column) == 1)
        _arrows(canvas, left - step + panel, before, left, middles)
        before = middles

    sentences = [translate(diagram.reach)] if diagram.reach else []
    if any(block.dropout for column in diagram.columns for block in column):
        sentences.append(translate(Message("Dropout hides the crossed cells, and picks others at each training step.")))
    for line, (sentence, size) in enumerate(zip(sentences, (_SENTENCE, _NOTE), strict=False)):
        canvas.text((_MARGIN, _TOP + height + 30 + 32 * line), sentence, size, anchor="start")
    stages = " → ".join(" + ".join(translate(block.title) for block in column) for column in diagram.columns)
    return canvas.svg(f"{title}: {stages}. {translate(diagram.reach)}")


def as_thumbnail(diagram: Diagram, description: str) -> str:
    """The same pictures without their words, small enough to stand beside the knobs."""
    count = len(diagram.columns)
    width = count * _LEAST_PANEL + (count - 1) * _GAP
    canvas = Canvas(width, round(_THUMBNAIL * width), "page")
    before: list[float] = []
    for number, column in enumerate(diagram.columns):
        left = number * (_LEAST_PANEL + _GAP)
        each = (canvas.height + _PADDING) / len(column)
        middles = [(row + 0.5) * each - _PADDING / 2 for row in range(len(column))]
        for row, block in enumerate(column):
            panel = Area(canvas, left, row * each, _LEAST_PANEL, each - _PADDING, COLOURS[block.glyph])
            _draw_glyph(panel, _with_window(block, diagram), _PADDING, _PADDING)
        _arrows(canvas, left - _GAP, before, left, middles)
        before = middles
    return canvas.svg(description)


def _with_window(block: Block, diagram: Diagram) -> Block:
    return replace(block, window=diagram.window or 1) if block.glyph == "text" else block


def _draw_glyph(area: Area, block: Block, above: float, below: float) -> None:
    """It is drawn on a tinted panel, with this much room left above and below."""
    area.canvas.box(area.at(0.5, 0.5), area.width, area.height, area.colour, 0.1, radius=14)
    inside = replace(
        area,
        left=area.left + _PADDING,
        top=area.top + above,
        width=area.width - 2 * _PADDING,
        height=area.height - above - below,
    )
    DRAW[block.glyph](inside, block)


def _panel(area: Area, block: Block, translate: Translate, alone: bool) -> None:
    """Blocks that stand alone keep the same room for their words, so that their rows line up."""
    canvas = area.canvas
    middle = area.left + area.width / 2
    room = area.width - 1.5 * _PADDING
    titles = [line.strip() for line in wrapped(translate(block.title), _TITLE * _BOLD, room)]
    notes = [translate(note) for note in block.notes]
    if block.dropout:
        notes.append(translate(Message("Dropout {share:g}", share=block.dropout)))
    above = 16 + 26 * (max(2, len(titles)) if alone else len(titles))
    below = 14 + 23 * (3 if alone else len(notes))
    _draw_glyph(area, block, above, below)
    for line, text in enumerate(titles):
        down = area.top + above / 2 + 26 * (line - (len(titles) - 1) / 2)
        canvas.text((middle, down), text, _fitting(text, _TITLE, room / _BOLD), bold=True)
    for line, text in enumerate(notes):
        canvas.text((middle, area.top + area.height - below + 19 + 23 * line), text, _fitting(text, _NOTE, room))


def _fitting(text: str, size: float, room: float) -> float:
    """A long name is written smaller."""
    return min(size, size * room / text_width(text, size))


def _arrows(canvas: Canvas, start: float, sources: list[float], end: float, targets: list[float]) -> None:
    """They meet the panels of the column that has more of them."""
    if sources:
        for down in max(sources, targets, key=len):
            canvas.arrow([(start + 4, down), (end - 3, down)], GREY, 3)
