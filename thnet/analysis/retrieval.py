"""Matching questions against an FAQ."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy.special import expit

from thnet.analysis.shortlist import UNREAD, Index, Progress, Text, as_list, as_texts, encode, quiet
from thnet.chunks import chunks
from thnet.inference.matcher import Encoded, Matcher
from thnet.messages import Message, THNetError
from thnet.tables.faq import FaqTable

DEFAULT_TOP, MAX_TOP = 3, 100
DEFAULT_THRESHOLD = 0.5
INTENT_TASK = "intent"


@dataclass(frozen=True)
class Hits:
    """Each question's best entries, best first."""

    entries: np.ndarray  # (questions, top): positions in the FAQ, or UNREAD for a question that could not be read.
    probabilities: np.ndarray  # (questions, top): that the entry is right; NaN where UNREAD.
    notes: dict[int, Message]  # Why, by the question's position.
    # (questions, top): the closest of each entry's phrasings, by its position in the entry.
    phrasings: np.ndarray = field(default_factory=lambda: np.zeros((0, 0), int))

    def matched(self, threshold: float = DEFAULT_THRESHOLD) -> np.ndarray:
        """Whether each question has a match."""
        return self.probabilities.max(1) >= threshold

    def take(self, positions: Sequence[int] | np.ndarray) -> Hits:
        """The hits of some of the questions."""
        rows = np.asarray(positions, int)
        notes = {new: self.notes[old] for new, old in enumerate(rows.tolist()) if old in self.notes}
        return Hits(self.entries[rows], self.probabilities[rows], notes, self.phrasings[rows])


class Faq:
    """Entries that are learnt once and searched any number of times."""

    def __init__(
        self,
        matcher: Matcher,
        entries: Iterable[Text | Iterable[Text]],
        *,
        names: Sequence[str] = (),
        keep: Path | None = None,
        progress: Progress = quiet,
    ) -> None:
        self.matcher = matcher
        self.entries = [as_texts(e if isinstance(e, list | tuple) else [e]) for e in as_list(entries)]
        self._places = [(e, k) for e, entry in enumerate(self.entries) for k in range(len(entry))]
        self.index = Index(matcher, [text for entry in self.entries for text in entry], progress=progress)
        self.notes = {self._places[position]: note for position, note in self.index.notes.items()}

    @classmethod
    def from_table(
        cls, matcher: Matcher, faq: FaqTable, *, keep: Path | None = None, progress: Progress = quiet
    ) -> Faq:
        phrasings, names = [entry.phrasings for entry in faq.entries], [entry.name for entry in faq.entries]
        return cls(matcher, phrasings, names=names, keep=keep, progress=progress)

    def search(self, questions: Iterable[Text], *, top: int = DEFAULT_TOP, progress: Progress = quiet) -> Hits:
        """The `top` entries for each question, or all of them if the FAQ has fewer."""
        check_top(top)
        texts = as_texts(questions)
        read = np.flatnonzero(self.index.places != UNREAD)
        owners, numbers = np.array(self._places)[read].T
        shape = (len(texts), min(top, len(set(owners))))
        hits = Hits(np.full(shape, UNREAD), np.full(shape, np.nan), {}, np.full(shape, UNREAD))
        for positions in chunks(range(len(texts)), 200):
            progress(positions[0], len(texts), Message("Matching the questions"))
            for position, query in zip(positions, encode(self.matcher, [texts[k] for k in positions]), strict=True):
                if not isinstance(query, Encoded):
                    hits.notes[position] = query
                    continue
                similarities = self.index.similarity([query])[0, self.index.places[read]]
                order = np.argsort(-similarities, kind="stable")
                best = order[np.sort(np.unique(owners[order], return_index=True)[1])[:top]]
                hits.entries[position], hits.phrasings[position] = owners[best], numbers[best]
                hits.probabilities[position] = np.where(
                    similarities[best] > 0.9999, 1, expit(15 * (similarities[best] - 0.7))
                )
        return hits


def for_matching(matcher: Matcher) -> Matcher:
    """The task to match with when the user asks for none: one answer may serve questions whose facts differ."""
    return matcher.with_task(INTENT_TASK) if INTENT_TASK in matcher.tasks else matcher


def check_top(top: int) -> None:
    if not 1 <= top <= MAX_TOP:
        raise THNetError("Ask for 1 to {limit} entries for each question.", limit=MAX_TOP)
