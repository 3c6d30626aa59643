"""How well an FAQ answers: on questions whose right entries are known, or on its own phrasings."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, fields

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

from thnet.analysis.metrics import Estimate, proportion
from thnet.analysis.retrieval import DEFAULT_THRESHOLD, Faq, Hits
from thnet.analysis.shortlist import UNREAD, Progress, Text, as_texts, quiet
from thnet.chunks import chunks
from thnet.messages import Message, THNetError
from thnet.text.normaliser import normalise

RANKS = 3  # A right entry further down counts as not found.
OUTSIDE = -1
FOLDS = 5

FIGURE_TITLES = {
    "top1": Message("The right entry is first"),
    "top3": Message("The right entry is in the first three"),
    "top1_by_entry": Message("The right entry is first, as a mean over entries"),
    "baseline_top1": Message("TF-IDF: the right entry is first"),
    "baseline_top3": Message("TF-IDF: the right entry is in the first three"),
    "answered": Message("Questions that get a match"),
    "answered_right": Message("Answered, and right"),
    "false_answers": Message("Matches that are wrong"),
    "outside_answered": Message("Questions outside the FAQ that get a match"),
}


@dataclass(frozen=True)
class FaqFigures:
    """A figure is None where no question defines it."""

    questions: int
    outside: int  # Of them, those that no entry answers.
    top1: Estimate | None  # This and the next four are shares of the questions that an entry answers.
    top3: Estimate | None
    top1_by_entry: Estimate | None
    baseline_top1: Estimate | None
    baseline_top3: Estimate | None
    answered: Estimate | None  # Of all questions.
    answered_right: Estimate | None  # Of those that an entry answers.
    false_answers: Estimate | None  # Of those that get a match.
    outside_answered: Estimate | None


@dataclass(frozen=True)
class FaqMeasurement:
    """What became of each question. Every array is (questions,)."""

    right: np.ndarray  # Its right entry, or OUTSIDE.
    ranks: np.ndarray  # Where that entry came, from 0; RANKS if it was not found.
    baseline_ranks: np.ndarray
    probabilities: np.ndarray  # Of the first entry; NaN for a question that could not be read.

    def figures(self, threshold: float = DEFAULT_THRESHOLD) -> FaqFigures:
        inside, answered, first = self.right != OUTSIDE, self.probabilities >= threshold, self.ranks == 0
        return FaqFigures(
            questions=len(inside),
            outside=int((~inside).sum()),
            top1=_share(first[inside]),
            top3=_share(self.ranks[inside] < RANKS),
            top1_by_entry=_mean_share(first[inside], self.right[inside]),
            baseline_top1=_share(self.baseline_ranks[inside] == 0),
            baseline_top3=_share(self.baseline_ranks[inside] < RANKS),
            answered=_share(answered),
            answered_right=_share((answered & first)[inside]),
            false_answers=_share(~first[answered]),
            outside_answered=_share(answered[~inside]),
        )

    def curve(self) -> pd.DataFrame:
        """The figures that trade against each other, at thresholds from 0 to 1. NaN where one is not defined."""
        thresholds = np.arange(101) / 100
        answered = self.probabilities >= thresholds[:, None]
        inside, first = self.right != OUTSIDE, self.ranks == 0
        with np.errstate(invalid="ignore"):
            shares = {
                "answered_right": (answered & first).sum(1) / inside.sum(),
                "false_answers": (answered & ~first).sum(1) / answered.sum(1),
                "outside_answered": (answered & ~inside).sum(1) / (~inside).sum(),
            }
        return pd.DataFrame({"threshold": thresholds, **shares})


def measure_faq(
    faq: Faq,
    questions: Iterable[Text],
    right: Sequence[Collection[int]],
    *,
    hits: Hits | None = None,
    progress: Progress = quiet,
) -> FaqMeasurement:
    """right: the entries that answer each question, if any. hits: a search of these questions that can be reused."""
    texts = as_texts(questions)
    if hits is None or hits.entries.shape[1] < RANKS:
        hits = faq.search(texts, top=RANKS, progress=progress)
    return FaqMeasurement(
        right=np.array([min(entries, default=OUTSIDE) for entries in right]),
        ranks=_ranks(hits.entries, right),
        baseline_ranks=_ranks(tfidf_ranking(faq.entries, texts), right),
        probabilities=hits.probabilities[:, 0],
    )


def cross_validate(faq: Faq, *, progress: Progress = quiet) -> FaqMeasurement:
    """Ask each phrasing of an FAQ that was learnt without it."""
    parts = []
    for fold in range(FOLDS):
        progress(fold, FOLDS, Message("Trying the FAQ on its own phrasings"))
        held = [
            [len(entry) > 1 and (e + k) % FOLDS == fold for k in range(len(entry))]
            for e, entry in enumerate(faq.entries)
        ]
        asked = [(text, (e,)) for e, entry in enumerate(faq.entries) for k, text in enumerate(entry) if held[e][k]]
        if asked:
            rest = [[text for k, text in enumerate(entry) if not held[e][k]] for e, entry in enumerate(faq.entries)]
            parts.append(measure_faq(Faq(faq.matcher, rest), *zip(*asked, strict=True)))
    if not parts:
        raise THNetError(
            "No entry has two phrasings, so the FAQ cannot be tried on itself. Give questions with their right entries."
        )
    return FaqMeasurement(*(np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(FaqMeasurement)))


def tfidf_ranking(entries: Sequence[Sequence[Text]], questions: Sequence[Text]) -> np.ndarray:
    """(questions, RANKS): the entries with the nearest phrasings by TF-IDF of characters and character pairs."""
    vectoriser = TfidfVectorizer(analyzer="char", ngram_range=(1, 2), sublinear_tf=True, dtype=np.float32)
    phrasings = vectoriser.fit_transform([_plain(text) for entry in entries for text in entry]).T.tocsr()
    starts = np.cumsum([0, *map(len, entries)])[:-1]
    ranking = [np.full((0, min(RANKS, len(entries))), UNREAD)]
    for block in chunks(map(_plain, questions), 200):
        scores = np.maximum.reduceat((vectoriser.transform(block) @ phrasings).toarray(), starts, axis=1)
        ranking.append(np.argsort(-scores, axis=1, kind="stable")[:, :RANKS])
    return np.concatenate(ranking)


def _plain(text: Text) -> str:
    return normalise(text) if isinstance(text, str) else ""


def _ranks(ranking: np.ndarray, right: Sequence[Collection[int]]) -> np.ndarray:
    rows = zip(ranking[:, :RANKS].tolist(), right, strict=True)
    return np.array([next((rank for rank, entry in enumerate(row) if entry in wanted), RANKS) for row, wanted in rows])


def _share(outcomes: np.ndarray) -> Estimate | None:
    return proportion(int(outcomes.sum()), len(outcomes)) if len(outcomes) else None


def _mean_share(outcomes: np.ndarray, entries: np.ndarray) -> Estimate | None:
    """Each entry counts once, however often it is asked for. The interval is that of Kish's effective sample size."""
    if not len(outcomes):
        return None
    weights = 1 / np.bincount(entries)[entries]
    size = weights.sum() ** 2 / (weights**2).sum()
    return proportion(size * np.average(outcomes, weights=weights), size)
