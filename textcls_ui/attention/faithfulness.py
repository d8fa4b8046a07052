"""Whether an explanation of one text points at what the answer depends on."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.explain.explanation import Explanation
from textcls_core.explain.faithfulness import SHARES, Faithfulness, faithfulness
from textcls_core.explain.instance import Instance
from textcls_core.explain.methods import methods_for
from textcls_ui.attention.settings import pick_grouping, pick_method
from textcls_ui.charts import plots
from textcls_ui.charts.palette import METHOD_COLOURS
from textcls_ui.parts import exports, results
from textcls_ui.parts.measures import explain_faithfulness, faithfulness_titles, method_title
from textcls_ui.shell import resources
from textcls_ui.shell.translations import core, inert, label_namer, m, t


def show(checkpoints: Sequence[Checkpoint], text: str, row: DeltaGenerator) -> None:
    with row:
        method = pick_method(checkpoints)
    place = st.container()
    words = pick_grouping(checkpoints)

    def draw(checkpoint: Checkpoint) -> Explanation:
        trained = resources.trained(checkpoint)
        methods = methods_for(trained.spec, bool(trained.thresholds))
        result = resources.cached(
            ("faithful", resources.identity(checkpoint), text, words),
            lambda on_progress: faithfulness(Instance(trained, text, words), methods, on_progress),
        )
        _one_text(result, method or methods[0], label_namer(checkpoint.card.corpus), len(checkpoints) == 1)
        return results.explained(checkpoint, text, words=words)

    with place:
        results.side_by_side(checkpoints, draw)


def _one_text(result: Faithfulness, method: str, name: Callable[[Any], str], wide: bool) -> None:
    (st.success if result.outcome(method) == "faithful" else st.warning)(inert(core(result.verdict(method, name))))
    if result.uniform is not None:
        st.markdown(
            m(
                "With every attention weight made equal, “{label}” goes from {before:.1%} to {after:.1%}.",
                label=name(result.label),
                before=result.probability,
                after=result.uniform,
            )
        )

    def two_places() -> Sequence[DeltaGenerator]:
        return st.columns(2) if wide else [st.container(), st.container()]

    curves = {t("Top words deleted (%)"): result.deleted, t("Only the top words kept (%)"): result.kept}
    for place, (title, curve) in zip(two_places(), curves.items(), strict=True):
        rows = [(*point, method_title(one)) for one in curve for point in zip(SHARES, curve[one], strict=True)]
        with place:
            table = pd.DataFrame(rows, columns=["x", "y", "line"])
            colours = {method_title(one): METHOD_COLOURS[one] for one in curve}
            plots.show(plots.lines(table, title, t("Probability"), height=390, colours=colours), title)
    scores, agreement = two_places()
    measures = [(method_title(one), result.comprehensiveness(one), result.sufficiency(one)) for one in result.deleted]
    with scores:
        titles = [t("Method"), *faithfulness_titles().values()]
        exports.table(pd.DataFrame(measures, columns=titles).round(3), "faithfulness", scores=True)
    pairs = [(" · ".join(map(method_title, pair)), value) for pair, value in result.agreement.items()]
    with agreement:
        titles = [t("Methods"), t("Rank agreement")]
        exports.table(pd.DataFrame(pairs, columns=titles).round(2), "agreement", scores=True)
    explain_faithfulness()
