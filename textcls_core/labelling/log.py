"""The log of a pool's labels, and what it adds up to. It only grows: an undo, a rename or a merge is one more entry."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Kind = Literal["class", "rename", "merge", "given", "label", "skip", "undo"]
SKIPPED = 0  # in place of a class


class LogEvent(NamedTuple):
    """A class is known by the number of the entry that added it. `given` is a label that came with the file."""

    number: int
    kind: Kind
    subject: int  # the text that is labelled or skipped; the class that is renamed or merged; the entry that is undone
    target: int  # the class that it gets, or is merged into
    name: str


@dataclass
class State:
    last: int = 0  # the number of the last entry that it has taken in
    names: dict[int, str] = field(default_factory=dict)
    merged: dict[int, int] = field(default_factory=dict)
    answers: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))  # by text, the latest last
    given: list[LogEvent] = field(default_factory=list)  # one for each row that came with a label
    first_names: dict[int, str] = field(default_factory=dict)  # before any renaming
    undoable: list[LogEvent] = field(default_factory=list)

    def take_in(self, entry: LogEvent) -> None:
        self.last = entry.number
        match entry.kind:
            case "class":
                self.names[entry.number] = self.first_names[entry.number] = entry.name
            case "rename":
                self.names[entry.subject] = entry.name
            case "merge":
                self.merged[entry.subject] = entry.target
            case "given" | "label" | "skip":
                self.answers[entry.subject].append(entry.target)
            case "undo":
                self._undo(self.undoable.pop())
        if entry.kind == "given":
            self.given.append(entry)
        if entry.kind in ("label", "skip", "merge"):
            self.undoable.append(entry)

    def _undo(self, entry: LogEvent) -> None:
        if entry.kind == "merge":
            del self.merged[entry.subject]
            return
        self.answers[entry.subject].pop()
        if not self.answers[entry.subject]:
            del self.answers[entry.subject]

    @property
    def classes(self) -> dict[int, str]:
        return {number: name for number, name in self.names.items() if number not in self.merged}

    def from_file(self) -> set[int]:
        """The texts that came with a label, and have got no other since."""
        counts = Counter(entry.subject for entry in self.given)
        return {text for text, count in counts.items() if len(self.answers[text]) == count}

    def name_of(self, number: int) -> str | None:
        """Of a class, after any merges. None for SKIPPED."""
        while number in self.merged:
            number = self.merged[number]
        return self.names.get(number)

    def labels(self) -> dict[int, str | None]:
        """Of each text that has an answer, in the order in which they got their first. None if it was skipped."""
        names = {number: self.name_of(number) for number in (SKIPPED, *self.names)}
        return {text: names[answers[-1]] for text, answers in self.answers.items()}
