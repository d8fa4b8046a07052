"""Choosing a task, its models and a corpus, and what each is called."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import streamlit as st

from textcls_core import TextClsError
from textcls_core.checkpoints import listing, stamps
from textcls_core.checkpoints.header import Checkpoint
from textcls_core.checkpoints.tasks import tasks
from textcls_core.data.catalogue import CATALOGUE
from textcls_core.data.corpus import Corpus, is_available
from textcls_core.data.library import Library
from textcls_core.system.messages import Message
from textcls_core.text.language import language_of
from textcls_ui.parts import names
from textcls_ui.shell import choices, notices, resources, visitor, widgets
from textcls_ui.shell.translations import core, language, m, t

_MODEL_ORDER = ("cahan-taught", "cahan-sum", "han", "cgga", "wca-dcnn", "gcn-attention")
REVIEWS = {"zh": "zh-reviews", "en": "en-reviews"}
PRESET_TITLES = {"quick": Message("quick"), "full": Message("full"), "paper": Message("paper"), "tiny": Message("tiny")}


def short_name(checkpoint: Checkpoint) -> str:
    return checkpoint.name.rsplit("/", 1)[1]


def task_of(checkpoint: Checkpoint) -> str:
    return checkpoint.name.rsplit("/", 1)[0]


def _task_title(checkpoint: Checkpoint) -> str:
    task = task_of(checkpoint)
    corpus = checkpoint.card.corpus
    if corpus in (task, None):
        return names.corpus(task)
    remark = t("another corpus that was named {name}", name=corpus)
    return f"{task} · {remark}"


def model_title(checkpoint: Checkpoint) -> str:
    """A run is told apart by its number, and by its title or what was changed."""
    header = checkpoint.header
    title = names.model(checkpoint.header.model)
    if checkpoint.card.teacher:
        title = t("{model} (distilled)", model=title)
    parts = [title]
    _, is_of_run, number = short_name(checkpoint).rpartition("-run")
    if is_of_run:
        changes = names.settings(checkpoint.changes | ({"seed": header.seed} if header.seed else {}))
        parts = [
            f"#{number} {title}",
            checkpoint.title or changes or core(PRESET_TITLES.get(header.preset, header.preset)),
        ]
    if header.is_from_hub:
        parts = [f"#{number} {checkpoint.title or title}"]
    if checkpoint.unfinished:
        parts.append(core(checkpoint.unfinished))
    if checkpoint.transductive:
        parts.append(t("transductive"))
    return " · ".join(parts)


def _withheld_from_visitors() -> set[Path]:
    """These are the folders of the teacher's models that would give away an open assignment's hidden texts."""
    if not (of_the_teacher := listing.of_runs("")):
        return set()
    from textcls_core.course.assignments import gives_away_hidden_texts

    return {one.folder for one in of_the_teacher if gives_away_hidden_texts(one)}


def all_models() -> list[Checkpoint]:
    """All that this visitor can use, each named TASK/MODEL."""
    owner = visitor.owner()
    found = listing.shipped() if visitor.in_demo() else listing.checkpoints(owner)
    withheld = _withheld_from_visitors() if owner and not visitor.in_demo() else set()
    by_task = tasks([one for one in found if one.folder not in withheld], owner)
    return [replace(one, name=f"{task}/{short_name(one)}") for task, models in by_task.items() for one in models]


def fingerprint() -> object:
    """It changes whenever the pickers might offer or choose something else. It opens no file."""
    return _usual_tasks(), None if visitor.in_demo() else stamps.of_runs()


def as_listed(checkpoint: Checkpoint) -> Checkpoint | None:
    """A run's checkpoint as the pickers name it. None if they do not offer it to this visitor."""
    return next((one for one in all_models() if one.folder == checkpoint.folder), None)


def choices_of(*checkpoints: Checkpoint) -> dict[str, list[str]]:
    """What makes every picker show these."""
    return {"task": [task_of(checkpoints[0])], "model": [short_name(one) for one in checkpoints]}


