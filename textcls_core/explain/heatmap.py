"""An explanation as HTML: the text as typed, shaded. The markup is in templates/heatmap.html."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from itertools import pairwise
from typing import Any

from textcls_core.explain.explanation import Explanation, Token
from textcls_core.system.messages import Message
from textcls_core.system.templating import render
from textcls_core.text.showing import as_shown

Translate = Callable[[str], str]  # a Message → the same in the reader's language
LabelName = Callable[[Any], str]  # a label → the name that the reader sees

# Okabe and Ito's orange and blue, which stay apart for colour-blind readers. They are laid over the page with
# transparency, so they suit a light theme and a dark one, and the text keeps the page's own colour.
FOR = (230, 135, 0)
AGAINST = (30, 130, 220)
ATTENTION = (139, 108, 230)  # it has no sign, so it has a colour of its own
STRONGEST = 0.62  # the opacity of the top score; text on it keeps a contrast of 4.5:1
GATE = "rgba(0,158,115,.55)"
STYLE = files(__package__).joinpath("heatmap.css").read_text(encoding="utf-8")
GATE_MEANING = Message("λ: how much the earlier sentences steer the attention, from 0 to 1")
UNREAD = Message("The model did not read this.")


def colour(score: float, top: float, signed: bool) -> tuple[tuple[int, int, int], float]:
    """Red, green and blue, and an opacity in proportion to the score."""
    opacity = STRONGEST * min(1, abs(score) / top) if top else 0
    return (ATTENTION if not signed else FOR if score >= 0 else AGAINST), opacity


def rgba(score: float, top: float, signed: bool) -> str:
    (red, green, blue), opacity = colour(score, top, signed)
    return f"rgba({red},{green},{blue},{opacity:.3f})"


def number(score: float, signed: bool) -> str:
    return f"{score:+.3f}" if signed else f"{score:.2%}"


@dataclass(frozen=True)
class ShadedToken:
    index: int
    text: str
    known: bool
    fill: str
    tip: str
    gap: str  # the text between it and the next token
    unread_before: str = ""
    unread_after: str = ""


@dataclass(frozen=True)
class SentenceRow:
    tokens: list[ShadedToken]
    fill: str
    share: float  # of the top sentence's score
    shown: str
    gate: float | None


@dataclass(frozen=True)
class Heatmap:
    """One way to shade an explanation's text. The app, the HTML file and the SVG all draw from it."""

    explanation: Explanation
    head: int | None = None  # one attention head, instead of their mean
    within_sentences: bool = False  # each word's share of its sentence, instead of the text
    gates: bool = True  # a column for CAHAN's λ, where the model has one
    pressable: bool = False  # tokens and sentences are buttons
    translate: Translate = str
    label_name: LabelName = str
    most_unread: int | None = 120  # characters shown of what the model did not read; None shows them all
    gate_fill = GATE

    @property
    def _by_sentence(self) -> bool:
        return self.within_sentences and self.explanation.tokens[0].in_sentence is not None

    @property
    def gated(self) -> bool:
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
            label = self.label_name(found.label)
            share = found.probabilities[found.label]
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
        text = self.explanation.text
        tokens = self.explanation.tokens
        most = self.most_unread
        before = as_shown(text[: tokens[0].start]).lstrip()
        after = as_shown(text[tokens[-1].end :]).rstrip()
        if most is not None and len(before) > most:
            before = "…" + before[-most:]
        if most is not None and len(after) > most:
            after = after[:most] + "…"
        return before, after

    @property
    def unread_tip(self) -> str:
        return self.translate(UNREAD)

    def _tip(self, token: Token, score: float) -> str:
        tip = [number(score, self.explanation.signed)]
        if token.in_sentence is not None:
            tip = [
                Message("{share:.2%} of the text", share=token.score),
                Message("{share:.1%} of its sentence", share=token.in_sentence),
            ]
        if self.gates and token.gate is not None:
            tip.append(f"λ {token.gate:.2f}")
        if not token.known:
            tip.append(Message("unknown word"))
        return " · ".join(map(self.translate, tip))

    def shaded_tokens(self) -> list[ShadedToken]:
        tokens = self.explanation.tokens
        scores = self.scores()
        top = max(map(abs, scores))
        shaded = []
        for index, (token, score) in enumerate(zip(tokens, scores, strict=True)):
            gap = self.explanation.text[token.end : tokens[index + 1].start] if index + 1 < len(tokens) else ""
            fill = rgba(score, top, self.explanation.signed)
            tip = self._tip(token, score)
            shaded.append(ShadedToken(index, as_shown(token.text), token.known, fill, tip, as_shown(gap)))
        before, after = self.unread()
        shaded[0] = replace(shaded[0], unread_before=before)
        shaded[-1] = replace(shaded[-1], unread_after=after)
        return shaded

    def sentence_rows(self) -> list[SentenceRow]:
        tokens = self.explanation.tokens
        sentences = self.explanation.sentences
        shaded = self.shaded_tokens()
        top = max(abs(one.score) for one in sentences)
        gated = self.gated
        rows = []
        ends = [bisect_left(tokens, sentence.end, key=lambda token: token.start) for sentence in sentences]
        for sentence, (first, end) in zip(sentences, pairwise([0, *ends]), strict=True):
            *others, last = shaded[first:end]
            last = replace(last, gap=last.gap.replace("\n", " ").rstrip())
            shown = f"{sentence.score:+.2f}" if self.explanation.signed else f"{sentence.score:.1%}"
            fill = rgba(sentence.score, abs(sentence.score), self.explanation.signed)
            share = abs(sentence.score) / (top or 1)
            rows.append(SentenceRow([*others, last], fill, share, shown, sentence.gate if gated else None))
        return rows

    def column_titles(self) -> list[str]:
        gate = [Message("Gate λ")] if self.gated else []
        return [self.translate(title) for title in (Message("Sentence"), *gate, Message("Words"))]

    @property
    def ramp(self) -> str:
        """The colours of the legend's scale."""
        signed = self.explanation.signed
        return ",".join(rgba(stop, 1, signed) for stop in ((-1, -1e-9, 0, 1) if signed else (0, 1)))

    def legend_notes(self) -> dict[str, str]:
        """By their CSS class."""
        notes = {}
        if not all(token.known for token in self.explanation.tokens):
            notes["tc-unknown"] = self.translate(Message("unknown word"))
        if self.gated:
            notes["tc-note"] = self.translate(GATE_MEANING)
        if addition := self.explanation.addition(self.label_name):
            notes["tc-addition"] = self.translate(addition)
        return notes

    def html(self) -> str:
        """Needs STYLE."""
        return render("heatmap.html", "heatmap", map=self)


class DrawnExplanation(Explanation):
    """An explanation that Jupyter draws as its heatmap."""

    def _repr_html_(self) -> str:
        return render("heatmap.html", "notebook", map=Heatmap(self), style=STYLE)


def page(
    explanations: Sequence[Explanation],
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
    made_by = translate(Message("Model: {model}", model=model)) if model else ""
    return render("heatmap.html", "file", maps=heatmaps, model=model, made_by=made_by, style=STYLE)
