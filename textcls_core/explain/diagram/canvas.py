"""The shapes that diagrams are made of. They use no styles or markers, so that slide editors draw them too."""

import math
from collections.abc import Sequence
from typing import Literal

from textcls_core.system.svg import for_xml
from textcls_core.system.templating import render

Point = tuple[float, float]
Theme = Literal["light", "dark", "page"]  # "page" takes the colours of the web page that it is put in

# They suit both themes. Orange and blue are kept for "for" and "against".
VIOLET = "#8b6ce6"
TEAL = "#14a596"
PINK = "#e0529c"
GOLD = "#a3ad00"
GREY = "#8a8f98"
_INK_AND_PAPER = {"light": ("#201b33", "#ffffff"), "dark": ("#f4f2fb", "#14121c"), "page": ("currentColor", "")}
_ARROW_HEAD = 9


class Canvas:
    def __init__(self, width: int, height: int, theme: Theme) -> None:
        self.width = width
        self.height = height
        self.ink, self.paper = _INK_AND_PAPER[theme]
        self._elements: list[tuple[str, dict[str, object], str | None]] = []

    def _add(self, tag: str, text: str | None = None, **attributes: object) -> None:
        written = {
            name.replace("_", "-"): round(value, 2) if isinstance(value, float) else value
            for name, value in attributes.items()
        }
        self._elements.append((tag, written, text))

    def box(self, centre: Point, width: float, height: float, colour: str, opacity: float, radius: float = 3) -> None:
        left = centre[0] - width / 2
        top = centre[1] - height / 2
        self._add("rect", x=left, y=top, width=width, height=height, rx=radius, fill=colour, fill_opacity=opacity)

    def dot(self, centre: Point, radius: float, colour: str, opacity: float = 1) -> None:
        self._add("circle", cx=centre[0], cy=centre[1], r=radius, fill=colour, fill_opacity=opacity)

    def times(self, centre: Point, radius: float, colour: str) -> None:
        """This is the sign for an element-wise product."""
        x, y = centre
        arm = 0.4 * radius
        self.dot(centre, radius, colour)
        self.line([(x - arm, y - arm), (x + arm, y + arm)], "#ffffff", 3)
        self.line([(x - arm, y + arm), (x + arm, y - arm)], "#ffffff", 3)

    def shape(self, corners: Sequence[Point], colour: str, opacity: float) -> None:
        self._add("polygon", points=" ".join(map(_written, corners)), fill=colour, fill_opacity=opacity)

    def line(self, points: Sequence[Point], colour: str, width: float = 2, opacity: float = 1) -> None:
        path = " ".join(map(_written, points))
        self._add("polyline", points=path, fill="none", stroke=colour, stroke_width=width, stroke_opacity=opacity)

    def arrow(self, points: Sequence[Point], colour: str, width: float = 2.5) -> None:
        (from_x, from_y), (x, y) = points[-2:]
        angle = math.atan2(y - from_y, x - from_x)

        def behind_tip(distance: float, turn: float) -> Point:
            return x - distance * math.cos(angle + turn), y - distance * math.sin(angle + turn)

        self.line([*points[:-1], behind_tip(_ARROW_HEAD / 2, 0)], colour, width)
        self.shape([(x, y), behind_tip(_ARROW_HEAD, 0.55), behind_tip(_ARROW_HEAD, -0.55)], colour, 1)

    def text(self, place: Point, text: str, size: float, bold: bool = False, anchor: str = "middle") -> None:
        """The text is centred on the height of `place`."""
        baseline = place[1] + 0.35 * size
        weight = "bold" if bold else None
        self._add("text", for_xml(text), x=place[0], y=baseline, font_size=size, font_weight=weight, text_anchor=anchor)

    def svg(self, description: str) -> str:
        """`description` is what a screen reader says."""
        return render(
            "diagram.svg",
            "diagram",
            width=self.width,
            height=self.height,
            ink=self.ink,
            paper=self.paper,
            description=for_xml(description),
            elements=self._elements,
        )


def _written(point: Point) -> str:
    return f"{point[0]:.1f},{point[1]:.1f}"
