"""Views of what was measured on many texts."""

from collections import Counter
from statistics import fmean

import numpy as np
import pandas as pd
import streamlit as st

from textcls_core.evaluation.behaviour.cases import run_tests
from textcls_core.evaluation.behaviour.checking import PURPOSES, sentiment_tests
from textcls_core.evaluation.comparison import Comparison
from textcls_core.evaluation.evaluation import Evaluation
from textcls_core.evaluation.intervals import score_intervals
from textcls_core.experiments.studies.catalogue import STUDIES
from textcls_core.experiments.studies.results import FINDINGS, shipped_result
from textcls_core.system.progress import ProgressCallback
from textcls_core.text.tokens import Unit, tokenise
from textcls_ui.charts import matrices, plots
from textcls_ui.lessons.asked import Asked, Facts
from textcls_ui.parts import html, names, papers, pickers
from textcls_ui.shell import choices, resources
from textcls_ui.shell.translations import core, inert, label_namer, m, t
from textcls_ui.studies import study as study_page

_TEXTS = 1000
_LONGEST = 20_000  # tokens of a text, which no review reaches
_SHOWN = 8  # of the tokens that occur only once


def _stored(asked: Asked, name: str = "model") -> Evaluation:
    checkpoint = asked.checkpoint(name)
    return resources.cached(
        ("stored", resources.identity(checkpoint)), lambda _: Evaluation.stored(checkpoint), resources.TABLES
    )


def compare(asked: Asked) -> Facts:
    both = _stored(asked), _stored(asked, "against")
    titles = [pickers.model_title(asked.checkpoint(name)) for name in ("model", "against")]
    pair = Comparison(*both)
    scores = [f"{one.scores.accuracy:.1%}" for one in both]
    rows = [
        (f"{title} {score}", one.scores.accuracy, *score_intervals(one.scores)["accuracy"])
        for title, score, one in zip(titles, scores, both, strict=True)
    ]
    plots.show(
        plots.intervals(pd.DataFrame(rows, columns=["name", "value", "low", "high"]), t("Accuracy")), t("Accuracy")
    )
    wins, losses = pair.only_right
    st.markdown(inert(core(pair.verdict(*titles))))
    st.caption(
        m(
            "On {wins:,} texts only {first} was right, and on {losses:,} only {second}. The test is McNemar's.",
            first=titles[0],
            second=titles[1],
            wins=wins,
            losses=losses,
        )
    )
    return {
        "first": scores[0],
        "second": scores[1],
        "wins": f"{wins:,}",
        "losses": f"{losses:,}",
        "outcome": pair.outcome(),
    }


def confusion(asked: Asked) -> Facts:
    """Its commonest mistake is framed. `recall` and `precision` are those of `class`, or else of the `worst` class."""
    checkpoint = asked.checkpoint()
    found = _stored(asked)
    if found.multi_label or found.scores.accuracy == 1:
        raise asked.wrong("model")
    name = label_namer(checkpoint.card.corpus)
    labels = list(map(name, found.labels))
    true, predicted, count, _ = found.most_confused(1).iloc[0]
    classes = found.by_class().set_index("label")
    worst = classes["recall"].idxmin()
    chosen = asked.get("class") or worst
    if chosen not in classes.index:
        raise asked.wrong("class")
    facts = {
        "true": name(true),
        "predicted": name(predicted),
        "count": f"{count:,}",
        "accuracy": f"{found.scores.accuracy:.1%}",
        "worst": name(worst),
        "best": name(classes["recall"].idxmax()),
        "best_recall": f"{classes['recall'].max():.1%}",
        "least_precise": name(classes["precision"].idxmin()),
        "recall": f"{classes['recall'][chosen]:.1%}",
        "precision": f"{classes['precision'][chosen]:.1%}",
    }
    html.made_by(checkpoint, t("accuracy {accuracy}", accuracy=facts["accuracy"]))
    axes = (t("True label"), t("Predicted label"), t("Texts"))
    marked = (labels.index(name(true)), labels.index(name(predicted)))
    plots.show(
        matrices.grid(np.asarray(found.scores.confusion), labels, labels, axes, ",d", marked=marked),
        t("Confusion matrix"),
    )
    if asked.get("class"):
        st.caption(m("The recall of {name} is {recall}, and its precision is {precision}.", name=name(chosen), **facts))
    else:
        st.caption(m("The lowest recall is that of {worst}: {recall}. Its precision is {precision}.", **facts))
        st.caption(m("The highest recall is that of {best}: {best_recall}.", **facts))
    return facts


