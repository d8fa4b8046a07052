"""The log of a pool's labels, and what it adds up to. It only grows: an undo, a rename or a merge is one more entry."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import chain
from typing import Literal, NamedTuple

from textcls_core.data.multi_label import pack

Kind = Literal["class", "rename", "merge", "given", "label", "labels", "skip", "undo"]
Answer = tuple[int, ...] | None  # the classes that a text was given. None if it was skipped


class LogEvent(NamedTuple):
    """A class is known by the number of the entry that added it. `given` is a label that came with the file."""

    number: int
    kind: Kind
    subject: int  # the text that is labelled or skipped; the class that is renamed or merged; the entry that is undone
    target: int  # the class that it gets, or is merged into
    name: str  # of a class; for `labels`, the numbers of the classes, with spaces between them

    @property
    def answer(self) -> Answer:
        if self.kind == "labels":
            return tuple(map(int, self.name.split()))
        return (self.target,) if self.target else None


@dataclass
class State:
    last: int = 0  # the number of the last entry that it has taken in
    names: dict[int, str] = field(default_factory=dict)
    merged: dict[int, int] = field(default_factory=dict)
    answers: dict[int, list[LogEvent]] = field(default_factory=lambda: defaultdict(list))  # by text, the latest last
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
            case "given" | "label" | "labels" | "skip":
                self.answers[entry.subject].append(entry)
            case "undo":
                self._undo(self.undoable.pop())
        if entry.kind == "given":
            self.given.append(entry)
        if entry.kind in ("label", "labels", "skip", "merge"):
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

    def name_of(self, number: int) -> str:
        """Of a class, after any merges."""
        while number in self.merged:
            number = self.merged[number]
        return self.names[number]

    def label_of(self, answer: Answer, several: bool) -> str | None:
        """With `several`, it is packed."""
        if answer is None:
            return None
        return pack(map(self.name_of, answer)) if several or len(answer) != 1 else self.name_of(answer[0])

    def labels(self, several: bool) -> dict[int, str | None]:
        """Of each text that has an answer, in the order in which they got their first. None if it was skipped."""
        latest = {text: entries[-1].answer for text, entries in self.answers.items()}
        names = {answer: self.label_of(answer, several) for answer in set(latest.values())}
        return {text: names[answer] for text, answer in latest.items()}

    def newest_class(self) -> int:
        """Return the entry that added the last class. A class that was merged away unused changed no answer."""
        for number in reversed(self.names):
            if number not in self.merged or self._was_used(number):
                return number
        return 0

    def _was_used(self, number: int) -> bool:
        return any(number in (entry.answer or ()) for entry in chain(self.given, self.undoable))

    def is_answered(self, text: int, since: int) -> bool:
        """Say whether the text got an answer after the entry `since`."""
        return text in self.answers and self.answers[text][-1].number > since

    def sample_size(self, since: int) -> int:
        """Texts are numbered in a random order. The random sample runs up to the last that was answered in its turn.

        Only answers after the entry `since` count.
        """
        answered = {entry.subject for entry in self.given if entry.number > since}
        turn = size = 0
        for entry in self.undoable:
            if entry.kind == "merge" or entry.number <= since:
                continue
            while turn in answered:
                turn += 1
            if entry.subject == turn:
                size = turn + 1
            answered.add(entry.subject)
        return size
