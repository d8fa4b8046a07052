"""A language model's tokenizer, for prompts in which only we can write a special token.

A special token, such as <|im_end|>, tells the model that a turn has ended. In a user's text it must stay plain
characters. So each has a secret alias here, and only an alias becomes the special token.
"""

import re
import secrets
from collections.abc import Sequence
from typing import Any

from textcls_core.models.backbones.language_model import LanguageModel
from textcls_core.system.errors import TextClsError
from textcls_core.system.messages import Message
from textcls_core.text.normalise import HAN_CHARACTER

_COMMON_CHINESE = "这个电影很好看但是价格太贵了新闻体育"
_PART_OF_A_CHARACTER = "\ufffd"


class PromptTokenizer:
    """It is set up here and then only read, so threads can share it."""

    def __init__(self, model: LanguageModel, saved: Any) -> None:
        """`saved` is the tokenizer as transformers opened it."""
        from tokenizers import AddedToken, Tokenizer

        if not saved.is_fast:
            raise TextClsError(Message("{name} needs a tokenizer.json to be asked.", name=model.name))
        self.name = model.name
        self.has_chat_template = bool(saved.chat_template)
        self.end: int | None = saved.eos_token_id
        self._saved = saved
        self._cutter = Tokenizer.from_str(saved.backend_tokenizer.to_str())
        self._cutter.no_truncation()
        self._cutter.no_padding()

        added = self._cutter.get_added_tokens_decoder()
        template = str(saved.chat_template)
        special = {id_: one for id_, one in added.items() if one.special or _is_mark_of(template, one.content)}
        self._cutter.add_special_tokens([one.content for one in special.values()])
        self._cutter.encode_special_tokens = True
        self._special = set(special) - {saved.unk_token_id}

        secret = secrets.token_hex(8)
        self._aliases = {one.content: f"<{secret}:{id_}>" for id_, one in special.items()}
        self._cutter.add_tokens(
            [
                AddedToken(self._aliases[one.content], lstrip=one.lstrip, rstrip=one.rstrip, normalized=False)
                for one in special.values()
            ]
        )
        self._real_ids = {self._cutter.token_to_id(self._aliases[one.content]): id_ for id_, one in special.items()}

        sample = self._cutter.encode("a")
        first = sample.sequence_ids.index(0)
        self.opening = sample.ids[:first]  # the marks before a plain text, such as <s>
        self.closing = sample.ids[first + sample.sequence_ids.count(0) :]

    def ids(self, text: str) -> list[int]:
        encoding = self._cutter.encode(text, add_special_tokens=False)
        ids = []
        for id_, piece in zip(encoding.ids, encoding.tokens, strict=True):
            if id_ in self._special:  # T5's vocabulary has "</s>" among its ordinary pieces too
                ids += [token.id for letter in piece for token in self._cutter.model.tokenize(letter)]
            else:
                ids.append(self._real_ids.get(id_, id_))
        return ids

    def spelled(self, ids: Sequence[int]) -> str:
        return self._saved.backend_tokenizer.decode(list(ids), skip_special_tokens=False)

    def can_spell(self, text: str) -> bool:
        ids = self.ids(text)
        return bool(ids) and self._saved.unk_token_id not in ids

    def knows(self, word: str) -> bool:
        """Any tokenizer of bytes can spell Chinese. It knows only the characters that it need not cut up."""
        if not self.can_spell(word):
            return False
        if not HAN_CHARACTER.search(word):
            return True
        return all(_PART_OF_A_CHARACTER not in self.spelled([id_]) for id_ in self.ids(word))

    @property
    def reads_chinese(self) -> bool:
        return all(map(self.knows, _COMMON_CHINESE))

    def chat(self, turns: Sequence[str]) -> str:
        """Return the model's own form of a talk in which the user speaks first and last, ready for its next turn."""
        secret = secrets.token_hex(8)
        messages = [
            {"role": "assistant" if number % 2 else "user", "content": f"{secret}:{number}:"}
            for number in range(len(turns))
        ]
        try:  # transformers runs the template in Jinja's sandbox
            form = self._saved.apply_chat_template(
                messages, tokenize=False, add_generation_prompt=True, enable_thinking=False
            )
        except Exception as error:  # a template can raise anything
            raise self._unusable_template() from error
        if any(form.count(message["content"]) != 1 for message in messages):
            raise self._unusable_template()
        for mark in sorted(self._aliases, key=len, reverse=True):
            form = form.replace(mark, self._aliases[mark])
        return re.sub(rf"{secret}:(\d+):", lambda found: turns[int(found[1])], form)

    def _unusable_template(self) -> TextClsError:
        return TextClsError(Message("The chat template of {name} cannot be used for a question.", name=self.name))


def _is_mark_of(template: str, token: str) -> bool:
    """Some models do not declare all the marks of their chat template as special, such as <think>."""
    return token.startswith(("<", "[")) and token in template
