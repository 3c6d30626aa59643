"""What exact facts settle, whatever the network says, in a task that asks for the same facts."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from thnet.model.config import Task
from thnet.model.inputs import Sentence
from thnet.text.facts.comparing import compare_facts
from thnet.text.facts.reading import find_facts

Sentences = Sequence[Sentence]

_CLAUSE_END = re.compile("(?<![0-9]),|,(?![0-9])|[;。]")  # Not the comma of 1,000


def conflicts(firsts: Sentences, seconds: Sentences) -> NDArray[np.bool_]:
    """Whether each pair states an amount, date or code in one sentence and another in its place in the other."""
    return np.array(
        [bool(compare_facts(a.facts, b.facts).conflicting) for a, b in zip(firsts, seconds, strict=True)], bool
    )


def with_facts(
    probabilities: NDArray[np.float64], task: Task, firsts: Sentences, seconds: Sentences
) -> NDArray[np.float64]:
    """(pairs, classes). A conflict is "different", and the same facts in another order are the same."""
    if not task.exact_facts:
        return probabilities
    same, settled = np.eye(2)[task.positive], probabilities.copy()
    settled[np.array(list(map(_facts_reordered, firsts, seconds)), bool)] = same
    settled[conflicts(firsts, seconds)] = 1 - same
    return settled


def _facts_reordered(first: Sentence, second: Sentence) -> bool:
    """Whether the two have the same clauses, and those that moved each state a fact."""
    if len(first.facts) < 2:
        return False
    a, b = (list(filter(None, _CLAUSE_END.split(sentence.text))) for sentence in (first, second))
    return sorted(a) == sorted(b) and a != b and all(find_facts(x) for x, y in zip(a, b, strict=True) if x != y)
