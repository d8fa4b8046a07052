"""Views of one text."""

import pandas as pd
import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.course.picture_facts import picture_facts
from textcls_core.course.pretrained_results import result_of
from textcls_core.explain import details
from textcls_core.explain.faithfulness import SHARES
from textcls_core.explain.stages import Trace
from textcls_core.models.families.classic.stages import term_table
from textcls_core.models.trained import TrainedModel
from textcls_core.text.tokens import tokenise
from textcls_ui.charts import plots
from textcls_ui.charts.palette import METHOD_COLOURS
from textcls_ui.inside import board
from textcls_ui.lessons.asked import Asked, Facts
from textcls_ui.parts import html, results
from textcls_ui.parts.measures import method_title
from textcls_ui.shell import resources
from textcls_ui.shell.translations import core, inert, label_namer, language, t, translator

_NEIGHBOURS = 8


def say_if_stored(is_stored: bool) -> None:
    if is_stored:
        st.caption(t("This is a stored result, because the pretrained model is not on this machine."))


def _show_tokens(tokens: list[str]) -> Facts:
    st.html(html.part("tokens", tokens=tokens))
    st.caption(t("{count} tokens", count=len(tokens)))
    return {"count": str(len(tokens)), "tokens": " / ".join(tokens)}


def tokens(asked: Asked) -> Facts:
    found = tokenise([asked.text], "char" if asked.get("unit") == "char" else "word", 200)
    return _show_tokens(
        [token for start, end in zip(found.start, found.end, strict=True) if (token := asked.text[start:end].strip())]
    )


def pieces(asked: Asked) -> Facts:
    found, is_stored = result_of("pieces", asked.text)
    facts = _show_tokens(found)
    say_if_stored(is_stored)
    return facts


def terms(asked: Asked) -> Facts:
    """The TF-IDF of a linear model's single tokens. `word` names those whose values are quoted, as `word1` and on."""
    checkpoint = asked.checkpoint()
    trace = Trace(resources.trained(checkpoint), asked.text)
    if "tf_idf" not in trace.stages:
        raise asked.wrong("model")
    table = term_table(trace)[0]
    table = table[table["term"].isin(trace.words)].sort_values("value", ascending=False)
    html.quote(asked.text)
    titles = {"term": t("Token"), "count": t("Count"), "value": "TF-IDF"}
    shown = table.astype({"count": int}).assign(
        term=table["term"].map(inert), value=table["value"].map("{:.2f}".format)
    )
    st.table(shown[list(titles)].rename(columns=titles), hide_index=True, width="content")
    values = dict(zip(table["term"], shown["value"], strict=True))
    return {f"word{number}": values.get(word, "0") for number, word in enumerate(asked.view.choices.get("word", []), 1)}


def answer(asked: Asked) -> Facts:
    """`word` names the tokens whose scores are quoted, as `word1` and on."""
    checkpoint = asked.checkpoint()
    found = results.explained(checkpoint, asked.text, asked.get("method") or None)
    html.made_by(checkpoint)
    html.answer(checkpoint, found.probabilities, bars=False)
    html.heatmap(checkpoint, found, large=True, gates=False)
    first, *others = sorted(found.tokens, key=lambda token: -token.score)
    scores = {token.text: f"{token.score:.2f}" for token in found.tokens}
    words = asked.view.choices.get("word", [])
    if any(word not in scores for word in words):
        raise asked.wrong("word")
    if words:
        st.caption(" · ".join(f"{inert(word)} {scores[word]}" for word in words))
    return {f"word{number}": scores[word] for number, word in enumerate(words, start=1)} | {
        "label": label_namer(checkpoint.card.corpus)(found.label),
        "confidence": f"{found.probabilities[found.label]:.1%}",
        "first": first.text,
        "second": (others or [first])[0].text,
    }


def neighbours(asked: Asked) -> Facts:
    checkpoint = asked.checkpoint()
    word = asked["word"]
    trace = Trace(resources.trained(checkpoint), word)
    if details.known_words(trace) != [word] or "embedding" not in trace.stages:
        raise asked.wrong("word")
    near = (
        details.word_map(trace, word, _NEIGHBOURS).query("kind == 'neighbour'").sort_values("cosine", ascending=False)
    )
    html.made_by(checkpoint)
    bars = pd.DataFrame({"name": near["word"], "value": near["cosine"]})
    plots.show(plots.bars(bars, t("Cosine"), ".2f", (0, 1)), t("Nearest neighbours"))
    return dict(zip(("first", "second", "third"), near["word"], strict=False))


def faithful(asked: Asked) -> Facts:
    checkpoint = asked.checkpoint()
    model = resources.model(checkpoint)
    name = label_namer(checkpoint.card.corpus)
    key = ("lesson faithful", resources.identity(checkpoint), asked.text)
    method = model.methods[0]
    found = resources.cached(key, lambda on_progress: model.faithfulness(asked.text, [method], report=on_progress))
    html.heatmap(checkpoint, results.explained(checkpoint, asked.text), gates=False)
    st.markdown(inert(core(found.verdict(method, name))))
    rows = [
        (*point, method_title(one)) for one, curve in found.deleted.items() for point in zip(SHARES, curve, strict=True)
    ]
    colours = {method_title(one): METHOD_COLOURS[one] for one in found.deleted}
    title = t("Top words deleted (%)")
    plots.show(
        plots.lines(pd.DataFrame(rows, columns=["x", "y", "line"]), title, t("Probability"), colours=colours), title
    )
    falls = {"own": found.comprehensiveness(method), "random": found.comprehensiveness("random")}
    facts = {one: str(round(100 * fall)) for one, fall in falls.items()}
    st.caption(
        t("On average, the probability falls by {own} points in this order, and by {random} at random.", **facts)
    )
    return facts | {"outcome": found.outcome(method)}


def picture(asked: Asked) -> Facts:
    checkpoint = asked.checkpoint()
    return picture_with_facts(checkpoint, resources.trained(checkpoint), asked.text)


def picture_with_facts(checkpoint: Checkpoint, trained: TrainedModel, text: str) -> Facts:
    """The facts are those of the picture as it first appears, whatever has been clicked in it since."""
    board.show(board.Subject(checkpoint, trained), text)
    if not trained.spec.can("stages"):
        return {}
    key = ("lesson picture", resources.identity(checkpoint), text, language())
    name = label_namer(checkpoint.card.corpus)
    return resources.cached(key, lambda _: picture_facts(trained, text, translator(), name))


def classes(asked: Asked) -> Facts:
    names = asked.view.choices.get("class", [])
    key = ("lesson classes", asked.text, *names)
    found, is_stored = resources.cached(key, lambda _: result_of("classes", asked.text, *names))
    html.quote(asked.text)
    best = max(found, key=found.get)
    bars = [(label, chance, None) for label, chance in sorted(found.items(), key=lambda pair: -pair[1])]
    st.html(html.part("answer", headline=[(best, f"{found[best]:.1%}")], unsure=False, bars=bars, note=""))
    say_if_stored(is_stored)
    return {"label": best, "confidence": f"{found[best]:.1%}"}
