"""Chinese words and their tags, both from jieba's dictionary."""

import copy
import warnings
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any

Dictionary = tuple[tuple[str, int], ...]  # a user's words, each with its frequency; 0 lets jieba choose one


@cache
def _jieba() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # its import warns of pkg_resources and of escapes in its own patterns
        import jieba

    # Reading the dictionary is about as quick as jieba's own start, which unmarshals a file in the shared temp folder.
    tokenizer = jieba.Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer


@lru_cache(maxsize=4)
def _jieba_with(dictionary: Dictionary) -> Any:
    tokenizer = copy.copy(_jieba())
    tokenizer.FREQ = dict(tokenizer.FREQ)
    for word, frequency in dictionary:
        tokenizer.add_word(word, frequency or None)
    return tokenizer


def segmenter(dictionary: Dictionary) -> Callable[[str], Iterator[str]]:
    """Gives the words of a run of Chinese characters. Joined, they give the run back."""
    return (_jieba_with(dictionary) if dictionary else _jieba()).cut


@cache
def dictionary_tags() -> dict[str, str]:
    """Each dictionary word's tag. Looking tags up keeps one segmentation; `jieba.posseg` would cut again."""
    with _jieba().get_dict_file() as lines:
        fields = lines.read().decode("utf-8").split()
    return dict(zip(fields[::3], fields[2::3], strict=True))
