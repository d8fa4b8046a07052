"""The one object that the app, the command line and users hold."""

import os
import platform
import time
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from numbers import Integral
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import torch
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from textcls_core import __version__
from textcls_core.checkpoints import files
from textcls_core.checkpoints.header import PREDICTIONS, Card, Checkpoint, Header, Summary
from textcls_core.checkpoints.listing import find
from textcls_core.checkpoints.loading import read_model
from textcls_core.data.corpus import Corpus, is_available, named_corpus
from textcls_core.data.label_spelling import spelled_as
from textcls_core.data.multi_label import each_of, pack
from textcls_core.evaluation.behaviour.cases import CheckResult
from textcls_core.evaluation.behaviour.checking import check
from textcls_core.evaluation.behaviour.suites import read_suite
from textcls_core.evaluation.evaluation import Evaluation, check_labels_match
from textcls_core.evaluation.similar import TrainingTexts
from textcls_core.explain.explanation import Explanation
from textcls_core.explain.faithfulness import Faithfulness, faithfulness
from textcls_core.explain.flipping import Flip, find_flip
from textcls_core.explain.instance import Instance
from textcls_core.explain.methods import explain, methods_for
from textcls_core.models.answers import Answer, classify
from textcls_core.models.backbones.download import fetch
from textcls_core.models.base.option_groups import RETIRED
from textcls_core.models.registry import model_spec
from textcls_core.models.trained import TrainedModel
from textcls_core.system.devices import resolve_device
from textcls_core.system.errors import TextClsError, TextClsNote, TextClsWarning
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress, ProgressCallback, silent
from textcls_core.text.language import LANGUAGE_NAMES, Language, detect_language
from textcls_core.training.cost import estimate_seconds
from textcls_core.training.examples import as_labels, as_texts, select
from textcls_core.training.seen import SeenTexts
from textcls_core.training.teacher import Teacher
from textcls_core.training.trainer import Trainer
from textcls_core.training.watcher import Watcher
from textcls_core.upgrading.seen_texts import suspicion
from textcls_core.upgrading.stopped_training import upgrade_by_signature

TextsAndLabels = tuple[Iterable[Any], Iterable[Any]]
_TEXTS_AT_ONCE = 5000
_OPTION = "options__"


class NotTrained(TextClsError, NotFittedError):
    pass


