"""Training for the playground.

As a process, it reads a setup from a line. After each snapshot it writes the timeline on a line, and reads whether to
go on. Its last line for a setup is `null`, or a stored message that says what went wrong.
"""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache

import torch

from textcls_core.course.playground import Setup
from textcls_core.course.turns import GO_ON
from textcls_core.data.corpus import named_corpus
from textcls_core.explain.snapshots import SnapshotTaker
from textcls_core.explain.timeline import Timeline
from textcls_core.models.registry import model_spec
from textcls_core.system.devices import keep_freed_memory
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import message_of, to_stored
from textcls_core.system.progress import Stopped, silent
from textcls_core.training.examples import Selection, select
from textcls_core.training.trainer import Trainer

_SNAPSHOTS = 20


@cache
def _selection(task: str, language: str) -> Selection:
    job = Setup.model_validate({"task": task, "language": language}).job()
    corpus = named_corpus(job.data)
    validation = (corpus.validation.text, corpus.validation.label)
    return select(corpus.train.text, corpus.train.label, validation, job.resolved())


def play(setup: Setup, on_change: Callable[[Timeline], None] = lambda timeline: None) -> Timeline:
    """Its snapshots score every validation text, so that a lesson can quote them as the validation scores."""
    job = setup.job()
    selection = _selection(setup.task, setup.language)
    timeline = Timeline(sentence=setup.followed)
    method = "attention" if setup.model == "ccnn-a" else "contribution"
    taker = SnapshotTaker(timeline, on_change, _SNAPSHOTS, len(selection.validation.texts), method)
    trainer = Trainer(model_spec(job.model), job.resolved(), selection, setup.language, silent, watcher=taker)
    trainer.run(job.seed, torch.device("cpu"))
    return timeline


def _send(timeline: Timeline) -> None:
    print(timeline.model_dump_json(), flush=True)
    if sys.stdin.readline().strip() != GO_ON:
        raise Stopped


def main() -> None:
    keep_freed_memory()
    play(Setup())  # so that the first visitor does not wait for imports
    for line in sys.stdin:
        problem = None
        try:
            with suppress(Stopped):
                play(Setup.model_validate_json(line), _send)
        except TextClsError as error:
            problem = to_stored(message_of(error))
        print(json.dumps(problem), flush=True)


if __name__ == "__main__":
    main()
