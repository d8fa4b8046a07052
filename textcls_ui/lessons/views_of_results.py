"""Views of what was measured on many texts."""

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
from textcls_ui.charts import matrices, plots
from textcls_ui.lessons.asked import Asked, Facts
from textcls_ui.parts import html, names, pickers
from textcls_ui.shell import resources
from textcls_ui.shell.translations import core, inert, label_namer, m, t
from textcls_ui.studies import study as study_page


def _stored(asked: Asked, name: str = "model") -> Evaluation:
    checkpoint = asked.checkpoint(name)
    return resources.cached(
        ("stored", resources.identity(checkpoint)), lambda _: Evaluation.stored(checkpoint), resources.TABLES
    )


def compare(asked: Asked) -> Facts:
    both = _stored(asked), _stored(asked, "against")
    titles = [pickers.model_title(asked.checkpoint(name)) for name in ("model", "against")]
    pair, scores = Comparison(*both), [f"{one.scores.accuracy:.1%}" for one in both]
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
    """Its commonest mistake is framed. `worst` is the class with the lowest recall."""
    checkpoint, found = asked.checkpoint(), _stored(asked)
    if found.multi_label or found.scores.accuracy == 1:
        raise asked.wrong("model")
    name, (true, predicted, count, _) = label_namer(checkpoint.card.corpus), found.most_confused(1).iloc[0]
    labels, worst = list(map(name, found.labels)), found.by_class().nsmallest(1, "recall").iloc[0]
    facts = {"true": name(true), "predicted": name(predicted), "count": f"{count:,}", "worst": name(worst["label"])}
    facts |= {
        "accuracy": f"{found.scores.accuracy:.1%}",
        "recall": f"{worst['recall']:.1%}",
        "precision": f"{worst['precision']:.1%}",
    }
    html.made_by(checkpoint, t("accuracy {accuracy}", accuracy=facts["accuracy"]))
    axes, marked = (
        (t("True label"), t("Predicted label"), t("Texts")),
        (labels.index(name(true)), labels.index(name(predicted))),
    )
    plots.show(
        matrices.grid(np.asarray(found.scores.confusion), labels, labels, axes, ",d", marked=marked),
        t("Confusion matrix"),
    )
    st.caption(m("The lowest recall is that of {worst}: {recall}. Its precision is {precision}.", **facts))
    return facts


def behaviour(asked: Asked) -> Facts:
    checkpoint = asked.checkpoint()
    trained, name = resources.trained(checkpoint), label_namer(checkpoint.card.corpus)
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


def study(asked: Asked) -> Facts:
    """The claims of a shipped study, with how many have each finding."""
    if asked["study"] not in STUDIES or not (result := shipped_result(asked["study"]))["claims"]:
        raise asked.wrong("study")
    html.source(result["corpus"])
    study_page.claims(result)
    found = [claim["finding"] for claim in result["claims"]]
    return {finding: str(found.count(finding)) for finding in FINDINGS} | {"claims": str(len(found))}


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
