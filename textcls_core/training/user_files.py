"""The two files that options may name: a jieba user dictionary, and word vectors."""

import gzip
import re
import warnings
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from textcls_core.data.reading.decoding import TextFile
from textcls_core.system.errors import TextClsError, TextClsNote
from textcls_core.system.messages import Message
from textcls_core.text.chinese import Dictionary
from textcls_core.text.normalise import normalise
from textcls_core.text.word2vec import DEVIATION

MAX_VECTORS = 1_000_000  # files list the most frequent words first
_NUMBERS = re.compile(rb"[-+.\deE\s]*")
_DICTIONARY_LINE = re.compile(r"(.+?)(?: +(\d+))?(?: +([a-z]{1,4}))?")  # word, frequency, tag


def _existing(option: str, name: str) -> Path:
    path = Path(name).expanduser().resolve()
    if not path.is_file():
        raise TextClsError(Message("{option} names {name}, which is not a file.", option=option, name=name))
    return path


def read_dictionary(name: str) -> Dictionary:
    if not name:
        return ()
    lines = (normalise(line).strip() for line in TextFile(_existing("user_dictionary", name), None).lines())
    return tuple((match[1], int(match[2] or 0)) for line in lines if (match := _DICTIONARY_LINE.fullmatch(line)))


def _check_lines(path: Path) -> bool:
    """Whether a text file of vectors begins with a header. gensim's own errors name no line."""
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as stream:
        first = stream.readline().split()
        has_header = len(first) == 2
        width = int(first[1]) if has_header else len(first) - 1
        for number, line in enumerate(islice(stream, MAX_VECTORS), start=2):
            if line.rstrip().count(b" ") != width or not _NUMBERS.fullmatch(line.partition(b" ")[2]):
                raise TextClsError(
                    Message(
                        "Line {number} of {name} is not a word and {width} numbers, with one space between each two.",
                        number=number,
                        name=path.name,
                        width=width,
                    )
                )
    return has_header


def read_vectors(name: str, words: Sequence[str], width: int, ids: np.ndarray) -> np.ndarray:
    """Row i + 1 is word i's vector, centred and scaled, or zeros. Wider vectors keep their principal components.

    A note tells the user how much of the training texts, spelled as `ids`, the file covers.
    """
    from gensim.models import KeyedVectors

    path = _existing("word2vec_file", name)
    binary = ".bin" in path.suffixes
    try:
        has_header = binary or _check_lines(path)
        vectors = KeyedVectors.load_word2vec_format(
            str(path), binary=binary, no_header=not has_header, limit=MAX_VECTORS, unicode_errors="replace"
        )
    except TextClsError:  # it is a ValueError too
        raise
    except (ValueError, EOFError, OSError, TypeError) as error:
        raise TextClsError(
            Message(
                "{name} is not in word2vec's text or binary (.bin) format. From gensim, use save_word2vec_format.",
                name=path.name,
            )
        ) from error
    if vectors.vector_size < width:
        raise TextClsError(
            Message(
                "The vectors in {name} have {vector_size} numbers, fewer than embedding_size {width}. "
                "Set embedding_size={vector_size}.",
                name=path.name,
                vector_size=vectors.vector_size,
                width=width,
            )
        )
    place = {normalise(key).lower(): index for key, index in reversed(vectors.key_to_index.items())}
    found = {row: place[word] for row, word in enumerate(words, start=1) if word in place}
    known = vectors.vectors[list(found.values())]
    if len(found) < 2 or not np.isfinite(known).all() or not known.std(axis=0).any():
        raise TextClsError(
            Message(
                "{name} has no usable vectors for this corpus's words. Is it for the same language?", name=path.name
            )
        )
    known = known - known.mean(axis=0)
    if vectors.vector_size > width:
        known = known @ np.linalg.eigh(known.T @ known)[1][:, -width:]
    table = np.zeros((len(words) + 1, width), dtype=np.float32)
    table[list(found)] = known * (DEVIATION / known.std())
    _note_coverage(path.name, np.isin(np.arange(len(table)), list(found)), ids, vectors.vector_size, width)
    return table


def _note_coverage(name: str, has_vector: np.ndarray, ids: np.ndarray, size: int, width: int) -> None:
    coverage = Message(
        "{name} has vectors for {found:,} of the model's {words:,} words. That is {share:.0%} of the training tokens.",
        name=name,
        found=int(has_vector.sum()),
        words=len(has_vector) - 1,
        share=float(has_vector[ids].mean()),
    )
    warnings.warn(coverage, TextClsNote, stacklevel=2)
    if size > width:
        reduction = Message(
            "Each vector was reduced from {size} numbers to {width}, by principal component analysis.",
            size=size,
            width=width,
        )
        warnings.warn(reduction, TextClsNote, stacklevel=2)
