"""Which texts a pool holds, when it was made to label one class of another pool with its themes."""

from dataclasses import asdict, dataclass

from textcls_core.labelling.pool import Pool
from textcls_core.reports.report import SEVERAL_LABELS
from textcls_core.system.messages import Message

_STORED_AS = "origin"
ALL = 0  # in place of the number of a class, for themes that are found among all the texts
SEVERAL_THEMES = Message("A text can have several themes, or none, so the shares need not add up to 100%.")


@dataclass(frozen=True)
class Origin:
    file: str
    label: str
    guessed: int | None  # the texts that have the class only by a model's guess. None: they were not counted

    def sentence(self) -> str:
        if self.guessed == 0:
            return Message(
                "These are only the texts of {file} that a person labelled “{name}”.", file=self.file, name=self.label
            )
        return Message(
            "These are only the texts of {file} that a model took for “{name}”, or that a person labelled so. "
            "The model will have missed some, and taken others by mistake.",
            file=self.file,
            name=self.label,
        )

    def store_in(self, pool: Pool) -> None:
        pool.store(_STORED_AS, asdict(self))


def origin_of(pool: Pool) -> Origin | None:
    stored = pool.stored(_STORED_AS)
    return Origin(**stored) if stored else None


def about_texts(pool: Pool) -> tuple[str, ...]:
    """A reader of the pool's report needs these sentences before its figures."""
    origin = origin_of(pool)
    sentences = [origin.sentence()] if origin else []
    if pool.labels().settings.several:
        has_themes = origin or pool.stored(f"themes {ALL}")
        sentences.append(SEVERAL_THEMES if has_themes else SEVERAL_LABELS)
    return tuple(sentences)
