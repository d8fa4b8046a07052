"""The themes that were found in a pool, with the user's changes. They are kept in the pool's file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from textcls_core.data.multi_label import unpack
from textcls_core.labelling import store
from textcls_core.labelling.exporting import guesses
from textcls_core.labelling.learner import Learner
from textcls_core.labelling.origin import ALL, Origin, origin_of
from textcls_core.labelling.pool import LONGEST_CLASS, Labels, Pool
from textcls_core.reports.themes import MOST_TEXTS, Theme, find_themes
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.system.progress import ProgressCallback


def _is_edited(stored: dict[str, Any]) -> bool:
    return stored["names"] != [theme["name"] for theme in stored["themes"]]


def _set_aside(stored: dict[str, Any]) -> list[dict[str, Any]]:
    """The earlier sets of themes that the user has edited, oldest first. The present set joins them if it is edited."""
    present = {key: value for key, value in stored.items() if key != "earlier"}
    earlier = stored.get("earlier", [])
    return [*earlier, present] if present and _is_edited(present) else earlier


def propose(learner: Learner, scope: int, count: int | None, on_progress: ProgressCallback) -> None:
    """Among all the texts, or those of one class. A text with no label is taken to have the model's guess."""
    pool = learner.pool
    labels = learner.pool.labels()
    texts = list(range(len(pool.texts)))
    if scope != ALL:
        label_of = dict(enumerate(guesses(learner, labels, on_progress))) | labels.known
        texts = [text for text in texts if labels.classes[scope] in unpack(label_of[text])]
    read = np.array(texts[:MOST_TEXTS], np.int64)  # a random sample, as the texts are in a random order
    found = find_themes([pool.texts[text] for text in read], count, on_progress)
    themes = [theme.as_json() | {"rows": read[theme.rows].tolist()} for theme in found.themes]
    stored = {
        "themes": themes,
        "names": [theme.name for theme in found.themes],
        "texts": texts,
        "points": found.points().to_dict("records"),
        "encoder": found.encoder,
        "left_out": len(read) - found.with_a_point,
        "guessed": sum(text not in labels.known for text in texts),
        "earlier": _set_aside(pool.stored(f"themes {scope}") or {}),
    }
    pool.store(f"themes {scope}", stored)


@dataclass(frozen=True)
class PoolThemes:
    pool: Pool
    scope: int
    proposed: list[Theme]  # whose `rows` are the pool's texts
    names: list[str]  # for each of them now. Those of one name are merged, and one with none is dropped
    texts: list[int]  # of the scope
    points: list[dict[str, Any]]
    encoder: str
    left_out: int = 0  # of the texts that were read, since they name no subject
    guessed: int | None = None  # of the texts, those that nobody had labelled
    earlier: Sequence[dict[str, Any]] = ()  # edited sets of themes that this one has replaced, as they were stored

    @classmethod
    def of(cls, pool: Pool, scope: int) -> Self | None:
        if not (stored := pool.stored(f"themes {scope}")):
            return None
        return cls(pool, scope, [Theme(**theme) for theme in stored.pop("themes")], **stored)

    @property
    def is_edited(self) -> bool:
        return self.names != [theme.name for theme in self.proposed]

    @property
    def origin(self) -> Origin | None:
        """It is None for themes of all the texts."""
        label = self.pool.labels().classes.get(self.scope)
        return Origin(self.pool.name, label, self.guessed) if label else None

    @property
    def kept(self) -> list[Theme]:
        """The largest first."""
        parts: dict[str, list[Theme]] = {}
        for theme, name in zip(self.proposed, self.names, strict=True):
            parts.setdefault(name, []).append(theme)
        merged = [
            Theme(
                name,
                list(dict.fromkeys(word for theme in some for word in theme.words)),
                [example for theme in some for example in theme.examples],
                sorted({row for theme in some for row in theme.rows}),
                reviewed=self.is_edited,
            )
            for name, some in parts.items()
            if name
        ]
        return sorted(merged, key=lambda theme: -len(theme.rows))

    def size_of(self, theme: Theme) -> float:
        return len(theme.rows) / (min(len(self.texts), MOST_TEXTS) - self.left_out)

    def rename(self, old: str, new: str) -> None:
        """Giving it another theme's name merges the two, and giving it no name drops it."""
        new = " ".join(new.split())[:LONGEST_CLASS]
        stored = self.pool.stored(f"themes {self.scope}")
        new = next((name for name in stored["names"] if name != old and name.casefold() == new.casefold()), new)
        self.pool.store(
            f"themes {self.scope}", stored | {"names": [new if name == old else name for name in stored["names"]]}
        )

    def drop(self, name: str) -> None:
        """It drops the theme that has this name here, even if it has been renamed since."""
        now = self.of(self.pool, self.scope)
        if now and now.proposed == self.proposed:
            names = ["" if shown == name else stored for shown, stored in zip(self.names, now.names, strict=True)]
            self.pool.store(f"themes {self.scope}", self.pool.stored(f"themes {self.scope}") | {"names": names})

    def restore(self) -> None:
        """The themes get their proposed names again. The user's changes can be brought back."""
        stored = self.pool.stored(f"themes {self.scope}")
        names = [theme["name"] for theme in stored["themes"]]
        self.pool.store(f"themes {self.scope}", stored | {"names": names, "earlier": _set_aside(stored)})

    def bring_back(self) -> None:
        """The edited themes that were replaced last return. If the present ones are edited, they go last in line."""
        stored = self.pool.stored(f"themes {self.scope}")
        if earlier := stored.pop("earlier", []):
            wanted = earlier.pop()
            self.pool.store(f"themes {self.scope}", wanted | {"earlier": _set_aside(stored) + earlier})

    @property
    def needs_new_pool(self) -> bool:
        return bool(self.pool.labels().classes)

    def as_classes(self, owner: str) -> Path:
        """The pool in which to label with them: this one if it has no classes yet, or else a new one of their texts."""
        if len(kept := self.kept) < 2:
            raise TextClsError(Message("Keep at least two themes to label with."))
        pool = self.pool
        texts = set(self.texts)
        names = [theme.name for theme in kept]
        if self.needs_new_pool:
            rows = [(cells, pool.texts[text]) for cells, text in pool.rows() if text is not None and text in texts]
            name = " · ".join([Path(pool.name).stem, pool.labels().classes.get(self.scope, "themes")])
            pool = Pool(store.create_part(name, pool.columns, rows, names, owner))
            if origin := self.origin or origin_of(self.pool):
                origin.store_in(pool)
        if not pool.labels().classes:
            pool.change(several=True)
            for theme in kept:
                pool.add_class(theme.name, "; ".join([theme.name, *theme.examples[:4]]))
        return pool.path


def kept_by_class(pool: Pool, labels: Labels) -> dict[str, list[Theme]]:
    found = {name: PoolThemes.of(pool, number) for number, name in labels.classes.items()}
    return {name: themes.kept for name, themes in found.items() if themes}
