"""What a language model reads about a text, and the answers that it may give, as ids."""

import secrets
from bisect import bisect_left

from textcls_core.models.families.prompted.options import CLASSES, TEXT, PromptedOptions
from textcls_core.models.families.prompted.tokenizer import PromptTokenizer
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.text.normalise import HAN_CHARACTER

_LEAST_ROOM = 16  # pieces that a prompt must leave for the text


class Question:
    """The examples and the prompt, around a place for one text. A long text is cut, and nothing else is."""

    cuts_start = False

    def __init__(self, options: PromptedOptions, tokenizer: PromptTokenizer, positions: int, has_encoder: bool) -> None:
        """The model can read this many `positions`."""
        self.tokenizer = tokenizer
        self._has_encoder = has_encoder
        self._is_chat = tokenizer.has_chat_template and not has_encoder
        place = secrets.token_hex(8)
        self._before, self._after = self._written(options, place).split(place)
        self.answers = self._answers(options.answers)

        self._most = positions if has_encoder else positions - max(map(len, self.answers))
        self.limit = self._most - len(self._ids(""))  # pieces of the text
        if self.limit < _LEAST_ROOM:
            raise TextClsError(
                Message(
                    "The prompt, its classes and its examples take {count:,} tokens, and {name} reads {limit:,}. "
                    "That leaves no room for a text. Shorten them.",
                    count=positions - self.limit,
                    name=tokenizer.name,
                    limit=positions,
                )
            )

    def _written(self, options: PromptedOptions, text: str) -> str:
        """Each example is the same question, already answered."""
        before, after = (
            part.replace(CLASSES, ", ".join(options.answers)) for part in options.prompt.strip().split(TEXT)
        )
        solved = [(before + example + after, options.answers[number]) for example, number in options.examples]
        asked = before + text + after
        if self._is_chat:
            return self.tokenizer.chat([turn for pair in solved for turn in pair] + [asked])
        return "\n\n".join([question + _as_next_word(answer) for question, answer in solved] + [asked])

    def _ids(self, text: str, answer: str = "") -> list[int]:
        ids = self.tokenizer.ids(self._before + text.strip() + self._after + answer)
        if self._is_chat:
            return ids
        ids = self.tokenizer.opening + ids + (self.tokenizer.closing if self._has_encoder else [])
        return ids or [self.tokenizer.end or 0]  # a model must read something, and GPT-2's texts begin after an end

    def _answer(self, words: str) -> list[int]:
        """A decoder goes on from the prompt, so its answer is cut into pieces as it would be there."""
        if not self.tokenizer.can_spell(words):
            raise TextClsError(
                Message(
                    "{name} has no tokens for the class “{words}”. Describe the class in a language that it reads.",
                    name=self.tokenizer.name,
                    words=words,
                )
            )
        if self._has_encoder:
            return self.tokenizer.ids(words)
        words = words if self._is_chat else _as_next_word(words)
        asked = self._ids("a")
        answered = self._ids("a", words)
        goes_on = len(answered) > len(asked) and answered[: len(asked)] == asked
        return answered[len(asked) :] if goes_on else self.tokenizer.ids(words)

    def _answers(self, of_labels: tuple[str, ...]) -> list[list[int]]:
        """An answer that is the start of another must also end there, or "good" would count "good enough" too."""
        answers = [self._answer(words) for words in of_labels]
        if len(set(map(tuple, answers))) < len(answers):
            raise TextClsError(Message("Two classes have the same name or description. Give each its own."))
        starts = {tuple(ids[:count]) for ids in answers for count in range(len(ids))}
        end = [] if self.tokenizer.end is None else [self.tokenizer.end]
        return [ids + end if tuple(ids) in starts else ids for ids in answers]

    def fits(self, text: str) -> bool:
        return len(self._ids(text)) <= self._most

    def knows(self, word: str) -> bool:
        return self.tokenizer.knows(word)

    def ids(self, text: str) -> list[int]:
        """Return all that the model reads, with as much of the text's start as fits."""
        whole = self._ids(text)
        if len(whole) <= self._most:
            return whole
        too_long = bisect_left(range(len(text)), True, key=lambda count: not self.fits(text[:count]))
        return self._ids(text[: too_long - 1])

    @property
    def start(self) -> list[int]:
        """The ids that come before any text. The last piece is left out, since it can merge with the text."""
        opening = [] if self._is_chat else self.tokenizer.opening
        return (opening + self.tokenizer.ids(self._before.rstrip()))[:-1]


def _as_next_word(answer: str) -> str:
    return answer if HAN_CHARACTER.match(answer) else f" {answer}"
