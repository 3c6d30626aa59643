"""A list's topics at every level, and those of one level. Choosing a level needs no model and takes a moment."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from thnet.analysis.shortlist import UNREAD
from thnet.analysis.topics.clustering import cut
from thnet.analysis.topics.likeness import membership
from thnet.analysis.topics.naming import Namer
from thnet.messages import Message, THNetError

LEVEL_STEP = 1.3  # Each level that is offered has this many times as many topics as the one before.


@dataclass(frozen=True)
class Topic:
    name: str
    size: int  # Rows, so a question counts as often as it was asked.
    questions: list[str]  # Each once, the most typical first.


@dataclass(frozen=True)
class TopicLevel:
    """Topics are numbered from 0, largest first."""

    topics: list[Topic]
    of_rows: np.ndarray  # (rows,): each row's topic, or UNREAD.
    of_spots: np.ndarray  # (spots,)
    typicality: np.ndarray  # (rows,): the cosine to the topic's centre; NaN where UNREAD.

    def ranked(self, rows: np.ndarray) -> np.ndarray:
        """Those of `rows` that have a topic: by topic, and within it the most typical first."""
        rows = rows[self.of_rows[rows] != UNREAD]
        return rows[np.lexsort((-self.typicality[rows], self.of_rows[rows]))]


@dataclass(frozen=True)
class TopicTree:
    """Rows with one normal form are one question. Questions lie in spots, and spots merge into topics."""

    places: np.ndarray  # (rows,): each row's question, or UNREAD.
    notes: dict[int, Message]  # Why a row is UNREAD.
    questions: list[str]  # As the list first spells them.
    words: list[tuple[str, ...]]  # Of each question's normal form.
    vectors: np.ndarray  # (questions, width)
    spots: np.ndarray  # (questions,)
    merges: np.ndarray  # (spots - 1, 4), as SciPy's `linkage` gives them.
    best_count: int
    coordinates: np.ndarray  # (spots, 2), or empty if no map was asked for.

    @property
    def spot_count(self) -> int:
        return len(self.merges) + 1

    @cached_property
    def copies(self) -> np.ndarray:
        """How many rows ask each question."""
        return np.bincount(self.places[self.places != UNREAD])

    @cached_property
    def spot_sizes(self) -> np.ndarray:
        """How many rows each spot holds."""
        return np.bincount(self.spots, self.copies).astype(int)

    @cached_property
    def spot_questions(self) -> np.ndarray:
        """The most typical question of each spot."""
        ranked, _ = self._rank(self.spots)
        return np.array([questions[0] for questions in ranked])

    def rows_in(self, spots: np.ndarray) -> np.ndarray:
        return np.flatnonzero(np.isin(self.places, np.flatnonzero(np.isin(self.spots, spots))))

    def counts(self) -> list[int]:
        """Numbers of topics to offer, from coarse to fine, with `best_count` among them."""
        around = {round(self.best_count * LEVEL_STEP**step) for step in range(-12, 7)}
        return sorted({min(count, self.spot_count) for count in around if count >= 2} | {self.best_count})

    def level(self, count: int | None = None) -> TopicLevel:
        """`count` topics, or by default as many as fit the questions best. A finer level only splits topics."""
        count = self.best_count if count is None else count
        if not 1 <= count <= self.spot_count:
            raise THNetError("These questions can form 1 to {limit:,} topics.", limit=self.spot_count)
        branches = cut(self.merges, count)
        sizes = np.bincount(branches, self.spot_sizes).astype(int)
        largest_first = np.argsort(-sizes, kind="stable")
        of_spots = np.argsort(largest_first)[branches]
        of_questions = of_spots[self.spots]
        ranked, typicality = self._rank(of_questions)
        names = self._namer.names(of_questions, ranked)
        topics = [
            Topic(name, size, [self.questions[question] for question in questions])
            for name, size, questions in zip(names, sizes[largest_first].tolist(), ranked, strict=True)
        ]
        read = self.places != UNREAD
        of_rows = np.where(read, of_questions[self.places], UNREAD)
        return TopicLevel(topics, of_rows, of_spots, np.where(read, typicality[self.places], np.nan))

    @cached_property
    def _namer(self) -> Namer:
        return Namer(self.questions, self.words)

    def _rank(self, sets: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
        """Each set's questions, the nearest to its centre first, and each question's cosine to that centre."""
        vectors = self.vectors.astype(np.float32)
        centres = (membership(sets) * self.copies.astype(np.float32)) @ vectors
        centres /= np.linalg.norm(centres, axis=1, keepdims=True).clip(min=1e-9)
        cosines = np.einsum("qw,qw->q", vectors, centres[sets])
        order = np.lexsort((-cosines, sets))
        return np.split(order, np.cumsum(np.bincount(sets))[:-1]), cosines
