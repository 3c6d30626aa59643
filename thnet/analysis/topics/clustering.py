"""From features to a tree of topics, and the level of that tree that fits best.

Two questions on one subject may share no word, but they share neighbours. So questions are compared by where a short
random walk over their nearest neighbours leads. No constant is a threshold on a model's cosines.
"""

from __future__ import annotations

import math
from functools import partial

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from thnet.analysis.topics.likeness import QuestionFeatures, membership
from thnet.inference.runtime import in_parallel

MAX_SPOTS = 2_000  # What follows `gather` takes the square of this in memory, however long the list is.
GATHERING_ROUNDS = 3
WALK_STEPS = 4
MOST_TOPICS = 150  # That are chosen unasked. More can be asked for.
_BLOCK = 2_000  # Questions that a thread compares with the spots at once.


def gather(features: QuestionFeatures) -> np.ndarray:
    """Each question's spot. In a short list each has its own; in a long one, k-means puts the most alike together."""
    if len(features) <= MAX_SPOTS:
        return np.arange(len(features))
    centres = features[np.random.default_rng(0).choice(len(features), MAX_SPOTS, replace=False)]
    blocks = [features[start : start + _BLOCK] for start in range(0, len(features), _BLOCK)]
    for _ in range(GATHERING_ROUNDS):
        nearest = np.concatenate(in_parallel(partial(_nearest, centres), blocks))
        spots = np.unique(nearest, return_inverse=True)[1]
        centres = features.centres(spots)
    return spots


def neighbour_count(spots: int, questions: int) -> int:
    """Spots that each stand for several questions lie further apart, and get as few as half as many neighbours."""
    return min(spots - 1, round(2 + 0.7 * math.sqrt(spots) * max(0.5, spots / questions)))


def walk_overlap(likeness: np.ndarray, neighbours: int) -> np.ndarray:
    """How much the ends of two spots' walks overlap, from 0 to 1 (Bhattacharyya's coefficient). Both (spots, spots)."""
    links = _neighbour_links(likeness, neighbours)
    moves = csr_array(links / links.sum(1, keepdims=True))
    ends = np.eye(len(likeness), dtype=np.float32)
    for _ in range(WALK_STEPS):
        ends = (ends + moves @ ends) / 2  # Half of the walkers rest at each step.
    roots = np.sqrt(ends)
    return roots @ roots.T


def distances(likeness: np.ndarray, overlap: np.ndarray) -> np.ndarray:
    """(spots, spots). Likeness orders the spots that are too far apart for their walks to meet."""
    apart = (1 - (likeness + overlap) / 2).clip(min=0)
    np.fill_diagonal(apart, 0)
    return apart


def merge(apart: np.ndarray) -> np.ndarray:
    """SciPy's linkage matrix by average distance: (spots - 1, 4)."""
    if len(apart) == 1:
        return np.empty((0, 4))
    merges = linkage(squareform(apart, checks=False), "average")
    merges[:, 2] = np.arange(len(merges))  # With tied heights, some numbers of topics could not be had.
    return merges


def cut(merges: np.ndarray, count: int) -> np.ndarray:
    """Each spot's topic, from 0, when `count` topics are left."""
    if count > len(merges):
        return np.arange(len(merges) + 1)
    return fcluster(merges, len(merges) - count, "distance") - 1


def best_count(merges: np.ndarray, overlap: np.ndarray) -> int:
    """The number of topics at which "in one topic" correlates best with the squared overlap, over all pairs."""
    size = len(overlap)
    pairs = size * (size - 1)
    if not pairs:
        return 1
    excess = overlap**2
    np.fill_diagonal(excess, 0)
    excess -= excess.sum() / pairs
    np.fill_diagonal(excess, 0)

    def fit(count: int) -> float:
        topics = cut(merges, count)
        sizes = np.bincount(topics)
        together = (sizes * (sizes - 1)).sum() / pairs
        within = (membership(topics) @ excess)[topics, np.arange(size)].sum()
        return float(within / math.sqrt(together * (1 - together)))

    return max(range(2, min(size, MOST_TOPICS + 1)), key=fit, default=size)


def _nearest(centres: QuestionFeatures, block: QuestionFeatures) -> np.ndarray:
    return block.likeness(centres).argmax(1)


def _neighbour_links(likeness: np.ndarray, count: int) -> np.ndarray:
    """Each spot's links to and from its nearest, which weaken with rank: (spots, spots).

    Its link to itself keeps the walkers of a question that is like no other at home.
    """
    others = likeness.copy()
    np.fill_diagonal(others, -np.inf)
    nearest = np.argsort(-others, axis=1, kind="stable")[:, :count]
    strengths = np.take_along_axis(likeness, nearest, axis=1).clip(min=0) * np.linspace(1, 0, count, endpoint=False)
    links = np.zeros_like(likeness)
    np.put_along_axis(links, nearest, strengths, axis=1)
    return links + links.T + np.eye(len(links), dtype=np.float32)
