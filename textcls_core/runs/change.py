"""What changed from a user's previous run on a corpus to the next, and what that did on validation."""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from textcls_core.checkpoints.header import Summary
from textcls_core.evaluation.intervals import tango, wilson
from textcls_core.experiments import plan
from textcls_core.explain.timeline import Timeline
from textcls_core.runs.run import runs
from textcls_core.runs.summary import RunSummary
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message

SEEDS = 3
_OF_THE_JOB = ("model", "preset", "seed", "teacher", "unlabelled")


def _validation(summary: RunSummary) -> Summary | None:
    return summary.checkpoint.card.validation if summary.checkpoint else None


def previous_run(summary: RunSummary) -> RunSummary | None:
    """Return the last run that its owner finished before it on the same corpus."""
    job = summary.job
    for run in reversed(runs("model", owner=summary.manifest.owner)):
        if run.number >= summary.run.number:
            continue
        with suppress(TextClsError):  # it was deleted just now
            other = RunSummary.of(run)
            is_same_corpus = other.job.data == job.data and other.job.fingerprint in ("", job.fingerprint)
            if (
                is_same_corpus
                and other.status.state == "finished"
                and not other.manifest.imported
                and _validation(other)
            ):
                return other
    return None


@dataclass(frozen=True)
class Change:
    """Both runs must have a validation score."""

    before: RunSummary
    after: RunSummary

    @cached_property
    def settings(self) -> dict[str, tuple[Any, Any]]:
        """Each with its old value and its new. What merely follows from another model or preset is left out."""
        old = self.before.settings()
        new = self.after.settings()
        first = self.before.job
        second = self.after.job
        names = [name for name in new if name in old and name not in ("refit", "revision")]
        if (first.model, first.preset) != (second.model, second.preset):
            names = [name for name in names if name in first.options or name in second.options]
        pairs = {name: (getattr(first, name), getattr(second, name)) for name in _OF_THE_JOB}
        pairs |= {name: (old[name], new[name]) for name in names if name not in pairs}
        return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}

    @property
    def is_only_luck(self) -> bool:
        return set(self.settings) <= {"seed"}

    @cached_property
    def gain(self) -> tuple[float, float, float]:
        """The gain in accuracy, and the ends of its 95% interval. It covers the texts' luck, not the seed's."""
        first, second = (Timeline.read(one.run.timeline_file) for one in (self.before, self.after))
        if first.right and second.right and first.validation_digest == second.validation_digest:
            pairs = list(zip(first.right, second.right, strict=True))
            wins = pairs.count(("0", "1"))
            losses = pairs.count(("1", "0"))
            low, high = tango(wins, losses, len(pairs))
            return (wins - losses) / len(pairs), low, high
        before = _validation(self.before)
        after = _validation(self.after)
        assert before and after
        return _unpaired_gain(before, after)

    def effect(self) -> str:
        """Say what the change did, and whether luck could explain that."""
        gain, low, high = (100 * share for share in self.gain)
        ends = {"low": _signed(low), "high": _signed(high)}
        if round(gain, 1) == 0:
            return (
                Message("the same accuracy.")
                if self.is_only_luck
                else Message("the same accuracy ({low} to {high}).", **ends)
            )
        if gain > 0:
            size = Message("{points:.1f} points higher", points=gain)
        else:
            size = Message("{points:.1f} points lower", points=-gain)
        if self.is_only_luck:
            return Message("{size}. That is luck alone.", size=size)
        if low <= 0 <= high:
            return Message("{size} ({low} to {high}). That could be luck.", size=size, **ends)
        return Message("{size} ({low} to {high}). That may be real, but each had only one seed.", size=size, **ends)

    def repeated(self, first_name: str, second_name: str) -> plan.Plan:
        """Plan to train both again with the same few seeds."""
        shared = {"seed": self.after.job.seed, "refit": False}
        jobs = {first_name: self.before.job, second_name: self.after.job}
        jobs = {name: job.model_copy(update=shared) for name, job in jobs.items()}
        return plan.comparison(jobs, SEEDS, on_validation=True)


def _signed(points: float) -> str:
    return f"{points:+z.1f}".replace("-", "−")


def _unpaired_gain(before: Summary, after: Summary) -> tuple[float, float, float]:
    """Newcombe's interval, for runs whose answers cannot be matched text by text."""
    old_low, old_high = wilson(before.accuracy * before.texts, before.texts)
    new_low, new_high = wilson(after.accuracy * after.texts, after.texts)
    gain = after.accuracy - before.accuracy
    down = math.hypot(after.accuracy - new_low, old_high - before.accuracy)
    up = math.hypot(new_high - after.accuracy, before.accuracy - old_low)
    return gain, gain - down, gain + up
