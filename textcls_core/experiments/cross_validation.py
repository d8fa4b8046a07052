"""The cross-validation on a model's card. A small corpus gets one unasked, since its test split says little."""

import warnings

from textcls_core.checkpoints.header import CrossValidated
from textcls_core.data.corpus import Corpus
from textcls_core.experiments import table
from textcls_core.experiments.plan import cross_validation
from textcls_core.job import CrossValidator, Job
from textcls_core.system.errors import TextClsError, TextClsWarning
from textcls_core.system.messages import Message, message_of
from textcls_core.system.progress import ProgressCallback, silent

FEW_ROWS = 1000  # below this, a test split is too small to lead with


def is_cross_validated(job: Job, corpus: Corpus) -> bool:
    """Whether a job is cross-validated unasked. A classroom server has no time for that."""
    return len(corpus.rows) < FEW_ROWS and not (job.owner or job.teacher or corpus.multi_label)


def cross_validator(
    job: Job, corpus: Corpus, on_progress: ProgressCallback = silent, folds: int | None = None
) -> CrossValidator | None:
    """Return what `train_and_save` calls for the cross-validation on a model's card, or None if it gets none.

    By default, a small corpus gets five folds. The user did not ask for those, so their failure is only a warning.
    """
    is_wanted = is_cross_validated(job, corpus) if folds is None else folds > 0
    if not is_wanted:
        return None
    plan = cross_validation(job.model_copy(update={"refit": False}), folds or 5)
    if folds:  # so that a refusal comes before the training
        plan.check()
        plan.trials(corpus)

    def cross_validate() -> CrossValidated | None:
        try:
            return table.run(plan, corpus, on_progress).rows[0].pooled
        except TextClsError as error:
            if folds:
                raise
            said = Message("It could not be cross-validated. {cause}", cause=message_of(error))
            warnings.warn(said, TextClsWarning, stacklevel=2)
            return None

    return cross_validate
