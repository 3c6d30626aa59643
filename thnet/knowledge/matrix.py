"""The matrix M (Eq. 7-8), and the opposites that it cannot tell from synonyms."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from thnet.knowledge.lexicon import Lexicon

Sentences = Sequence[Sequence[str]]


class _SenseRows(NamedTuple):
    """A row for each sense of each word of some sentences, and a column for each sememe."""

    has: csr_array  # The sense's own sememes
    opposes: csr_array  # The opposites of those, at their weights
    words: NDArray[np.intp]  # (senses,): each one's word, as a place in a (pairs, width) grid


class SememeMatrix:
    """Links the words of many pairs of sentences in two sparse products.

    Binary M is 1 where two words share any sememe. Graded M is the cosine of their two closest senses, with sememes
    weighted by rarity, and 1 for identical words.
    """

    def __init__(self, lexicon: Lexicon, *, graded: bool) -> None:
        self.lexicon = lexicon
        self.graded = graded
        extra = (s for words in (lexicon.added, lexicon.own) for senses in words.values() for s in chain(*senses))
        names = dict.fromkeys(chain(lexicon.sememes, extra, lexicon.opposites_of))
        self._index = {name: position for position, name in enumerate(names)}
        self._table = lru_cache(maxsize=100_000)(self._word_table)

    def __call__(self, firsts: Sentences, seconds: Sentences, shape: tuple[int, int]) -> NDArray[np.float32]:
        """M and the opposition, stacked: (2, pairs, n, m), zero-padded to `shape` = (n, m)."""
        left, right = self._senses(firsts, shape[0]), self._senses(seconds, shape[1])
        theirs = right.has.T.tocsr()
        shared, opposed = left.has @ theirs, left.opposes @ theirs  # (senses, senses)
        opposition = opposed + shared.multiply(opposed > 0)  # With opposites counted as alike

        best = np.zeros((2, len(firsts) * shape[0] * shape[1]), np.float32)
        for by_word, by_sense in zip(best, (shared.tocoo(), opposition.tocoo()), strict=True):
            cells = left.words[by_sense.row] * shape[1] + right.words[by_sense.col] % shape[1]
            np.maximum.at(by_word, cells, by_sense.data)
        result = np.minimum(best, 1).reshape(2, len(firsts), *shape)
        if self.graded:
            identical = equal_items(firsts, seconds, shape)
            result[0][identical], result[1][identical] = 1, 0
        return result

    def _senses(self, sentences: Sentences, width: int) -> _SenseRows:
        """Each pair has columns of its own, so a product never joins words of different pairs."""
        tables = [self._table(word) for words in sentences for word in words]
        opens_sense, sememes, has, opposes = np.concatenate(tables).T
        words = np.flatnonzero(_filled(sentences, width)).repeat([len(table) for table in tables])
        columns = (words // width * len(self._index) + sememes.astype(np.intp)).astype(np.int32)
        starts = np.flatnonzero(opens_sense)
        bounds = np.append(starts, len(words)).astype(np.int32)
        shape = (len(starts), len(sentences) * len(self._index))
        matrices = (csr_array((weights.copy(), columns, bounds), shape=shape) for weights in (has, opposes))
        return _SenseRows(next(matrices), next(matrices), words[starts])

    def _word_table(self, word: str) -> NDArray[np.float32]:
        """A row for each sememe of each sense: whether it opens the sense, its column, and its two weights."""
        entry = self.lexicon.look_up(word)
        if not self.graded:
            rows = [(k == 0, self._index[sememe], 1.0, 0.0) for k, sememe in enumerate(entry.sememes)]
            return np.array(rows, np.float32).reshape(-1, 4)
        rows = []
        for sememes in dict.fromkeys(sense.sememes for sense in entry.senses):
            has, opposes = self.lexicon.unit_vector(sememes), defaultdict[str, float](float)
            for sememe, weight in has.items():
                for opposite in self.lexicon.opposites_of.get(sememe, ()):
                    opposes[opposite] += weight
            rows += [(k == 0, self._index[s], has.get(s, 0.0), opposes[s]) for k, s in enumerate(has | opposes)]
        return np.array(rows, np.float32).reshape(-1, 4)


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
