"""Views in which a small model is trained. The same choices give the same model, so each is trained only once."""

import time
from pathlib import Path

import streamlit as st
from pydantic import ValidationError

from textcls_core import TextClassifier, TextClsError
from textcls_core.checkpoints.header import Checkpoint
from textcls_core.course.playground import NETWORKS, TASKS, Setup
from textcls_core.data.catalogue import CATALOGUE
from textcls_core.data.checks import Checks
from textcls_core.data.corpus import Corpus
from textcls_core.evaluation import mistakes
from textcls_core.explain.stages import Trace
from textcls_core.job import Job
from textcls_ui.inside import heads as head_pictures
from textcls_ui.lessons.asked import Asked, Facts
from textcls_ui.lessons.views_of_texts import picture_with_facts
from textcls_ui.parts import html
from textcls_ui.playground import board, knobs, pictures
from textcls_ui.shell import choices, resources
from textcls_ui.shell.translations import label_namer, language, m, t

_AS_ON_THE_PLAYGROUND = {"toy": "task", "network": "model", "start": "seed", "script": "language"}
_SECONDS_PER_POLL = 0.15
_LESSONS = "lessons"  # as the watcher of a try, which never leaves it


def play(asked: Asked) -> Facts:
    """It takes the Playground's choices. With `show=loss`, it draws the losses in place of the accuracy."""
    values = {_AS_ON_THE_PLAYGROUND.get(name, name): asked.get(name) for name in asked.view.choices}
    try:
        setup = Setup.model_validate({"language": language()} | values)
    except ValidationError as error:
        raise asked.wrong(str(error.errors()[0]["loc"][0])) from None
    if setup.task not in TASKS or setup.model not in NETWORKS:
        raise asked.wrong("toy, network")
    turns, place = board.turns(), st.empty()
    one = turns.join(setup, _LESSONS)
    while not one.ended:
        place.info(pictures.waiting(turns.ahead_of(one)), icon=":material/hourglass_top:")
        time.sleep(_SECONDS_PER_POLL)
    place.empty()
    if one.error:
        raise TextClsError(one.error)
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
    rows, name = corpus.split(asked.get("split", "train")).head(4), label_namer(corpus.name)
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
    """Its accuracy on new test texts. With `show=seen`, also on those that it saw in training."""
    test = _trained(asked, "svm").test_
    assert test is not None
    table = mistakes.by_seen(test.rows).set_index("slice")
    names = {
        "new": t("Accuracy on new texts"),
        "seen": t("On texts seen in training"),
        "all": t("On all the test texts"),
    }
    table = table.loc[[one for one in (names if asked.get("show") == "seen" else ["new"]) if one in table.index]]
    facts = {str(one): f"{accuracy:.1%}" for one, accuracy in table["accuracy"].items()}
    with st.container(horizontal=True):
        for one, accuracy in facts.items():
            st.metric(names[one], accuracy)
    return facts


def _small_transformer(asked: Asked) -> tuple[Checkpoint, TextClassifier, str]:
    """With the first validation text of its toy task."""
    model, text = _trained(asked, "transformer"), _toy(asked).validation["text"][0]
    return Checkpoint(asked["task"], Path("lesson", asked["task"]), model.header_, model.card_), model, text


def evidence(asked: Asked) -> Facts:
    checkpoint, model, text = _small_transformer(asked)
    return picture_with_facts(checkpoint, model.trained_, text)


def heads(asked: Asked) -> Facts:
    checkpoint, model, text = _small_transformer(asked)
    html.quote(text)
    head_pictures.show(checkpoint, Trace(model.trained_, text, head_pictures.switched_off(checkpoint, model.trained_)))
    return {"layers": str(model.header_.options["layers"]), "heads": str(model.header_.options["heads"])}
