"""Views of a language model that is asked for a text's class."""

from pathlib import Path
from statistics import fmean

import pandas as pd
import streamlit as st

from textcls_core.course.pretrained_results import prompting_results, result_of
from textcls_core.experiments.studies.results import MAY_HAVE_SEEN, shipped_result
from textcls_core.zero_shot_classifier.prompting import Reading
from textcls_ui.lessons.asked import Asked, Facts
from textcls_ui.lessons.views_of_texts import say_if_stored
from textcls_ui.parts import html, names, reading
from textcls_ui.shell import resources
from textcls_ui.shell.translations import core, inert, t


def asked(asked: Asked) -> Facts:
    """With `show=answer`, the likeliest next words are left out."""
    classes = asked.view.choices.get("class", [])
    key = ("lesson asked", asked.text, *classes)
    found, is_stored = resources.cached(key, lambda _: result_of("asked", asked.text, *classes))
    chances = found["probabilities"]
    reading.show(chances, Reading(found["read"], found["next_words"]), asked.get("show") != "answer")
    say_if_stored(is_stored)
    best = max(chances, key=chances.get)
    return {"label": best, "confidence": f"{chances[best]:.1%}", "next": found["next_words"][0][0].strip()}


def _stored_table(part: str, rows: list[dict[str, str]]) -> None:
    stored = prompting_results()
    html.source(stored["corpus"], more=t("a stored result on {count} subject lines", count=stored[part][0]["texts"]))
    st.table(pd.DataFrame(rows).map(inert), hide_index=True, width="content")


def wording(asked: Asked) -> Facts:
    trials = prompting_results()["wording"]
    rows = [
        {t("The prompt"): one["prompt"].replace("\n", " "), t("Accuracy"): f"{one['accuracy']:.0%}"} for one in trials
    ]
    _stored_table("wording", rows)
    scores = [one["accuracy"] for one in trials]
    return {"worst": f"{min(scores):.0%}", "best": f"{max(scores):.0%}"}


def examples(asked: Asked) -> Facts:
    """The facts are numbered by their rows."""
    rows = []
    facts: Facts = {}
    for number, one in enumerate(prompting_results()["examples"], start=1):
        accuracy = f"{one['accuracy']:.0%}"
        tokens = str(one["tokens"])
        facts |= {f"accuracy{number}": accuracy, f"tokens{number}": tokens}
        rows.append(
            {
                t("Language model"): Path(one["model"]).name,
                t("Examples"): str(one["examples"]),
                t("Tokens read"): tokens,
                t("Accuracy"): accuracy,
            }
        )
    _stored_table("examples", rows)
    return facts


def cost(asked: Asked) -> Facts:
    """It shows the largest language model of the study `today`, beside CAHAN and BERT."""
    result = shipped_result("today")
    answering = result["answering"]
    largest, flan = max(answering["language_models"].items(), key=lambda pair: pair[1]["parameters"])
    rows = [(Path(largest).name, 0, flan["accuracy"], flan["milliseconds"])]
    for model in ("cahan-sum", "bert"):
        arm = result["arms"][f"{model}, all"]
        rows.append((names.model(model), arm["train_texts"], fmean(arm["accuracy"]), answering["milliseconds"][model]))
    shown = [(name, f"{labels:,}", f"{accuracy:.1%}", f"{time:.1f}") for name, labels, accuracy, time in rows]
    html.source(result["corpus"], more=t("a stored result on {count:,} test texts", count=result["test_texts"]))
    titles = [t("Model"), t("Training texts"), t("Accuracy"), t("Milliseconds for a text")]
    st.table(pd.DataFrame(shown, columns=titles), hide_index=True, width="content")
    st.caption(core(MAY_HAVE_SEEN))
    times = flan["milliseconds"] / answering["milliseconds"]["cahan-sum"]
    return {"asked": shown[0][2], "cahan": shown[1][2], "times": f"{round(times, -1):,.0f}"}
