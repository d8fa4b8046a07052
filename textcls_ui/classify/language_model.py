"""Asking a language model which of the user's own classes a text has."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import streamlit as st

from textcls_core import TextClassifier, TextClsError, zero_shot
from textcls_core.checkpoints.header import Checkpoint
from textcls_core.data.corpus import Corpus
from textcls_core.data.label_spelling import spelled_as
from textcls_core.models.backbones.language_model import SUGGESTED, LanguageModel, offered
from textcls_core.models.families.prompted.options import CLASSES, DEFAULT_PROMPT, TEXT
from textcls_core.runs import classroom
from textcls_core.runs.importing import keep_untrained
from textcls_core.runs.summary import RunSummary
from textcls_core.system.messages import Message
from textcls_core.system.progress import ProgressCallback, duration
from textcls_core.zero_shot_classifier.prompting import reading_of
from textcls_ui.parts import html, label_matching, pickers, reading, results
from textcls_ui.shell import demo, navigation, notices, resources, sharing, visitor, widgets
from textcls_ui.shell.progress_bar import working
from textcls_ui.shell.translations import core, m, t

CLASSES_AT_FIRST = "sport\nscience\ncomputers"
_MOST_CHARACTERS = 3000  # of the prompt, and of the examples
_TIMED_TEXTS = 4


@dataclass(frozen=True)
class _Request:
    """All that decides a prompted model's answers."""

    saved: LanguageModel
    classes: tuple[tuple[str, str], ...]  # each a name and its description
    prompt: str
    examples: tuple[tuple[str, str], ...]  # each a text and the name of its class
    corrects: bool
    device: str

    def model(self, on_progress: ProgressCallback) -> TextClassifier:
        return zero_shot(
            dict(self.classes),
            model=self.saved.address,
            prompt=self.prompt,
            examples=self.examples,
            correct_leaning=self.corrects,
            device=self.device,
            report=on_progress,
        )

    def renamed(self, names: Mapping[str, str]) -> "_Request":
        """The language model still reads and answers the same words."""
        classes = tuple(
            (names.get(name, name), words.strip() or name.replace("_", " ")) for name, words in self.classes
        )
        examples = tuple((text, names.get(name, name)) for text, name in self.examples)
        return replace(self, classes=classes, examples=examples)


def pick_model() -> LanguageModel:
    models = {one.name: one for one in offered()}
    titles = {name: Path(name).name for name in models}
    chosen = models[widgets.select(t("Language model"), "asked", titles, label_visibility="collapsed", width=280)]
    if chosen in SUGGESTED:
        st.caption(t("It runs on this machine, and reads only English."), width="content")
    return chosen


def _typed(title: str, name: str, start: str, hint: str, about: str) -> str:
    typed = widgets.text(title, name, start, st.text_area, height="content", placeholder=hint, help=about)
    sharing.add(name, typed)
    return typed


def _examples(typed: str, classes: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
    pairs = [re.split("[:：]", line, maxsplit=1) for line in typed.splitlines() if line.strip()]
    if any(len(pair) < 2 for pair in pairs):
        raise TextClsError(Message("Write each example on one line: its class, a colon, and then its text."))
    return tuple((text.strip(), spelled_as([name.strip()], classes)[0]) for name, text in pairs)


def _request(saved: LanguageModel, classes: Mapping[str, str]) -> _Request:
    about = t("{text} stands for your text, and {classes} for the list of your classes.", text=TEXT, classes=CLASSES)
    prompt = _typed(t("The prompt"), "prompt", DEFAULT_PROMPT, "", about)
    hint = t("class: a text of that class")
    about = t("The model reads these before your text, each as a question that has been answered. It is not trained.")
    examples = _typed(t("Examples, one on each line"), "prompt-examples", "", hint, about)
    about = t("A language model prefers some answers whatever the text. We subtract its scores for an empty text.")
    corrects = not widgets.toggle(t("Do not correct its leaning"), "uncorrected", help=about)
    for typed in (prompt, examples):
        demo.check_text(typed)
        if len(typed) > _MOST_CHARACTERS:
            raise TextClsError(
                Message("The prompt and the examples can have {limit:,} characters each.", limit=_MOST_CHARACTERS)
            )
    return _Request(saved, tuple(classes.items()), prompt, _examples(examples, classes), corrects, resources.device())


def show(saved: LanguageModel, classes: Mapping[str, str], text: str) -> None:
    left, right = st.columns([1, 2.2], gap="medium")
    with left:
        request = _request(saved, classes)
    with right, notices.guarded():
        saved.folder()  # if it is not here, the page offers to download it
        model = resources.cached(request, request.model, resources.TRACES)
        if results.has_text(text):
            _answer(request, model, text)
        if not visitor.in_demo() and widgets.toggle(t("Keep it as a model, to evaluate and compare"), "keeping"):
            _keep(request, model)


def _answer(request: _Request, model: TextClassifier, text: str) -> None:
    answer = resources.cached((request, text), lambda _: model.classify([text])[0]).checked()
    found = resources.cached((request, text, "reading"), lambda _: reading_of(model, text))
    checkpoint = Checkpoint("", Path(), model.header_, model.card_)
    with st.container(border=True):
        notices.warn(answer.warnings)
        reading.show(answer.probabilities, found)
        if widgets.toggle(t("Show which words mattered"), "deleting", help=t("It asks again without each word.")):
            key = (request, text, "heatmap")
            html.heatmap(checkpoint, resources.cached(key, lambda on_progress: model.explain(text, report=on_progress)))


def _seconds_for(model: TextClassifier, corpus: Corpus) -> float:
    """Return roughly how long its test split takes, from a few texts of middling length."""
    by_length = sorted(corpus.test["text"], key=len)
    sample = by_length[len(by_length) // 2 :][:_TIMED_TEXTS]
    started = time.perf_counter()
    model.classify(sample)
    return (time.perf_counter() - started) * len(by_length) / max(1, len(sample))


def _keep(request: _Request, model: TextClassifier) -> None:
    owner = visitor.owner()
    name = label_matching.pick_corpus("asked-corpus", owner)
    corpus = resources.corpus(name) if name else None
    if corpus:
        classroom.check_asking(owner, corpus)
        if (matches := label_matching.ask(corpus, list(dict(request.classes)), f"asked:{name}")) is None:
            return
        seconds = resources.cached((request, corpus.fingerprint, "time"), lambda _: _seconds_for(model, corpus))
        st.caption(
            m(
                "It will read {count:,} test texts, which takes about {time} here. Stay on this page until it ends.",
                count=len(corpus.test),
                time=core(duration(seconds)),
            )
        )
        request = request.renamed({own: label for label, own in matches.items()})
    if st.button(t("Add this model"), f"keep:{name}", type="primary", icon=":material/add:"):
        with working() as on_progress:
            added = RunSummary.of(keep_untrained(request.model(on_progress), corpus, on_progress, owner)).checkpoint
        listed = added and pickers.as_listed(added)
        notices.later(Message("The model was added. You can rename or delete it on the Runs page."), "success")
        navigation.go("Evaluate", (pickers.choices_of(listed) if listed else {}) | {"keeping": []})
