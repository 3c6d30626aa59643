"""Which words the network joins."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Alignment(NamedTuple):
    """What the network made of a pair."""

    partners1: Sequence[int]  # For each word of the first sentence, the word of the second that it attends to most
    partners2: Sequence[int]
    cosines: NDArray[np.float32]  # (n, m), of the word vectors

    def mutual(self) -> list[tuple[int, int]]:
        """The words that attend most to each other."""
        return [(i, j) for i, j in enumerate(self.partners1) if self.partners2[j] == i]


def align_batch(
    words: NDArray[np.float32], real: NDArray[np.bool_], scores: NDArray[np.float32]
) -> Iterator[Alignment]:
    """words: (sides, n, width). real: (sides, n). scores: e of Eq. 9, (pairs, n, n)."""
    (first, second), (real1, real2) = np.split(words, 2), np.split(real, 2)
    lengths1, lengths2 = np.split(np.sqrt(np.einsum("snw,snw->sn", words, words)).clip(min=1e-6), 2)
    cosines = first @ second.swapaxes(1, 2) / (lengths1[:, :, None] * lengths2[:, None, :])
    scores = np.where(real1[:, :, None] & real2[:, None, :], scores, -np.inf)
    counts = zip(real1.sum(1).tolist(), real2.sum(1).tolist(), strict=True)
    for (n, m), partners1, partners2, grid in zip(
        counts, scores.argmax(2).tolist(), scores.argmax(1).tolist(), cosines, strict=True
    ):
        yield Alignment(partners1[:n], partners2[:m], grid)
