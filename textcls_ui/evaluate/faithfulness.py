"""Whether a model's explanations point at what its answers depend on, over a sample of texts."""

import pandas as pd
import streamlit as st

from textcls_core.explain.faithfulness import over_texts
from textcls_ui.charts import plots
from textcls_ui.evaluate.source import Evaluated
from textcls_ui.parts.measures import explain_faithfulness, faithfulness_titles, method_title
from textcls_ui.shell import resources, widgets
from textcls_ui.shell.translations import t


def show(evaluated: Evaluated) -> None:
    if (rows := evaluated.with_texts()) is None:
        return
    model = resources.model(evaluated.checkpoint)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        titles = {method: method_title(method) for method in model.methods}
        methods = widgets.multiselect(t("Methods"), "methods", titles, model.methods[:2])
        size = int(widgets.select(t("Texts"), "sample", {size: size for size in ("20", "50", "100")}, width=120))
    sample = rows.sort_values("text_hash")["text"].head(size).tolist()
    key = ("faithful", evaluated.identity, tuple(methods), size)
    result = resources.cached(key, lambda on_progress: over_texts(model.trained_, sample, methods, on_progress))
    for method in methods:
        lead = result["methods"][method]["lead"]
        facts = {
            "method": method_title(method),
            "lead": 100 * lead["mean"],
            "low": 100 * lead["interval"][0],
            "high": 100 * lead["interval"][1],
        }
        if facts["low"] > 0:
            st.success(
                t(
                    "{method} finds words that matter: deleting them costs {lead:.0f} points more than deleting "
                    "random words ({low:.0f} to {high:.0f}).",
                    **facts,
                )
            )
        else:
            st.warning(
                t(
                    "{method} is not shown to beat a random order: its lead is {lead:.0f} points ({low:.0f} to "
                    "{high:.0f}).",
                    **facts,
                )
            )

    def draw(title: str, found: dict[str, dict]) -> None:
        rows = [(name, value["mean"], *value["interval"]) for name, value in found.items()]
        plots.show(
            plots.intervals(pd.DataFrame(rows, columns=["name", "value", "low", "high"]), title, False, True), title
        )

    for column, (measure, title) in zip(st.columns(2), faithfulness_titles().items(), strict=True):
        with column:
            draw(title, {method_title(name): values[measure] for name, values in result["methods"].items()})
    explain_faithfulness()
    if result["agreement"]:
        draw(
            t("Rank agreement"), {" · ".join(map(method_title, pair["methods"])): pair for pair in result["agreement"]}
        )
    if same := result["same_label_with_uniform_attention"]:
        st.markdown(
            t(
                "With every attention weight made equal, the label stays the same for {share:.0%} of the texts "
                "({low:.0%} to {high:.0%}).",
                share=same["mean"],
                low=same["interval"][0],
                high=same["interval"][1],
            )
        )
