"""Each question's shortlist of entries, and what speaks for each of them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import logit

from thnet.analysis.faq.actions import opposed
from thnet.analysis.faq.phrasings import NAME, EncodedPhrasings
from thnet.analysis.faq.space import CHARACTER_SHARE, Classifier, Features, Space
from thnet.analysis.shortlist import UNREAD
from thnet.chunks import chunks
from thnet.inference.encoded import Encoded

SHORTLIST = 10  # Entries that the pair network judges, each by its two closest phrasings.
OVERLAP_WEIGHT = 0.2  # Of shared characters in a phrasing's closeness; the sentence vectors have the rest.
SIGNALS = ("classifier", "pair", "vector", "characters")
_WITNESSES = 200  # Of an entry's phrasings, those that can show it to cover both sides of a difference.
_CELLS = 2**22  # Similarities that are held at once.


@dataclass(frozen=True)
class Learnt:
    """What is learnt from some of an FAQ's rows: all of them, or those that a trial leaves in."""

    rows: np.ndarray  # (phrasings,)
    entries: np.ndarray  # (entries,): those that have a row among them.
    starts: np.ndarray  # (entries + 1,): where each begins in `rows`.
    vectors: np.ndarray  # (phrasings, width)
    grams: csr_array  # (grams, phrasings), scaled so that a point's product with them is a cosine.
    space: Space
    classifier: Classifier

    @classmethod
    def fit(cls, phrasings: EncodedPhrasings, rows: np.ndarray) -> Learnt:
        features = phrasings.features[rows]
        space = Space.fit(features)
        points = space.place(features)
        entries, starts, owners = np.unique(phrasings.owners[rows], return_index=True, return_inverse=True)
        grams = (points.sparse.T / CHARACTER_SHARE).tocsr()
        classifier = Classifier.fit(points, owners)
        return cls(rows, entries, np.append(starts, len(rows)), features.vectors, grams, space, classifier)


class Evidence(NamedTuple):
    """Arrays of (questions, places). The first SHORTLIST places were judged; any others only fill a long list."""

    entries: np.ndarray  # UNREAD where the FAQ has too few.
    closest: np.ndarray  # The row of the entry's closest phrasing.
    signals: np.ndarray  # (questions, places, SIGNALS)
    identical: np.ndarray  # Whether that phrasing is the question itself.
    eligible: np.ndarray  # Whether the entry was judged, and asks neither for the opposite action nor for other facts.

    @classmethod
    def join(cls, parts: Sequence[Evidence]) -> Evidence:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, questions: np.ndarray) -> Evidence:
        return Evidence(*(array[questions] for array in self))


class _Shortlists(NamedTuple):
    entries: np.ndarray  # (questions, places)
    rows: np.ndarray  # (questions, places, 2): each entry's two closest rows, or its only one twice.
    signals: dict[str, np.ndarray]  # (questions, places)


