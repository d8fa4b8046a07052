"""All that a prompted model is: which language model, and what it is asked."""

import re
from typing import Self

from pydantic import model_validator

from textcls_core.models.backbones.language_model import LanguageModel
from textcls_core.models.families.pretrained.options import BackboneOptions
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.text.tokens import Unit

# These mark the places in a prompt.
TEXT = "{text}"
CLASSES = "{classes}"
# It did best on validation texts of three corpora: see `python -m benchmarks prompts`.
DEFAULT_PROMPT = "Classify the text as one of: {classes}.\nText: {text}\nAnswer:"
MOST_CHARACTERS = 20_000  # of the prompt, the answers and the examples together


def check_prompt(prompt: str) -> None:
    if not isinstance(prompt, str) or prompt.count(TEXT) != 1:
        raise TextClsError(Message("Write {place} once in the prompt, where the text should stand.", place=TEXT))
    if unknown := [place for place in re.findall(r"\{\w+\}", prompt) if place not in (TEXT, CLASSES)]:
        raise TextClsError(
            Message(
                "The prompt has {unknown}, but only {text} and {classes} are filled in.",
                unknown=unknown[0],
                text=TEXT,
                classes=CLASSES,
            )
        )


class PromptedOptions(BackboneOptions):
    unit: Unit = "auto"
    max_length: int = 20_000  # tokens. The language model's own limit on word pieces is reached first
    prompt: str
    answers: tuple[str, ...]  # the words that stand for each label
    examples: tuple[tuple[str, int], ...] = ()  # each a text and the number of its label
    leaning: tuple[float, ...] = ()  # each answer's log-probability before a text is read; empty for no correction

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        check_prompt(self.prompt)
        if self.leaning and len(self.leaning) != len(self.answers):
            raise ValueError("leaning")
        if not all(0 <= number < len(self.answers) for _, number in self.examples):
            raise ValueError("examples")
        return self

    @property
    def pinned_backbone(self) -> LanguageModel:
        return LanguageModel(self.backbone, self.revision)
