"""Training for the playground. As a process, it reads a setup on each line and answers with a line for each epoch."""

import json
import sys
from collections.abc import Callable
from functools import cache

import torch

from textcls_core.course.playground import REVIEWS, Example, Frame, Setup
from textcls_core.data.corpus import named_corpus
from textcls_core.data.toys import opinion_words
from textcls_core.explain.methods import explain
from textcls_core.models.registry import model_spec
from textcls_core.models.trained import TrainedModel
from textcls_core.system.devices import keep_freed_memory
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import message_of, to_stored
from textcls_core.system.progress import silent
from textcls_core.training.examples import Selection, select
from textcls_core.training.trainer import Trainer

_EXAMPLES = 4
_OPINIONS = opinion_words()


def _last_opinion(tokens: list[str]) -> int:
    return max((place for place, token in enumerate(tokens) if token in _OPINIONS), default=len(tokens) // 2)


@cache
def _texts(task: str, language: str) -> tuple[Selection, list[tuple[str, str]]]:
    """What to train on, and the examples to show: each label with each kind of opinion, as far as the task has them."""
    job = Setup.model_validate({"task": task, "language": language}).job()
    corpus, options = named_corpus(job.data), model_spec(job.model).resolve(job.preset, job.options)
    selection = select(
        corpus.train.text, corpus.train.label, (corpus.validation.text, corpus.validation.label), options
    )
    rows = corpus.validation
    if task == REVIEWS:
        rows = rows[rows.text.str.len() > 15].sort_values("text", key=lambda texts: texts.str.len())
        rows = rows.groupby("label").head(_EXAMPLES // 2)
    else:
        kinds = [_OPINIONS[words[_last_opinion(words)]] for words in rows.text.str.split()]
        turn = rows.assign(kind=kinds).groupby(["label", "kind"]).cumcount()
        rows = rows.loc[turn.sort_values(kind="stable").index[:_EXAMPLES]]
    return selection, list(zip(rows.text, rows.label, strict=True))


def _example(trained: TrainedModel, text: str, label: str) -> Example:
    method = "attention" if trained.spec.name == "ccnn-a" else "occlusion"
    found = explain(trained, text, method, "positive", False, silent)
    tokens = [token.text for token in found.tokens]
    return Example(
        label=label,
        probability=found.probabilities[label],
        tokens=tokens,
        scores=[token.score for token in found.tokens],
        signed=found.signed,
        anchor=_last_opinion(tokens),
    )


def play(setup: Setup, show: Callable[[Frame], None]) -> None:
    job, (selection, examples) = setup.job(), _texts(setup.task, setup.language)

    def watch(trained: TrainedModel) -> None:
        show(Frame(epoch=trained.history[-1], examples=[_example(trained, *example) for example in examples]))

    spec = model_spec(job.model)
    trainer = Trainer(spec, spec.resolve(job.preset, job.options), selection, setup.language, silent, watch=watch)
    trainer.run(job.seed, torch.device("cpu"), [], None)


def main() -> None:
    """Its last line for a setup is `null`, or a stored message that says what went wrong."""
    keep_freed_memory()
    play(Setup(), lambda frame: None)  # so that the first visitor does not wait for imports
    for line in sys.stdin:
        problem = None
        try:
            play(Setup.model_validate_json(line), lambda frame: print(frame.model_dump_json(), flush=True))
        except TextClsError as error:
            problem = to_stored(message_of(error))
        print(json.dumps(problem), flush=True)


if __name__ == "__main__":
    main()
