"""An explanation as HTML: the text as typed, shaded. Every piece of the user's text is escaped."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from html import escape as escape_html
from importlib.resources import files
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from textcls_core.system.messages import Message

if TYPE_CHECKING:
    from textcls_core.explain.explanation import Explanation, Token

Translate = Callable[[str], str]  # a Message → the same in the reader's language
LabelName = Callable[[Any], str]  # a label → the name that the reader sees

# Okabe and Ito's orange and blue, which stay apart for colour-blind readers. They are laid over the page with
# transparency, so they suit a light theme and a dark one, and the text keeps the page's own colour.
FOR, AGAINST = (230, 135, 0), (30, 130, 220)
STRONGEST = 0.62  # the opacity of the top score; text on it keeps a contrast of 4.5:1
GATE = "rgba(0,158,115,.55)"
STYLE = files(__package__).joinpath("heatmap.css").read_text(encoding="utf-8")
GATE_MEANING = Message("λ: how much the earlier sentences steer the attention, from 0 to 1")
UNREAD = Message("The model did not read this.")


def escape(text: object) -> str:
    """Line breaks too, so that no Markdown step can take the text for paragraphs."""
    return escape_html(str(text)).replace("\r", "").replace("\n", "&#10;").replace("\0", " ")


def colour(score: float, top: float) -> tuple[tuple[int, int, int], float]:
    """Red, green and blue, and an opacity in proportion to the score."""
    opacity = STRONGEST * min(1, abs(score) / top) if top else 0
    return (FOR if score >= 0 else AGAINST), opacity


def _rgba(score: float, top: float) -> str:
    (red, green, blue), opacity = colour(score, top)
    return f"rgba({red},{green},{blue},{opacity:.3f})"


def number(score: float, signed: bool) -> str:
    return f"{score:+.3f}" if signed else f"{score:.2%}"


@dataclass(frozen=True)
class Heatmap:
    """One way to shade an explanation's text. The app, the HTML file and the SVG all draw from it."""

    explanation: "Explanation"
    head: int | None = None  # one attention head, instead of their mean
    within_sentences: bool = False  # each word's share of its sentence, instead of the text
    gates: bool = True  # a column for CAHAN's λ, where the model has one
    pressable: bool = False  # tokens and sentences are buttons
    translate: Translate = str
    label_name: LabelName = str
    most_unread: int | None = 120  # characters shown of what the model did not read; None shows them all

    @property
    def _by_sentence(self) -> bool:
        return self.within_sentences and self.explanation.tokens[0].in_sentence is not None

    @property
    def _gated(self) -> bool:
        return self.gates and any(sentence.gate is not None for sentence in self.explanation.sentences)

    def scores(self) -> list[float]:
        tokens = self.explanation.tokens
        if self.head is not None:
            return [token.heads[self.head] for token in tokens]
        if self._by_sentence:
            return [token.in_sentence or 0 for token in tokens]
        return [token.score for token in tokens]

    def with_heads(self) -> list["Heatmap"]:
        """This heatmap, and then one for each attention head."""
        heads = range(len(self.explanation.tokens[0].heads))
        return [self, *(replace(self, head=head) for head in heads)]

    def headline(self) -> str:
        found = self.explanation
        if found.unsure:
            label, share = self.label_name(found.label), found.probabilities[found.label]
            return self.translate(Message("Unsure (leans {label}, {share:.1%})", label=label, share=share))
        labels = [found.label] if found.labels is None else found.labels
        named = [f"{self.label_name(label)} ({found.probabilities[label]:.1%})" for label in labels]
        return ", ".join(named) or self.translate(Message("no label"))

    def caption(self) -> str:
        """Which scores these are, where a model has several. Otherwise empty."""
        if self.head is not None:
            return self.translate(Message("Head {number}", number=self.head + 1))
        if self._by_sentence:
            return self.translate(Message("Words are shaded within their own sentence."))
        return self.translate(Message("Mean of the heads")) if self.explanation.tokens[0].heads else ""

    def legend_ends(self) -> tuple[str, str]:
        """What the two ends of the colour scale stand for."""
        top = max(map(abs, self.scores()))
        if not self.explanation.signed:
            return "0%", f"{top:.1%}"
        low = Message("{score:+.2f} against", score=-top)
        high = Message("{score:+.2f} for “{label}”", score=top, label=self.label_name(self.explanation.explained))
        return self.translate(low), self.translate(high)

    def unread(self) -> tuple[str, str]:
        """The text before the first token, and after the last."""
        text, tokens, most = self.explanation.text, self.explanation.tokens, self.most_unread
        before, after = text[: tokens[0].start].lstrip(), text[tokens[-1].end :].rstrip()
        if most is not None and len(before) > most:
            before = "…" + before[-most:]
        if most is not None and len(after) > most:
            after = after[:most] + "…"
        return before, after

    def html(self) -> str:
        """Needs STYLE."""
        explanation, scores = self.explanation, self.scores()
        tokens, top = explanation.tokens, max(map(abs, scores))
        pieces = []
        for index, (token, score) in enumerate(zip(tokens, scores, strict=True)):
            gap = explanation.text[token.end : tokens[index + 1].start] if index + 1 < len(tokens) else ""
            pieces.append(self._token(index, token, score, top) + escape(gap))
        before, after = self.unread()
        pieces[0] = self._unread(before) + pieces[0]
        pieces[-1] += self._unread(after)
        body = self._sentences(pieces) if explanation.sentences else f'<div class="tc-text">{"".join(pieces)}</div>'
        return f'<div class="tc-heatmap">{body}{self._legend()}</div>'

    def _say(self, message: str) -> str:
        return escape(self.translate(message))

    def _unread(self, text: str) -> str:
        return f'<span class="tc-unread" title="{self._say(UNREAD)}">{escape(text)}</span>' if text else ""

    def _token(self, index: int, token: "Token", score: float, top: float) -> str:
        tip = [number(score, self.explanation.signed)]
        if token.in_sentence is not None:
            tip = [
                self._say(Message("{share:.2%} of the text", share=token.score)),
                self._say(Message("{share:.1%} of its sentence", share=token.in_sentence)),
            ]
        if self.gates and token.gate is not None:
            tip.append(f"λ {token.gate:.2f}")
        if not token.known:
            tip.append(self._say(Message("unknown word")))
        classes = "tc-token" if token.known else "tc-token tc-unknown"
        look = f'class="{classes}" style="background:{_rgba(score, top)}" data-tip="{" · ".join(tip)}"'
        return f"<span {look}{self._button(index, index)}>{escape(token.text)}</span>"

    def _button(self, first: int, last: int) -> str:
        return f' role="button" data-first="{first}" data-last="{last}"' if self.pressable else ""

    def _sentences(self, pieces: list[str]) -> str:
        tokens, sentences = self.explanation.tokens, self.explanation.sentences
        top, gated = max(abs(one.score) for one in sentences), self._gated
        titles = [Message("Sentence"), Message("Words")]
        if gated:
            titles.insert(1, Message("Gate λ"))
        rows = [f'<div class="tc-row tc-head"><div>{"</div><div>".join(map(self._say, titles))}</div></div>']
        ends = [bisect_left(tokens, sentence.end, key=lambda token: token.start) for sentence in sentences]
        for sentence, (first, end) in zip(sentences, pairwise([0, *ends]), strict=True):
            shown = f"{sentence.score:+.2f}" if self.explanation.signed else f"{sentence.score:.1%}"
            fill, share = _rgba(sentence.score, abs(sentence.score)), abs(sentence.score) / (top or 1)
            meters = _meter(fill, share, shown, self._button(first, end - 1))
            if gated and sentence.gate is not None:
                meters += _meter(GATE, sentence.gate, f"{sentence.gate:.2f}")
            words = "".join(pieces[first : end - 1]) + pieces[end - 1].replace("&#10;", " ").rstrip()
            rows.append(f'<div class="tc-row">{meters}<div class="tc-text">{words}</div></div>')
        classes = "tc-sentences tc-gated" if gated else "tc-sentences"
        return f'<div class="{classes}">{"".join(rows)}</div>'

    def _legend(self) -> str:
        low, high = map(escape, self.legend_ends())
        stops = (-1, -1e-9, 0, 1) if self.explanation.signed else (0, 1)
        ramp = ",".join(_rgba(stop, 1) for stop in stops)
        if not all(token.known for token in self.explanation.tokens):
            unknown = self._say(Message("unknown word"))
            high += f'<span class="tc-unknown">{unknown}</span>'
        if self._gated:
            high += f'<span class="tc-note">{self._say(GATE_MEANING)}</span>'
        return f'<div class="tc-legend">{low}<i style="background:linear-gradient(90deg,{ramp})"></i>{high}</div>'


