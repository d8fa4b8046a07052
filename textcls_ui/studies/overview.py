"""Every claim in one picture, grouped by paper and corpus."""

from collections.abc import Iterable
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from textcls_core.experiments.studies.catalogue import STUDIES
from textcls_core.experiments.studies.results import (
    FINDINGS,
    Result,
    band,
    capitalised,
    declared,
    in_words,
    on_first_corpus,
)
from textcls_ui.charts import plots
from textcls_ui.charts.palette import GOLD, GREY, INK, RED, TEAL
from textcls_ui.parts import names
from textcls_ui.shell import choices
from textcls_ui.shell.translations import core, t

_COLOURS = {"holds": TEAL, "reversed": RED, "negligible": GREY, "open": GOLD}
_ROW_PIXELS = 38


def _points(results: list[Result]) -> pd.DataFrame:
    """A claim about time is drawn in tenths of the time, so that the band serves it too."""
    rows = []
    for result in results:
        study = STUDIES[result["study"]]
        for found, claim in zip(result["claims"], declared(result), strict=True):
            unit = band(found["metric"])
            (low, high) = found["interval"]
            rows.append(
                {
                    "study": study.name,
                    "claim": claim.text,
                    "corpus": result["corpus"],
                    "heading": f"{core(study.paper)} · {names.corpus(result['corpus'])}",
                    "sentence": capitalised(core(study.sentence(claim))),
                    "finding": core(FINDINGS[found["finding"]]),
                    "words": core(in_words(found)),
                    "strength": 0.4
                    if found["finding"] in ("holds", "reversed") and abs(found["measured"]) < unit
                    else 1,
                    "ours": found["measured"] / unit,
                    "low": low / unit,
                    "high": high / unit,
                    "theirs": None if found["paper_figure"] is None else found["paper_figure"] / unit,
                }
            )
    return pd.DataFrame(rows)


def _chart(points: pd.DataFrame) -> Any:
    """Each sentence stands above its interval, so that a narrow screen has room for both."""
    points = points.assign(group=points.groupby("heading", sort=False).ngroup())
    points = points.sort_values("group", kind="stable", ignore_index=True)
    points = points.assign(row=points.index + 1.2 * (points["group"] + 1), band_low=-1, band_high=1, zero=0)
    headings = points.groupby("heading", sort=False, as_index=False)["row"].min()
    bottom = points["row"].max() + 0.5
    scale = alt.Scale(type="symlog", constant=1.5, padding=8, nice=False)
    ticks = alt.Axis(values=[-10, -5, -2, -1, 0, 1, 2, 5, 10, 20], orient="top", grid=False)
    title = t("Difference, in points")
    row = alt.Y("row:Q", axis=None, scale=alt.Scale(domain=[bottom, -0.5], nice=False))

    def across(field: str) -> alt.X:
        return alt.X(f"{field}:Q", scale=scale, axis=ticks, title=title)

    findings = [core(name) for name in FINDINGS.values()]
    legend = alt.Legend(orient="top", title=None, columns=4, symbolOpacity=1)
    colour = alt.Color("finding:N", scale=alt.Scale(domain=findings, range=list(_COLOURS.values())), legend=legend)
    strength = alt.Opacity("strength:Q", scale=None, legend=None)
    titles = {"ours": t("Ours"), "low": t("95% interval, from"), "high": t("95% interval, to")}
    tips = [alt.Tooltip("sentence", title=t("Claim")), alt.Tooltip("words", title=t("Finding"))]
    tips += [alt.Tooltip(field, title=name, format="+.2f") for field, name in titles.items()]
    base = alt.Chart(points).encode(row, tooltip=tips)
    once = alt.Chart(points.head(1))
    words: dict[str, Any] = {"align": "left", "color": INK, "x": 0}
    layers = [
        once.mark_rect(color=GREY, opacity=0.15).encode(across("band_low"), alt.X2("band_high")),
        once.mark_rule(color=GREY, opacity=0.6).encode(across("zero")),
        alt.Chart(headings).mark_text(**words, dy=-46, fontSize=16, fontWeight="bold").encode(row, text="heading"),
        base.mark_text(**words, dy=-14, fontSize=15, limit=alt.ExprRef("width")).encode(text="sentence"),
        base.mark_rule(color=GREY, opacity=0.25, yOffset=10),
        base.mark_rule(strokeWidth=4).encode(across("low"), alt.X2("high"), colour, strength),
        base.mark_circle(size=90).encode(across("ours"), colour, strength),
        base.mark_point(shape="diamond", size=90, color=INK, opacity=1).encode(across("theirs")),
        base.mark_rule(strokeWidth=_ROW_PIXELS, yOffset=-7, opacity=0.001, cursor="pointer").add_params(
            alt.selection_point("picked", fields=["study", "corpus", "claim"], clear=False)  # a double click opens too
        ),
    ]
    return alt.layer(*layers, height=round(_ROW_PIXELS * (bottom + 0.5)))


def _open(key: str) -> None:
    if picked := plots.picked(st.session_state.get(key), "picked"):
        for name in ("study", "corpus", "claim"):
            choices.remember(name, picked[0][name])
        choices.remember("result", "measured")


def _counts(results: Iterable[Result]) -> dict[str, int]:
    found = [claim["finding"] for result in results for claim in result["claims"]]
    return {"count": len(found)} | {finding: found.count(finding) for finding in FINDINGS}


def show(results: list[Result]) -> None:
    st.markdown(
        t(
            "Of {count} claims, **{holds}** hold, **{reversed}** are reversed, **{negligible}** are too small to "
            "matter, and **{open}** are still open.",
            **_counts(filter(on_first_corpus, results)),
        )
    )
    if again := [result for result in results if not on_first_corpus(result)]:
        st.markdown(
            t(
                "We tested {count} of them again on {corpora}. Hold: **{holds}**. Reversed: **{reversed}**. "
                "Too small to matter: **{negligible}**. Open: **{open}**.",
                corpora=", ".join(dict.fromkeys(names.corpus(result["corpus"]) for result in again)),
                **_counts(again),
            )
        )
    st.caption(
        t(
            "Each line is our 95% interval, and ◇ is the paper's own figure. The shaded band is one point on each "
            "side of zero. A claim that holds or is reversed by less than that is drawn pale: its difference is real, "
            "but small. A claim about time is drawn in tenths of the time. Click a claim to open its runs."
        )
    )
    plots.show(_chart(_points(results)), t("All the claims"), key="claims", on_select=lambda: _open("claims"))
