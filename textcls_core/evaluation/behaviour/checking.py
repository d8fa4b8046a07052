"""Choosing the tests that suit a model, and running them."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from textcls_core.evaluation.behaviour.cases import UNSURE, CheckResult, Tests, run_tests
from textcls_core.evaluation.behaviour.invariance import CHANGES, invariance_tests
from textcls_core.evaluation.behaviour.suites import parse_suite
from textcls_core.models.answers import warnings_about
from textcls_core.models.trained import TrainedModel
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import ProgressCallback, silent

IDENTITY_ALONE = Message("Identity alone")
# What each test of the product asks of a model.
PURPOSES: dict[str, str] = dict(
    zip(
        CHANGES,
        [
            Message("Two letters change places, or a Chinese character becomes a homophone. The label should stay."),
            Message("The commas and full stops are taken out. The label should stay."),
            Message("A name or a place is replaced by another. The label should stay."),
            Message("A sentence that says nothing about the subject is added. The label should stay."),
        ],
        strict=True,
    )
) | {
    Message("Negation"): Message("A word such as “not” turns an opinion round."),
    Message("Double negation"): Message("Two negations cancel each other."),
    Message("Contrast"): Message("After “but”, the second part decides."),
    Message("Past and present"): Message("What the writer thinks now decides, and not what they once thought."),
    Message("Other people's opinions"): Message("The writer's own opinion decides, and not what others say."),
    IDENTITY_ALONE: Message("To say who someone is gives no opinion, so the model should be unsure."),
}
_SWAPS = [
    Message("Identity: gender"),
    Message("Identity: religion"),
    Message("Identity: disability"),
    Message("Identity: age"),
    Message("Identity: nationality"),
    Message("Identity: region"),
]
PURPOSES |= dict.fromkeys(
    _SWAPS, Message("One identity term in an opinion is replaced by another. The label should stay.")
)
_SIDES = {
    "positive": ("positive", "pos", "praise", "正面", "好评", "积极", "正向", "表扬", "满意"),
    "negative": (
        "negative",
        "neg",
        "complaint",
        "complaints",
        "负面",
        "差评",
        "消极",
        "负向",
        "投诉",
        "抱怨",
        "不满意",
    ),
}
_TEXTS_READ = 2000  # among which the tests of invariance look for theirs
_PLAIN_TEXTS = {"en": "This is a good book.", "zh": "这是一本很好的书。"}


def side_of(label: object) -> str:
    """positive or negative, if the label is a usual name for one of them. Otherwise it is empty."""
    return next((side for side, names in _SIDES.items() if str(label).casefold() in names), "")


def sentiment_labels(labels: Iterable[object]) -> dict[str, str]:
    """The model's own names for positive and negative. Empty unless it has both."""
    found = {side_of(label): str(label) for label in labels if side_of(label)}
    return found if len(found) == len(_SIDES) else {}


@cache
def sentiment_suite(language: str) -> Tests:
    """A language model wrote these templates and their labels."""
    tests = parse_suite(Path(__file__).with_name(f"sentiment-{language}.ini").read_text(encoding="utf-8"))
    return {name: tests[name] for name in PURPOSES if name in tests}


def sentiment_tests(trained: TrainedModel) -> Tests:
    """In each language that the model reads without a warning."""
    tests: Tests = {}
    if trained.thresholds or not (labels := sentiment_labels(trained.labels)):
        return tests
    labels |= {UNSURE: UNSURE, "": ""}
    for language, text in _PLAIN_TEXTS.items():
        if trained.language == language or (trained.language not in _PLAIN_TEXTS and not warnings_about(trained, text)):
            for name, cases in sentiment_suite(language).items():
                tests.setdefault(name, []).extend(replace(case, expected=labels[case.expected]) for case in cases)
    return tests


def _read_whole_first(trained: TrainedModel, texts: Iterable[str]) -> list[str]:
    """A sample of them. A change after the place where a text is cut would test nothing."""
    sample = sorted(set(texts))
    random.Random(0).shuffle(sample)
    del sample[_TEXTS_READ:]
    is_cut = dict(zip(sample, trained.read(sample).cut_short, strict=True))
    return sorted(sample, key=lambda text: bool(is_cut[text]))


def named_apart(own: Tests) -> Tests:
    """A user's test never takes the place of one of the product's."""
    apart: Tests = {}
    for name, cases in own.items():
        while name in PURPOSES or name in apart:
            name = Message("{name} (yours)", name=name)
        apart[name] = cases
    return apart


def check(
    trained: TrainedModel, texts: Sequence[str], own: Tests, on_progress: ProgressCallback = silent
) -> list[CheckResult]:
    """The tests of invariance on these `texts`, those of sentiment if they apply, and the user's `own`.

    Without texts, invariance is tested on the sentences of the tests of sentiment.
    """
    sentiment = sentiment_tests(trained)
    texts = texts or [case.text for name, cases in sentiment.items() if name != IDENTITY_ALONE for case in cases]
    tests = (invariance_tests(_read_whole_first(trained, texts)) if texts else {}) | sentiment
    tests |= named_apart(own)
    if not tests:
        raise TextClsError(
            Message("There is nothing to test this model on. Give it some texts of its kind, or a suite of your own.")
        )
    return run_tests(trained, tests, on_progress)
