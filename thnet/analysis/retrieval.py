"""Matching questions against an FAQ: shortlist by similarity, then rerank with the full network."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.special import logit

from thnet.analysis.shortlist import UNREAD, Index, Progress, Text, encode, quiet
from thnet.inference.matcher import Encoded, Matcher
from thnet.messages import Message, THNetError

SHORTLIST = 50
# Against the logit. The network tells same from different, but not which of several close entries is closest.
SIMILARITY_WEIGHT = 60
DEFAULT_TOP, MAX_TOP = 3, 100


@dataclass(frozen=True)
class Hits:
    """Each question's best entries, best first."""

    entries: np.ndarray  # (questions, top): positions in the FAQ, or UNREAD for a question that could not be read.
    probabilities: np.ndarray  # (questions, top); NaN where UNREAD.
    notes: dict[int, Message]  # Why, by the question's position.

    def matched(self, threshold: float) -> np.ndarray:
        """Whether each question has a match."""
        return self.probabilities.max(1) >= threshold


class Faq:
    """Entries that are encoded once and searched any number of times. `notes` says which were left out, and why."""

    def __init__(self, matcher: Matcher, entries: Sequence[Text], *, progress: Progress = quiet) -> None:
        self.index = Index(matcher, entries, progress=progress)
        self.notes = self.index.notes
        self._entries: list[list[int]] = [[] for _ in self.index.sentences]  # An FAQ may ask one question twice.
        for entry, place in enumerate(self.index.places.tolist()):
            if place != UNREAD:
                self._entries[place].append(entry)

    def search(
        self,
        questions: Sequence[Text],
        *,
        top: int = DEFAULT_TOP,
        shortlist: int = SHORTLIST,
        progress: Progress = quiet,
    ) -> Hits:
        """The `top` entries for each question, or all of them if the FAQ has fewer."""
        check_top(top)
        top = min(top, len(self.index.places) - len(self.notes))
        hits = Hits(np.full((len(questions), top), UNREAD), np.full((len(questions), top), np.nan), {})
        count = max(shortlist, top)
        step = max(1, 10_000 // count)
        for start in range(0, len(questions), step):
            progress(start, len(questions), Message("Matching the questions"))
            found = dict(enumerate(encode(self.index.matcher, questions[start : start + step]), start))
            hits.notes.update({position: note for position, note in found.items() if isinstance(note, Message)})
            if read := {position: query for position, query in found.items() if isinstance(query, Encoded)}:
                for position, best in zip(read, self._rank(list(read.values()), count, top), strict=True):
                    hits.entries[position], hits.probabilities[position] = zip(*best, strict=True)
        return hits

    def _rank(self, queries: list[Encoded], count: int, top: int) -> list[list[tuple[int, float]]]:
        places, similarities = self.index.nearest(queries, count)
        probabilities = self.index.judge(queries, places)
        merits = logit(probabilities.clip(1e-9, 1 - 1e-9)) + SIMILARITY_WEIGHT * similarities
        orders = np.lexsort((places, -merits, probabilities < self.index.matcher.task.threshold))[:, :top]
        return [
            list(islice(((entry, chances[k]) for k in order for entry in self._entries[shortlisted[k]]), top))
            for order, shortlisted, chances in zip(orders, places, probabilities, strict=True)
        ]


def check_top(top: int) -> None:
    if not 1 <= top <= MAX_TOP:
        raise THNetError("Ask for 1 to {limit} entries for each question.", limit=MAX_TOP)
