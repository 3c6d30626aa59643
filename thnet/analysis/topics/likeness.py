"""How alike questions are in their subject: by the encoder's word vectors and by shared characters."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize

from thnet.inference.encoded import Encoded

UNLISTED_RARITY = 10.0  # Of a word that jieba's table lacks, such as a product's name. 的 has 0.9 and 密码 7.8.
LEAST_RARITY = 0.1  # So that a question of nothing but signs still has a direction.
_CHARACTER = re.compile(r"[a-z]+|\d+|.")  # A Latin word counts as one, or any two of them would be alike.
# They tell a question's manner, not its subject, and yet are rare in the prose that jieba's table was counted on.
_MANNER = re.compile(
    "请问|你好|您好|谢谢|麻烦|帮[忙我]|给我|我[要想能]|你们|一[下个]|[这那]个|怎[么样]|怎么[办样]|如何|为?什么|多少"
    "|可以|能不能|可不可以|有没有|是不是|会不会|哪[里些儿]|还是|[吗呢吧啊呀的了]"
)


class Rarity:
    """How rare words are in Chinese at large. Rare words carry a question's subject, and common ones its manner."""

    def __init__(self) -> None:
        with (files("jieba") / "analyse" / "idf.txt").open(encoding="utf-8") as table:
            self._listed = {word: float(value) for word, value in map(str.split, table)}

    def weight(self, word: str) -> float:
        """Digits and signs count for nothing: an order's number is rare, but it is no subject."""
        if _MANNER.fullmatch(word):
            return math.sqrt(LEAST_RARITY)
        letters = sum(map(str.isalpha, word)) / len(word)
        return math.sqrt(LEAST_RARITY + letters * self._listed.get(word, UNLISTED_RARITY))

    def vector(self, sentence: Encoded) -> np.ndarray:
        """The sentence's word vectors, summed by weight: (width,)."""
        weights = np.array([self.weight(word) for word in sentence.words], np.float32)
        return weights @ sentence.word_vectors

    def grams(self, words: Sequence[str]) -> dict[str, float]:
        """The characters and pairs of characters, each with the weight of its word, or of its commoner word."""
        singles: list[tuple[str, float]] = []
        for word in words:
            weight = self.weight(word)
            singles += [(character, weight) for character in _CHARACTER.findall(word)]
        pairs = [(a + b, min(weight_a, weight_b)) for (a, weight_a), (b, weight_b) in pairwise(singles)]
        return dict(singles + pairs)


@dataclass(frozen=True)
class QuestionFeatures:
    """Two descriptions of each question, or of each set of questions. Rows have length 1, or 0."""

    vectors: np.ndarray  # (questions, width)
    grams: csr_array  # (questions, grams)

    @classmethod
    def build(cls, vectors: np.ndarray, grams: Iterable[dict[str, float]]) -> QuestionFeatures:
        """From `Rarity.vector` and `Rarity.grams`. What the whole list shares is taken out of both."""
        vectors = normalize(vectors)
        weights = csr_array(DictVectorizer(dtype=np.float32).fit_transform(grams))
        holders = np.bincount(weights.indices)
        rarity_here = 1 + np.log((1 + len(vectors)) / (1 + holders))
        rarity_here[holders == 1] = 0  # It links no two questions, and would only dilute the grams that do.
        weights.data *= rarity_here[weights.indices]
        weights.eliminate_zeros()
        return cls(normalize(vectors - vectors.mean(0)), normalize(weights))

    def __len__(self) -> int:
        return len(self.vectors)

    def __getitem__(self, rows: slice | np.ndarray) -> QuestionFeatures:
        return QuestionFeatures(self.vectors[rows], self.grams[rows])

    def likeness(self, others: QuestionFeatures) -> np.ndarray:
        """The mean of the two cosines: (questions, others)."""
        return (self.vectors @ others.vectors.T + (self.grams @ others.grams.T).toarray()) / 2

    def centres(self, sets: np.ndarray) -> QuestionFeatures:
        """The centre of each set. sets: (questions,), numbered from 0 without a gap."""
        members = membership(sets)
        return QuestionFeatures(normalize(members @ self.vectors), normalize(members @ self.grams))


def membership(sets: np.ndarray) -> csr_array:
    """(sets, items), with 1 where a set holds an item: a product with it sums the items of each set."""
    return csr_array((np.ones(len(sets), np.float32), (sets, np.arange(len(sets)))))
