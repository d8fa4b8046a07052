"""What *Play* says about one text. Every sentence is made from the values in its picture."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textcls_core.explain.flow import Links
from textcls_core.system.messages import Message, joined

_LITTLE = 0.005  # in log-odds. Less than this is written as 0.00
_NOTABLE_MOVES = 0.05  # of all the evidence that a stage is handed
_NOTABLE_BIAS = 0.25  # of all the evidence that it holds


@dataclass(frozen=True)
class Rows:
    """A stage as it is drawn: its rows' names, heights and evidence. Without heights, its one row is the whole text."""

    title: str
    names: Sequence[str]
    places: np.ndarray | None
    evidence: np.ndarray


def of_words(names: Sequence[str], scores: np.ndarray, label: str, rival: str | None) -> str:
    """The strongest token on each side."""
    best = int(scores.argmax())
    worst = int(scores.argmin())
    sentences: list[str] = []
    if scores[best] >= _LITTLE:
        sentences.append(
            Message(
                "“{word}” adds most for “{label}”: {score:+.2f}.", word=names[best], label=label, score=scores[best]
            )
        )
    else:
        sentences.append(Message("No word speaks for “{label}”.", label=label))
    if scores[worst] > -_LITTLE:
        sentences.append(Message("Nothing here speaks against “{label}”.", label=label))
    elif rival is None:
        sentences.append(Message("“{word}” takes most away: {score:+.2f}.", word=names[worst], score=scores[worst]))
    else:
        sentences.append(
            Message(
                "“{word}” pulls most towards “{rival}”: {score:+.2f}.",
                word=names[worst],
                rival=rival,
                score=scores[worst],
            )
        )
    return joined(sentences)


def _holding(stage: Rows) -> str:
    sizes = np.abs(stage.evidence)
    row = int(sizes.argmax())
    if len(sizes) == 1:
        return Message("“{word}” holds {score:+.2f}.", word=stage.names[0], score=stage.evidence[0])
    return Message(
        "“{word}” holds most here: {score:+.2f}, or {share:.0%} of this stage's evidence.",
        word=stage.names[row],
        score=stage.evidence[row],
        share=sizes[row] / sizes.sum(),
    )


def _moving(stage: Rows, source: Rows, evidence_TS: np.ndarray) -> str:
    assert stage.places is not None and source.places is not None
    sizes_TS = np.abs(evidence_TS)
    if len(stage.names) < len(source.names):
        row, read = np.unravel_index(sizes_TS.argmax(), sizes_TS.shape)
        return Message(
            "The largest part, {score:+.2f}, goes from “{word}” into “{other}”.",
            score=evidence_TS[row, read],
            word=source.names[read],
            other=stage.names[row],
        )
    moved_TS = sizes_TS * (stage.places.mean(axis=1)[:, None] != source.places.mean(axis=1))
    row, read = np.unravel_index(moved_TS.argmax(), moved_TS.shape)
    share = moved_TS.sum() / sizes_TS.sum()
    if share < _NOTABLE_MOVES:
        return Message("Almost all the evidence stays in its row.")
    return Message(
        "{share:.0%} of the evidence changes rows. The largest move, {score:+.2f}, is from “{word}” to “{other}”.",
        share=share,
        score=evidence_TS[row, read],
        word=source.names[read],
        other=stage.names[row],
    )


def of_stage(stage: Rows, arriving: Sequence[tuple[Rows, Links]]) -> str:
    """`arriving` are the links that end here, each with the stage that they come from."""
    if np.abs(stage.evidence).sum() < _LITTLE:
        return Message("{stage}: no evidence passes through here.", stage=stage.title)
    source, links = max(arriving, key=lambda pair: np.abs(pair[1].evidence_TS).max(), default=(None, None))
    sentences: list[str] = []
    if stage.places is None:
        sentences.append(Message("One vector holds {score:+.2f} for the whole text.", score=stage.evidence.sum()))
        if source and links and len(source.names) > 1:
            read = int(np.abs(links.evidence_TS[0]).argmax())
            sentences.append(
                Message(
                    "The largest part, {score:+.2f}, comes from the row of “{word}”.",
                    score=links.evidence_TS[0, read],
                    word=source.names[read],
                )
            )
    else:
        if source and links and len(source.names) > 1 and links.evidence_TS.any():
            sentences.append(_moving(stage, source, links.evidence_TS))
        sentences.append(_holding(stage))
    own = stage.evidence.sum() - sum(some.evidence_TS.sum() for _, some in arriving)
    if arriving and abs(own) > _NOTABLE_BIAS * np.abs(stage.evidence).sum():
        sentences.append(Message("The stage's own bias has added {score:+.2f}.", score=own))
    return Message("{stage}: {story}", stage=stage.title, story=joined(sentences))
