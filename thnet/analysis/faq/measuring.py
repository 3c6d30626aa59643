"""How well an FAQ answers: on questions whose right entries are known, or on its own phrasings."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

from thnet.analysis.faq.calibration import PRIOR
from thnet.analysis.faq.evidence import Evidence
from thnet.analysis.faq.learning import can_calibrate
from thnet.analysis.faq.phrasings import NAME
from thnet.analysis.faq.trials import FOLDS, OUTSIDE, askable_rows, run_trials
from thnet.analysis.metrics import Estimate, proportion
from thnet.analysis.retrieval import DEFAULT_THRESHOLD, Faq, Hits
from thnet.analysis.shortlist import UNREAD, Progress, Text, as_texts, quiet
from thnet.analysis.tuned_pairs import TunedPairs
from thnet.chunks import chunks
from thnet.messages import Message, THNetError
from thnet.text.normaliser import normalise

RANKS = 3  # A right entry further down counts as not found.
CROSS_VALIDATED = 2_000  # Phrasings of a larger FAQ are sampled.

_ALL_TUNED_ON = Message("The model was tuned on all of these questions, so they cannot test it. Give newer ones.")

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
    """What became of each question. The first four arrays are (questions,)."""

    right: np.ndarray  # Its right entry, or OUTSIDE.
    ranks: np.ndarray  # Where that entry came, from 0; RANKS if it was not found.
    baseline_ranks: np.ndarray
    probabilities: np.ndarray  # Of the first entry; NaN for a question that could not be read.
    tuned_on: np.ndarray = field(default_factory=lambda: np.zeros(0, int))  # Which others were left out as seen.

    @property
    def caution(self) -> Message | None:
        """What to say beside the figures, if anything."""
        count = len(self.tuned_on)
        return Message("Left out, since the model was tuned on them: {count:,}.", count=count) if count else None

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
    normal = [normalise(text) if isinstance(text, str) else "" for text in texts]
    baseline = tfidf_ranking(faq.phrasings.texts, faq.phrasings.owners, normal)
    baseline[list(hits.notes)] = UNREAD
    seen = TunedPairs.of(faq.matcher.checkpoint).holds([(text,) for text in normal])
    if len(seen) and seen.all():
        raise THNetError(_ALL_TUNED_ON)
    return FaqMeasurement(
        right=np.array([min(entries, default=OUTSIDE) for entries in right], int)[~seen],
        ranks=_ranks(hits.entries, right)[~seen],
        baseline_ranks=_ranks(baseline, right)[~seen],
        probabilities=hits.probabilities[~seen, 0],
        tuned_on=np.flatnonzero(seen),
    )


def cross_validate(faq: Faq, *, progress: Progress = quiet) -> FaqMeasurement:
    """Ask phrasings of an FAQ that was learnt without them. A fifth are outside: their whole entries were left out."""
    phrasings = faq.phrasings
    if phrasings.sizes.max() < 2:
        raise THNetError(
            "No entry has two phrasings, so the FAQ cannot be tried on itself. Give questions with their right entries."
        )
    inside = min(int(askable_rows(phrasings).sum()), CROSS_VALIDATED)
    if not inside:
        raise THNetError(_ALL_TUNED_ON)
    trials = list(run_trials(phrasings, inside=inside, outside=inside // 4, progress=progress))
    evidence = Evidence.join([trial.evidence for trial in trials])
    right = np.concatenate([trial.right for trial in trials])
    # The calibration is learnt too, so it must not have seen the questions that it is measured on.
    folds, probabilities = np.arange(len(right)) % FOLDS, np.zeros(evidence.entries.shape)
    for fold in np.unique(folds):
        others = folds != fold
        calibration = PRIOR.adapted(evidence.take(others), right[others]) if can_calibrate(phrasings) else PRIOR
        probabilities[folds == fold] = calibration.probabilities(evidence.take(folds == fold))
    ranking = np.take_along_axis(evidence.entries, np.argsort(-probabilities, axis=1, kind="stable"), axis=1)
    texts = np.array(phrasings.texts, object)
    baseline = [tfidf_ranking(texts[trial.kept], phrasings.owners[trial.kept], texts[trial.asked]) for trial in trials]
    wanted = right[:, None].tolist()
    return FaqMeasurement(
        right=right,
        ranks=_ranks(ranking, wanted),
        baseline_ranks=_ranks(np.concatenate(baseline), wanted),
        probabilities=probabilities.max(1),
        tuned_on=np.flatnonzero(~phrasings.unseen & (phrasings.numbers != NAME)),
    )


def tfidf_ranking(phrasings: Iterable[str], owners: np.ndarray, questions: Iterable[str]) -> np.ndarray:
    """(questions, RANKS): the entries with the nearest phrasings by TF-IDF of characters and character pairs.

    owners: each phrasing's entry, in rising order.
    """
    vectoriser = TfidfVectorizer(analyzer="char", ngram_range=(1, 2), sublinear_tf=True, dtype=np.float32)
    holders = vectoriser.fit_transform(phrasings).T.tocsr()
    entries, starts = np.unique(owners, return_index=True)
    ranking = []
    for block in chunks(questions, 200):
        scores = np.maximum.reduceat((vectoriser.transform(block) @ holders).toarray(), starts, axis=1)
        best = entries[np.argsort(-scores, axis=1, kind="stable")[:, :RANKS]]
        ranking += [row + [UNREAD] * (RANKS - len(row)) for row in best.tolist()]
    return np.array(ranking, int).reshape(-1, RANKS)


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
