"""Sentences as points, and a classifier of them that is solved, not trained."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize

CHARACTER_SHARE = 0.38  # Of the product of two points; the sentence vectors have the rest.
SAMPLE = 2_500  # Phrasings that the classifier is fitted to. Time grows with its cube.
RIDGE = 0.3  # A direction in which the phrasings spread less than this hardly counts.
_MOST_WEIGHTS = 2**24  # So an FAQ of very many entries has a smaller sample.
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
class Classifier:
    """A blend of two linear scores of a point for each entry, both about 1 at its phrasings and 0 far from them.

    *Reach* is linear discriminant analysis, which is the better with few phrasings. With R the phrasings less their
    entries' centres, the product of a point x and a centre m is x·(I + RᵀR / RIDGE)⁻¹·m. It discounts the ways in which
    phrasings of one entry differ. Woodbury's identity makes it x·m - x·Rᵀ(RRᵀ + RIDGE·I)⁻¹R·m, so only products of
    sentences are needed, never a matrix as wide as the grams. Where each entry has one phrasing, R is empty.

    The *vote* is ridge regression on the entries, which also learns what tells them apart and is the better with many.
    """

    centres: Points
    sample: Points  # The phrasings that R and the regression are made from.
    discounts: np.ndarray  # (sample, entries): times a point's products with the sample, the second term above.
    squared_lengths: np.ndarray  # (entries,): each centre's product with itself.
    votes: np.ndarray  # (sample, entries), or empty where they have no share.

    @classmethod
    def fit(cls, points: Points, owners: np.ndarray) -> Classifier:
        """owners: (points,): the entry of each, rising from 0 without gaps."""
        centres, chosen = points.means(owners), _choose_sample(owners)
        sample = points[chosen]
        groups = np.unique(owners[chosen], return_inverse=True)[1]

        def less_centres(rows: np.ndarray) -> np.ndarray:
            return rows - (_averaging(groups) @ rows)[groups]

        gram, products = sample.dot(sample), less_centres(sample.dot(centres))
        discounts = _solve_ridge(less_centres(less_centres(gram).T), products)
        lengths = centres.squared_lengths() - np.einsum("se,se->e", products, discounts)
        votes = np.zeros(0)
        if _vote_share(len(chosen), len(lengths)):
            votes = _solve_ridge(gram, np.eye(len(lengths), dtype=np.float32)[owners[chosen]])
        return cls(centres, sample, discounts, lengths.clip(min=_SHORTEST), votes)

    def scores(self, points: Points) -> np.ndarray:
        """(points, entries). A broad entry's centre is near the origin, so it is more easily reached."""
        with_sample = points.dot(self.sample)
        reach = (points.dot(self.centres) - with_sample @ self.discounts) / self.squared_lengths
        share = _vote_share(*self.discounts.shape)
        return (1 - share) * reach + share * with_sample @ self.votes if share else reach


def places_in_groups(groups: np.ndarray) -> np.ndarray:
    """Each item's position in its group, where `groups` is sorted."""
    return np.arange(len(groups)) - np.searchsorted(groups, groups)


def _choose_sample(owners: np.ndarray) -> np.ndarray:
    """Phrasings taken four at a time from each entry, so that a large one leaves room. Entries of one come last."""
    sizes = np.bincount(owners)
    if sizes.max() == 1:
        return np.zeros(0, int)
    entry_order = np.random.default_rng(0).permutation(len(sizes))
    order = np.lexsort((entry_order[owners], sizes[owners] == 1, places_in_groups(owners) // 4))
    return order[: min(SAMPLE, _MOST_WEIGHTS // len(sizes))]


def _vote_share(sampled: int, entries: int) -> float:
    """None up to 6 sampled phrasings an entry, and most from 30."""
    return float(np.interp(sampled / entries, [6, 30], [0, 0.8]))


def _solve_ridge(gram: np.ndarray, targets: np.ndarray) -> np.ndarray:
    return cho_solve(cho_factor(gram + RIDGE * np.eye(len(gram), dtype=np.float32)), targets)


def _averaging(groups: np.ndarray) -> csr_array:
    """(groups, items): times a matrix with a row for each item, it gives each group's mean."""
    sizes = np.bincount(groups)
    shares = (1 / sizes[groups]).astype(np.float32)
    return csr_array((shares, (groups, np.arange(len(groups)))), shape=(len(sizes), len(groups)))
