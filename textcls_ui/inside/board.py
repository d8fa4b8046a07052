"""The picture of a network, and beside it the stage that was clicked."""

from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

import streamlit as st

from textcls_core.checkpoints.header import Checkpoint
from textcls_core.data.splits import text_hash
from textcls_core.explain.passages import Passage
from textcls_core.explain.picture import CONTRIBUTIONS, MOST_CELLS, OCCLUSION, Picture, View
from textcls_core.explain.stages import Trace
from textcls_core.models.base.stages import Stage
from textcls_core.models.families.gcn.network import GraphNetwork
from textcls_core.models.trained import TrainedModel
from textcls_ui.charts import matrices, palette, plots
from textcls_ui.inside import heads
from textcls_ui.inside.details import DETAILS
from textcls_ui.inside.wording import picture_words
from textcls_ui.parts import html, pickers, similar
from textcls_ui.shell import choices, notices, resources, scripts, widgets
from textcls_ui.shell.progress_bar import working
from textcls_ui.shell.translations import core, inert, label_namer, language, t, translator

if TYPE_CHECKING:
    from textcls_core.evaluation.similar import TrainingTexts

_SCRIPT = Path(__file__).with_name("picture") / "picture.js"
_COLOURS = {
    "for": palette.FOR,
    "against": palette.AGAINST,
    "attention": palette.VIOLET,
    "positive": palette.POSITIVE,
    "negative": palette.NEGATIVE,
}
_DOCUMENTS = 2  # that are drawn in a graph
_ROWS_OF_VECTORS = 24  # in a stage's closer look


class Subject:
    """The model that is drawn. What it needs is looked up once for a run of the page, and not again at each key."""

    def __init__(self, checkpoint: Checkpoint, unstored: TrainedModel | None = None) -> None:
        self.checkpoint = checkpoint
        self._unstored = unstored

    @cached_property
    def trained(self) -> TrainedModel:
        return self._unstored or resources.trained(self.checkpoint)

    @cached_property
    def documents(self) -> "TrainingTexts | None":
        """These are the training texts that a graph joins to a text. Other models have none."""
        if isinstance(self.trained.network, GraphNetwork) and similar.can_be_found(self.checkpoint):
            return similar.training_texts(self.checkpoint)
        return None


def show(subject: Subject, text: str) -> None:
    checkpoint = subject.checkpoint
    trained = subject.trained
    if not trained.spec.can("stages"):
        html.made_by(checkpoint)
        st.info(t("This model has no stages to show. Choose another in the box above."))
        return
    (shown,) = widgets.chosen(t("View"), "view", {"evidence": t("Evidence"), "vectors": t("Vectors")}, ["evidence"])
    off = heads.switched_off(checkpoint, trained)
    view = View(shown == "vectors", _versus(checkpoint), _opened_passage(text), off)
    key = ("picture", resources.identity(checkpoint), text, view, language())
    name = label_namer(checkpoint.card.corpus)
    documents = subject.documents

    def drawn() -> dict[str, Any]:
        near = []
        if documents:
            rows = documents.most_like(text, _DOCUMENTS)
            near = list(zip(rows["text"].tolist(), rows["label"].tolist(), strict=True))
        return Picture(trained, text, view, translator(), name, near).as_json()

    with working(is_quick=not checkpoint.backbone):
        picture = resources.TRACES.get(key, drawn)

    notices.warn(picture["warnings"])
    heads.say_which_are_off(checkpoint, trained, text)
    headings = [picture["scores"], *(stage for column in picture["columns"] for stage in column), picture["answer"]]
    opened = widgets.chosen(t("Stage"), "stage", {stage["name"]: stage["title"] for stage in headings}, [])
    with st.container(horizontal=True):
        with st.container():
            clicked = {"stage": "".join(opened), "view": shown, "passage": view.opened and list(view.opened)}
            _picture(checkpoint, text, picture, sha256(ascii(key).encode()).hexdigest(), clicked, off)
        if opened:
            of_text = ("trace", resources.identity(checkpoint), text, off)
            trace = resources.cached(of_text, lambda _: Trace(trained, text, off), resources.TRACES)
            scores = OCCLUSION if picture["answer"]["bias"] is None else CONTRIBUTIONS
            with st.container(border=True, width=390, height=580, key="panel"):
                _panel(checkpoint, trace, trace.stages.get(opened[0], scores))
    html.made_by(checkpoint, t("heads switched off: {count}", count=len(off)) if off else "")
    st.caption(_legend(picture["view"]))


