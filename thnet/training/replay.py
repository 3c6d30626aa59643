"""Keeping what the starting model knew while it learns a user's pairs.

THNet ships a few hundred model-labelled everyday pairs: synonyms, negations, numbers, swapped roles and so on. Of those
that the starting model gets right, two in three are trained on again, with its own probabilities as the answer. The
others measure what was lost.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import cast

from thnet.inference.encoded import Encoded
from thnet.inference.matcher import Matcher, Score
from thnet.inference.reasons import main_kind
from thnet.tables.pairs import read_pairs
from thnet.training.examples import Example, examples_of, pair_key, without
from thnet.training.labelled import sample
from thnet.training.splits import Splits

EVERYDAY_PAIRS = Path(__file__).parent / "data" / "everyday_pairs.tsv"
_CHECKED_EVERY = 3
_LEAST_SHARE = 0.1  # Beside many of the user's pairs, the replayed ones are repeated up to this share of them.
_COMPARED_PAIRS = 2000
_ENOUGH_TO_CONTRADICT, _LEAST_AGREEMENT = 10, 1 / 3
_MOST_EXCEPTIONS = 0.1  # No training can overrule the facts rule, so it yields to fewer labels than replay does.
_ALIKE = 0.5  # The share of their characters that two sentences have in common


@dataclass(frozen=True)
class KnownPairs:
    """Everyday pairs that the starting model gets right, and that the user's labels do not contradict."""

    replayed: list[Example]
    checked: list[Example]  # Never trained on
    contradicted: int  # How many others it gets right

    @classmethod
    def of(cls, start: Matcher, data: Splits) -> KnownPairs:
        (task,) = data.tasks
        if not task.two_way:
            return cls([], [], 0)
        everyday = examples_of(read_pairs(EVERYDAY_PAIRS), task.name)
        for_checking = set(everyday[::_CHECKED_EVERY])
        scored = _scored(start, without(everyday, data.train + data.dev + data.test))
        known = [(example, score) for example, score in scored if _agrees(example, score, start)]
        overruled = _contradicted_cases(start, sample(data.train, _COMPARED_PAIRS))
        kept = {example: score for example, score in known if _case(example, score) not in overruled}

        checked = [example for example in kept if example in for_checking]
        replayed = [
            example._replace(soft=tuple(score.probabilities.values()))
            for example, score in kept.items()
            if example not in for_checking
        ]
        repeats = max(1, round(_LEAST_SHARE * len(data.train) / max(len(replayed), 1)))
        return cls(replayed * repeats, checked, contradicted=len(known) - len(kept))


def keeping_facts_rule(data: Splits, start: Matcher) -> Splits:
    """With the starting task's rule that conflicting facts mean "different", if the user's labels follow it."""
    if not start.task.exact_facts:
        return data
    labelled = sample(data.train, _COMPARED_PAIRS)
    firsts = start.encode([example.first for example in labelled])
    seconds = start.encode([example.second for example in labelled])
    conflicting = start.conflicts(cast(list[Encoded], firsts), cast(list[Encoded], seconds))  # All are usable.
    called_same = [example.label for example, conflict in zip(labelled, conflicting, strict=True) if conflict]
    if called_same and fmean(called_same) > _MOST_EXCEPTIONS:
        return data
    return replace(data, tasks=tuple(replace(task, exact_facts=True) for task in data.tasks))


def _contradicted_cases(start: Matcher, labelled: Sequence[Example]) -> set[Hashable]:
    """The cases in which the user's labels clearly go against the starting model."""
    agreements = defaultdict(list)
    for example, score in _scored(start, labelled):
        agreements[_case(example, score)].append(_agrees(example, score, start))
    return {
        case
        for case, agreed in agreements.items()
        if len(agreed) >= _ENOUGH_TO_CONTRADICT and fmean(agreed) < _LEAST_AGREEMENT
    }


def _case(example: Example, score: Score) -> Hashable:
    """Such as "worded alike, but different by a negation".

    Labels on loose rewordings say nothing of what one changed word does.
    """
    first, second = (set(text) for text in pair_key(*example.pair))
    worded_alike = len(first & second) >= _ALIKE * len(first | second)
    return worded_alike, main_kind(score.differences) if worded_alike else None, score.prediction


def _agrees(example: Example, score: Score, start: Matcher) -> bool:
    return score.prediction == start.task.labels[example.label]


def _scored(start: Matcher, examples: Sequence[Example]) -> list[tuple[Example, Score]]:
    return list(zip(examples, start.score([example.pair for example in examples]), strict=True))
