"""Matching questions against an FAQ."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from thnet.analysis.faq.evidence import SHORTLIST, Evidence, gather_evidence
from thnet.analysis.faq.learning import learn
from thnet.analysis.faq.phrasings import EncodedPhrasings, Phrasings, encode_questions
from thnet.analysis.shortlist import UNREAD, Progress, Text, as_list, as_texts, check_task, quiet
from thnet.chunks import chunks
from thnet.inference.encoded import Encoded
from thnet.inference.matcher import Matcher
from thnet.messages import Message, THNetError
from thnet.tables.faq import FaqTable

DEFAULT_TOP, MAX_TOP = 3, 100
DEFAULT_THRESHOLD = 0.5
INTENT_TASK = "intent"
_CONTENDER = 0.05  # An entry with less probability takes too little from the first to matter.
_TWINS = 0.9  # From this probability of the pair network, two entries' only phrasings ask the same.


@dataclass(frozen=True)
class Hits:
    """Each question's best entries, best first."""

    entries: np.ndarray  # (questions, top): positions in the FAQ, or UNREAD for a question that could not be read.
    probabilities: np.ndarray  # (questions, top): that the entry is right; NaN where UNREAD.
    notes: dict[int, Message]  # Why, by the question's position.
    phrasings: np.ndarray  # (questions, top): the closest of each entry's phrasings, by its position in the entry.

    def matched(self, threshold: float = DEFAULT_THRESHOLD) -> np.ndarray:
        """Whether each question has a match."""
        return self.probabilities.max(1) >= threshold

    def take(self, positions: Sequence[int] | np.ndarray) -> Hits:
        """The hits of some of the questions."""
        rows = np.asarray(positions, int)
        notes = {new: self.notes[old] for new, old in enumerate(rows.tolist()) if old in self.notes}
        return Hits(self.entries[rows], self.probabilities[rows], notes, self.phrasings[rows])


class Faq:
    """Entries that are learnt once and searched any number of times, from any thread.

    entries: each is a question, or a list of phrasings. names: their intents, if those have names that say something.
    keep: a folder for what is learnt, so that the same FAQ with the same model is learnt only once.
    """

    def __init__(
        self,
        matcher: Matcher,
        entries: Iterable[Text | Iterable[Text]],
        *,
        names: Iterable[str] = (),
        keep: Path | None = None,
        progress: Progress = quiet,
    ) -> None:
        check_task(matcher)
        self.matcher = matcher
        self.entries = [_phrasings_of(entry) for entry in as_list(entries)]
        self.names = list(map(str, as_texts(names))) or [""] * len(self.entries)
        if len(self.names) != len(self.entries):
            raise THNetError("Give one name for each entry.")
        read = Phrasings.read(matcher, self.entries, self.names)
        self.notes = read.notes  # Why a phrasing was left out, by its entry and its position there.
        lesson = learn(matcher, read, keep=keep, progress=progress)
        self.phrasings = EncodedPhrasings(matcher, read, lesson.vectors)
        self.learnt, self.calibration = lesson.learnt, lesson.calibration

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
        shape = (len(texts), min(top, len(self.learnt.entries)))
        hits = Hits(np.full(shape, UNREAD), np.full(shape, np.nan), {}, np.full(shape, UNREAD))
        for positions in chunks(range(len(texts)), 500):
            progress(positions[0], len(texts), Message("Matching the questions"))
            found = dict(zip(positions, encode_questions(self.matcher, [texts[k] for k in positions]), strict=True))
            hits.notes.update({position: note for position, note in found.items() if isinstance(note, Message)})
            if queries := {position: query for position, query in found.items() if isinstance(query, Encoded)}:
                read = list(queries)
                best = self._rank(list(queries.values()), shape[1])
                hits.entries[read], hits.probabilities[read], hits.phrasings[read] = best
        return hits

    def title(self, entry: int) -> str:
        """What to call an entry: its name, or else its first question."""
        return self.names[entry] or str(self.entries[entry][0])

    def phrasing(self, row: int) -> str:
        """A row of `phrasings` as the user wrote it."""
        return str(self.entries[self.phrasings.owners[row]][self.phrasings.numbers[row]])

    def _rank(self, queries: list[Encoded], top: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        evidence = gather_evidence(queries, self.phrasings, self.learnt, places=max(top, SHORTLIST))
        probabilities = self._pool_twins(evidence, self.calibration.probabilities(evidence))
        order = np.argsort(-probabilities, axis=1, kind="stable")[:, :top]
        best = np.arange(len(queries))[:, None], order
        return evidence.entries[best], probabilities[best], self.phrasings.numbers[evidence.closest[best]]

    def _pool_twins(self, evidence: Evidence, probabilities: np.ndarray) -> np.ndarray:
        """A plain list may ask one thing twice. Then both are right, and must not halve each other's probability."""
        questions, first = np.arange(len(probabilities)), probabilities.argmax(1)
        contenders = (self.phrasings.sizes[evidence.entries] == 1) & (probabilities >= _CONTENDER)
        twins = contenders & contenders[questions, first, None]
        twins[questions, first] = False
        leaders = [self.phrasings[row] for row in evidence.closest[questions, first][np.nonzero(twins)[0]]]
        twins[twins] = self.phrasings.likeness(leaders, evidence.closest[twins], exact_facts=True) >= _TWINS
        twins[questions, first] = True
        # Each keeps its distance from the first, so the order stays.
        gain = np.minimum((probabilities * twins).sum(1), 1) - probabilities[questions, first]
        return probabilities + twins * gain[:, None]


def for_matching(matcher: Matcher) -> Matcher:
    """The task to match with when the user asks for none: one answer may serve questions whose facts differ."""
    return matcher.with_task(INTENT_TASK) if INTENT_TASK in matcher.tasks else matcher


def check_top(top: int) -> None:
    if not 1 <= top <= MAX_TOP:
        raise THNetError("Ask for 1 to {limit} entries for each question.", limit=MAX_TOP)


def _phrasings_of(entry: object) -> list[Text]:
    return as_texts(entry if isinstance(entry, Iterable) and not isinstance(entry, str | bytes) else [entry]) or [""]