def gather_evidence(
    queries: Sequence[Encoded], phrasings: EncodedPhrasings, learnt: Learnt, *, places: int = SHORTLIST
) -> Evidence:
    blocks = chunks(queries, max(1, _CELLS // len(learnt.rows)))
    return Evidence.join([_judge(block, phrasings, _shortlist(block, learnt, places), places) for block in blocks])


def _shortlist(queries: Sequence[Encoded], learnt: Learnt, places: int) -> _Shortlists:
    """The entries that the classifier and their closest phrasings speak for."""
    features = Features.of([query.word_vectors for query in queries], [query.text for query in queries])
    points = learnt.space.place(features)
    by_vector = features.vectors @ learnt.vectors.T  # (questions, phrasings), as are the next two.
    by_characters = (points.sparse @ learnt.grams).toarray()
    closeness = (1 - OVERLAP_WEIGHT) * by_vector + OVERLAP_WEIGHT * by_characters

    def best_of_entry(similarities: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(similarities, learnt.starts[:-1], axis=1)

    scores, nearest = learnt.classifier.scores(points), best_of_entry(closeness)
    promise = np.where(nearest > 0.9999, np.inf, scores + nearest)  # A phrasing always finds its own entry.
    chosen = np.argsort(-promise, axis=1, kind="stable")[:, :places]
    closest = np.zeros((*chosen.shape, 2), int)
    for (question, place), entry in np.ndenumerate(chosen):
        start, end = learnt.starts[entry], learnt.starts[entry + 1]
        # An only phrasing fills both places.
        closest[question, place] = start + np.argsort(-closeness[question, start:end], kind="stable")[:2]
    signals = {"classifier": scores, "vector": best_of_entry(by_vector), "characters": best_of_entry(by_characters)}
    signals = {name: np.take_along_axis(values, chosen, axis=1) for name, values in signals.items()}
    return _Shortlists(learnt.entries[chosen], learnt.rows[closest], signals)


def _judge(queries: Sequence[Encoded], phrasings: EncodedPhrasings, lists: _Shortlists, places: int) -> Evidence:
    """Add what the pair network and the rules say of the first SHORTLIST entries."""
    first, second = lists.rows[..., 0], lists.rows[..., 1]
    closest = np.where(phrasings.numbers[first] == NAME, second, first)
    judged = lists.rows[:, :SHORTLIST]
    pair = np.zeros(closest.shape)
    pair[:, :SHORTLIST] = _pair_logits(queries, phrasings, judged).mean(-1)
    identical, eligible = np.zeros((2, *closest.shape), bool)
    for question, place in np.ndindex(judged.shape[:2]):
        identical[question, place] = queries[question].text == phrasings.texts[closest[question, place]]
        eligible[question, place] = not _ruled_out(queries[question], phrasings, judged[question, place])
    signals = np.stack([(lists.signals | {"pair": pair})[name] for name in SIGNALS], axis=-1)

    def padded(array: np.ndarray, filler: int = 0) -> np.ndarray:
        widths = [(0, 0), (0, places - array.shape[1]), (0, 0)]
        return np.pad(array, widths[: array.ndim], constant_values=filler)

    return Evidence(padded(lists.entries, UNREAD), *map(padded, (closest, signals, identical, eligible)))


def _pair_logits(queries: Sequence[Encoded], phrasings: EncodedPhrasings, rows: np.ndarray) -> np.ndarray:
    """The network's logit for each query and each of its rows. A pair that is listed twice is judged once."""
    asked = np.column_stack([np.arange(len(queries)).repeat(rows[0].size), rows.ravel()])
    pairs, positions = np.unique(asked, axis=0, return_inverse=True)
    same = phrasings.likeness([queries[question] for question in pairs[:, 0]], pairs[:, 1], exact_facts=False)
    return logit(same.clip(1e-4, 1 - 1e-4))[positions].reshape(rows.shape)


def _ruled_out(query: Encoded, phrasings: EncodedPhrasings, rows: np.ndarray) -> bool:
    """Whether the question reverses an entry's closest rows, or states other facts in a task that asks for the same.

    Neither counts if the entry's own phrasings differ in that way: then the FAQ says that one answer serves both.
    """
    texts, matcher = phrasings.texts, phrasings.matcher
    own = phrasings.rows_of(phrasings.owners[rows[0]])[:_WITNESSES]

    def reverses(sentence: str, others: Iterable[int]) -> list[int]:
        return [row for row in others if opposed(sentence, texts[row], matcher.lexicon)]

    def contradicts(sentence: Encoded, others: Iterable[int]) -> bool:
        return any(matcher.conflicts([sentence], [phrasings[row]])[0] for row in others)

    reversed_rows = reverses(query.text, rows)
    if reversed_rows and not any(reverses(texts[row], own) for row in reversed_rows):
        return True
    return contradicts(query, rows[:1]) and not contradicts(phrasings[rows[0]], own)
