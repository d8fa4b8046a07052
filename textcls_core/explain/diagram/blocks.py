"""What a diagram shows, before it is drawn."""

from dataclasses import dataclass
from typing import Literal

from textcls_core.system.messages import Message, joined

Glyph = Literal[
    "text", "table", "window", "gate", "recurrent", "self-attention", "pooling", "attention", "graph", "dense", "bars"
]

WHOLE_TEXT = Message("One position can see the whole text.")
TEXT_SO_FAR = Message("One position can see its own token and all the earlier ones.")


@dataclass(frozen=True)
class Block:
    """One stage of a model, or several of one kind that are stacked."""

    title: str
    glyph: Glyph
    notes: tuple[str, ...] = ()
    layers: int = 1
    window: int = 1  # the tokens that each layer of a convolution reads
    heads: int = 1
    both_ways: bool = True  # of a recurrent layer
    dropout: float = 0  # the share of its cells that training hides
    handed_on: str = ""  # the symbol of what each sentence hands to the next
    methods: tuple[str, ...] = ()  # those of its stage, which a user's subclass may override
    general_title: str = ""  # for when it does, if `title` names the paper's choice


@dataclass(frozen=True)
class Diagram:
    columns: list[list[Block]]  # in order; the blocks of one column run side by side
    window: int | None = None  # the tokens that one position of its last convolution can see, if it has one
    remark: str = ""  # what a position of its other layers can see

    @property
    def reach(self) -> str:
        """This says in words how much of the text one position can see."""
        if self.window is None:
            return self.remark
        if self.window == 1:
            seen = Message("After the convolutions, one position can see only its own token.")
        else:
            seen = Message("After the convolutions, one position can see {count} tokens.", count=self.window)
        return joined([seen, self.remark]) if self.remark else seen
