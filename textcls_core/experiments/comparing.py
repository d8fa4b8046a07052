"""`compare` and `learning_curve`: several models on the same test texts, each beside the first."""

import os
import re
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from textcls_core.classifier import TextClassifier, load
from textcls_core.data.corpus import Corpus, load_corpus
from textcls_core.evaluating import choose_split, evaluate_on
from textcls_core.evaluation.side_by_side import ModelAnswers, check_metric
from textcls_core.experiments import exports, table
from textcls_core.experiments.plan import NEEDS_TEST_SPLIT, SIZES, check_trial_count, comparison, curve
from textcls_core.experiments.settings import Differences, Settings, differences
from textcls_core.experiments.table import Table
from textcls_core.experiments.trials import run_trials
from textcls_core.job import Job
from textcls_core.models.registry import MODELS
from textcls_core.system.errors import TextClsError, TextClsWarning
from textcls_core.system.messages import Message
from textcls_core.system.progress import ProgressCallback, silent

File = str | os.PathLike[str]
Model = File | TextClassifier
Models = Iterable[Model] | Mapping[str, Model]

_WITH_OPTIONS = re.compile(r"(?P<model>[^:]+):(?P<options>\s*[\w-]+\s*=.*)")  # neither hf:OWNER/NAME nor C:\folder
_BETWEEN_OPTIONS = re.compile(r"[,，](?=\s*[\w-]+\s*=)")  # any other comma is a part of a value, such as a file's name


def compare(
    models: Models,
    corpus: Corpus | File,
    *,
    seeds: int = 1,
    preset: str = "full",
    seed: int = 0,
    split: str | None = None,
    metric: str = "accuracy",
    folds: int = 0,
    device: str = "auto",
    workers: int = 1,
    out: File | Iterable[File] = (),
    report: ProgressCallback = silent,
) -> pd.DataFrame:
    """Return a table with a row for each model: its score, and its difference from the first, with 95% intervals.

    Args:
        models: Names of models, classifiers or checkpoints. A model's name can have options, as in
            `"cgga:kernel_size=5,layers=2"`. The keys of a dictionary name the rows. An untrained classifier is trained
            with its own preset, options and seed. A trained one is taken as it is.
        corpus: A corpus, or what `load_corpus` takes.
        seeds: How often each untrained model is trained.
        preset: The preset of the models that are given by name. One can have its own, as in `"cgga:preset=paper"`.
        seed: Their first seed. The others count up from it.
        split: The split on which trained models are scored. By default, the test split.
        metric: accuracy, macro_f1, macro_precision or macro_recall. The column of scores has this name.
        folds: Cross-validate on this many folds, in place of the test split.
        device: auto, cuda, mps or cpu.
        workers: How many trials run at the same time.
        out: A file to write, or several: a table (.csv, .xlsx, .md or .tex) or a chart (.svg, .png or .pdf).
        report: A function that is called with the progress.

    >>> compare(["svm", "svm:c=10"], "reviews.csv").settings.tolist()
    [{'c': 1.0}, {'c': 10.0}]
    """
    check_metric(metric)
    files = _checked_files(out, corpus)
    classifiers = named_classifiers(models, preset, seed, device)
    if not isinstance(corpus, Corpus):
        corpus = load_corpus(corpus, report=report)
    answers = measure(classifiers, corpus, seeds, split, workers, report, folds)
    found = Table.of_answers(answers, corpus.name, differing_settings(classifiers, corpus), metric, folds)
    return _written(exports.of_comparison(found), files)


def learning_curve(
    models: Models,
    corpus: Corpus | File,
    *,
    sizes: Iterable[int] = SIZES,
    seeds: int = 1,
    preset: str = "full",
    seed: int = 0,
    metric: str = "accuracy",
    device: str = "auto",
    workers: int = 1,
    out: File | Iterable[File] = (),
    report: ProgressCallback = silent,
) -> pd.DataFrame:
    """Return a table with a row for each model and number of labels: its score on a sample of the test split.

    Args:
        models: Untrained models, as `compare` takes them. Each row has its difference from the first of them.
        corpus: A corpus, or what `load_corpus` takes.
        sizes: The numbers of labelled texts to train on. 0 means all of them.
        seeds: How many samples of each size are drawn.
        preset: The preset of the models that are given by name.
        seed: The first seed. The others count up from it.
        metric: accuracy, macro_f1, macro_precision or macro_recall. The column of scores has this name.
        device: auto, cuda, mps or cpu.
        workers: How many trials run at the same time.
        out: A file to write, or several: a table (.csv, .xlsx, .md or .tex) or a chart (.svg, .png or .pdf).
        report: A function that is called with the progress.

    >>> learning_curve(["svm"], "reviews.csv", sizes=[20, 40]).labels.tolist()
    [20, 40]
    """
    files = _checked_files(out, corpus)
    classifiers = named_classifiers(models, preset, seed, device)
    if not isinstance(corpus, Corpus):
        corpus = load_corpus(corpus, report=report)
    found = measure_curve(classifiers, corpus, sizes, seeds, metric, workers, report)
    return _written(exports.of_curve(found), files)


def _checked_files(out: File | Iterable[File], corpus: Corpus | File) -> list[Path]:
    """A wrong name is refused before any training."""
    files = [Path(one).expanduser() for one in ([out] if isinstance(out, str | os.PathLike) else out)]
    for file in files:
        exports.check_suffix(file)
        if not isinstance(corpus, Corpus) and file.resolve() == Path(corpus).expanduser().resolve():
            raise TextClsError(Message("{name} is the corpus, so it cannot be written. Name another.", name=str(file)))
    return files


