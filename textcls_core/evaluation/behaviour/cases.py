"""What a behavioural test is made of, and what it finds."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from textcls_core.data.label_spelling import spelled_as
from textcls_core.models.answers import Answer, classify
from textcls_core.models.trained import TrainedModel
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import ProgressCallback

UNSURE = "unsure"
UNSURE_BELOW = 0.65  # the confidence that counts as unsure, for a model that sets no limit of its own
_EXAMPLES = 10


@dataclass(frozen=True)
class Case:
    """A text that must get the `expected` label, or else the same answer as its `original`."""

    text: str
    expected: str = ""
    original: str = ""


Tests = dict[str, list[Case]]  # by name


@dataclass(frozen=True)
class Failure:
    text: str
    expected: str
    predicted: str
    confidence: float
    original: str | None  # the text before it was changed


@dataclass(frozen=True)
class CheckResult:
    """One test on one model. `failures` are in the order of the model's confidence."""

    name: str
    cases: int
    failures: list[Failure]

    @property
    def failure_rate(self) -> float:
        return len(self.failures) / self.cases

    @property
    def examples(self) -> list[dict[str, Any]]:
        return [asdict(failure) for failure in self.failures[:_EXAMPLES]]

    def as_json(self) -> dict[str, Any]:
        return {
            "name": str(self.name),
            "cases": self.cases,
            "failure_rate": self.failure_rate,
            "examples": self.examples,
        }

    def __repr__(self) -> str:
        return f"<{self.name}: {len(self.failures)} of {self.cases} cases fail>"


def _said(one: Answer) -> str:
    return str(one.label) if one.labels is None else ", ".join(map(str, one.labels))


def _label_of(trained: TrainedModel, test: str, expected: str) -> str:
    (label,) = spelled_as([expected], [UNSURE, *trained.labels])
    if label not in (UNSURE, *map(str, trained.labels)):
        raise TextClsError(
            Message(
                "The test {test!r} expects {label!r}, which is not a label of this model. It has: {names}.",
                test=test,
                label=expected,
                names=", ".join(map(str, trained.labels[:20])),
            )
        )
    return label


def _has(trained: TrainedModel, one: Answer, label: str) -> bool:
    if label in map(str, trained.labels):
        return label in map(str, [one.label] if one.labels is None else one.labels)
    is_neutral = str(one.label).casefold() in ("neutral", "中性")
    return is_neutral or (one.confidence or 0) < (trained.options.unsure_below or UNSURE_BELOW)


def run_tests(trained: TrainedModel, tests: Tests, on_progress: ProgressCallback) -> list[CheckResult]:
    """A case whose text the model cannot read at all is not counted."""
    labels = {
        expected: _label_of(trained, name, expected)
        for name, cases in tests.items()
        for expected in {case.expected for case in cases} - {""}
    }
    texts = sorted({text for cases in tests.values() for case in cases for text in (case.text, case.original)} - {""})
    answers = dict(zip(texts, classify(trained, texts, on_progress), strict=True))

    def failure(case: Case) -> Failure | None:
        found = answers[case.text]
        expected = _said(answers[case.original]) if case.original else labels[case.expected]
        passes = _said(found) == expected if case.original else _has(trained, found, expected)
        if passes:
            return None
        return Failure(case.text, expected, _said(found), found.confidence or 0, case.original or None)

    def result(name: str, cases: Sequence[Case]) -> CheckResult:
        cases = [case for case in cases if not any(answers[text].reason for text in {case.text, case.original} - {""})]
        return CheckResult(name, len(cases), sorted(filter(None, map(failure, cases)), key=lambda one: -one.confidence))

    return [found for name, cases in tests.items() if (found := result(name, cases)).cases]
