"""A study's findings and figures."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from textcls_core.data.corpus import is_available
from textcls_core.experiments.studies.catalogue import STUDIES
from textcls_core.experiments.studies.design import TIME
from textcls_core.experiments.studies.results import (
    MAY_HAVE_SEEN,
    MEASURES,
    Result,
    arm_rows,
    asked_in,
    capitalised,
    claim_rows,
    completed,
    declared,
    main_rows,
    measured_corpora,
    on_first_corpus,
    shipped_result,
)
from textcls_core.experiments.studies.running import is_current, study_plan
from textcls_core.runs import queue
from textcls_core.runs.run import runs
from textcls_core.runs.summary import summaries
from textcls_ui.parts import exports, html, live_run, names, pickers, repetition
from textcls_ui.parts.examples import EXAMPLES
from textcls_ui.shell import choices, frame, navigation, resources, visitor, widgets
from textcls_ui.shell.translations import core, inert, language, m, t
from textcls_ui.studies import figures, overview

_MARKS = {"holds": "✔", "reversed": "✘", "negligible": "≈", "open": "?"}
_ALL = "all"


def show() -> None:
    titles = {name: core(study.question) for name, study in STUDIES.items()}
    name = widgets.select(t("Study"), "study", {_ALL: t("All the claims")} | titles, label_visibility="collapsed")
    if name == _ALL:
        results = [shipped_result(name, corpus) for name in STUDIES for corpus in measured_corpora(name)]
        _say_if_outdated(results)
        return overview.show(results)
    views: dict[str, tuple[str, Callable[..., None]]] = {
        "measured": (t("Our result"), lambda: _measured(name)),
        "small": (t("Run a small version"), lambda: _small(name)),
    }
    if visitor.in_demo():
        del views["small"]
    if name == "context":
        views["repeats"] = t("HAN and CAHAN"), _repeats
    with frame.title_row():
        opened = widgets.tabs("result", {view: title for view, (title, _) in views.items()})
    _, draw = views[opened]
    draw()


def _repeats() -> None:
    repetition.show(EXAMPLES[pickers.reviews_in(language())]["repeats"])
    navigation.button(t("Try a text of your own"), "Attention", {"view": ["repeats"]})


def _small(name: str) -> None:
    choice = f"small:{name}"
    if not visitor.is_local():
        st.info(t("On a classroom server, only the teacher starts studies."))
    else:
        _start(name, choice)
    earlier = {
        number: one for number, one in summaries(runs("experiment")).items() if one.plan and one.plan.study == name
    }
    titles = {number: f"{one.name} · {names.corpus(one.job.data)}" for number, one in earlier.items()}
    if not earlier:
        widgets.chosen(t("Run"), choice, titles, [])
        return
    summary = earlier[widgets.select(t("Run"), choice, titles, width=420)]
    if visitor.is_local():
        live_run.follow(summary.run)
    if (table := summary.table()) and table.study:
        _result(completed(table.study))


def _start(name: str, choice: str) -> None:
    corpora = {corpus: names.corpus(corpus) for corpus in (*STUDIES[name].corpora, "zh-reviews", "en-reviews")}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        here = next(filter(is_available, corpora), None)
        corpus = widgets.select(t("Corpus"), f"corpus:{name}", corpora, here, width=260)
        if st.button(t("Run a small version now"), type="primary", icon=":material/play_arrow:"):
            plan = study_plan(name, corpus, "small", resources.device())
            choices.remember(choice, str(queue.start_experiment(plan).number))
    st.caption(
        t("It takes a few minutes, in the background. A corpus that is not on this machine is downloaded first.")
    )


def _measured(name: str) -> None:
    corpora = {corpus: names.corpus(corpus) for corpus in measured_corpora(name)}
    if len(corpora) > 1:
        corpus = widgets.segments(t("Corpus"), "corpus", corpora, label_visibility="collapsed")
        return _result(shipped_result(name, corpus))
    choices.forget("corpus")  # the next study with a choice of corpora may not have this one
    _result(shipped_result(name))


def _say_if_outdated(results: list[Result]) -> None:
    if outdated := dict.fromkeys(result["study"] for result in results if not is_current(result)):
        st.warning(
            m(
                "Measured on earlier versions of the models, so a new run will differ: {names}.",
                names=", ".join(outdated),
            )
        )


def claims(result: Result) -> None:
    """The finding comes first, since a phone shows only the first columns."""
    header, *rows = claim_rows(result, core)
    table = pd.DataFrame(rows, columns=header)
    table[header[0]] = [
        f"{_MARKS[claim['finding']]}\N{NO-BREAK SPACE}{row[0]}"
        for claim, row in zip(result["claims"], rows, strict=True)
    ]
    for column in header[2:5]:
        table[column] = table[column].map("{:+.2f}".format)
    st.table(table, hide_index=True)
    st.caption(
        t(
            "Differences are in percentage points, with a 95% interval that covers both seeds and test texts. Holm's "
            "correction allows for the number of claims in the study."
        )
    )


def _runs_of_a_claim(result: Result) -> None:
    study = STUDIES[result["study"]]
    of_study = {claim.text: claim for claim in declared(result)}
    titles = {text: capitalised(core(study.sentence(claim))) for text, claim in of_study.items()}
    if choices.first("claim") not in titles:  # it is another study's
        choices.forget("claim")
    about = t("The runs of a claim")
    text = widgets.select_or_none(about, "claim", titles, placeholder=about, label_visibility="collapsed")
    if text is None:
        return
    metric = next(found["metric"] for found in result["claims"] if found["claim"] == text)
    scale, title = (1, t("Seconds")) if metric == TIME else (100, core(MEASURES[metric]))
    by_arm = {core(study.title(arm)): scale * pd.Series(result["arms"][arm][metric]) for arm in of_study[text].arms}
    st.caption(title)
    exports.table(pd.DataFrame(by_arm).round(2).rename_axis(t("Seed")).reset_index(), "runs", scores=True)


def _as_cell(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:.1f}" if value >= 0.1 else f"{value:.1g}"


def _result(result: Result) -> None:
    study = STUDIES[result["study"]]
    html.source(result["corpus"])
    _say_if_outdated([result])
    # A result holds its sentence in English alone. The study has the same one as a Message.
    differs = study.scale(result["scale"], result["corpus"]).differs
    differs = core(differs) if differs == result["differs"] else result["differs"]
    if result["claims"]:
        claims(result)
        _runs_of_a_claim(result)
        scope = t(
            "A smaller run on a nearby corpus does not refute a paper. The paper used {theirs}; we used {ours}.",
            theirs=core(study.paper_corpora),
            ours=names.corpus(result["corpus"]),
        )
        differs = f"{scope} {differs}"
    else:
        header, *rows = arm_rows(result, core)
        st.table(pd.DataFrame(rows, columns=header).map(_as_cell), hide_index=True)
        if asked_in(result):
            st.caption(core(MAY_HAVE_SEEN))
    file_name = study.name if on_first_corpus(result) else f"{study.name}-{result['corpus']}"
    figures.draw(result)
    st.info(inert(differs))
    exports.buttons(main_rows(result, core), file_name, scores=True)
    st.code(result["command"], "bash")
    versions = result["versions"] | {t("models"): result["models"]}
    st.caption(inert(f"{result['date']} · {result['hardware']} · {', '.join(map(' '.join, versions.items()))}"))
