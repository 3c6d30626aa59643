"""Which words the network joins."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Alignment(NamedTuple):
    """What the network made of a pair."""

    partners1: Sequence[int]  # For each word of the first sentence, the word of the second that it attends to most
    partners2: Sequence[int]
    cosines: Floats  # (n, m), of the word vectors

    def mutual(self) -> list[tuple[int, int]]:
        """The words that attend most to each other."""
        return [(i, j) for i, j in enumerate(self.partners1) if self.partners2[j] == i]


def align_batch(words: Floats, real: NDArray[np.bool_], before: Floats, after: Floats) -> list[Alignment]:
    """words: (sides, n, width). real: (sides, n). before, after: e of Eq. 9 without and with γ·M, (pairs, n, n)."""
    pairs = len(before)
    lengths = np.sqrt(np.vecdot(words, words)).clip(min=1e-6)
    cosines = before * words.shape[-1] ** 0.5 / (lengths[:pairs, :, None] * lengths[pairs:, None, :])
    after = np.where(real[:pairs, :, None] & real[pairs:, None, :], after, -np.inf)
    partners1, partners2, counts = after.argmax(2).tolist(), after.argmax(1).tolist(), real.sum(1).tolist()
    return [Alignment(partners1[k][: counts[k]], partners2[k][: counts[pairs + k]], cosines[k]) for k in range(pairs)]
