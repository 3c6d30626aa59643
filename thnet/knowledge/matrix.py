"""The matrix M (Eq. 7-8), and the opposites that it cannot tell from synonyms."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from thnet.knowledge.lexicon import Lexicon

Sentences = Sequence[Sequence[str]]

# One sememe of one sense. The weight's real part is the sememe's own; its imaginary part is set when the sense has
# the opposite sememe. So one product gives both how far two senses agree and how far they are opposed.
_FEATURE = np.dtype([("sememe", np.int32), ("weight", np.complex64), ("opens_sense", np.bool_)])


class SememeMatrix:
    """Links the words of many pairs of sentences in one sparse product.

    Binary M is 1 where two words share any sememe. Graded M is the cosine of their two closest senses, with sememes
    weighted by rarity, and 1 for identical words.
    """

    def __init__(self, lexicon: Lexicon, *, graded: bool) -> None:
        self.lexicon = lexicon
        self.graded = graded
        extra = (s for words in (lexicon.added, lexicon.own) for senses in words.values() for s in chain(*senses))
        names = dict.fromkeys(chain(lexicon.sememes, extra, lexicon.opposites_of))
        self._index = {name: position for position, name in enumerate(names)}
        self._features = lru_cache(maxsize=100_000)(self._word_features)

    def __call__(self, firsts: Sentences, seconds: Sentences, shape: tuple[int, int]) -> NDArray[np.float32]:
        """M and the opposition, stacked: (2, pairs, n, m), zero-padded to `shape` = (n, m)."""
        left, left_words = self._senses(firsts, shape[0])
        right, right_words = self._senses(seconds, shape[1])
        product = (left @ right.real.T).tocoo()
        cells = left_words[product.row] * shape[1] + right_words[product.col] % shape[1]
        shared, opposed = product.data.real, product.data.imag
        best = np.zeros((2, len(firsts) * shape[0] * shape[1]), np.float32)
        np.maximum.at(best[0], cells, shared)
        np.maximum.at(best[1], cells[opposed > 0], (shared + opposed)[opposed > 0])
        result = np.minimum(best, 1).reshape(2, len(firsts), *shape)
        if self.graded:
            identical = equal_items(firsts, seconds, shape)
            result[0][identical], result[1][identical] = 1, 0
        return result

    def _senses(self, sentences: Sentences, width: int) -> tuple[csr_array, NDArray[np.intp]]:
        """A row for each sense of each word, and that word's place in a (pairs, width) grid.

        Each pair has columns of its own, so the product never joins words of different pairs.
        """
        packed = [self._features(word) for words in sentences for word in words]
        features = np.frombuffer(b"".join(packed), _FEATURE)
        places = np.flatnonzero(_filled(sentences, width))
        places = places.repeat(np.fromiter(map(len, packed), np.intp, len(packed)) // _FEATURE.itemsize)
        starts = np.flatnonzero(features["opens_sense"])
        columns = places // width * len(self._index) + features["sememe"]
        shape = (len(starts), len(sentences) * len(self._index))
        rows = (features["weight"].copy(), columns.astype(np.int32), np.append(starts, len(features)).astype(np.int32))
        return csr_array(rows, shape=shape), places[starts]

    def _word_features(self, word: str) -> bytes:
        entry = self.lexicon.look_up(word)
        senses: list[dict[str, complex]] = [dict.fromkeys(entry.sememes, 1)]
        if self.graded:
            senses = [self._weights(sememes) for sememes in {sense.sememes: None for sense in entry.senses}]
        rows = [(self._index[s], weight, k == 0) for sense in senses for k, (s, weight) in enumerate(sense.items())]
        return np.array(rows, _FEATURE).tobytes()

    def _weights(self, sememes: Sequence[str]) -> dict[str, complex]:
        own = self.lexicon.unit_vector(sememes)
        weights: dict[str, complex] = dict(own)
        for sememe, weight in own.items():
            for opposite in self.lexicon.opposites_of.get(sememe, ()):
                weights[opposite] = weights.get(opposite, 0) + 1j * weight
        return weights


def equal_items(firsts: Sentences, seconds: Sentences, shape: tuple[int, int]) -> NDArray[np.bool_]:
    """Where item i of a first sentence equals item j of its second: (pairs, n, m)."""
    codes: dict[str, int] = {}
    grids = []
    for sentences, width, padding in ((firsts, shape[0], -1), (seconds, shape[1], -2)):
        grid = np.full((len(sentences), width), padding, np.int32)
        grid[_filled(sentences, width)] = [codes.setdefault(item, len(codes)) for items in sentences for item in items]
        grids.append(grid)
    return grids[0][:, :, None] == grids[1][:, None, :]


def nearest_words(lexicon: Lexicon, word: str, count: int) -> list[tuple[str, float]]:
    """The words with the highest graded M against `word`; among equals, those that share its characters."""
    others = [other for other in lexicon.words if other != word]
    overlap = _graded(lexicon)([[word]], [others], (1, len(others)))[0, 0, 0].round(4).tolist()
    ranked = sorted(zip(others, overlap, strict=True), key=lambda item: (-item[1], -len(set(item[0]) & set(word))))
    return [(other, value) for other, value in ranked[:count] if value > 0]


@lru_cache(maxsize=4)
def _graded(lexicon: Lexicon) -> SememeMatrix:
    return SememeMatrix(lexicon, graded=True)


def _filled(sentences: Sentences, width: int) -> NDArray[np.bool_]:
    return np.arange(width) < np.fromiter(map(len, sentences), np.intp, len(sentences))[:, None]
