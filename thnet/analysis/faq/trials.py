"""An FAQ tried on itself: learnt without some of its phrasings, and then asked them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from thnet.analysis.faq.evidence import Evidence, Learnt, gather_evidence
from thnet.analysis.faq.phrasings import EncodedPhrasings
from thnet.analysis.faq.space import places_in_groups
from thnet.analysis.shortlist import Progress
from thnet.chunks import chunks
from thnet.messages import Message

FOLDS = 5
OUTSIDE = -2  # In place of a question's right entry: the FAQ has none.


class Trial(NamedTuple):
    kept: np.ndarray  # The rows that were learnt from.
    asked: np.ndarray  # (questions,): the rows that were asked.
    right: np.ndarray  # (questions,): the entry of each, or OUTSIDE if its whole entry was left out.
    evidence: Evidence


def run_trials(phrasings: EncodedPhrasings, *, inside: int, outside: int, progress: Progress) -> Iterator[Trial]:
    """Ask at most so many phrasings of entries that keep others, and so many of entries that are left out whole."""
    plan = [(kept, asked, False) for kept, asked in _plan(phrasings, _phrasing_folds(phrasings), inside)]
    plan += [(kept, asked, True) for kept, asked in _plan(phrasings, phrasings.owners % FOLDS, outside)]
    done, total = 0, sum(len(asked) for _, asked, _ in plan)
    stage = Message("Trying the FAQ on its own phrasings")
    for kept, asked, is_outside in plan:
        progress(done, total, stage)
        learnt, parts = Learnt.fit(phrasings, kept), []
        for rows in chunks(asked, 500):
            parts.append(gather_evidence([phrasings[row] for row in rows], phrasings, learnt))
            done += len(rows)
            progress(done, total, stage)
        right = np.full(len(asked), OUTSIDE) if is_outside else phrasings.owners[asked]
        yield Trial(kept, asked, right, Evidence.join(parts))


def askable_rows(phrasings: EncodedPhrasings) -> np.ndarray:
    """Which rows can be asked while their entry stays in, because it has other phrasings."""
    return phrasings.unseen & (phrasings.sizes[phrasings.owners] > 1)


def _phrasing_folds(phrasings: EncodedPhrasings) -> np.ndarray:
    """An entry's phrasings go to the folds in turn, so each fold leaves it some. -1 is no fold."""
    turns = places_in_groups(phrasings.owners) + phrasings.owners
    return np.where(askable_rows(phrasings), turns % FOLDS, -1)


def _plan(phrasings: EncodedPhrasings, folds: np.ndarray, limit: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The rows to keep and those to ask, fold after fold until `limit` are asked. A large FAQ needs only one."""
    chance = np.random.default_rng(0)
    for fold in range(FOLDS):
        kept = np.flatnonzero(folds != fold)
        asked = chance.permutation(np.flatnonzero((folds == fold) & phrasings.unseen))[:limit]
        if len(kept) and len(asked):
            limit -= len(asked)
            yield kept, asked
