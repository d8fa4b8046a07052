"""From labelled texts to a trained model."""

import hashlib
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch

from textcls_core import upgrading
from textcls_core.models.base.batch import Batch
from textcls_core.models.base.featuriser import Featuriser
from textcls_core.models.base.network import Network, Sizes, TrainingSet, WordVectors
from textcls_core.models.base.options import GradientOptions, Options, SequenceOptions
from textcls_core.models.base.spec import ModelSpec
from textcls_core.models.trained import TrainedModel, logits_of
from textcls_core.system.devices import running_on
from textcls_core.system.errors import TextClsError, TextClsWarning
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress, ProgressCallback, ignoring_stop
from textcls_core.text.language import Language
from textcls_core.text.vocabulary import Vocabulary
from textcls_core.text.word2vec import Algorithm, word_vectors
from textcls_core.training.examples import Selection
from textcls_core.training.loop import EncodedExamples, TrainingLoop, diverged
from textcls_core.training.objectives import MultiLabel, Objective, SingleLabel
from textcls_core.training.resuming import ResumeFile, saved_vocabulary
from textcls_core.training.scores import MultiLabelScores, Scores
from textcls_core.training.teacher import Teacher
from textcls_core.training.user_files import read_dictionary, read_vectors
from textcls_core.training.watcher import Watcher


@dataclass(frozen=True)
class ValidationAnswers:
    """Each validation text's class and the model's answer, as numbers. Two models' can then be paired."""

    digest: str  # of the texts, in their order
    true: list[int]
    predicted: list[int]  # -1 where the model read no token


@dataclass(frozen=True)
class TrainingResult:
    trained: TrainedModel
    validation: Scores | MultiLabelScores
    answers: ValidationAnswers
    stopped: bool = False
    earlier_seconds: float = 0


