"""Chinese words and their tags, both from jieba's dictionary."""

import warnings
from collections.abc import Iterator
from functools import cache
from typing import Any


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


def segment(characters: str) -> Iterator[str]:
    """The words of a run of Chinese characters. Joined, they give the run back."""
    return _jieba().cut(characters)


@cache
def dictionary_tags() -> dict[str, str]:
    """Each dictionary word's tag. Looking tags up keeps one segmentation; `jieba.posseg` would cut again."""
    with _jieba().get_dict_file() as lines:
        fields = lines.read().decode("utf-8").split()
    return dict(zip(fields[::3], fields[2::3], strict=True))
