"""A sentence after the encoder."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from thnet.model.inputs import Sentence


class Encoded(NamedTuple):
    """A sentence after the encoder, ready to be compared with any number of others."""

    sentence: Sentence
    word_vectors: NDArray[np.float16]  # (n, width)

    @property
    def text(self) -> str:
        return self.sentence.text

    @property
    def words(self) -> tuple[str, ...]:
        return self.sentence.words

    @property
    def vector(self) -> NDArray[np.float32]:
        """One unit vector for the sentence, for shortlisting by cosine."""
        total = self.word_vectors.sum(0, dtype=np.float32)
        return total / np.linalg.norm(total)