def _legend(view: str) -> str:
    if view == "evidence":
        return t(
            "Evidence is a part of the answer's log-odds. Orange is for the answer, and blue is against it. A dot's "
            "area is its share of its column's evidence, and only the strongest links are drawn. Each layer's bias "
            "also adds evidence, so the columns do not all hold the same total."
        )
    return t(
        "Each strip is a vector: green cells are positive numbers, and pink ones negative. A long vector is drawn "
        "from {count} of its numbers, and a folded line shows the mean of its vectors. Violet is attention.",
        count=MOST_CELLS,
    )


def _versus(checkpoint: Checkpoint) -> tuple[int | None, int | None]:
    """The label to explain, and the one to set against it. None leaves it to the model's answer."""
    labels = checkpoint.header.labels
    name = label_namer(checkpoint.card.corpus)
    if len(labels) < 3 and not checkpoint.header.thresholds:
        return None, None
    titles = {str(label): name(label) for label in labels}
    looks: dict[str, Any] = {"label_visibility": "collapsed", "width": 230}
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(t("Why"), width="content")
        label = widgets.select_or_none(t("Explain the label"), "label", titles, placeholder=t("the answer"), **looks)
        rival = None
        if not checkpoint.header.thresholds:
            st.markdown(t("and not"), width="content")
            others = {one: title for one, title in titles.items() if one != label}
            hint = t("the likeliest other label")
            rival = widgets.select_or_none(t("Against the label"), "versus", others, placeholder=hint, **looks)
    numbers: dict[str | None, int] = {one: number for number, one in enumerate(titles)}
    return numbers.get(label), numbers.get(rival)


def _opened_passage(text: str) -> Passage | None:
    """A passage stays open only for the text in which it was opened."""
    match choices.get("passage"):
        case [of_text, first, end] if of_text == str(text_hash(text)) and first.isdecimal() and end.isdecimal():
            return Passage(int(first), int(end))
    return None


def _picture(
    checkpoint: Checkpoint, text: str, picture: dict[str, Any], identity: str, clicked: dict[str, Any], off: heads.Off
) -> None:
    clicked = clicked | {"heads": heads.ids(off)}

    def store(new: dict[str, Any]) -> None:
        for name in ("stage", "view"):
            if new[name] != clicked[name]:
                choices.remember(name, str(new[name]))
        if new["passage"] != clicked["passage"]:
            choices.remember("passage", str(text_hash(text)), *map(str, new["passage"] or []))
        if new["heads"] != clicked["heads"]:
            heads.switch_off(checkpoint, new["heads"])

    title = f"{pickers.model_title(checkpoint)} ({checkpoint.name})"
    data = {
        "html": html.part("picture"),
        "id": identity,
        "picture": picture,
        "choices": clicked,
        "colours": _COLOURS,
        "words": picture_words(),
        "title": f"{title} · {heads.sentence(off)}" if off else title,
        "file": f"inside-{pickers.short_name(checkpoint)}",
    }
    key = choices.widget_key("picture", clicked, store, read=lambda state: state["choices"])
    scripts.mount(_SCRIPT, key, data, {"choices": clicked})


def _panel(checkpoint: Checkpoint, trace: Trace, stage: Stage) -> None:
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        st.markdown(f"**{inert(core(stage.title))}**", width="content")
        st.button(
            t("Close"), icon=":material/close:", type="tertiary", on_click=notices.on_press(choices.forget, "stage")
        )
    st.markdown(inert(core(stage.purpose)))
    if stage.equation:
        st.latex(stage.equation)
    if stage.code:
        st.code(stage.code, "python", wrap_lines=True, height=190 if len(stage.code) > 330 else "content")
        if trace.trained.spec.family.as_published and not stage.is_changed:
            st.caption(t("This code is written for the paper's model. Other models and options differ a little."))
    if stage.parameters:
        st.caption(t("This stage has {count:,} parameters.", count=stage.parameters))
    if stage.name == "output":
        html.answer(checkpoint, trace.probabilities)
    if stage.detail:
        with notices.guarded():
            DETAILS[stage.detail](checkpoint, trace)
    if stage.values.shape[1] > 2 and stage.rows:
        first = widgets.slider(t("From row"), "from:vectors", 1, max(1, len(stage.rows) - _ROWS_OF_VECTORS + 1), 1) - 1
        rows = slice(first, first + _ROWS_OF_VECTORS)
        title = t("The vectors of this stage")
        st.markdown(f"**{title}**")
        plots.show(matrices.activations(stage.values[rows], [core(row) for row in stage.rows[rows]]), title)
