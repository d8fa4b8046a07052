"""What a try looks like, epoch by epoch. The charts are plain Vega-Lite, since they are drawn many times a second."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from textcls_core.course.playground import Example, Frame, Setup
from textcls_core.course.turns import Try
from textcls_core.explain.heatmap import rgba
from textcls_ui.charts import plots
from textcls_ui.charts.palette import COLOURS, GREY
from textcls_ui.parts import html
from textcls_ui.shell.translations import label_namer, t

EPOCHS = 10
_LARGE = {"labelFontSize": 18, "titleFontSize": 18}  # for a projector
_LEAST_TOP = {True: 3.0, False: 0.25}  # of the colour scale, signed or not, so that a guessing network looks pale


def _curves(rows: list[dict[str, Any]], value: dict[str, Any], colours: dict[str, str]) -> dict[str, Any]:
    scale = {"domain": list(colours), "range": list(colours.values())}
    epoch = {
        "field": "epoch",
        "type": "quantitative",
        "title": t("Epoch"),
        "scale": {"domain": [1, EPOCHS], "nice": False},
    }
    legend = {"orient": "top", "title": None, "columns": 8, "offset": 0, "symbolOpacity": 1}
    return {
        "data": {"values": rows},
        "height": 360,
        "config": {"axis": _LARGE | {"tickCount": 5}, "legend": _LARGE},
        "mark": {"type": "line", "strokeWidth": 4, "point": {"size": 70}, "tooltip": True},
        "encoding": {
            "x": epoch,
            "y": {"field": "value", "type": "quantitative"} | value,
            "color": {"field": "line", "type": "nominal", "scale": scale, "legend": legend},
        },
    }


def name_of(number: int) -> str:
    return f"#{number}" if number else t("Example")


def score(name: str, frames: Sequence[Frame]) -> None:
    accuracy, said = "…", t("starting…")
    if frames:
        epoch = frames[-1].epoch
        accuracy, said = f"{epoch.validation_accuracy:.1%}", t("correct after epoch {epoch}", epoch=epoch.epoch)
    st.html(html.part("score", score=accuracy, said=said, name=name))


def _accuracy_axis() -> dict[str, Any]:
    return {"title": t("Validation accuracy"), "axis": {"format": "%"}, "scale": {"domain": [0.4, 1], "clamp": True}}


def _loss_curves(frames: Sequence[Frame], colour: str) -> dict[str, Any]:
    losses = {t("training"): "train_loss", t("validation"): "validation_loss"}
    rows = [
        {"epoch": frame.epoch.epoch, "value": round(getattr(frame.epoch, field), 3), "line": line}
        for line, field in losses.items()
        for frame in frames
    ]
    return _curves(rows, {"title": t("Loss")}, dict(zip(losses, (GREY, colour), strict=True)))


def small_curves(frames: Sequence[Frame], losses: bool) -> dict[str, Any]:
    """One try's accuracy, or its two losses, for a lesson."""
    rows = [{"epoch": one.epoch.epoch, "value": one.epoch.validation_accuracy, "line": ""} for one in frames]
    chart = _loss_curves(frames, COLOURS[0]) if losses else _curves(rows, _accuracy_axis(), {"": COLOURS[0]})
    if not losses:
        chart["encoding"]["color"]["legend"] = None
    return chart | {
        "height": 220 if losses else 190,
        "config": {"axis": {"tickCount": 5}},
    }


def curves(tries: Sequence[tuple[int, Try]], frames: Sequence[Frame]) -> None:
    """The accuracy of every try, by its number; and the losses of the last, whose `frames` these are."""
    left, right = st.columns(2)
    colours = {name_of(number): COLOURS[max(0, number - 1) % len(COLOURS)] for number, _ in tries}
    rows = [
        {"epoch": frame.epoch.epoch, "value": frame.epoch.validation_accuracy, "line": name_of(number)}
        for number, one in tries
        for frame in (frames if one is tries[-1][1] else one.frames)
    ]
    with left:
        plots.show(plots.VegaLite(_curves(rows, _accuracy_axis(), colours)), t("Validation accuracy"))
    with right:
        plots.show(plots.VegaLite(_loss_curves(frames, [*colours.values()][-1])), t("Loss"))


def _fill(example: Example, score: float) -> str:
    return rgba(score, max(_LEAST_TOP[example.signed], *map(abs, example.scores)), example.signed)


def examples(setup: Setup, frame: Frame, most: int | None = None) -> None:
    name = label_namer(setup.job().data)
    st.html(html.part("examples", examples=frame.examples[:most], reach=setup.reach, name=name, fill=_fill))
    said = [t("Each text has its true label, and the probability that the network gives to it.")]
    if frame.examples[0].signed:
        said.append(t("Orange words push towards “positive”, blue ones towards “negative”."))
    else:
        said.append(t("The shading is the attention."))
    if setup.reach is None:
        said.append(t("The bracket shows that this network can see the whole text at once."))
    else:
        said.append(t("The bracket shows how many words the convolutions see together: {reach}.", reach=setup.reach))
    st.caption(" ".join(said))
