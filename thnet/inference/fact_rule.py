"""What exact facts settle, whatever the network says, in a task that asks for the same facts."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from thnet.model.config import Task
from thnet.model.inputs import Sentence
from thnet.text.facts.comparing import compare_facts, respelt

Sentences = Sequence[Sentence]


def conflicts(firsts: Sentences, seconds: Sentences) -> NDArray[np.bool_]:
    """Whether each pair states an amount, date or code in one sentence and another in its place in the other."""
    return np.array(
        [bool(compare_facts(a.facts, b.facts).conflicting) for a, b in zip(firsts, seconds, strict=True)], bool
    )


def with_facts(
    probabilities: NDArray[np.float64], task: Task, firsts: Sentences, seconds: Sentences
) -> NDArray[np.float64]:
    """(pairs, 2). A conflict is "different"; sentences that only spell their facts differently are the same."""
    if not task.exact_facts:
        return probabilities
    same = np.eye(2)[task.positive]
    spelt_apart = [respelt(a.text, a.facts, b.text, b.facts) for a, b in zip(firsts, seconds, strict=True)]
    settled = probabilities.copy()
    settled[conflicts(firsts, seconds)] = 1 - same
    settled[np.array(spelt_apart, bool)] = same
    return settled
