"""The lines of Inside's picture. A line is one token, or in a long text a passage that is folded into one line."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

MOST_LINES = 24  # that fit a laptop's screen
_MOST_SENTENCES = 60  # that each get a line. More than these are folded in runs
_LONG_TEXT = 40  # tokens. A text with no more is never folded


class Passage(NamedTuple):
    """The tokens from `first` up to, but not including, `end`."""

    first: int
    end: int

    @property
    def size(self) -> int:
        return self.end - self.first

    def holds(self, other: "Passage") -> bool:
        return self.first <= other.first and other.end <= self.end


class Folding:
    """A long text is folded by sentence, and a very long one by runs of sentences.

    `opened` is unfolded, with every passage that holds it. Without it, the passages with the most evidence are unfolded
    for as long as they fit.
    """

    def __init__(self, sentence_N: np.ndarray, scores_N: np.ndarray, opened: Passage | None = None) -> None:
        self._sentence_starts = np.flatnonzero(np.diff(sentence_N, prepend=-1))
        self.whole = Passage(0, len(sentence_N))
        self.unfolded: dict[Passage, Passage] = {}  # each passage that is open, and the one that it is a part of
        if self.whole.size <= _LONG_TEXT:
            self.lines = [Passage(token, token + 1) for token in range(self.whole.size)]
        elif opened is None:
            self.lines = self._strongest_unfolded(scores_N)
        else:
            self.lines = self._unfolded_around(opened, self.whole)

    def _parts(self, passage: Passage) -> list[Passage]:
        starts = [int(start) for start in self._sentence_starts if passage.first <= start < passage.end]
        if len(starts) == 1:
            starts = list(range(*passage))
        elif len(starts) > _MOST_SENTENCES:
            starts = starts[:: -(-len(starts) // MOST_LINES)]
        return [Passage(*ends) for ends in pairwise([*starts, passage.end])]

    def _unfolded_around(self, opened: Passage, passage: Passage) -> list[Passage]:
        lines = []
        for part in self._parts(passage):
            if part.size > 1 and part.holds(opened):
                self.unfolded[part] = passage
                lines += self._unfolded_around(opened, part)
            else:
                lines.append(part)
        return lines

    def _strongest_unfolded(self, scores_N: np.ndarray) -> list[Passage]:
        lines = self._parts(self.whole)
        for passage in sorted(lines, key=lambda line: -np.abs(scores_N[line.first : line.end]).max()):
            parts = self._parts(passage)
            if len(lines) + len(parts) - 1 > MOST_LINES or len(self._sentence_starts) > _MOST_SENTENCES:
                break
            if passage.size > 1:
                self.unfolded[passage] = self.whole
                place = lines.index(passage)
                lines[place : place + 1] = parts
        return lines

    def line_of(self, tokens: np.ndarray) -> np.ndarray:
        """The line that each token is on."""
        return np.searchsorted([line.first for line in self.lines], tokens, "right") - 1

    def heights(self, places: np.ndarray) -> np.ndarray:
        """From heights in tokens to heights in lines. What stands above or below the text keeps its distance."""
        edges = [*(line.first for line in self.lines), self.whole.end]
        inside = places.clip(0, self.whole.end)
        return np.interp(inside, edges, np.arange(len(edges))) + places - inside

    def grouped(self, places: np.ndarray, whole_lines: bool) -> tuple[np.ndarray, np.ndarray]:
        """Each row's group, and each group's place in lines. The rows on a folded line become one group.

        With `whole_lines`, so do all the rows that fit on one line, such as the pieces of a word.
        """
        middles = places.mean(axis=1)
        line = self.line_of(middles.clip(0, self.whole.end - 0.5))
        first, end = np.array(self.lines)[line].T
        fits = (places[:, 0] >= first) & (places[:, 1] <= end)
        joins = (middles >= 0) & (middles < self.whole.end) & ((end - first > 1) | (fits & whole_lines))
        keys = np.where(joins, line, len(self.lines) + np.arange(len(places)))
        _, first_rows, group = np.unique(keys, return_index=True, return_inverse=True)
        order = np.argsort(first_rows)  # the groups keep the order of their rows
        heights = np.where(joins[:, None], line[:, None] + [0.0, 1.0], self.heights(places))
        return np.argsort(order)[group], heights[first_rows[order]]
