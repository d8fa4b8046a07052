"""A `Job` says what to train, and `train_and_save` does it from start to end."""

import hashlib
import os
import shlex
import subprocess
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, field_serializer

from textcls_core import upgrading
from textcls_core.checkpoints.files import check_destination
from textcls_core.checkpoints.header import CrossValidated, Summary
from textcls_core.checkpoints.listing import find
from textcls_core.classifier import TextClassifier, load
from textcls_core.data.corpus import Corpus, named_corpus, open_corpus
from textcls_core.data.reading.table import Reading
from textcls_core.data.splits import repeat_key
from textcls_core.data.unlabelled import read_unlabelled
from textcls_core.evaluation.evaluation import Evaluation
from textcls_core.models.base.option_groups import RETIRED
from textcls_core.models.base.options import FILE_OPTIONS, Options
from textcls_core.models.registry import MODELS, model_spec
from textcls_core.system import paths
from textcls_core.system.devices import keep_freed_memory, resolve_device
from textcls_core.system.errors import TextClsError, TextClsWarning
from textcls_core.system.messages import Message
from textcls_core.system.progress import Progress, ProgressCallback, Stopped, ignoring_stop, silent
from textcls_core.text.language import detect_language
from textcls_core.training.loop import best_epoch
from textcls_core.training.watcher import Watcher
from textcls_core.upgrading.stopped_training import upgrade_by_checkpoint

CrossValidator = Callable[[], CrossValidated | None]

_SECONDS_TO_TIME = 0.3
NOTHING_NEW = Message("Every test text is also a training or validation text, so there is no test score.")


def command_line(*words: object) -> str:
    """Quoted for this system's shell."""
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)([str(word) for word in words])


