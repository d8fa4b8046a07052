"""Where a stage's rows stand in Inside's picture, and which rows of the stage before it each one has read."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

TOKENS = "tokens"  # the source of a stage that reads the text itself


@dataclass(frozen=True)
class Wiring:
    """What is left out follows from the rows.

    A stage with a row for each token stands beside the tokens, and each row reads the same row of the column before it.
    Any other row stands for the whole text, and reads every row.
    """

    places: np.ndarray | None = None  # [rows, 2] each row's top and bottom, where token t reaches from t to t + 1
    sources: tuple[str, ...] = ()  # the stages that it reads, if they are not the column before it
    spans: np.ndarray | None = None  # [rows, 2] the first and the last row that each row reads
    weights: sparse.csr_array | None = None  # [rows, the source's rows] instead of spans: how much it reads of each
    attention: np.ndarray | None = None  # [the source's rows, heads] drawn as dots
    named: bool = False  # the rows' names are drawn in place of their values


def window(count: int, before: int, after: int) -> Wiring:
    """Each of `count` tokens reads so many on each side of it."""
    here = np.arange(count)
    return Wiring(spans=np.column_stack([here - before, here + after]).clip(0, count - 1))


def in_order(count: int, both_ways: bool) -> Wiring:
    """A recurrent layer reads everything up to a token, and everything after it too if it also runs backwards."""
    return window(count, count, count if both_ways else 0)


def pooling(weights_N: np.ndarray, group_N: np.ndarray | None = None) -> sparse.csr_array:
    """[groups, N] the weights with which rows are summed into their groups. By default there is one group."""
    group_N = np.zeros(len(weights_N), int) if group_N is None else group_N
    return sparse.csr_array((weights_N, (group_N, np.arange(len(weights_N)))))


def attending(weights_NA: np.ndarray, sources: tuple[str, ...] = ()) -> Wiring:
    """One vector for the whole text, gathered by one or more heads."""
    return Wiring(sources=sources, weights=pooling(weights_NA.mean(axis=1)), attention=weights_NA)


def centred(middles: np.ndarray, height: float = 1) -> np.ndarray:
    """[rows, 2] the places of rows with these middles."""
    return np.column_stack([middles - height / 2, middles + height / 2])
