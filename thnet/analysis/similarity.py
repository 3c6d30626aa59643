"""How well a model's similarities follow graded labels."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.stats import spearmanr

from thnet.analysis.metrics import Estimate
from thnet.analysis.scoring import row_chunks, score_rows, sentence_pairs
from thnet.analysis.traits import describe_pairs
from thnet.analysis.tuned_pairs import TunedPairs
from thnet.inference.matcher import Matcher
from thnet.messages import THNetError
from thnet.tables.columns import PairColumns
from thnet.tables.grades import read_grade
from thnet.tables.reader import Table

MIN_ROWS = 5


@dataclass(frozen=True)
class SimilarityEvaluation:
    grades: np.ndarray  # (measured rows,)
    similarities: np.ndarray
    spearman: Estimate
    overlap: Estimate  # Spearman's ρ for shared characters alone
    left_out: int  # Rows with no grade or no score, or that the model was tuned on


def evaluate_similarity(
    matcher: Matcher, table: Table, columns: PairColumns, *, progress: Callable[[int], object] = lambda rows: None
) -> SimilarityEvaluation:
    """progress: called with the number of rows that each chunk adds."""
    assert columns.label is not None
    grades = np.array([read_grade(row, columns.label, table) for row in table.rows()])
    tuned, similarities, overlaps = TunedPairs.of(matcher.checkpoint), [], []
    for rows in row_chunks(table):
        pairs = sentence_pairs(rows, columns)
        scored = score_rows(matcher, rows, columns).probabilities[:, matcher.task.positive]
        similarities.append(np.where(tuned.holds(pairs), np.nan, scored))
        overlaps.append(describe_pairs(matcher, pairs)["overlap"])
        progress(len(rows))
    similarity, overlap = np.concatenate(similarities), np.concatenate(overlaps)
    measured = np.isfinite(grades) & np.isfinite(similarity)
    grades, similarity, overlap = grades[measured], similarity[measured], overlap[measured]
    if len(grades) < MIN_ROWS or np.ptp(grades) == 0:
        raise THNetError(
            "{file} needs at least {needed} graded pairs, and not all of one grade.", file=table.name, needed=MIN_ROWS
        )
    left_out = int((~measured).sum())
    return SimilarityEvaluation(grades, similarity, _spearman(grades, similarity), _spearman(grades, overlap), left_out)


def _spearman(grades: np.ndarray, scores: np.ndarray) -> Estimate:
    """With Bonett and Wright's 95% interval. Scores that are all alike rank nothing."""
    rho = float(spearmanr(grades, scores).statistic) if np.ptp(scores) else 0.0
    centre = math.atanh(max(-1 + 1e-9, min(rho, 1 - 1e-9)))
    margin = 1.96 * math.sqrt((1 + rho**2 / 2) / (len(grades) - 3))
    return Estimate(rho, min(rho, math.tanh(centre - margin)), max(rho, math.tanh(centre + margin)))
