"""How many texts go into one step of training."""

import pytest

from textcls_core.models.registry import MODELS


@pytest.mark.parametrize(
    ("changes", "sizes"),
    [
        ({}, [4, 32, 32, 62, 96]),
        ({"passage_length": 0}, [4, 32, 32, 32, 32]),
        ({"batch_size": 16}, [16] * 5),
    ],
)
def test_batches_of_passages_grow_with_the_corpus_unless_their_size_is_given(changes, sizes):
    options = MODELS["cgga"].resolve("quick", changes)
    assert [options.texts_per_step(texts) for texts in (100, 2000, 4000, 8000, 60_000)] == sizes
