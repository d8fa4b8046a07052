"""What an explanation is made of."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from textcls_core.system.messages import Message, joined

METHOD_TITLES = {
    "attention": Message("Attention"),
    "max-pooling": Message("Max pooling"),
    "contribution": Message("Contribution"),
    "occlusion": Message("Occlusion"),
    "integrated-gradients": Message("Integrated gradients"),
    "shapley": Message("Shapley"),
    "random": Message("Random order"),  # what faithfulness measures the others against
}
METHODS = {
    "attention": Message(
        "Where the network's attention goes. It shows where the model looks, not which label a word favours."
    ),
    "max-pooling": Message(
        "This model has no attention. Shown instead: the words whose windows won the max "
        "pooling, as a share of its filters."
    ),
    "contribution": Message("What each token adds to the label's log-odds, or takes away from them."),
    "occlusion": Message("How much the label's log-odds fall when this word alone is deleted."),
    "integrated-gradients": Message(
        "Each word's part in the rise of the label's log-odds as all word vectors grow from zero."
    ),
    "shapley": Message("Each word's mean effect on the label's log-odds when the words are added in random orders."),
}
UNSIGNED = ("attention", "max-pooling")


def addition(tokens: float, bias: float, label: str, rival: str | None) -> str:
    return Message(
        "The tokens add {tokens:+.2f} and the bias adds {bias:+.2f}. Their sum, {both:+.2f}, is the log-odds of "
        "“{label}” against {rival}.",
        tokens=tokens,
        bias=bias,
        both=tokens + bias,
        label=label,
        rival=Message("its absence") if rival is None else f"“{rival}”",
    )


@dataclass(frozen=True)
class Sentence:
    text: str
    start: int
    end: int
    score: float
    gate: float | None = None  # CAHAN's λ, the mean over its words: 0 ignores the context, 1 ignores the word


@dataclass(frozen=True)
class Token:
    """`text` is `explanation.text[start:end]`, the token as typed."""

    text: str
    start: int
    end: int
    score: float
    known: bool = True
    heads: tuple[float, ...] = ()  # `score` is their mean
    in_sentence: float | None = None  # its share of its sentence's attention; `score` is this times the sentence's
    gate: float | None = None


@dataclass(frozen=True)
class Explanation:
    text: str
    label: Any  # the prediction
    probabilities: dict[Any, float]
    method: str
    explained: Any  # the label that a positive signed score supports
    tokens: list[Token]
    sentences: list[Sentence]  # empty for a flat model
    warnings: tuple[str, ...] = ()
    remark: str = ""  # what to know about these scores, beyond the method
    labels: list[Any] | None = None  # if a text can have several: all that it has. `label` is then only the likeliest
    unsure: bool = False
    bias: float | None = None  # under `contribution`: with the scores, it adds up to the log-odds of `explained`…
    rival: Any = None  # …against this label, which is the likeliest other one. None if a text can have several

    @property
    def signed(self) -> bool:
        return self.method not in UNSIGNED

    @property
    def method_title(self) -> str:
        return METHOD_TITLES[self.method]

    @property
    def meaning(self) -> str:
        return joined([METHODS[self.method], self.remark]) if self.remark else METHODS[self.method]

    def addition(self, label_name: Callable[[Any], str] = str) -> str:
        """How the contributions add up, in a sentence. Empty for the other methods."""
        if self.bias is None:
            return ""
        rival = None if self.rival is None else label_name(self.rival)
        return addition(sum(token.score for token in self.tokens), self.bias, label_name(self.explained), rival)

    def key_sentences(self, count: int = 2) -> list[Sentence]:
        """The extract that the sentence scores select, in the text's order."""
        return sorted(sorted(self.sentences, key=lambda sentence: -sentence.score)[:count], key=lambda one: one.start)

    def as_json(self) -> dict[str, Any]:
        fields = {name: value for name, value in asdict(self).items() if name != "labels" or value is not None}
        return fields | {"signed": self.signed}