class Job(BaseModel):
    """All that decides what is learned."""

    model: str
    data: str
    preset: str = "full"
    options: dict[str, Any] = {}
    preset_values: dict[str, Any] = {}  # what the preset meant when the job was stored; empty for what it means now
    seed: int = 0
    device: str = "auto"
    reading: Reading = Reading()
    teacher: str = ""  # a checkpoint whose answers it learns too
    unlabelled: str = ""  # a file of more texts for the teacher to label
    refit: bool = False  # once the scores are taken, train again on every row
    fingerprint: str = ""  # what `data` must hold, if that is known: a name can come to mean another corpus
    owner: str = ""  # a classroom visitor, whose `data` can only be a name

    @field_serializer("preset_values")
    def _pinned(self, values: dict[str, Any]) -> dict[str, Any]:
        """So that a stored job stays the same when a preset changes."""
        return values or (MODELS[self.model].resolve(self.preset).model_dump() if self.model in MODELS else {})

    @property
    def _stored_changes(self) -> dict[str, Any]:
        """The user's options, and any value that the preset has had changed since the job was stored."""
        if self.model not in MODELS:
            return self.options
        spec = model_spec(self.model)
        today = spec.resolve(self.preset).model_dump(include=set(spec.settable))
        changed = {name: value for name, value in self.preset_values.items() if today.get(name, value) != value}
        return upgrading.without_deleted(changed | self.options)

    @property
    def changes(self) -> dict[str, Any]:
        """What a user would set today, on top of the preset, to get this job."""
        if not self.preset_values:
            return self.options
        return {name: value for name, value in self._stored_changes.items() if name not in RETIRED}

    @property
    def retired(self) -> dict[str, Any]:
        """The changes of a stored job that a user can no longer make. Its own training still has them."""
        if not self.preset_values:
            return {}
        return {name: value for name, value in self._stored_changes.items() if name in RETIRED}

    def resolved(self) -> Options:
        return model_spec(self.model).resolve(self.preset, self.changes, self.retired)

    def _said_of_file(self) -> dict[str, Any]:
        said = {name: value for name, value in asdict(self.reading).items() if value not in (None, ())}
        return {"label_column" if name == "yes_no_columns" else name: value for name, value in said.items()}

    def flags(self) -> list[str]:
        words = ["--preset", self.preset]
        for name, value in self.changes.items():
            words += ["--set", f"{name}={str(value).lower() if isinstance(value, bool) else value}"]
        for name, value in self._said_of_file().items():
            if name == "header":
                words.append("--header" if value else "--no-header")
            else:
                words += [
                    f"--{name.replace('_', '-')}={one}" for one in (value if isinstance(value, tuple) else [value])
                ]
        if self.teacher:
            words += ["--teacher", self.teacher]
        if self.unlabelled:
            words += ["--unlabelled", self.unlabelled]
        if self.refit:
            words.append("--refit")
        if self.device != "auto":
            words += ["--device", self.device]
        return words

    def command(self, out: str = "my-model") -> str:
        return command_line("textcls", "train", self.model, self.data, "--out", out, *self.flags(), "--seed", self.seed)

    def python(self) -> str:
        """A program that trains the same model as `command` does."""
        said = "".join(f", {name}={value!r}" for name, value in self._said_of_file().items())
        settings = f"preset={self.preset!r}, options={self.changes!r}, seed={self.seed}, device={self.device!r}"
        imports = ["from textcls_core import TextClassifier, load_corpus"]
        lines = [
            f"corpus = load_corpus({self.data!r}{said})",
            f"model = TextClassifier({self.model!r}, {settings})",
            "validation = (corpus.validation.text, corpus.validation.label)",
        ]
        arguments = ["corpus.train.text", "corpus.train.label", "validation"]
        if self.teacher:
            arguments.append(f"teacher={self.teacher!r}")
        if self.unlabelled:
            columns = f", {self.reading.text_column!r}" if self.reading.text_column else ""
            imports[0] += ", read_unlabelled"
            imports.append("from textcls_core.job import not_held_out")
            lines.append(f"unlabelled = not_held_out(read_unlabelled({self.unlabelled!r}{columns}), corpus)")
            arguments.append("unlabelled=unlabelled")
        elif self.changes.get("transductive"):
            arguments.append("unlabelled=corpus.test.text")
        lines.append(f"model.fit({', '.join(arguments)})")
        if self.refit:
            imports.append("from textcls_core.job import refitted")
            lines.append("model = refitted(model, corpus)  # trains again on every row")
        return "\n".join([*imports, "", *lines, 'model.save("my-model")', ""])

    def key(self, corpus: Corpus) -> str:
        """The same for two jobs that must give the same model, however their options were spelled."""
        resolved = self.resolved()
        if (backbone := resolved.backbone_for("mixed")) and backbone.is_folder:
            resolved = resolved.on_backbone(backbone.pinned())
        options = resolved.model_dump()
        if self.teacher:
            options |= {"teacher": find(self.teacher).card.model_dump_json(), "unlabelled": self.unlabelled}
        for name in (*FILE_OPTIONS, "unlabelled"):
            if options.get(name) and (file := Path(options[name]).expanduser()).is_file():
                options[name] = (file.name, file.stat().st_size, file.stat().st_mtime_ns)
        if (device := resolve_device(self.device).type) != "cpu":  # which rounds differently
            options["device"] = device
        facts = (model_spec(self.model).version, self.model, sorted(options.items()), self.seed, corpus.fingerprint)
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]

    def check(self) -> None:
        """Refuse a wrong model, option, seed or device before any slow work."""
        self.classifier().check_settings()
        if self.unlabelled and not self.teacher:
            raise TextClsError(Message("Unlabelled texts need a teacher to label them."))
        if self.refit and self.teacher:
            raise TextClsError(Message("A distilled model cannot be refitted."))
        if self.teacher and (backbone := find(self.teacher).backbone):
            backbone.folder()

    def check_backbone(self, corpus: Corpus) -> None:
        """Refuse a job whose backbone is not on this machine, so that the user can be asked before a download."""
        if "backbone" in model_spec(self.model).offered:
            language = detect_language(corpus.train.text.tolist())
            if backbone := self.resolved().backbone_for(language):
                backbone.folder()

    def classifier(self) -> TextClassifier:
        model = TextClassifier(self.model, self.preset, self.changes, self.seed, self.device)
        model.retired_options = self.retired
        return model

    def corpus(self, on_progress: ProgressCallback = silent) -> Corpus:
        corpus = (
            named_corpus(self.data, self.owner, on_progress)
            if self.owner
            else open_corpus(self.data, self.reading, on_progress)
        )
        if self.fingerprint not in ("", corpus.fingerprint):
            raise TextClsError(
                Message("The corpus {name!r} is no longer the one that this run was started on.", name=self.data)
            )
        for note in corpus.notes():
            warnings.warn(note, TextClsWarning, stacklevel=2)
        return corpus

    def count_parameters(self, corpus: Corpus, on_progress: ProgressCallback = silent) -> int:
        train = corpus.train
        unlabelled = self.for_the_teacher(corpus)
        return self.classifier().count_parameters(
            train.text, train.label, validation_of(corpus), on_progress, unlabelled
        )

    def for_the_teacher(self, corpus: Corpus) -> list[str]:
        """The unlabelled texts, less any that the corpus holds out."""
        if not self.unlabelled:
            return []
        return not_held_out(read_unlabelled(self.unlabelled, self.reading.text_column), corpus)

    def _load_teacher(self, corpus: Corpus) -> TextClassifier:
        teacher = load(self.teacher, self.device)
        if teacher.seen_ is not None and (seen := int(teacher.seen_.among(corpus.test.text).sum())):
            message = Message(
                "The teacher saw {count:,} of the test texts in its own training, so the test score may be too high.",
                count=seen,
            )
            warnings.warn(message, TextClsWarning, stacklevel=2)
        return teacher

    def estimate_seconds(self, corpus: Corpus) -> float:
        return self.classifier().estimate_seconds(corpus.train.text, corpus.train.label, validation_of(corpus))

    def resume_file(self, corpus: Corpus, folder: Path) -> Path:
        """Where the state of training is kept, unless the caller has a place for it. A later release finds it too."""
        place = hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:8]
        options = sorted(self.resolved().model_dump(include=set(self.changes)).items())
        facts = (self.model, self.preset, options, self.seed, self.teacher, self.unlabelled, corpus.fingerprint)
        asked = hashlib.sha256(repr(facts).encode()).hexdigest()[:16]
        file = paths.cache() / f"resume-{place}-{asked}.safetensors"
        return file if file.is_file() else next(iter(upgrading.earlier_state_files(paths.cache(), place)), file)

    def fit(
        self, corpus: Corpus, on_progress: ProgressCallback, resume: Path | None = None, watcher: Watcher | None = None
    ) -> TextClassifier:
        """Train the model on the corpus's training split."""
        keep_freed_memory()
        teacher = self._load_teacher(corpus) if self.teacher else None
        # Without a teacher, only a transductive graph reads the unlabelled texts.
        unlabelled = self.for_the_teacher(corpus) if self.teacher else corpus.test.text
        return self.classifier().fit(
            corpus.train.text,
            corpus.train.label,
            validation_of(corpus),
            teacher=teacher,
            unlabelled=unlabelled,
            report=on_progress,
            resume=resume,
            watcher=watcher,
        )

    def run(
        self, corpus: Corpus | None = None, on_progress: ProgressCallback = silent, resume: Path | None = None
    ) -> TextClassifier:
        """Train and test the model, and save nothing. An experiment's trials need no more."""
        self.check()
        corpus = corpus or self.corpus(on_progress)
        model = self.fit(corpus, on_progress, resume)
        tested = score_on_test(model, corpus, ignoring_stop(on_progress))
        return with_card(model, corpus, tested, self)


