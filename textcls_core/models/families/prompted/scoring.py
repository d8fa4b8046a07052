"""The log-probability of each whole answer after each prompt, with no work done twice.

    log P(answer | prompt) = Σ_t log P(answer_t | prompt, answer_<t)

A prompt is read once, and its keys and values, the *cache*, serve every answer. An answer's *stem* is all of it but the
last piece. One pass over a stem scores each answer that shares it, so answers of one piece need one pass in all.

B counts the prompts, C the answers, L the pieces of a stem and one more, and V the vocabulary.
"""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import cached_property
from typing import Any

import torch
from torch import Tensor

from textcls_core.models.families.prompted.question import Question

Ids = list[int]
# These two bound the memory of the cache and of the logits.
_PIECES_AT_ONCE = 4096
_PROMPTS_AT_ONCE = 32
_PADDING = 200  # pieces by which a batch may exceed copies of its shortest prompt. More would cost more than a new pass


def _by_stem(answers: Sequence[Ids]) -> dict[tuple[int, ...], list[int]]:
    """Return the fewest stems that score all the answers, each with the numbers of its answers."""
    stems: dict[tuple[int, ...], list[int]] = {}
    for number in sorted(range(len(answers)), key=lambda number: -len(answers[number])):
        own = tuple(answers[number][:-1])
        stem = next((longer for longer in stems if longer[: len(own)] == own), own)
        stems.setdefault(stem, []).append(number)
    return stems


def _batches(prompts: Sequence[Ids], most_padding: int) -> Iterator[list[int]]:
    """Yield the numbers of prompts of like length, the longest first."""
    batch: list[int] = []
    for number in sorted(range(len(prompts)), key=lambda number: -len(prompts[number])):
        if batch:
            longest = len(prompts[batch[0]])
            size = len(batch) + 1
            padding = size * (longest - len(prompts[number]))
            if size > _PROMPTS_AT_ONCE or size * longest > _PIECES_AT_ONCE or padding > most_padding:
                yield batch
                batch = []
        batch.append(number)
    if batch:
        yield batch


class Scorer:
    def __init__(self, model: Any, question: Question, device: torch.device) -> None:
        self.model = model
        self.question = question
        self.device = device
        self._stems = _by_stem(question.answers)

    @property
    def _most_padding(self) -> int:
        return _PADDING

    def _logits(self, prompts: Sequence[Ids], stems: Sequence[Ids]) -> Iterator[Tensor]:
        """Yield [B, L, V] for each stem: what would follow the prompt, and then each piece of the stem."""
        raise NotImplementedError

    def _padded(self, rows: Sequence[Ids]) -> Tensor:
        longest = max(map(len, rows))
        return torch.tensor([row + [0] * (longest - len(row)) for row in rows], device=self.device)

    @torch.no_grad()
    def log_probabilities(self, prompts: Sequence[Ids]) -> Tensor:
        """Return [B, C]."""
        found_BC = torch.zeros(len(prompts), len(self.question.answers), device=self.device)
        for rows in _batches(prompts, self._most_padding):
            logits = self._logits([prompts[row] for row in rows], [list(stem) for stem in self._stems])
            for numbers, logits_BLV in zip(self._stems.values(), logits, strict=True):
                chances_BLV = logits_BLV.log_softmax(dim=-1)
                for number in numbers:
                    answer = self.question.answers[number]
                    found_BC[rows, number] = chances_BLV[:, range(len(answer)), answer].sum(dim=1)
        return found_BC

    @torch.no_grad()
    def next_piece(self, prompt: Ids) -> Tensor:
        """Return [V], the probability of each piece as the start of the answer."""
        (logits_BLV,) = self._logits([prompt], [[]])
        return logits_BLV[0, 0].softmax(dim=-1)


class EncoderDecoderScorer(Scorer):
    """Such as T5. Its encoder reads both ways, so the states of the prompt's start differ from text to text."""

    def _logits(self, prompts: Sequence[Ids], stems: Sequence[Ids]) -> Iterator[Tensor]:
        mask_BP = self._padded([[1] * len(ids) for ids in prompts])
        read = self.model.get_encoder()(input_ids=self._padded(prompts), attention_mask=mask_BP)

        def decoded(ids: Ids, cache: Any) -> Any:
            ids_BL = self._padded([ids] * len(prompts))
            return self.model(
                encoder_outputs=read, attention_mask=mask_BP, decoder_input_ids=ids_BL, cache=cache, use_cache=True
            )

        start = [self.model.config.decoder_start_token_id, *self.question.tokenizer.opening]
        if len(stems) == 1:
            yield decoded(start + stems[0], None).logits[:, len(start) - 1 :]
            return
        first = decoded(start, None)
        for stem in stems:
            yield torch.cat([first.logits[:, -1:], decoded(stem, deepcopy(first.cache)).logits], dim=1)


class DecoderScorer(Scorer):
    """Such as GPT-2 or Llama. It reads from left to right, so what comes before the text is read once for all texts.

    Padding only ever stands at the right end, where no real piece can see it. So no architecture needs a mask.
    """

    @property
    def _most_padding(self) -> int:
        """The ragged ends of the prompts are read again with each stem."""
        return _PADDING // len(self._stems)

    def _read_on(self, rows: Sequence[Ids], cache: Any) -> Any:
        """Return the cache once it holds these pieces too. The rows have one length."""
        if not rows[0]:
            return cache
        return self.model.base_model(input_ids=self._padded(rows), cache=cache, use_cache=True).cache

    @cached_property
    def _start(self) -> tuple[Ids, Any]:
        """The pieces before the text, and their cache."""
        ids = self.question.start
        return ids, self._read_on([ids], None)

    def _logits(self, prompts: Sequence[Ids], stems: Sequence[Ids]) -> Iterator[Tensor]:
        start, cache = self._start
        together = min(map(len, prompts)) - 1  # so many pieces are read before any stem
        if start and len(start) <= together and all(ids[: len(start)] == start for ids in prompts):
            cache = deepcopy(cache)
            cache.reorder_cache(torch.zeros(len(prompts), dtype=torch.long, device=self.device))  # one for each prompt
        else:
            start = []
            cache = None
        cache = self._read_on([ids[len(start) : together] for ids in prompts], cache)

        rests = [ids[together:] for ids in prompts]
        for stem in stems:
            ids_BP = self._padded([rest + stem for rest in rests])
            logits_BPV = self.model(input_ids=ids_BP, cache=deepcopy(cache), use_cache=True).logits
            own = [
                logits[len(rest) - 1 : len(rest) + len(stem)] for logits, rest in zip(logits_BPV, rests, strict=True)
            ]
            yield torch.stack(own)