@dataclass(frozen=True)
class Trainer:
    """One model about to be trained on one selection of texts."""

    spec: ModelSpec
    options: Options
    selection: Selection
    language: Language
    on_progress: ProgressCallback
    teacher: Teacher | None = None
    watcher: Watcher = field(default_factory=Watcher)

    def with_unlabelled(self, texts: Iterable[Any]) -> Self:
        return replace(self, selection=self.selection.with_unlabelled(texts))

    def under(self, teacher: Teacher, unlabelled: Iterable[Any]) -> Self:
        """The same training with a teacher. What cannot work is refused now, before the teacher has read anything."""
        if self.selection.multi_label or teacher.trained.thresholds:
            raise TextClsError(Message("A teacher and its student must give one label to each text."))
        teacher.columns_of(self.selection.classes)
        student = replace(self.with_unlabelled(unlabelled), teacher=teacher)
        if getattr(self.options, "transductive", False):
            raise TextClsError(Message("A transductive graph cannot have a teacher. Set transductive=false."))
        if not isinstance(self.options, GradientOptions) and not student.selection.unlabelled:
            raise TextClsError(
                Message(
                    "{name} can learn from a teacher only on texts that have no label. Give some unlabelled texts.",
                    name=self.spec.name,
                )
            )
        return student

    @cached_property
    def featuriser(self) -> Featuriser:
        """Before it has a vocabulary."""
        return self.spec.family.featuriser(self.options, self.language, read_dictionary(self.options.user_dictionary))

    @property
    def objective(self) -> Objective:
        return (MultiLabel if self.selection.multi_label else SingleLabel)(len(self.selection.classes))

    def sizes(self, featuriser: Featuriser) -> Sizes:
        return replace(featuriser.sizes(len(self.selection.classes)), multi_label=self.selection.multi_label)

    def encode(self, featuriser: Featuriser, texts: Sequence[str]) -> Batch:
        return replace(featuriser.encode(featuriser.read(texts, self.on_progress, cache=True)), cache=True)

    def learn_vocabulary(self, saved: Vocabulary | None = None) -> tuple[Featuriser, Batch]:
        """The batch holds the training texts, and then the unlabelled ones. Resumed training keeps its `saved` one."""
        tokens = self.featuriser.read(
            self.selection.train.texts + self.selection.unlabelled, self.on_progress, cache=True
        )
        self.on_progress(Progress(Message("Building the vocabulary")))
        featuriser = replace(self.featuriser, vocabulary=saved) if saved else self.featuriser.learn(tokens)
        return featuriser, replace(featuriser.encode(featuriser.split_unknown(tokens)), cache=True)

    def count_parameters(self) -> int:
        return self.spec.count_parameters(self.options, self.sizes(self.learn_vocabulary()[0]))

    def word_vectors(self, featuriser: Featuriser, texts: Batch) -> WordVectors:
        def vectors(ids: np.ndarray, shape: tuple[int, int], algorithm: Algorithm) -> np.ndarray:
            options = self.options
            words = featuriser.vocabulary.words
            of_words = ids is texts.words  # the other ids are those of pairs
            assert isinstance(options, SequenceOptions)
            if options.word2vec_file and of_words:
                self.on_progress(Progress(Message("Reading the word vectors")))
                return read_vectors(options.word2vec_file, words, shape[1], ids)
            of_teacher = np.zeros((shape[0], 0), np.float32)
            width = round(options.teacher_vectors * shape[1])
            if self.teacher and self.teacher.is_pretrained and of_words and width:
                of_teacher = np.pad(self.teacher.word_vectors(words, width, self.on_progress), [(1, 0), (0, 0)])
            if of_teacher.shape[1] == shape[1]:
                return of_teacher
            window = options.word2vec_window
            passes = options.passes_over(len(ids))
            rest = (shape[0], shape[1] - of_teacher.shape[1])
            learned = word_vectors(ids, texts.lengths, rest, algorithm, window, passes, self.on_progress)
            return np.hstack([of_teacher, learned])

        return vectors

    def training_examples(self, encoded: Batch) -> EncodedExamples:
        """Under a teacher, an unlabelled text has its answer, and a labelled text a blend of that and its label."""
        train = self.selection.train
        unlabelled = self.selection.unlabelled
        classes = self.selection.classes
        if not self.teacher:
            return _readable(EncodedExamples(encoded, train.labels), Message("training"))
        soft_targets = np.eye(len(classes), dtype=np.float32)[train.labels]
        if weight := getattr(self.options, "teacher_weight", 0):
            answers = weight * self.teacher.probabilities(train.texts, classes, self.on_progress)
            soft_targets = answers + (1 - answers.sum(axis=1, keepdims=True)) * soft_targets
        if unlabelled:
            soft_targets = np.vstack([soft_targets, self.teacher.probabilities(unlabelled, classes, self.on_progress)])
        labels = np.concatenate([train.labels, soft_targets[len(train.labels) :].argmax(axis=1)])
        return _readable(EncodedExamples(encoded, labels, soft_targets), Message("training"))

    def validation_examples(self, encoded: Batch) -> EncodedExamples:
        return _readable(EncodedExamples(encoded, self.selection.validation.labels), Message("validation"))

    def class_weights(self, labels: np.ndarray) -> np.ndarray:
        classes = len(self.selection.classes)
        counts = labels.sum(axis=0) if self.selection.multi_label else np.bincount(labels, minlength=classes)
        if not counts.all():
            raise TextClsError(
                Message(
                    "No training text labelled {missing!r} has a token that {name} reads.",
                    missing=self.selection.classes[counts.argmin()],
                    name=self.spec.name,
                )
            )
        return counts.mean() / counts if self.options.class_weights == "balanced" else np.ones(len(counts))

    @property
    def plugin(self) -> str:
        """The digest of the file of a user's own model. It is empty for any other."""
        return self.spec.version.partition(" ")[2]

    def origin(self, seed: int) -> str:
        """A digest of what the user asked for. It outlasts a new option and a new TRAINING_VERSION."""
        unnamed = upgrading.unnamed_options(self.spec.name)
        selection = self.selection
        options = sorted((name, value) for name, value in self.options if value != unnamed.get(name))
        model = (self.spec.name, self.spec.family.version, self.plugin, options, self.featuriser.dictionary, seed)
        taught = (self.teacher and self.teacher.weights_digest, selection.unlabelled)
        digest = hashlib.sha256(repr((model, taught)).encode())
        for split in (selection.train, selection.validation):
            digest.update(repr(split.texts).encode() + split.labels.tobytes())
        return digest.hexdigest()

    def run(
        self, seed: int, device: torch.device, unlabelled: Sequence[str] = (), resume: Path | None = None
    ) -> TrainingResult:
        """`unlabelled` are the texts that join a transductive graph."""
        options = self.options
        selection = self.selection
        objective = self.objective
        origin = self.origin(seed) if resume else ""
        saved = saved_vocabulary(resume, origin) if resume else None
        featuriser, encoded = self.learn_vocabulary(saved)
        train = self.training_examples(encoded)
        encoded = self.encode(featuriser, selection.validation.texts)
        validation = self.validation_examples(encoded)
        weights = self.class_weights(train.labels)
        without_labels = None
        if getattr(options, "transductive", False):
            without_labels = validation.texts.joined(self.encode(featuriser, unlabelled))

        with torch.random.fork_rng([device] if device.type == "cuda" else []), running_on(device):
            torch.manual_seed(seed)
            self.on_progress(Progress(Message("Preparing the model")))
            network = self.spec.build(options, self.sizes(featuriser)).to(device)
            vectors = self.word_vectors(featuriser, train.texts)
            network.prepare(
                TrainingSet(train.texts, train.labels, seed, vectors, weights, without_labels, self.on_progress)
            )
            model = TrainedModel(
                self.spec, featuriser, network, self.language, selection.classes, objective.probabilities
            )
            self.watcher.start(model, objective, selection.validation, encoded)
            history = []
            stopped = False
            earlier_seconds = 0.0
            if isinstance(options, GradientOptions):
                if selection.multi_label:
                    _start_at_the_labels_odds(network, train.labels)
                file = ResumeFile(resume, origin, featuriser.vocabulary) if resume else None
                loop = TrainingLoop(
                    network, options, objective, train, validation, weights, seed, self.on_progress, file, self.watcher
                )
                history = loop.run()
                stopped = loop.stopped
                earlier_seconds = loop.earlier_seconds
            network.finish()

        logits = logits_of(network, validation.texts, ignoring_stop(self.on_progress))
        if not (_is_finite(network) and logits.isfinite().all()):
            raise diverged(Message("the weights grew too large to store"), options)
        temperature = objective.fit_temperature(logits, validation.labels)
        trained = replace(model, temperature=temperature, history=history)
        trained.thresholds = objective.fit_thresholds(trained.calibrated(logits), validation.labels)
        trained.margin_temperature = objective.fit_margin_temperature(trained.calibrated(logits), validation.labels)
        scores = objective.scores(logits, validation.labels)
        answers = self._answers(encoded, logits)
        right_B = np.zeros(len(encoded), bool)
        right_B[encoded.lengths > 0] = objective.right(logits, validation.labels)
        self.watcher.finish(trained, right_B)
        return TrainingResult(trained, scores, answers, stopped, earlier_seconds)

    def _answers(self, texts: Batch, logits_BC: torch.Tensor) -> ValidationAnswers:
        if self.selection.multi_label:
            return ValidationAnswers("", [], [])
        validation = self.selection.validation
        predicted = np.full(len(texts), -1)
        predicted[texts.lengths > 0] = logits_BC.argmax(dim=1).cpu().numpy()
        digest = hashlib.sha256(repr(validation.texts).encode()).hexdigest()[:16]
        return ValidationAnswers(digest, validation.labels.tolist(), predicted.tolist())


