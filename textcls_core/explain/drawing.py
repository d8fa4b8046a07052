"""An explanation as SVG, for slides. Each token is fitted to its own box, so any font will do."""

import re
from collections.abc import Mapping

from textcls_core.explain.explanation import Explanation
from textcls_core.explain.heatmap import UNREAD, Heatmap, LabelName, Translate, colour, number
from textcls_core.system.messages import Message
from textcls_core.system.svg import for_xml, text_width, wrapped
from textcls_core.system.templating import render
from textcls_core.text.showing import as_shown

Attributes = Mapping[str, object]

WIDTH = 960
MARGIN = 24
GUTTER = 84  # it holds the sentences' scores
SIZE = 20
SMALL = 15
LINE = 36
INK = "#1a1a1a"
GREY = "#666666"
PAPER = "#ffffff"
_PLAIN: Attributes = {}
_LINE_WIDTH = 0.9 * (WIDTH - 2 * MARGIN)  # a font may be wider than Arial


class _Canvas:
    """Elements, written from the top down. `y` is the baseline of the line being written."""

    def __init__(self, signed: bool) -> None:
        self.signed = signed
        self.elements: list[tuple[str, Attributes, str | None]] = []  # each a tag, its attributes and its text
        self.y = MARGIN // 2

    def text(self, x: float, text: str, size: int = SIZE, attributes: Attributes = _PLAIN) -> None:
        place = {"x": f"{x:.1f}", "y": self.y, "font-size": size}
        self.elements.append(("text", {**place, **attributes}, for_xml(text)))

    def box(self, x: float, width: float, score: float, top: float) -> None:
        (red, green, blue), opacity = colour(score, top, self.signed)
        place = {"x": f"{x:.1f}", "y": self.y - SIZE - 1, "width": f"{width:.1f}", "height": SIZE + 8, "rx": 3}
        fill = {"fill": f"rgb({red},{green},{blue})", "fill-opacity": f"{opacity:.3f}"}
        self.elements.append(("rect", place | fill, None))

    def paragraph(self, text: str, size: int = SMALL, attributes: Attributes = _PLAIN) -> None:
        for line in wrapped(text, size, _LINE_WIDTH):
            self.y += size + 10
            self.text(MARGIN, line, size, attributes)

    def svg(self) -> str:
        height = self.y + MARGIN
        return render(
            "drawing.svg", "drawing", width=WIDTH, height=height, ink=INK, paper=PAPER, elements=self.elements
        )


def _draw_tokens(canvas: _Canvas, heatmap: Heatmap) -> None:
    explanation = heatmap.explanation
    scores = heatmap.scores()
    top = max(map(abs, scores))
    sentences = {sentence.start: sentence for sentence in explanation.sentences}
    top_sentence = max((abs(sentence.score) for sentence in explanation.sentences), default=0)
    left = MARGIN + GUTTER if sentences else MARGIN
    x = float(WIDTH)
    end = explanation.tokens[0].start
    for token, score in zip(explanation.tokens, scores, strict=True):
        word = as_shown(token.text)
        gap = as_shown(explanation.text[end : token.start])
        skipped = re.sub(r"\s+", " ", gap)  # spaces, and anything else that the model passes over
        skipped_width = min(text_width(skipped, SIZE), WIDTH / 3) if gap else 0
        width = min(text_width(word, SIZE), WIDTH / 2)
        if token.start in sentences or "\n" in gap or x + skipped_width + width > WIDTH - MARGIN:
            x = left
            canvas.y += LINE
        if skipped.strip():
            canvas.text(x, skipped, attributes={"fill": GREY, "xml:space": "preserve", **_fitted(skipped_width)})
        if skipped.strip() or x > left:
            x += skipped_width
        if sentence := sentences.get(token.start):
            canvas.box(MARGIN, GUTTER - 14, sentence.score, top_sentence)
            canvas.text(MARGIN + 6, number(sentence.score, explanation.signed), SMALL)
        canvas.box(x, width, score, top)
        canvas.text(x, word, attributes=_fitted(width))
        x = x + width
        end = token.end


def _fitted(width: float) -> Attributes:
    return {"textLength": f"{width:.1f}", "lengthAdjust": "spacingAndGlyphs"}


def _draw_unread(canvas: _Canvas, heatmap: Heatmap, text: str) -> None:
    if text:
        note = heatmap.translate(UNREAD)
        canvas.paragraph(f"{text.strip()} [{note}]", attributes={"fill": GREY, "font-style": "italic"})


def _draw_legend(canvas: _Canvas, heatmap: Heatmap) -> None:
    low, high = heatmap.legend_ends()
    canvas.y += LINE + 4
    canvas.text(MARGIN, low, SMALL)
    x = MARGIN + text_width(low, SMALL) + 12
    for share in (-1, -0.5, 0, 0.5, 1) if heatmap.explanation.signed else (0.2, 0.4, 0.6, 0.8, 1):
        canvas.box(x, 24, share, 1)
        x += 26
    canvas.text(x + 8, high, SMALL)
    canvas.y += 10


def as_svg(
    explanation: Explanation,
    model: str,
    translate: Translate = str,
    *,
    within_sentences: bool = False,
    label_name: LabelName = str,
) -> str:
    heatmap = Heatmap(explanation, within_sentences=within_sentences, translate=translate, label_name=label_name)
    canvas = _Canvas(explanation.signed)
    bold = {"font-weight": "bold"}
    canvas.paragraph(f"{heatmap.headline()} · {translate(explanation.method_title)}", SIZE, bold)
    canvas.paragraph(translate(Message("Model: {model}", model=model)))
    canvas.paragraph(translate(explanation.meaning))
    if addition := explanation.addition(label_name):
        canvas.paragraph(translate(addition))
    for warning in explanation.warnings:
        canvas.paragraph(f"⚠ {translate(warning)}")
    canvas.y += 8
    before, after = heatmap.unread()
    for one in heatmap.with_heads():
        if caption := one.caption():
            canvas.paragraph(caption, attributes=bold)
        _draw_unread(canvas, one, before)
        _draw_tokens(canvas, one)
        _draw_unread(canvas, one, after)
        _draw_legend(canvas, one)
    return canvas.svg()
