"""A card for each of the four papers: its idea, and the ways to see it, train it and judge it."""

import inspect
from dataclasses import dataclass
from typing import Any

import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.explain.diagram import sketches
from textcls_core.models.registry import model_spec
from textcls_core.system.messages import Message
from textcls_ui.parts import exports, html, names, pickers
from textcls_ui.shell import choices, navigation
from textcls_ui.shell.translations import core, t


@dataclass(frozen=True)
class Paper:
    model: str
    idea: Message
    sketch: sketches.Sketch
    example: str  # one of the reviews in examples.py, on which Inside's picture shows the idea
    study: str


PAPERS = {
    paper.model: paper
    for paper in (
        Paper(
            "cgga",
            Message("A gate at each token decides how much of its signal passes."),
            sketches.gates,
            "repeats",
            "gates",
        ),
        Paper(
            "wca-dcnn",
            Message("A second channel weights each word by its part of speech."),
            sketches.channels,
            "short",
            "part-of-speech",
        ),
        Paper(
            "cahan-sum",
            Message("Each sentence is read in the context of the ones before it."),
            sketches.context,
            "repeats",
            "context",
        ),
        Paper(
            "gcn-attention",
            Message("Words and texts in a graph learn from their neighbours."),
            sketches.graph,
            "short",
            "graph",
        ),
    )
}


def cards(text_language: str) -> None:
    """All four stand in a row."""
    with st.container(key="papers"):
        st.subheader(t("The four papers"), anchor=False)
        for column, paper in zip(st.columns(len(PAPERS), border=True), PAPERS.values(), strict=True):
            with column:
                card(paper, text_language)


def card(paper: Paper, text_language: str = "") -> None:
    """Its model is the one for the reviews in this language, or else in the interface's."""
    task = pickers.reviews_in(text_language)
    name = names.model(paper.model)
    idea = core(paper.idea)
    html.figure(html.part("paper", name=name, idea=idea, svg=sketches.sketch_svg(paper.sketch, idea)))
    shown = navigation.as_in_a_new_tab({"task": [task], "model": [paper.model], "example": [paper.example]})
    shown.pop("lesson", None)
    key = choices.numbered(f"see:{paper.model}")
    navigation.button(t("See it work"), "Inside", shown, key=key, width="stretch", icon=":material/play_arrow:")
    with st.container(horizontal=True, horizontal_alignment="distribute", gap=None):
        _ways_on(paper, task)


def lead_on(checkpoint: Checkpoint) -> None:
    """A paper's model gets its idea in a line, with the card's other buttons."""
    if paper := PAPERS.get(checkpoint.header.model):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(t("**The paper's idea:** {idea}", idea=paper.idea), width="content")
            _ways_on(paper, pickers.task_of(checkpoint))


def _ways_on(paper: Paper, task: str) -> None:
    def looks(way: str) -> dict[str, Any]:
        return {"key": choices.numbered(f"{way}:{paper.model}"), "type": "tertiary"}

    to_train = {"task": [task], "train": [paper.model], "mode": [], "run": []}
    navigation.button(t("Train it"), "Train", to_train, **looks("train"))
    to_judge = {"study": [paper.study], "result": [], "corpus": [], "claim": []}
    navigation.button(t("Its claims"), "Studies", to_judge, **looks("claims"))
    if st.button(t("Its code"), **looks("code")):
        st.dialog(names.model(paper.model), width="large")(_code)(paper)


def _code(paper: Paper) -> None:
    reference = model_spec(paper.model).family.reference
    source = inspect.getsource(inspect.getmodule(reference))  # type: ignore[arg-type]
    file = f"{paper.model.replace('-', '_')}.py"
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        st.markdown(t("This is the paper's network in plain PyTorch."), width="content")
        st.download_button(file, source, file, "text/x-python", **exports.LOOKS)
    st.code(source, "python", line_numbers=True)
