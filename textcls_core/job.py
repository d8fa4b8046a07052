"""A job: what to train. Running it reads a corpus, trains on it, and evaluates on the test split once."""

import hashlib
import os
import shlex
import subprocess
import time
import warnings
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import BaseModel, field_serializer

from textcls_core import upgrading
from textcls_core.checkpoints.header import Summary
from textcls_core.checkpoints.listing import find
from textcls_core.classifier import TextClassifier, load
from textcls_core.data.corpus import Corpus, named_corpus, open_corpus
from textcls_core.data.reading.table import Reading
from textcls_core.data.splits import repeat_key
from textcls_core.data.unlabelled import read_unlabelled
from textcls_core.models.base.options import FILE_OPTIONS, Options
from textcls_core.models.registry import MODELS, model_spec
from textcls_core.system import paths
from textcls_core.system.devices import keep_freed_memory, resolve_device
from textcls_core.system.errors import TextClsError, TextClsWarning
from textcls_core.system.messages import Message
from textcls_core.system.progress import ProgressCallback, ignoring_stop, silent
from textcls_core.text.language import detect_language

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
    def changes(self) -> dict[str, Any]:
        """To today's preset: the user's options, and any value that the preset has had changed since."""
        if not self.preset_values or self.model not in MODELS:
            return self.options
        spec = model_spec(self.model)
        today = spec.resolve(self.preset).model_dump(include=set(spec.settable))
        return {
            name: value for name, value in self.preset_values.items() if today.get(name, value) != value
        } | self.options

    def resolved(self) -> Options:
        return model_spec(self.model).resolve(self.preset, self.changes)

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
            imports.append("from textcls_core.experiments.finishing import refitted")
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
        if self.teacher and (backbone := find(self.teacher).backbone):
            backbone.folder()

    def check_backbone(self, corpus: Corpus) -> None:
        """Refuse a job whose backbone is not on this machine, so that the user can be asked before a download."""
        if "backbone" in model_spec(self.model).offered:
            language = detect_language(corpus.train.text.tolist())
            if backbone := self.resolved().backbone_for(language):
                backbone.folder()

    def classifier(self) -> TextClassifier:
        return TextClassifier(self.model, self.preset, self.changes, self.seed, self.device)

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
        train, unlabelled = corpus.train, self.for_the_teacher(corpus)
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

    def run(
        self, corpus: Corpus | None = None, on_progress: ProgressCallback = silent, resume: Path | None = None
    ) -> TextClassifier:
        """The trained model, holding its card and its answers on the whole test split. Only new texts are scored."""
        self.check()
        keep_freed_memory()
        corpus = corpus or self.corpus(on_progress)
        train, test = corpus.train, corpus.test
        model = self.classifier()
        more: dict[str, Any] = {"unlabelled": test.text}  # which only a transductive graph reads
        if self.teacher:
            more = {"teacher": self._load_teacher(corpus), "unlabelled": self.for_the_teacher(corpus)}
        model.fit(train.text, train.label, validation_of(corpus), **more, report=on_progress, resume=resume)
        card = {
            "corpus": corpus.name,
            "fingerprint": corpus.fingerprint,
            "credit": corpus.credit,
            "command": self.command(),
            "job": self.model_dump(mode="json", exclude={"owner"}),
        }
        model.card_ = model.card_.model_copy(update=card)
        if len(test):
            score_on_test(model, test, ignoring_stop(on_progress))
        return model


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


def score_on_test(model: TextClassifier, test: pd.DataFrame, on_progress: ProgressCallback) -> None:
    """Keep its answers, and put its scores and its speed on its card."""
    result, card = model.evaluate(test.text, test.label, on_progress, warn=False), model.card_
    card.seen_in_test, card.seen_left_out = result.seen, True
    if result.seen and not result.seen_left_out:
        return warnings.warn(NOTHING_NEW, TextClsWarning, stacklevel=2)
    model.test_, card.test = result, Summary(**result.scores.summary())
    card.texts_per_second = _speed(model, test.text[:: max(1, len(test) // 200)].tolist())
    for note in result.notes():
        warnings.warn(Message("In the test split: {note}", note=note), TextClsWarning, stacklevel=2)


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