@torch.no_grad()
def _start_at_the_labels_odds(network: Network, labels_BC: np.ndarray) -> None:
    """Most labels are mostly absent. Left to learn that, an encoder gives every text one vector, and stays so."""
    output = getattr(network, "output", None)
    if isinstance(output, torch.nn.Linear) and output.bias is not None:
        shares_C = (labels_BC.sum(axis=0) + 1) / (len(labels_BC) + 2)
        output.bias.copy_(torch.from_numpy(shares_C).logit())


def _is_finite(network: Network) -> bool:
    return all(tensor.isfinite().all() for tensor in network.state_dict().values())


def _readable(examples: EncodedExamples, split: str) -> EncodedExamples:
    texts = examples.texts
    soft_targets = examples.soft_targets
    rows = np.flatnonzero(texts.lengths if soft_targets is None else texts.lengths * soft_targets.any(axis=1))
    if not len(rows):
        raise TextClsError(Message("No {split} text has a token that this model reads.", split=split))
    if len(rows) < len(texts):
        message = Message(
            "Skipped {count} {split} texts with no token that this model reads.",
            count=len(texts) - len(rows),
            split=split,
        )
        warnings.warn(message, TextClsWarning, stacklevel=2)
    return EncodedExamples(
        texts.take(rows), examples.labels[rows], None if soft_targets is None else soft_targets[rows]
    )