@dataclass(frozen=True)
class Tested:
    """A model's results on a test split. Only the texts that it did not see in training are scored."""

    seen: int | None = None  # how many it saw; None if there is no test split
    evaluation: Evaluation | None = None  # None if there is nothing to score
    texts_per_second: float | None = None


def train_and_save(
    job: Job,
    corpus: Corpus,
    folder: Path,
    on_progress: ProgressCallback = silent,
    resume: Path | None = None,
    cross_validate: CrossValidator | None = None,
    watcher: Watcher | None = None,
) -> TextClassifier:
    """Do a job from start to end: train, test, cross-validate, refit and save.

    Until the end, the state of training is kept in `resume`. After an interruption or a stop, the same call goes on
    where it was. `cross_validate` comes from `experiments.cross_validation.cross_validator`.
    """
    job.check()
    check_destination(folder)
    resume = resume or job.resume_file(corpus, folder)
    upgrade_by_checkpoint(folder, resume, job.model, job.resolved(), job.seed, corpus)

    model = job.fit(corpus, on_progress, resume, watcher)
    tested = score_on_test(model, corpus, ignoring_stop(on_progress))

    if model.card_.stopped or cross_validate or job.refit:
        unfinished = with_card(model, corpus, tested, job, stopped=True)
        unfinished.save(folder)  # so that a stop leaves a model to use
        if model.card_.stopped:
            return unfinished

    cross_validated = cross_validate() if cross_validate else None
    if job.refit:
        model = refitted(model, corpus, on_progress)

    finished = with_card(model, corpus, tested, job, cross_validated)
    finished.save(folder)
    with suppress(OSError):  # there is none, or the home folder is read-only
        resume.unlink()
    return finished


