"""Adversarial training (Miyato, Dai and Goodfellow, 2017): each text is learned again with its vectors moved.

r = ε · g / |g|        g: the gradient of the loss with respect to all the token vectors of one text
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import torch
from torch import Tensor, nn

from textcls_core.models.base.batch import Batch
from textcls_core.models.layers.embedding import Embedding
from textcls_core.models.layers.pooling import group_sum


@contextmanager
def _on_token_vectors(network: nn.Module, change: Callable[[Tensor], Tensor | None]) -> Iterator[None]:
    with ExitStack() as hooks:
        for table in network.modules():
            if isinstance(table, Embedding):
                hooks.enter_context(table.register_forward_hook(lambda table, ids, vectors: change(vectors)))
        yield


def _worst_moves(gradients: list[Tensor], batch: Batch, distance: float) -> list[Tensor]:
    """Each gradient is [B, T, E] or [N, E]."""
    if gradients[0].dim() == 3:
        squares = torch.stack([gradient.square().sum((1, 2)) for gradient in gradients]).sum(0)[:, None, None]
    else:
        text_N = batch.tensor(batch.text)
        squares_N = torch.stack([gradient.square().sum(1) for gradient in gradients]).sum(0)
        squares = group_sum(squares_N, text_N, len(batch))[text_N, None]
    return [gradient * (distance / squares.sqrt().clamp(min=1e-12)) for gradient in gradients]


def backward_twice(network: nn.Module, batch: Batch, loss_of_batch: Callable[[], Tensor], distance: float) -> Tensor:
    """Add up the gradients of the plain loss and of the loss on moved vectors. It gives the plain loss."""
    looked_up: list[Tensor] = []

    def keep(vectors: Tensor) -> None:
        vectors.retain_grad()
        looked_up.append(vectors)

    with _on_token_vectors(network, keep):
        loss = loss_of_batch()
    loss.backward()
    moves = iter(_worst_moves([vectors.grad for vectors in looked_up if vectors.grad is not None], batch, distance))
    with _on_token_vectors(network, lambda vectors: vectors + next(moves)):
        loss_of_batch().backward()
    return loss
