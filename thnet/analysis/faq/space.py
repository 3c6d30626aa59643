"""Sentences as points, and the directions that an FAQ shows to mean nothing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize

CHARACTER_SHARE = 0.38  # Of the product of two points; the sentence vectors have the rest.
SAMPLE = 1_500  # Phrasings that the noise is learnt from. Time grows with its cube.
RIDGE = 0.25  # A direction with less spread than this within the entries is hardly discounted.
_MOST_DISCOUNTS = 2**24  # So an FAQ of very many entries has a smaller sample.
_SHORTEST = 0.02  # Of a centre's squared length. Phrasings with nothing in common must not attract every question.
_UNSEEN = 3  # The origin is a mean over this many more vectors of zeros, or an FAQ of one phrasing would sit on it.
_GRAMS = HashingVectorizer(
    analyzer="char", ngram_range=(1, 2), n_features=2**18, binary=True, norm=None, dtype=np.float32
)


@dataclass(frozen=True)
class Points:
    """Vectors with a dense part from the encoder, and a sparse part of characters and character pairs."""

    dense: np.ndarray  # (points, width)
    sparse: csr_array  # (points, grams)

    def __getitem__(self, rows: np.ndarray) -> Points:
        return Points(self.dense[rows], self.sparse[rows])

    def dot(self, others: Points) -> np.ndarray:
        """(points, others)"""
        return self.dense @ others.dense.T + (others.sparse @ self.sparse.T).T.toarray()

    def squared_lengths(self) -> np.ndarray:
        return np.einsum("ij,ij->i", self.dense, self.dense) + self.sparse.power(2).sum(1)

    def means(self, groups: np.ndarray) -> Points:
        """The mean of each group. groups: (points,), numbered from 0 without gaps."""
        weights = _averaging(groups)
        return Points(weights @ self.dense, weights @ self.sparse)


@dataclass(frozen=True)
class Space:
    """Places sentences so that what the whole FAQ has in common counts for little."""

    origin: np.ndarray  # (width,): the mean of the phrasings' vectors.
    rarities: np.ndarray  # (grams,)

    @classmethod
    def fit(cls, features: Features) -> Space:
        count = len(features.vectors)
        origin = features.vectors.sum(0) / (count + _UNSEEN)
        # The root of the usual IDF: in a small FAQ, a gram that several phrasings hold is often their very subject.
        rarities = np.sqrt(1 + np.log((1 + count) / (1 + features.grams.sum(0))))
        return cls(origin, rarities.astype(np.float32))

    def place(self, features: Features) -> Points:
        dense = (1 - CHARACTER_SHARE) ** 0.5 * normalize(features.vectors - self.origin)
        grams = features.grams.copy()
        grams.data *= self.rarities[grams.indices]
        return Points(dense, CHARACTER_SHARE**0.5 * normalize(grams))


@dataclass(frozen=True)
class Features:
    """What is taken from each sentence, whatever the FAQ."""

    vectors: np.ndarray  # (sentences, width)
    grams: csr_array  # (sentences, grams): 1 for each character and pair that it holds.

    @classmethod
    def of(cls, word_vectors: Sequence[np.ndarray], texts: Sequence[str]) -> Features:
        vectors = normalize(np.stack([words.sum(0, dtype=np.float32) for words in word_vectors]))
        # With its ends marked, a pair also says how a sentence opens and closes.
        return cls(vectors, csr_array(_GRAMS.transform(f"^{text}$" for text in texts)))

    def __getitem__(self, rows: np.ndarray) -> Features:
        return Features(self.vectors[rows], self.grams[rows])


@dataclass(frozen=True)
class Centroids:
    """The entries' centres, with a product that discounts the ways in which phrasings of one entry differ.

    This is linear discriminant analysis. With R the phrasings less their entries' centres, the product of x and m is
    x·(I + RᵀR / RIDGE)⁻¹·m, which Woodbury's identity turns into x·m - x·Rᵀ(RRᵀ + RIDGE·I)⁻¹R·m. So only products of
    sentences are needed, never a matrix as wide as the grams. Where each entry has one phrasing, R is empty.
    """

    centres: Points
    sample: Points  # The phrasings that R is made from.
    discounts: np.ndarray  # (sample, entries): times a point's products with the sample, the second term above.
    squared_lengths: np.ndarray  # (entries,): each centre's product with itself.

    @classmethod
    def fit(cls, points: Points, owners: np.ndarray) -> Centroids:
        """owners: (points,): the entry of each, rising from 0 without gaps."""
        centres = points.means(owners)
        chosen = _choose_sample(owners)
        sample, groups = points[chosen], np.unique(owners[chosen], return_inverse=True)[1]

        def less_centres(rows: np.ndarray) -> np.ndarray:
            return rows - (_averaging(groups) @ rows)[groups]

        gram = less_centres(less_centres(sample.dot(sample)).T)
        products = less_centres(sample.dot(centres))
        discounts = cho_solve(cho_factor(gram + RIDGE * np.eye(len(chosen), dtype=np.float32)), products)
        lengths = centres.squared_lengths() - np.einsum("se,se->e", products, discounts)
        return cls(centres, sample, discounts, lengths.clip(min=_SHORTEST))

    def reach(self, points: Points) -> np.ndarray:
        """(points, entries): how far each point goes towards each centre, which is at 1.

        A broad entry's centre is near the origin, so it asks less of a question than a narrow one's does.
        """
        products = points.dot(self.centres) - points.dot(self.sample) @ self.discounts
        return products / self.squared_lengths


def places_in_groups(groups: np.ndarray) -> np.ndarray:
    """Each item's position in its group, where `groups` is sorted."""
    return np.arange(len(groups)) - np.searchsorted(groups, groups)


def _choose_sample(owners: np.ndarray) -> np.ndarray:
    """Phrasings of entries that have several, taken four at a time from each so that a large entry leaves room."""
    rows = np.flatnonzero(np.bincount(owners)[owners] > 1)
    turns = places_in_groups(owners)[rows] // 4
    entry_order = np.random.default_rng(0).permutation(owners[-1] + 1)
    size = min(SAMPLE, _MOST_DISCOUNTS // len(entry_order))
    return rows[np.lexsort((entry_order[owners[rows]], turns))[:size]]


def _averaging(groups: np.ndarray) -> csr_array:
    """(groups, items): times a matrix with a row for each item, it gives each group's mean."""
    sizes = np.bincount(groups)
    shares = (1 / sizes[groups]).astype(np.float32)
    return csr_array((shares, (groups, np.arange(len(groups)))), shape=(len(sizes), len(groups)))