def _written(export: exports.Export, files: list[Path]) -> pd.DataFrame:
    for file in files:
        export.write(file)
    return pd.DataFrame(export.records)


def named_classifiers(models: Models, preset: str, seed: int, device: str) -> dict[str, TextClassifier]:
    """A name that is given twice gets a number."""
    if isinstance(models, str | TextClassifier):
        models = [models]
    pairs = models.items() if isinstance(models, Mapping) else [(_name_of(model), model) for model in models]
    found: dict[str, TextClassifier] = {}
    for name, model in pairs:
        unique = name
        copy = 1
        while unique in found:
            copy += 1
            unique = f"{name} ({copy})"
        found[unique] = _classifier(model, preset, seed, device)
        if not found[unique].is_trained:
            found[unique].check_settings()
    if not found:
        raise TextClsError(Message("Give at least one model to compare."))
    return found


def _name_of(model: Model) -> str:
    return model.model if isinstance(model, TextClassifier) else str(model)


def _classifier(model: Model, preset: str, seed: int, device: str) -> TextClassifier:
    if isinstance(model, TextClassifier):
        return model
    if isinstance(model, os.PathLike):
        return load(model, device)
    if not isinstance(model, str):
        raise TextClsError(
            Message("Give a model's name, a checkpoint or a TextClassifier, not {kind}.", kind=type(model).__name__)
        )
    if found := model_and_options(model):
        name, options = found
        return TextClassifier(name, options.pop("preset", preset), options, seed, device)
    return load(model, device)


def model_and_options(name: str) -> tuple[str, dict[str, str]] | None:
    """Read a name such as `cgga` or `cgga:kernel_size=5,layers=2`. Return None if it names a checkpoint."""
    if name in MODELS:
        return name, {}
    if os.path.lexists(name):
        return None
    has_slash = "/" in name or "\\" in name
    if not (match := _WITH_OPTIONS.fullmatch(name)):
        if name.partition(":")[0] in MODELS and not has_slash:
            raise TextClsError(
                Message("Write a model's options as in cgga:kernel_size=5,layers=2, not as in {name!r}.", name=name)
            )
        return None if has_slash or "." in name or ":" in name else (name, {})
    model = match["model"].strip()
    if "/" in model or "\\" in model:
        raise TextClsError(Message("{name} is trained already, so it takes no options.", name=model))
    options = {}
    for pair in _BETWEEN_OPTIONS.split(match["options"]):
        option, _, value = pair.partition("=")
        option = option.strip().replace("-", "_")
        if option in options:
            raise TextClsError(
                Message("{name!r} sets {option} twice. Give each value a model of its own.", name=name, option=option)
            )
        options[option] = value.strip()
    return model, options


def measure(
    classifiers: Mapping[str, TextClassifier],
    corpus: Corpus,
    seeds: int = 1,
    split: str | None = None,
    workers: int = 1,
    on_progress: ProgressCallback = silent,
    folds: int = 0,
) -> list[ModelAnswers]:
    """Return each classifier's answers on the corpus. Those that are not trained yet are trained on it first."""
    jobs = {name: _job(model, corpus) for name, model in classifiers.items() if not model.is_trained}
    if folds and (split or len(jobs) < len(classifiers)):
        raise TextClsError(Message("Cross-validation trains on every fold, so it takes no checkpoint and no split."))
    if jobs and split not in (None, "test"):
        raise TextClsError(NEEDS_TEST_SPLIT)
    check_trial_count(seeds, len(jobs))

    answers = {}
    if jobs:
        plan = comparison(jobs, seeds, folds=folds)
        plan.check()
        finished = run_trials(plan.trials(corpus), on_progress, workers)
        for name in jobs:
            answers[name] = table.answers_on_test([(one, trial) for one, trial in finished if one.arm == name])

    split = "test" if jobs else choose_split(list(classifiers.values()), corpus, split)
    for name, model in classifiers.items():
        if model.is_trained:
            evaluation = evaluate_on(model, corpus, split, on_progress)[0]
            for note in evaluation.notes():
                warnings.warn(Message("{name}: {note}", name=name, note=note), TextClsWarning, stacklevel=2)
            answers[name] = ModelAnswers(name, [evaluation], model.card_.parameters, model.card_.seconds)
    return [answers[name] for name in classifiers]


def measure_curve(
    classifiers: Mapping[str, TextClassifier],
    corpus: Corpus,
    sizes: Iterable[int],
    seeds: int,
    metric: str,
    workers: int,
    on_progress: ProgressCallback,
) -> Table:
    if any(model.is_trained for model in classifiers.values()):
        raise TextClsError(Message("A learning curve trains each model anew, so it takes no checkpoint."))
    check_trial_count(seeds, len(classifiers))
    jobs = {name: _job(model, corpus) for name, model in classifiers.items()}
    return table.run(curve(jobs, sizes, seeds, metric), corpus, on_progress, workers)


def differing_settings(classifiers: Mapping[str, TextClassifier], corpus: Corpus) -> Differences:
    settings = {}
    for name, model in classifiers.items():
        if model.is_trained:
            settings[name] = Settings.of_trained(model.header_, model.card_)
        else:
            settings[name] = Settings.of_job(_job(model, corpus), corpus.name)
    return differences(settings)


def _job(model: TextClassifier, corpus: Corpus) -> Job:
    return Job(
        model=model.model,
        data=corpus.name,
        preset=model.preset,
        options=dict(model.options or {}),
        seed=int(model.seed),
        device=model.device,
    )