def _meter(fill: str, share: float, shown: str, attributes: str = "") -> str:
    bar = f"linear-gradient(90deg,{fill} {share:.0%},var(--tc-track) {share:.0%})"
    return f'<div class="tc-meter" style="background:{bar}"{attributes}>{shown}</div>'


def _article(heatmaps: Sequence[Heatmap], model: str = "") -> str:
    """One text's answer and warnings, and then each method's heatmap with its heads."""
    first, translate = heatmaps[0], heatmaps[0].translate
    parts = [f"<h1>{escape(first.headline())}</h1>"]
    if model:
        made_by = translate(Message("Model: {model}", model=model))
        parts.append(f"<p>{escape(made_by)}</p>")
    parts += [f"<p>⚠ {escape(translate(warning))}</p>" for warning in first.explanation.warnings]
    for heatmap in heatmaps:
        parts.append(f"<h2>{escape(translate(heatmap.explanation.method_title))}</h2>")
        parts.append(f"<p>{escape(translate(heatmap.explanation.meaning))}</p>")
        for one in heatmap.with_heads():
            if caption := one.caption():
                parts.append(f"<h3>{escape(caption)}</h3>")
            parts.append(one.html())
    return f'<article class="tc-article">{"".join(parts)}</article>'


def notebook_html(explanation: "Explanation") -> str:
    # The classes keep Jupyter's MathJax from reading the text between two dollar signs as a formula.
    article = _article([Heatmap(explanation)])
    return f'<div class="tex2jax_ignore mathjax_ignore"><style>{STYLE}</style>{article}</div>'


def page(
    explanations: Sequence["Explanation"],
    model: str,
    translate: Translate = str,
    *,
    within_sentences: bool = False,
    label_name: LabelName = str,
) -> str:
    """One self-contained HTML file, with the whole text."""
    heatmaps = [
        Heatmap(one, within_sentences=within_sentences, translate=translate, label_name=label_name, most_unread=None)
        for one in explanations
    ]
    return (
        '<!doctype html><html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f'<meta name="color-scheme" content="light dark"><title>{escape(model)}</title><style>{STYLE}'
        "body{font-family:system-ui,sans-serif;max-width:56rem;margin:2rem auto}</style></head>"
        f"<body>{_article(heatmaps, model)}</body></html>"
    )