def behaviour(asked: Asked) -> Facts:
    checkpoint = asked.checkpoint()
    trained = resources.trained(checkpoint)
    name = label_namer(checkpoint.card.corpus)
    if not (tests := {test: cases for test, cases in sentiment_tests(trained).items() if test == asked["test"]}):
        raise asked.wrong("test")
    key = ("lesson test", resources.identity(checkpoint), asked["test"])
    (found,) = resources.cached(key, lambda on_progress: run_tests(trained, tests, on_progress))
    html.made_by(checkpoint)
    rate = f"{found.failure_rate:.0%}"
    st.metric(t("Failed"), rate)
    st.caption(core(PURPOSES[found.name]))
    for failure in found.failures[:: max(1, len(found.failures) // 3)][:3]:
        st.markdown(
            m(
                "{text} → {label} ({confidence:.0%})",
                text=failure.text,
                label=name(failure.predicted),
                confidence=failure.confidence,
            )
        )
    return {"rate": rate, "example": found.failures[0].text if found.failures else ""}


def paper(asked: Asked) -> Facts:
    if asked["model"] not in papers.PAPERS:
        raise asked.wrong("model")
    choices.remember("in-lesson", "yes")  # the card's buttons lead to other pages
    papers.card(papers.PAPERS[asked["model"]])
    return {}


def study(asked: Asked) -> Facts:
    """The claims of a shipped study, with how many have each finding. If any `claim` is named, only those are shown."""
    if asked["study"] not in STUDIES or not (result := shipped_result(asked["study"]))["claims"]:
        raise asked.wrong("study")
    claims = {claim["claim"]: claim for claim in result["claims"]}
    named = asked.view.choices.get("claim", [])
    if any(name not in claims for name in named):
        raise asked.wrong("claim")
    html.source(result["corpus"])
    study_page.claims(result | {"claims": [claims[name] for name in named or claims]})
    found = [claim["finding"] for claim in result["claims"]]
    facts = {finding: str(found.count(finding)) for finding in FINDINGS} | {"claims": str(len(found))}
    for number, name in enumerate(named, start=1):
        facts[f"size{number}"] = f"{100 * abs(claims[name]['measured']):.2f}"
        facts[f"finding{number}"] = claims[name]["finding"]
    return facts


def vocabulary(asked: Asked) -> Facts:
    """The different tokens of a corpus's first 1,000 training texts, and the share of them that occur only once."""
    if asked["task"] not in ("en-reviews", "zh-reviews"):
        raise asked.wrong("task")
    unit: Unit = "char" if asked.get("unit") == "char" else "word"

    def counted(on_progress: ProgressCallback) -> Counter[str]:
        texts = resources.corpus(asked["task"]).train["text"].head(_TEXTS).tolist()
        tokens = tokenise(texts, unit, _LONGEST, on_progress)
        return Counter(tokens.words[form] for form in tokens.form)

    counts = resources.cached(("lesson vocabulary", asked["task"], unit), counted)
    once = [token for token, count in counts.items() if count == 1]
    facts = {"count": f"{len(counts):,}", "once": f"{len(once) / len(counts):.0%}"}
    with st.container(horizontal=True):
        st.metric(t("Different tokens"), facts["count"])
        st.metric(t("Of those, seen only once"), facts["once"])
    st.html(html.part("tokens", tokens=once[:: len(once) // _SHOWN + 1]))
    st.caption(t("These are some of the tokens that occur only once."))
    return facts


def today(asked: Asked) -> Facts:
    """The study `today`, with `labels` of 200 or all. `scratch` is the best model that is not pretrained."""
    result = shipped_result("today")
    arms = [arm for name, arm in result["arms"].items() if name.endswith(asked["labels"])]
    if not arms:
        raise asked.wrong("labels")
    scores = {arm["model"]: fmean(arm["accuracy"]) for arm in arms}
    html.source(result["corpus"], more=t("a stored result"))
    bars = pd.DataFrame(
        [(f"{names.model(model)} {score:.1%}", score) for model, score in scores.items()], columns=["name", "value"]
    )
    plots.show(plots.bars(bars, t("Accuracy"), ".0%", (0, 1)), t("Accuracy"))
    scratch = max(score for model, score in scores.items() if model not in ("bert", "frozen-encoder"))
    return {"bert": f"{scores['bert']:.1%}", "frozen": f"{scores['frozen-encoder']:.1%}", "scratch": f"{scratch:.1%}"}
