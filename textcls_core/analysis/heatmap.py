"""An explanation as HTML: the text as typed, shaded. Every piece of the user's text is escaped."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from html import escape as escape_html
from importlib.resources import files

from textcls_core.analysis.explanation import Explanation, Sentence, Token

# Okabe and Ito's orange and blue, which stay apart for colour-blind readers. Laid over the page as a
# transparent wash, they suit a light theme and a dark one, and the text keeps the page's own colour.
FOR, AGAINST = (230, 135, 0), (30, 130, 220)
STRONGEST = 0.72
STYLE = files(__package__).joinpath("heatmap.css").read_text(encoding="utf-8")
_TRAILING = 120  # characters shown of what the model did not read


def escape(text: object) -> str:
    """Line breaks too, so that no Markdown step can take the text for paragraphs."""
    return escape_html(str(text)).replace("\r", "").replace("\n", "&#10;").replace("\0", " ")


def colour(score: float, top: float) -> tuple[tuple[int, int, int], float]:
    """A wash and its opacity, which is in proportion to the score."""
    return (FOR if score >= 0 else AGAINST), STRONGEST * min(1, abs(score) / top) if top else 0


def _wash(score: float, top: float) -> str:
    (red, green, blue), opacity = colour(score, top)
    return f"rgba({red},{green},{blue},{opacity:.3f})"


def number(score: float, signed: bool) -> str:
    return f"{score:+.3f}" if signed else f"{score:.2%}"


@dataclass(frozen=True)
class Heatmap:
    explanation: Explanation
    head: int | None = None  # one attention head, instead of their mean
    within_sentences: bool = False  # each word's share of its sentence, instead of the text
    struck: Collection[int] | None = None  # with this, tokens are buttons, and these ones are struck out

    def scores(self) -> list[float]:
        tokens = self.explanation.tokens
        if self.head is not None:
            return [token.heads[self.head] for token in tokens]
        if self.within_sentences and tokens[0].in_sentence is not None:
            return [token.in_sentence or 0 for token in tokens]
        return [token.score for token in tokens]

    def html(self) -> str:
        """Needs STYLE."""
        explanation, scores = self.explanation, self.scores()
        tokens, text, top = explanation.tokens, explanation.text, max(map(abs, scores))
        pieces = []
        for index, (token, score) in enumerate(zip(tokens, scores, strict=True)):
            gap = text[token.end : tokens[index + 1].start] if index + 1 < len(tokens) else ""
            pieces.append(self._token(index, token, score, top) + escape(gap))
        pieces[0] = escape(text[: tokens[0].start].lstrip()[-_TRAILING:]) + pieces[0]
        if rest := text[tokens[-1].end :].rstrip():
            shown = escape(rest[:_TRAILING]) + "…" * (len(rest) > _TRAILING)
            pieces[-1] += f'<span class="tc-unread" title="The model did not read this.">{shown}</span>'
        body = self._sentences(pieces) if explanation.sentences else f'<div class="tc-text">{"".join(pieces)}</div>'
        return f'<div class="tc-heatmap">{body}{self._legend(top)}</div>'

    def _token(self, index: int, token: Token, score: float, top: float) -> str:
        tip = [number(score, self.explanation.signed)]
        if token.in_sentence is not None:
            tip = [f"{token.score:.2%} of the text", f"{token.in_sentence:.1%} of its sentence"]
        tip += [] if token.gate is None else [f"gate {token.gate:.2f}"]
        tip += [] if token.known else ["unknown to the model"]
        kinds = "tc-token" + " tc-unknown" * (not token.known)
        return (
            f'<span class="{kinds}" style="background:{_wash(score, top)}" data-tip="{" · ".join(tip)}"'
            f"{self._button([index])}>{escape(token.text)}</span>"
        )

    def _button(self, indices: Sequence[int]) -> str:
        if self.struck is None:
            return ""
        pressed = str(all(index in self.struck for index in indices)).lower()
        return (
            f' role="button" tabindex="-1" aria-pressed="{pressed}" data-first="{indices[0]}" data-last="{indices[-1]}"'
        )

    def _sentences(self, pieces: list[str]) -> str:
        explanation = self.explanation
        top, gated = max(abs(one.score) for one in explanation.sentences), explanation.sentences[0].gate is not None
        rows = [
            '<div class="tc-row tc-head"><div>Sentence</div>' + "<div>Gate</div>" * gated + "<div>Words</div></div>"
        ]
        first = 0
        for sentence in explanation.sentences:
            last = first
            while last < len(pieces) and explanation.tokens[last].start < sentence.end:
                last += 1
            words = "".join(pieces[first:last])
            while words.endswith(("&#10;", " ")):
                words = words.removesuffix("&#10;").rstrip(" ")
            meters = self._meters(sentence, top, range(first, last))
            rows.append(f'<div class="tc-row">{meters}<div class="tc-text">{words}</div></div>')
            first = last
        return f'<div class="tc-sentences{" tc-gated" * gated}">{"".join(rows)}</div>'

    def _meters(self, sentence: Sentence, top: float, indices: Sequence[int]) -> str:
        def meter(wash: str, share: float, shown: str, more: str = "") -> str:
            fill = f"linear-gradient(90deg,{wash} {share:.0%},var(--tc-track) {share:.0%})"
            return f'<div class="tc-meter" style="background:{fill}"{more}>{shown}</div>'

        shown = f"{sentence.score:+.2f}" if self.explanation.signed else f"{sentence.score:.1%}"
        weight = meter(
            _wash(sentence.score, abs(sentence.score)), abs(sentence.score) / (top or 1), shown, self._button(indices)
        )
        return weight + (
            "" if sentence.gate is None else meter("rgba(0,158,115,.55)", sentence.gate, f"{sentence.gate:.2f}")
        )

    def _legend(self, top: float) -> str:
        explanation = self.explanation
        if explanation.signed:
            ramp = f"{_wash(-1, 1)},{_wash(-1e-9, 1)},{_wash(0, 1)},{_wash(1, 1)}"
            low, high = f"{-top:.2f} against", f"+{top:.2f} for “{escape(explanation.explained)}”"
        else:
            ramp, low, high = f"{_wash(0, 1)},{_wash(1, 1)}", "0%", f"{top:.1%}"
        unknown = '<span class="tc-unknown">unknown word</span>' * (
            not all(token.known for token in explanation.tokens)
        )
        return (
            f'<div class="tc-legend">{low}<i style="background:linear-gradient(90deg,{ramp})"></i>{high}{unknown}</div>'
        )


def page(explanations: Sequence[Explanation], model: str) -> str:
    """One self-contained HTML file."""
    first = explanations[0]
    sections = "".join(
        f"<h2>{escape(one.method)}</h2><p>{escape(one.meaning)}</p>{Heatmap(one).html()}" for one in explanations
    )
    notes = "".join(f"<p><b>Note.</b> {escape(warning)}</p>" for warning in first.warnings)
    return (
        '<!doctype html><html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f'<meta name="color-scheme" content="light dark"><title>{escape(model)}</title><style>{STYLE}'
        "body{font-family:system-ui,sans-serif;max-width:56rem;margin:2rem auto;padding:0 1rem}</style></head><body>"
        f"<h1>{escape(first.label)} ({first.probabilities[first.label]:.1%})</h1><p>{escape(model)}</p>"
        f"{notes}{sections}</body></html>"
    )