def score_on_test(model: TextClassifier, corpus: Corpus, on_progress: ProgressCallback) -> Tested:
    """Score and time the model on the corpus's test split."""
    test = corpus.test
    if not len(test):
        return Tested()
    evaluation = model.evaluate(test.text, test.label, on_progress, warn=False)
    if evaluation.seen and not evaluation.seen_left_out:
        warnings.warn(NOTHING_NEW, TextClsWarning, stacklevel=2)
        return Tested(evaluation.seen)
    for note in evaluation.notes():
        warnings.warn(Message("In the test split: {note}", note=note), TextClsWarning, stacklevel=2)
    sample = test.text[:: max(1, len(test) // 200)].tolist()
    return Tested(evaluation.seen, evaluation, _speed(model, sample))


def refitted(scored: TextClassifier, corpus: Corpus, on_progress: ProgressCallback = silent) -> TextClassifier:
    """Train the model again on every row. None is left to validate on, so it keeps what validation chose before."""
    trained = scored.trained_
    options = {**(scored.options or {}), "train_size": 0, "train_tokens": 0}
    if trained.history:
        by_macro_f1 = trained.options.class_weights == "balanced" or corpus.multi_label
        options["epochs"] = best_epoch(trained.history, by_macro_f1).epoch

    def on_refit_progress(progress: Progress) -> None:
        on_progress(Progress(Message("Training again on every row"), progress.done, progress.total))

    model = TextClassifier(scored.model, scored.preset, options, scored.seed, scored.device, trained.language)
    model.retired_options = scored.retired_options
    rows = corpus.rows
    held_out = corpus.validation if len(corpus.validation) else rows
    model.fit(rows["text"], rows["label"], (held_out["text"], held_out["label"]), report=on_refit_progress)
    if model.card_.stopped:
        raise Stopped

    thresholds = dict(zip(trained.labels, trained.thresholds or [], strict=False))
    chosen: dict[str, Any] = {
        "temperature": trained.temperature,
        "margin_temperature": trained.margin_temperature,
        "history": trained.history,
        "thresholds": [thresholds.get(label, 0.5) for label in model.trained_.labels] if thresholds else None,
    }
    header = model.header_.model_copy(update=chosen | {"changes": scored.header_.changes})
    seconds = round(scored.card_.seconds + model.card_.seconds, 1)
    own = model.card_.model_dump(include={"created", "parameters", "train_texts"})
    card = scored.card_.model_copy(update=own | {"refit": True, "seconds": seconds})
    return model.holding(replace(model.trained_, **chosen), header, card, scored.test_, model.seen_)


def with_card(
    model: TextClassifier,
    corpus: Corpus,
    tested: Tested,
    job: Job | None = None,
    cross_validated: CrossValidated | None = None,
    stopped: bool = False,
) -> TextClassifier:
    """Return a copy of the model with its whole card: what `fit` recorded, where it came from, and how good it is."""
    evaluation = tested.evaluation
    facts = {
        "corpus": corpus.name,
        "fingerprint": corpus.fingerprint,
        "credit": corpus.credit,
        "command": job.command() if job else model.card_.command,
        "job": job.model_dump(mode="json", exclude={"owner"}) if job else {},
        "stopped": stopped or model.card_.stopped,
        "test": Summary(**evaluation.scores.summary()) if evaluation else None,
        "seen_in_test": tested.seen,
        "seen_left_out": len(corpus.test) > 0,
        "texts_per_second": tested.texts_per_second,
        "cross_validation": cross_validated,
    }
    card = model.card_.model_copy(update=facts)
    return copy(model).holding(model.trained_, model.header_, card, evaluation, model.seen_)


def not_held_out(texts: list[str], corpus: Corpus) -> list[str]:
    """The unlabelled texts that are neither validation nor test texts of the corpus."""
    held_out = set(map(repeat_key, corpus.rows.text[corpus.rows.split != "train"]))
    kept = [text for text in texts if repeat_key(text) not in held_out]
    if len(kept) < len(texts):
        message = Message(
            "Skipped {count:,} unlabelled texts that are validation or test texts.", count=len(texts) - len(kept)
        )
        warnings.warn(message, TextClsWarning, stacklevel=2)
    return kept


def validation_of(corpus: Corpus) -> tuple[Any, Any] | None:
    """None if it has no validation text that is new. `fit` then holds some training texts out."""
    has_new = len(corpus.validation) > corpus.repeats("validation", "train").sum()
    return (corpus.validation.text, corpus.validation.label) if has_new else None


def _speed(model: TextClassifier, texts: list[str]) -> float:
    """From raw text, with no cache. A slow model is timed on a tenth of the texts."""
    model.classify(texts[:1])
    for sample in (texts[::10], texts):
        started = time.perf_counter()
        model.classify(sample)
        if (seconds := time.perf_counter() - started) > _SECONDS_TO_TIME:
            break
    return round(len(sample) / seconds, 1)
