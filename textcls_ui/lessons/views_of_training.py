"""Views in which a small model is trained. The same choices give the same model, so each is trained only once."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

import altair as alt
import pandas as pd
import streamlit as st
from pydantic import ValidationError

from textcls_core import TextClassifier, TextClsError
from textcls_core.checkpoints.header import Checkpoint
from textcls_core.course.playground import NETWORKS, TASKS, Setup
from textcls_core.course.turns import Try
from textcls_core.data.catalogue import CATALOGUE
from textcls_core.data.checks import Checks
from textcls_core.data.corpus import Corpus
from textcls_core.evaluation import mistakes
from textcls_core.explain.stages import Trace
from textcls_core.explain.timeline import Snapshot
from textcls_core.job import Job
from textcls_ui.charts import plots
from textcls_ui.charts.palette import VIOLET
from textcls_ui.inside import heads as head_pictures
from textcls_ui.lessons.asked import Asked, Facts
from textcls_ui.lessons.views_of_texts import picture_with_facts
from textcls_ui.parts import html
from textcls_ui.playground import board, knobs, pictures
from textcls_ui.shell import choices, resources
from textcls_ui.shell.translations import label_namer, language, m, t

_AS_ON_THE_PLAYGROUND = {"toy": "task", "network": "model", "start": "seed", "script": "language"}
_SECONDS_PER_POLL = 0.15
_SEEDS = range(2, 11)  # how many a view may ask for
_MOST_ROWS = 4
_LESSONS = "lessons"  # as the watcher of a try, which never leaves it


def _setup(asked: Asked, row: int = 0) -> Setup:
    """A choice that is given several times has a value for each row."""
    values = {
        _AS_ON_THE_PLAYGROUND.get(name, name): given[min(row, len(given) - 1)]
        for name, given in asked.view.choices.items()
    }
    try:
        setup = Setup.model_validate({"language": language()} | values)
    except ValidationError as error:
        raise asked.wrong(str(error.errors()[0]["loc"][0])) from None
    if setup.task not in TASKS or setup.model not in NETWORKS:
        raise asked.wrong("toy, network")
    return setup


def _finished(setup: Setup, show_waiting: Callable[[int], object]) -> Try:
    """`show_waiting` is given the number of tries that are ahead in the queue."""
    turns = board.turns()
    one = turns.join(setup, _LESSONS)
    while not one.ended:
        show_waiting(turns.ahead_of(one))
        time.sleep(_SECONDS_PER_POLL)
    if one.error:
        raise TextClsError(one.error)
    return one


def play(asked: Asked) -> Facts:
    """It takes the Playground's choices. With `show=loss`, it draws the losses in place of the accuracy."""
    setup = _setup(asked)
    place = st.empty()
    one = _finished(setup, lambda ahead: place.info(pictures.waiting(ahead), icon=":material/hourglass_top:"))
    place.empty()
    shows_loss = asked.get("show") == "loss"
    key = f"{choices.numbered('try')} {choices.first('lesson')} {shows_loss} {setup.model_dump_json()}"
    pictures.watch(key, knobs.described(setup), one, charts=["loss" if shows_loss else "accuracy"])
    last = one.timeline.snapshots[-1]
    facts = {"train_loss": f"{last.train_loss:.2f}", "validation_loss": f"{last.validation_loss:.2f}"}
    if shows_loss:
        st.caption(
            t("At the end, the training loss is {train_loss} and the validation loss {validation_loss}.", **facts)
        )
    return facts | {"accuracy": f"{last.accuracy:.1%}"}


def _last_snapshots(setups: Sequence[Setup], count: int) -> list[list[Snapshot]]:
    """Train each setup with `count` seeds, under a progress bar."""
    place = st.empty()
    total = len(setups) * count
    snapshots: list[Snapshot] = []

    def show_waiting(ahead: int) -> None:
        doing = t("Training network {number} of {count}…", number=len(snapshots) + 1, count=total)
        place.progress(len(snapshots) / total, pictures.waiting(ahead) if ahead else doing)

    for setup in setups:
        for seed in range(count):
            one = _finished(setup.model_copy(update={"seed": seed}), show_waiting)
            snapshots.append(one.timeline.snapshots[-1])
    place.empty()
    return [snapshots[first : first + count] for first in range(0, total, count)]


def _share_in_dispute(snapshots: Sequence[Snapshot]) -> float:
    by_text = zip(*(snapshot.answers for snapshot in snapshots), strict=True)
    return fmean(any(answer != answers[0] for answer in answers) for answers in by_text)


def _seed_chart(table: pd.DataFrame, title: str) -> alt.Chart:
    """Each seed has its own height within a row, so that ties can be seen."""
    chart = alt.Chart(table, height={"step": 70, "for": "position"})
    return chart.mark_circle(color=VIOLET, size=170, opacity=0.85).encode(
        alt.X("value:Q", title=title, scale=plots.fitted(table[["value"]]), axis=plots.PERCENT),
        alt.Y("name:N", title=None, sort=None, axis=alt.Axis(labelLimit=330)),
        alt.YOffset("seed:O"),
        tooltip=[alt.Tooltip("seed", title=t("Seed")), alt.Tooltip("value", title=title, format=".1%")],
    )