def reviews_in(text_language: str | None) -> str:
    """This is the task of the reviews in that language, or else in the interface's."""
    return REVIEWS.get(text_language or "", REVIEWS[language()])


def _usual_tasks() -> list[str]:
    """A link's task; then the reviews, first those in the language of the user's text, or else of the interface."""
    first = reviews_in(language_of(choices.first("text")))
    return list(dict.fromkeys([*choices.get("auto"), first, *REVIEWS.values()]))


def _pick(label: str, titles: dict[str, str], default: str, **settings: Any) -> str:
    """The URL marks a task that the user did not choose, so that a reload does not turn it into their choice."""
    if not choices.get("task"):
        choices.mark_shown("auto", [default])
    return widgets.select(label, "task", titles, default, **settings)


def pick_task(keep: Callable[[Checkpoint], object] = bool, **settings: Any) -> dict[str, Checkpoint]:
    """The chosen task's checkpoints, by their short names."""
    found = [one for one in all_models() if keep(one)]
    if not found:
        raise TextClsError(Message("There is no trained model yet. Train one on the Train page."))
    titles = {task_of(one): _task_title(one) for one in found}
    own = [task for task in titles if task not in CATALOGUE]
    own_first = {task: titles[task] for task in (*own, *CATALOGUE) if task in titles}
    here = {one.name for one in found}
    wanted = [*choices.get("model"), *choices.get("against")]
    usual = [task for task in _usual_tasks() if task in titles]
    fitting = [task for task in usual if all(f"{task}/{model}" in here for model in wanted)]
    task = _pick(t("Task"), own_first, [*fitting, *usual, *own_first][0], **settings)
    models = {short_name(one): one for one in found if task_of(one) == task}
    for name in set(wanted) - set(models):
        having = {task_of(one): titles[task_of(one)] for one in found if short_name(one) == name}
        notices.know_where(name, names.model(name), having)
    shipped = [name for name in models if models[name].is_shipped]
    order = [*_MODEL_ORDER, *shipped, *reversed(models)]  # then runs, the newest first
    return {name: models[name] for name in order if name in models}


def model_titles(models: dict[str, Checkpoint]) -> dict[str, str]:
    return {name: model_title(one) for name, one in models.items()}


def pick_models(most: int, width: int | Literal["stretch"] = "stretch") -> list[Checkpoint]:
    """Two boxes, which take their direction from the container that they are in."""
    looks: dict[str, Any] = {"label_visibility": "collapsed", "width": width}
    models = pick_task(**looks)
    titles = model_titles(models)
    first = next(iter(models))
    if most == 1:
        return [models[widgets.select(t("Model"), "model", titles, first, **looks)]]
    return [models[name] for name in widgets.multiselect(t("Models"), "model", titles, [first], most, **looks)]


def pick_corpus(**settings: Any) -> str:
    """The user's own come first."""
    own = [saved.name for saved in Library(visitor.owner()).saved()]
    titles = {name: names.corpus(name) for name in (*own, *CATALOGUE)}
    return _pick(t("Corpus"), titles, next(task for task in _usual_tasks() if task in titles), **settings)


def corpus_if_here(name: str | None) -> Corpus | None:
    """A corpus that is not on this machine is offered for download, and never fetched unasked."""
    if name and is_available(name, visitor.owner()):
        return resources.corpus(name)
    if name not in CATALOGUE:
        st.info(t("The texts are not on this machine."))
        return None
    entry = CATALOGUE[name]
    st.info(
        m("The texts are not on this machine. Credit: {credit}. {terms}", credit=entry.credit, terms=core(entry.terms))
    )
    if visitor.is_local() and st.button(m("Download {name}", name=names.corpus(name)), icon=":material/download:"):
        resources.corpus(name)
        st.rerun()
    return None


def corpus_of(checkpoint: Checkpoint) -> Corpus | None:
    """The one that it was trained on. None, with a word on the page, if that is not here."""
    if checkpoint.card.corpus not in (task_of(checkpoint), None):
        st.info(t("The corpus of this name is not the one that the model was tested on."))
        return None
    return corpus_if_here(checkpoint.card.corpus)
