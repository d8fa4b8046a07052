"""Several models on the same test texts, each beside the first."""

import os
import warnings
from collections.abc import Iterable, Mapping

import pandas as pd

from textcls_core.classifier import TextClassifier, load
from textcls_core.data.corpus import Corpus, load_corpus
from textcls_core.evaluating import choose_split, evaluate_on
from textcls_core.evaluation.side_by_side import ModelAnswers, check_metric, comparison_rows
from textcls_core.experiments.cross_validation import folds_of
from textcls_core.experiments.experiment import Results
from textcls_core.experiments.trials import MAX_TRIALS, Planned
from textcls_core.job import Job
from textcls_core.models.registry import MODELS
from textcls_core.system.errors import TextClsError, TextClsWarning
from textcls_core.system.messages import Message
from textcls_core.system.progress import ProgressCallback, silent

Model = str | os.PathLike[str] | TextClassifier


def compare(
    models: Iterable[Model] | Mapping[str, Model],
    corpus: Corpus | str | os.PathLike[str],
    *,
    seeds: int = 1,
    preset: str = "full",
    seed: int = 0,
    split: str | None = None,
    metric: str = "accuracy",
    folds: int = 0,
    device: str = "auto",
    workers: int = 1,
    report: ProgressCallback = silent,
) -> pd.DataFrame:
    """Return a table with a row for each model: its score, and its difference from the first, with 95% intervals.

    Args:
        models: Names of models, classifiers or checkpoints. The keys of a dictionary name the rows. An untrained
            classifier is trained with its own preset, options and seed. A trained one is taken as it is.
        corpus: A corpus, or what `load_corpus` takes.
        seeds: How often each untrained model is trained.
        preset: The preset of the models that are given by name.
        seed: Their first seed. The others count up from it.
        split: The split on which trained models are scored. By default, the test split.
        metric: accuracy, macro_f1, macro_precision or macro_recall. The column of scores has this name.
        folds: Cross-validate on this many folds, in place of the test split.
        device: auto, cuda, mps or cpu.
        workers: How many trials run at the same time.
        report: A function that is called with the progress.

    >>> compare(["svm", "knn"], "reviews.csv").model.tolist()
    ['svm', 'knn']
    """
    check_metric(metric)
    if not isinstance(corpus, Corpus):
        corpus = load_corpus(corpus, report=report)
    classifiers = named_classifiers(models, preset, seed, device)
    return pd.DataFrame(
        comparison_rows(measure(classifiers, corpus, seeds, split, workers, report, folds), metric, folds)
    )


def named_classifiers(
    models: Iterable[Model] | Mapping[str, Model], preset: str, seed: int, device: str
) -> dict[str, TextClassifier]:
    if isinstance(models, str | TextClassifier):
        models = [models]
    pairs = models.items() if isinstance(models, Mapping) else [(_name_of(model), model) for model in models]
    found: dict[str, TextClassifier] = {}
    for name, model in pairs:
        unique, copy = name, 1
        while unique in found:
            copy += 1
            unique = f"{name} ({copy})"
        found[unique] = _classifier(model, preset, seed, device)
    if not found:
        raise TextClsError(Message("Give at least one model to compare."))
    return found


def _name_of(model: Model) -> str:
    return model.model if isinstance(model, TextClassifier) else str(model)


def _classifier(model: Model, preset: str, seed: int, device: str) -> TextClassifier:
    if isinstance(model, TextClassifier):
        return model
    if not isinstance(model, str | os.PathLike):
        raise TextClsError(
            Message("Give a model's name, a checkpoint or a TextClassifier, not {kind}.", kind=type(model).__name__)
        )
    if isinstance(model, str) and (model in MODELS or not (os.path.lexists(model) or set(model) & set("/\\.:"))):
        return TextClassifier(model, preset, None, seed, device)
    return load(model, device)


def measure(
    classifiers: Mapping[str, TextClassifier],
    corpus: Corpus,
    seeds: int = 1,
    split: str | None = None,
    workers: int = 1,
    on_progress: ProgressCallback = silent,
    folds: int = 0,
) -> list[ModelAnswers]:
    """Each one's answers on the corpus. Those that are not trained yet are trained on it first."""
    untrained = {name: model for name, model in classifiers.items() if not model.is_trained}
    if folds and (split or len(untrained) < len(classifiers)):
        raise TextClsError(Message("Cross-validation trains on every fold, so it takes no checkpoint and no split."))
    if untrained and not folds and (split not in (None, "test") or corpus.test.empty):
        raise TextClsError(Message("Models that are trained here can only be compared on a test split."))
    if not isinstance(seeds, int) or seeds < 1 or seeds * len(untrained) * (folds or 1) > MAX_TRIALS:
        raise TextClsError(Message("Give at least one seed, and at most {limit:,} trials in all.", limit=MAX_TRIALS))
    split = "test" if untrained else choose_split(list(classifiers.values()), corpus, split)
    splits = [folds_of(corpus, folds, number) if folds else [corpus] for number in range(seeds)]
    planned = [
        Planned(name, job, part)
        for name, model in untrained.items()
        for job, parts in zip(_jobs(model, corpus, seeds), splits, strict=True)
        for part in parts
    ]
    results = Results.run(planned, on_progress, workers).needing_all()
    entries = []
    for name, model in classifiers.items():
        if name in untrained:
            entries.append(results.entry(name))
        else:
            evaluation = evaluate_on(model, corpus, split, on_progress)[0]
            for note in evaluation.notes():
                warnings.warn(Message("{name}: {note}", name=name, note=note), TextClsWarning, stacklevel=2)
            entries.append(ModelAnswers(name, [evaluation], model.card_.parameters, model.card_.seconds))
    return entries


def _jobs(model: TextClassifier, corpus: Corpus, seeds: int) -> list[Job]:
    model.check_settings()
    job = Job(
        model=model.model, data=corpus.name, preset=model.preset, options=dict(model.options or {}), device=model.device
    )
    return [job.model_copy(update={"seed": int(model.seed) + number}) for number in range(seeds)]