def seeds(asked: Asked) -> Facts:
    """It takes the choices of `play`, and draws a dot for each seed. The facts of the second row end in 2."""
    if asked.get("seeds", "5") not in map(str, _SEEDS):
        raise asked.wrong("seeds")
    rows = min(_MOST_ROWS, max(map(len, asked.view.choices.values()), default=1))
    setups = [_setup(asked, row).model_copy(update={"seed": 0}) for row in range(rows)]
    facts: Facts = {}
    dots = []
    captions = []
    for row, snapshots in enumerate(_last_snapshots(setups, int(asked.get("seeds", "5")))):
        name = knobs.described(setups[row])
        scores = [snapshot.accuracy for snapshot in snapshots]
        dots += [(name, seed, score) for seed, score in enumerate(scores)]
        shares = {
            "low": min(scores),
            "high": max(scores),
            "mean": fmean(scores),
            "changed": _share_in_dispute(snapshots),
        }
        shown = {fact: f"{share:.1%}" for fact, share in shares.items()}
        facts |= {f"{fact}{row + 1 if row else ''}": value for fact, value in shown.items()}
        captions.append(
            t(
                "{name}: from {low} to {high}, with a mean of {mean}. The seeds disagree on {changed} of the texts.",
                name=name,
                **shown,
            )
        )
    title = t("Validation accuracy")
    plots.show(_seed_chart(pd.DataFrame(dots, columns=["name", "seed", "value"]), title), title)
    st.caption("  \n".join(captions))
    return facts


def _toy(asked: Asked) -> Corpus:
    if asked["task"] not in CATALOGUE or not CATALOGUE[asked["task"]].generated:
        raise asked.wrong("task")
    return resources.corpus(asked["task"])


def _trained(asked: Asked, model: str) -> TextClassifier:
    job = Job(model=model, data=_toy(asked).name, preset="quick" if model == "svm" else "tiny", device="cpu")
    return resources.cached(
        ("lesson model", job.data, model), lambda on_progress: job.run(on_progress=on_progress), resources.MODELS
    )


def texts(asked: Asked) -> Facts:
    """Four texts of a toy task. `last` is the last word of the first."""
    corpus = _toy(asked)
    rows = corpus.split(asked.get("split", "train")).head(4)
    name = label_namer(corpus.name)
    for text, label in zip(rows["text"], rows["label"], strict=True):
        st.markdown(m("{label}: {text}", label=name(label), text=text))
    return dict(zip(("last", "other_last"), rows["text"].str.split().str[-1], strict=False))


def repeats(asked: Asked) -> Facts:
    corpus = _toy(asked)
    facts = {"test": f"{len(corpus.test):,}", "seen": f"{corpus.repeats('test', 'train').sum():,}"}
    with st.container(horizontal=True):
        st.metric(t("Test texts"), facts["test"])
        st.metric(t("Of those, also training texts"), facts["seen"])
    for text in Checks(corpus).shared["text"].head(2):
        html.quote(text)
    return facts


def svm(asked: Asked) -> Facts:
    """Its accuracy on new test texts. `show=seen` adds those that it saw in training, and `show=intervals` a chart."""
    test = _trained(asked, "svm").test_
    assert test is not None
    table = mistakes.by_seen(test.rows).set_index("slice")
    names = {
        "new": t("Accuracy on new texts"),
        "seen": t("On texts seen in training"),
        "all": t("On all the test texts"),
    }
    wanted = {"seen": ["new", "seen", "all"], "intervals": ["new", "all"]}.get(asked.get("show"), ["new"])
    table = table.loc[[one for one in wanted if one in table.index]]
    facts = {str(one): f"{accuracy:.1%}" for one, accuracy in table["accuracy"].items()}
    with st.container(horizontal=True):
        for one, accuracy in facts.items():
            st.metric(names[one], accuracy)
    if asked.get("show") == "intervals":
        spans = table.assign(name=table.index.map(names), value=table["accuracy"])
        plots.show(plots.intervals(spans, t("Accuracy")), t("Accuracy"))
        facts |= {end: f"{table[end]['all']:.1%}" for end in ("low", "high")}
        st.caption(t("On all the test texts, the 95% interval runs from {low} to {high}.", **facts))
    return facts


def _small_transformer(asked: Asked) -> tuple[Checkpoint, TextClassifier, str]:
    """With the first validation text of its toy task."""
    model = _trained(asked, "transformer")
    text = _toy(asked).validation["text"][0]
    name = f"{asked['task']}/transformer"
    return Checkpoint(name, Path("lesson", name), model.header_, model.card_), model, text


def evidence(asked: Asked) -> Facts:
    checkpoint, model, text = _small_transformer(asked)
    return picture_with_facts(checkpoint, model.trained_, text)


def heads(asked: Asked) -> Facts:
    checkpoint, model, text = _small_transformer(asked)
    html.quote(text)
    head_pictures.show(checkpoint, Trace(model.trained_, text, head_pictures.switched_off(checkpoint, model.trained_)))
    return {"layers": str(model.header_.options["layers"]), "heads": str(model.header_.options["heads"])}
