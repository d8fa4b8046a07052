"""A job from start to end: training and saving; then cross-validation, if the corpus is small; then any refit."""

import warnings
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from textcls_core import upgrading
from textcls_core.checkpoints.files import check_destination
from textcls_core.checkpoints.header import Checkpoint, CrossValidated
from textcls_core.checkpoints.loading import read_parts
from textcls_core.classifier import TextClassifier
from textcls_core.data.corpus import Corpus
from textcls_core.experiments.cross_validation import CrossValidation
from textcls_core.job import Job
from textcls_core.models.registry import model_spec
from textcls_core.system.errors import TextClsError, TextClsWarning
from textcls_core.system.messages import Message, message_of
from textcls_core.system.progress import Progress, ProgressCallback, Stopped, silent
from textcls_core.training import earlier_states
from textcls_core.training.loop import best_epoch

FEW_ROWS = 1000  # below this, a test split is too small to lead with


def is_cross_validated(job: Job, corpus: Corpus) -> bool:
    """Unasked. A classroom server has no time for it, and a teacher may have seen every fold."""
    return len(corpus.rows) < FEW_ROWS and not (job.owner or job.teacher or corpus.multi_label)


def _cross_validate(job: Job, corpus: Corpus, on_progress: ProgressCallback, folds: int = 5) -> CrossValidated:
    plan = CrossValidation(job=job.model_copy(update={"refit": False}), folds=folds)
    return CrossValidated(**plan.run(on_progress, corpus))


def refitted(scored: TextClassifier, corpus: Corpus, on_progress: ProgressCallback = silent) -> TextClassifier:
    """The same model on every row. None is left to validate on, so it keeps what validation chose for `scored`."""
    trained, changes = scored.trained_, {"train_size": 0, "train_tokens": 0}
    if trained.history:
        by_macro_f1 = trained.options.class_weights == "balanced" or corpus.multi_label
        changes["epochs"] = best_epoch(trained.history, by_macro_f1).epoch
    options = {**(scored.options or {}), **changes}
    model = TextClassifier(scored.model, scored.preset, options, scored.seed, scored.device, trained.language)
    rows, held_out = corpus.rows, corpus.validation if len(corpus.validation) else corpus.rows

    def on_refit_progress(progress: Progress) -> None:
        on_progress(Progress(Message("Training again on every row"), progress.done, progress.total))

    model.fit(rows["text"], rows["label"], (held_out["text"], held_out["label"]), report=on_refit_progress)
    if model.card_.stopped:
        raise Stopped
    thresholds = dict(zip(trained.labels, trained.thresholds or [], strict=False))
    chosen = {
        "temperature": trained.temperature,
        "margin_temperature": trained.margin_temperature,
        "history": trained.history,
        "thresholds": [thresholds.get(label, 0.5) for label in model.trained_.labels] if thresholds else None,
    }
    model.trained_ = replace(model.trained_, **chosen)  # type: ignore[arg-type]
    model.header_ = model.header_.model_copy(update=chosen | {"changes": scored.header_.changes})
    own = model.card_.model_dump(include={"created", "parameters", "train_texts"})
    model.card_ = scored.card_.model_copy(
        update=own | {"refit": True, "seconds": round(scored.card_.seconds + model.card_.seconds, 1)}
    )
    model.test_ = scored.test_
    return model


def _go_on_from_earlier_release(job: Job, corpus: Corpus, folder: Path, resume: Path) -> None:
    """If the folder holds this job's model as an earlier release stopped it, prepare the state to go on from."""
    with suppress(TextClsError):  # there is no such model
        stopped = Checkpoint.at(folder)
        header, card = stopped.header, stopped.card
        compared = set(model_spec(job.model).settable) - {"backbone", "revision"}  # training pins those two
        options = job.resolved().model_dump(include=compared)
        is_this_job = (header.model, header.seed) == (job.model, job.seed) and options.items() <= header.options.items()
        is_this_corpus = card.fingerprint == corpus.fingerprint if card.fingerprint else card.corpus == corpus.name
        if not (is_this_job and is_this_corpus and card.stopped and header.history):
            return
        _, featuriser, weights = read_parts(stopped)
        if not resume.is_file() and upgrading.kept_no_state_on_a_stop(header.format):
            earlier_states.make_from_weights(resume, weights, header.history, featuriser.vocabulary)
        elif upgrading.is_before_0_3(header.digests):
            earlier_states.upgrade_by_history(resume, header.history, featuriser.vocabulary)


def train_and_save(
    job: Job,
    corpus: Corpus,
    folder: Path,
    on_progress: ProgressCallback = silent,
    resume: Path | None = None,
    folds: int | None = None,
) -> TextClassifier:
    """After an interruption or a stop, the same call goes on where it was.

    `folds` of None: five if the corpus is small.
    Until the last stage has ended, the state of training is kept in `resume`, and a saved card says `stopped`.
    """
    if job.refit and job.teacher:
        raise TextClsError(Message("A distilled model cannot be refitted."))
    check_destination(folder)
    resume = resume or job.resume_file(corpus, folder)
    _go_on_from_earlier_release(job, corpus, folder, resume)
    crossed = _cross_validate(job, corpus, on_progress, folds) if folds else None
    model = job.run(corpus, on_progress, resume)
    if model.card_.stopped:
        model.save(folder)
        return model
    unasked_folds = folds is None and is_cross_validated(job, corpus)
    if unasked_folds or job.refit:
        model.card_.stopped = True
        model.save(folder)
        model.card_.stopped = False
    if unasked_folds:
        try:
            crossed = _cross_validate(job, corpus, on_progress)
        except TextClsError as error:
            said = Message("It could not be cross-validated. {cause}", cause=message_of(error))
            warnings.warn(said, TextClsWarning, stacklevel=2)
    model.card_.cross_validation = crossed
    if job.refit:
        model = refitted(model, corpus, on_progress)
    model.save(folder)
    with suppress(OSError):  # there is none, or the home folder is read-only
        resume.unlink()
    return model