class TextClassifier(ClassifierMixin, BaseEstimator):
    """A text classifier that you can train, use and explain. It is a scikit-learn estimator over raw texts.

    Args:
        model: A name from `textcls models`.
        preset: A set of values for the options: tiny, quick, full or paper.
        options: Values that replace single ones of the preset.
        seed: On one CPU with the same number of threads, the same seed gives the same model. On a GPU it may not.
        device: auto, cuda, mps or cpu.
        language: zh, en or mixed. It is detected if you leave it out.

    >>> texts = ["a good film", "a bad film", "good acting", "bad acting"] * 5
    >>> model = TextClassifier("svm").fit(texts, ["yes", "no"] * 10)
    >>> model.predict(["so good"]).tolist()
    ['yes']
    """

    retired_options: Mapping[str, Any] = {}  # those of the stored job that it trains; a user cannot set them
    _guesses = False  # whether `predict` guesses for a text that it cannot read, where otherwise it raises
    _validation_texts: Sequence[str] = ()  # of the last `fit`. They are never saved
    _training_texts: TrainingTexts | None = None  # once `similar` has read them

    def __init__(
        self,
        model: str = "cgga",
        preset: str = "full",
        options: Mapping[str, Any] | None = None,
        seed: int = 0,
        device: str = "auto",
        language: Language | None = None,
    ) -> None:
        self.model = model
        self.preset = preset
        self.options = options
        self.seed = seed
        self.device = device
        self.language = language

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags

    def __sklearn_clone__(self) -> Self:
        """Searches and cross-validation train clones. There one blank text must not cost the score of a whole fold."""
        clone = super().__sklearn_clone__()
        clone._guesses = True
        return clone

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        options = {_OPTION + name: value for name, value in (self.options or {}).items()} if deep else {}
        return super().get_params(deep) | options

    def set_params(self, **params: Any) -> Self:
        """`options__c=1` sets one option and keeps the others, so that a grid can vary it."""
        super().set_params(**{name: value for name, value in params.items() if not name.startswith(_OPTION)})
        if changes := {name.removeprefix(_OPTION): value for name, value in params.items() if name.startswith(_OPTION)}:
            self.options = {**(self.options or {}), **changes}
        return self

    def check_settings(self) -> None:
        """Refuse a wrong model, option, seed, device or language, without training."""
        model_spec(self.model).resolve(self.preset, self.options, self.retired_options)
        resolve_device(self.device)
        if self.language not in (None, *LANGUAGE_NAMES):
            raise TextClsError(
                Message(
                    "There is no language {language!r}. Choose from: {names}.",
                    language=self.language,
                    names=", ".join(LANGUAGE_NAMES),
                )
            )
        if not isinstance(self.seed, Integral) or not 0 <= self.seed < 2**32:
            raise TextClsError(
                Message("The seed is {seed!r}. Give a whole number from 0 to {most}.", seed=self.seed, most=2**32 - 1)
            )

    def _trainer(
        self,
        texts: Iterable[Any],
        labels: Iterable[Any],
        validation: TextsAndLabels | None,
        on_progress: ProgressCallback,
        download: bool = False,
    ) -> Trainer:
        self.check_settings()
        spec = model_spec(self.model)
        options = spec.resolve(self.preset, self.options, self.retired_options)
        on_progress(Progress(Message("Choosing the training texts")))
        selection = select(texts, labels, validation, options)
        language = self.language or detect_language(selection.train.texts)
        if backbone := options.backbone_for(language):
            options = options.on_backbone(fetch(backbone, on_progress) if download else backbone.pinned())
        return Trainer(spec, options, selection, language, on_progress)

    def fit(
        self,
        X: Iterable[Any],
        y: Iterable[Any],
        validation: TextsAndLabels | None = None,
        *,
        teacher: "TextClassifier | str | os.PathLike[str] | None" = None,
        unlabelled: Iterable[Any] = (),
        report: ProgressCallback = silent,
        resume: Path | None = None,
        watcher: Watcher | None = None,
    ) -> Self:
        """Train the model, and return it. Its backbone, if it has one, is downloaded when it is not on this machine.

        Args:
            X: The texts.
            y: A label for each text. If each is a list of labels, the model is multi-label.
            validation: Texts and labels that choose the epoch and calibrate. By default, a tenth of `X` is held out.
            teacher: A trained model or a checkpoint, whose answers this model also learns. That is distillation.
            unlabelled: More texts for the teacher to answer. Without a teacher, only a transductive graph reads them.
            report: A function that is called with the progress.
            resume: A file that keeps the state of training. If it exists, training goes on from it.
            watcher: It is shown the model after each step. The app takes its snapshots with one.

        >>> texts = ["a good film", "a bad film", "good acting", "bad acting"] * 5
        >>> TextClassifier("svm").fit(texts, ["yes", "no"] * 10).classes_.tolist()
        ['no', 'yes']
        """
        started = time.monotonic()
        device = resolve_device(self.device)
        trainer = self._trainer(X, y, validation, report, download=True)
        unlabelled = as_texts(unlabelled)
        if teacher is not None:
            teacher = teacher if isinstance(teacher, TextClassifier) else _load_teacher(teacher, self.device, report)
            trainer = trainer.under(Teacher(teacher._trained), unlabelled)
        if watcher:
            trainer = replace(trainer, watcher=watcher)
        if resume:
            upgrade_by_signature(trainer, resume, int(self.seed))
        result = trainer.run(int(self.seed), device, unlabelled, resume)
        trained = result.trained
        options = trained.options.model_dump()
        backbone = trained.options.backbone_for(trained.language)
        header = Header(
            model=self.model,
            preset=self.preset,
            options=options,
            seed=int(self.seed),
            margin_temperature=trained.margin_temperature,
            dictionary=list(trained.featuriser.dictionary),
            changes={name: options[name] for name in self.options or {}},
            **{name: getattr(trained, name) for name in ("language", "labels", "temperature", "thresholds", "history")},
        )
        card = Card(
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            device=device.type,
            backbone=backbone.credit() if backbone else "",
            teacher="" if teacher is None else teacher._described(),
            versions={"textcls": __version__, "torch": str(torch.__version__), "python": platform.python_version()},
            parameters=trained.network.count_parameters(),
            train_texts=len(trainer.selection.train.texts),
            unlabelled_texts=len(trainer.selection.unlabelled),
            seconds=round(time.monotonic() - started + result.earlier_seconds, 1),
            stopped=result.stopped,
            validation=Summary(**result.validation.summary()),
        )
        seen = SeenTexts.of(trainer.selection.train.texts + trainer.selection.validation.texts)
        self.validation_answers_ = result.answers
        self._validation_texts = trainer.selection.validation.texts
        return self.holding(trained, header, card, None, seen)

    def _described(self) -> str:
        """As a student's card names its teacher."""
        card = self.card_
        name = f"{card.corpus}/{self.model}" if card.corpus else self.model
        return "; ".join(part for part in (name, card.backbone, card.credit) if part)

    def holding(
        self,
        trained: TrainedModel,
        header: Header,
        card: Card,
        test: Evaluation | None = None,
        seen: SeenTexts | None = None,
    ) -> Self:
        """Become this trained model."""
        self.trained_ = trained
        self.header_ = header
        self.card_ = card
        self.test_ = test
        self.seen_ = seen
        self._training_texts = None
        kinds = {type(label) for label in trained.labels}
        classes = sorted(trained.labels, key=lambda label: (isinstance(label, str), label))  # as scikit-learn assumes
        self.classes_ = np.array(classes, dtype=object if len(kinds) > 1 or str in kinds else None)
        return self

    @property
    def is_trained(self) -> bool:
        return hasattr(self, "trained_")

    @property
    def _trained(self) -> TrainedModel:
        if not self.is_trained:
            raise NotTrained("This model is not trained yet. Call fit, or load a checkpoint.")
        return self.trained_

    def count_parameters(
        self,
        texts: Iterable[Any],
        labels: Iterable[Any],
        validation: TextsAndLabels | None = None,
        on_progress: ProgressCallback = silent,
        unlabelled: Iterable[Any] = (),
    ) -> int:
        """How many numbers `fit` would learn from these texts, and a teacher's `unlabelled`, without training."""
        return self._trainer(texts, labels, validation, on_progress).with_unlabelled(unlabelled).count_parameters()

    def estimate_seconds(
        self, texts: Iterable[Any], labels: Iterable[Any], validation: TextsAndLabels | None = None
    ) -> float:
        """Roughly how long `fit` would take here, from timing a few steps."""
        return estimate_seconds(self._trainer(texts, labels, validation, silent), resolve_device(self.device))

    def classify(self, texts: Iterable[Any], *, report: ProgressCallback = silent) -> list[Answer]:
        """Return an answer for each of the `texts`, with its `label`, `probabilities` and `warnings`.

        A text that cannot be classified gets a `reason`, not an error.

        >>> model = load("en-reviews/svm")
        >>> [answer.label for answer in model.classify(["A wonderful film.", ""])]
        ['positive', None]
        """
        trained = self._trained
        strings = as_texts(texts)
        parts = (strings[first : first + _TEXTS_AT_ONCE] for first in range(0, len(strings), _TEXTS_AT_ONCE))
        return [one for part in parts for one in classify(trained, part, report)]

    def _probabilities(self, texts: Iterable[Any], guess: bool) -> np.ndarray:
        answers = self.classify(texts)
        probabilities = np.full((len(answers), len(self.classes_)), 1 / len(self.classes_))
        classes = self.classes_.tolist()
        unread = []
        unfamiliar = []
        for index, one in enumerate(answers):
            if one.reason and guess:
                unread.append((index, Message("its label is a guess, since {reason}.", reason=one.reason)))
                continue
            by_label = one.checked(Message("Text {index}", index=index)).probabilities
            probabilities[index] = [by_label[label] for label in classes]
            if one.unfamiliar:
                unfamiliar.append((index, one.warnings[-1]))
        _warn_of_first(unread)
        _warn_of_first(unfamiliar)
        return probabilities

    def predict_proba(self, X: Iterable[Any]) -> np.ndarray:
        """Return a row of probabilities for each text in `X`, in the order of `classes_`, which is sorted.

        A text that cannot be read, such as an empty one, gets even probabilities and a warning.

        >>> load("en-reviews/svm").predict_proba(["A wonderful film."]).shape
        (1, 2)
        """
        return self._probabilities(X, guess=True)

    def predict(self, X: Iterable[Any]) -> Any:
        """Return an array with a label for each text in `X`. A multi-label model returns a list of lists.

        A text that cannot be read, such as an empty one, is an error.

        >>> load("en-reviews/svm").predict(["A wonderful film."]).tolist()
        ['positive']
        """
        return self._decided(self._probabilities(X, self._guesses))

    def _decided(self, probabilities: np.ndarray) -> Any:
        trained = self._trained
        if trained.thresholds:
            thresholds = [trained.thresholds[trained.labels.index(label)] for label in self.classes_.tolist()]
            return [self.classes_[reached].tolist() for reached in probabilities >= thresholds]
        return self.classes_[probabilities.argmax(axis=1)]

    def score(self, X: Iterable[Any], y: Iterable[Any], sample_weight: Any = None) -> float:
        """Return the share of the texts `X` whose labels `y` are all predicted, each counted by its `sample_weight`.

        A text that cannot be read gets a guess, with a warning.

        >>> load("en-reviews/svm").score(["A wonderful film.", "An awful film."], ["positive", "positive"])
        0.5
        """
        predicted = self._decided(self._probabilities(X, guess=True))
        known = self._trained.labels
        true = as_labels(y, len(predicted))
        check_labels_match(self._trained, true)
        if self._trained.thresholds:
            right = [
                pack(some) == pack(spelled_as(each_of(label), known))
                for some, label in zip(predicted, true, strict=True)
            ]
        else:
            right = [str(one) == label for one, label in zip(predicted, spelled_as(true, known), strict=True)]
        return float(np.average(right, weights=sample_weight))

    @property
    def methods(self) -> list[str]:
        """The methods that `explain` offers for this model, its default first."""
        if not self.is_trained:
            return methods_for(model_spec(self.model))
        return methods_for(self.trained_.spec, bool(self.trained_.thresholds))

    def explain(
        self,
        text: str,
        method: str | None = None,
        label: Any = None,
        *,
        words: bool = False,
        report: ProgressCallback = silent,
    ) -> Explanation:
        """Return an explanation, which has a score for each of the text's `tokens`.

        Args:
            text: One text.
            method: One of `methods`. By default, the first.
            label: The label to explain. By default, the predicted one.
            words: Treat a character model's text as whole words.
            report: A function that is called with the progress.

        >>> tokens = load("en-reviews/svm").explain("The film is wonderful", "occlusion").tokens
        >>> max(tokens, key=lambda token: token.score).text
        'wonderful'
        """
        return explain(self._trained, as_texts([text])[0], method, label, words, report)

    def faithfulness(
        self, text: str, methods: Sequence[str] | None = None, *, words: bool = False, report: ProgressCallback = silent
    ) -> Faithfulness:
        """Test explanations by deleting the words that each ranks first, and return how far the answer moves.

        Args:
            text: One text.
            methods: The methods to test. By default, all of them.
            words: Treat a character model's text as whole words.
            report: A function that is called with the progress.

        >>> found = load("en-reviews/svm").faithfulness("The film is wonderful", ["occlusion"])
        >>> bool(found.comprehensiveness("occlusion") > 0)
        True
        """
        return faithfulness(Instance(self._trained, text, words), methods or self.methods, report)

    def flip(self, text: str, *, words: bool = False, report: ProgressCallback = silent) -> Flip | None:
        """Return a few deletions from the `text` that change its label, or None. `words` is as in `explain`.

        >>> load("en-reviews/svm").flip("Wonderful, excellent and perfect, but dull") is not None
        True
        """
        return find_flip(Instance(self._trained, text, words), report)

    def without(self, text: str, indices: Iterable[int], *, words: bool = False) -> dict[Any, float]:
        """Return each label's probability when the tokens at these `indices` of `explain(text).tokens` are deleted.

        >>> model = load("en-reviews/svm")
        >>> model.without("wonderful but dull", [0])["positive"] < model.without("wonderful but dull", [2])["positive"]
        True
        """
        return Instance(self._trained, text, words).without(indices)

    def evaluate(
        self,
        texts: Iterable[Any],
        labels: Iterable[Any],
        report: ProgressCallback = silent,
        *,
        include_seen: bool = False,
        warn: bool = True,
    ) -> Evaluation:
        """Return the scores on the texts that the model did not see in training, or on all if it saw them all.

        Args:
            texts: The texts.
            labels: The right label of each.
            report: A function that is called with the progress.
            include_seen: Also score the texts that it saw. The result's `seen` counts them.
            warn: Give that count and the result's `notes()` as warnings.

        >>> model = load("en-reviews/svm")
        >>> model.evaluate(["A wonderful film.", "An awful film."], ["positive", "negative"]).scores.accuracy
        1.0
        """
        strings = as_texts(texts)
        result = Evaluation.of(self._trained, strings, as_labels(labels, len(strings)), report)
        if self.seen_ is not None:
            result = result.leaving_out(self.seen_.among(strings), include_seen)
        elif self.test_ is not None and not self.header_.is_from_hub:
            result = replace(result, warning=suspicion(result.rows["text_hash"], self.test_.rows["text_hash"]))
        if warn and result.left_out:
            warnings.warn(result.left_out, TextClsNote, stacklevel=2)
        for note in result.notes() if warn else []:
            warnings.warn(note, TextClsWarning, stacklevel=2)
        return result

    def own_corpus(self) -> Corpus | None:
        """The corpus that its card names, if that is on this machine."""
        name = self.card_.corpus
        corpus = named_corpus(name) if name and is_available(name) else None
        return corpus if corpus and self.card_.fingerprint in ("", corpus.fingerprint) else None

    def check(
        self,
        suite: str | os.PathLike[str] | None = None,
        texts: Iterable[Any] | None = None,
        *,
        report: ProgressCallback = silent,
    ) -> list[CheckResult]:
        """Run behavioural tests. Return a result for each, with its `name`, `cases`, `failure_rate` and `examples`.

        Args:
            suite: A file with more tests, of your own.
            texts: The texts that get a typo and other small changes. By default, the model's validation texts.
            report: A function that is called with the progress.

        >>> results = load("en-reviews/svm").check(texts=["A wonderful film."])
        >>> [result.cases for result in results if result.name == "A typo"]
        [1]
        """
        trained = self._trained
        own = read_suite(Path(suite).expanduser()) if suite else {}
        if texts is None:
            corpus = None if self._validation_texts else self.own_corpus()
            texts = corpus.validation["text"] if corpus else self._validation_texts
        return check(trained, as_texts(texts), own, report)

    def similar(
        self, text: str, count: int = 5, corpus: Corpus | None = None, *, report: ProgressCallback = silent
    ) -> pd.DataFrame:
        """Return the training texts whose document vectors are nearest, with their `label` and `similarity`.

        Args:
            text: One text.
            count: How many to return.
            corpus: The corpus that it was trained on. By default, the one that its card names.
            report: A function that is called with the progress.

        >>> from textcls_core import load_corpus
        >>> corpus = load_corpus("reviews.csv")
        >>> model = TextClassifier("svm").fit(corpus.train.text, corpus.train.label)
        >>> len(model.similar("a good film", 3, corpus))
        3
        """
        trained = self._trained
        if not self.card_.train_texts:
            raise TextClsError(Message("This model was not trained here, so its training texts are not known."))
        if corpus is not None or self._training_texts is None:
            if (corpus := corpus or self.own_corpus()) is None:
                raise TextClsError(Message("The model's training texts are not on this machine. Give their corpus."))
            self._training_texts = TrainingTexts.of(trained, corpus, self.seen_, report)
        return self._training_texts.most_like(as_texts([text])[0], count).drop(columns="text_hash")

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write a checkpoint in the `folder`. It is tried before it appears, and replaces only another checkpoint.

        >>> load("en-reviews/svm").save("my-model")
        >>> load("my-model").model
        'svm'
        """
        trained = self._trained
        rows = None if self.test_ is None else self.test_.rows
        files.write(Path(folder).expanduser(), trained, self.header_, self.card_, rows, self.seen_)


def _warn_of_first(doubts: Sequence[tuple[int, str]]) -> None:
    """One warning for many texts, each given as its index and what is doubtful about it."""
    if doubts:
        index, doubt = doubts[0]
        more = Message(" The like holds for {count} more texts.", count=len(doubts) - 1) if len(doubts) > 1 else ""
        message = Message("Text {number}: {warning}{more}", number=index, warning=doubt, more=more)
        warnings.warn(message, TextClsWarning, stacklevel=4)


def _load_teacher(checkpoint: str | os.PathLike[str], device: str, on_progress: ProgressCallback) -> TextClassifier:
    on_progress(Progress(Message("Loading the teacher")))
    return load(checkpoint, device)


def load(checkpoint: str | os.PathLike[str], device: str = "auto") -> TextClassifier:
    """Return a trained model.

    Args:
        checkpoint: A name that `textcls checkpoints` lists, a folder or a zip. "hf:OWNER/NAME" is a classifier on
            Hugging Face's hub, which is downloaded once. A folder that transformers saved will do too.
        device: auto, cuda, mps or cpu.

    >>> load("en-reviews/svm").classes_.tolist()
    ['negative', 'positive']
    """
    return opened(find(checkpoint), device)


def opened(found: Checkpoint, device: str) -> TextClassifier:
    return around(read_model(found, resolve_device(device)), found, device)


def around(trained: TrainedModel, found: Checkpoint, device: str) -> TextClassifier:
    """The classifier of a checkpoint whose model has been read already."""
    header = found.header
    test = Evaluation.stored(found) if (found.folder / PREDICTIONS).is_file() else None
    changes = {name: value for name, value in header.changes.items() if name not in RETIRED}
    model = TextClassifier(header.model, header.preset, changes or None, header.seed, device, header.language)
    return model.holding(trained, header, found.card, test, files.read_seen(found))
