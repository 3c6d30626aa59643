"""What exact facts settle, whatever the network says, in a task that asks for the same facts."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from thnet.model.config import Task
from thnet.model.inputs import Sentence
from thnet.text.facts.comparing import compare_facts

Sentences = Sequence[Sentence]


def conflicts(firsts: Sentences, seconds: Sentences) -> NDArray[np.bool_]:
    """Whether each pair states an amount, date or code in one sentence and another in its place in the other."""
    return np.array(
        [bool(compare_facts(a.facts, b.facts).conflicting) for a, b in zip(firsts, seconds, strict=True)], bool
    )


def with_facts(
    probabilities: NDArray[np.float64], task: Task, firsts: Sentences, seconds: Sentences
) -> NDArray[np.float64]:
    """(pairs, classes), with every conflict made certain to be "different"."""
    if not task.exact_facts:
        return probabilities
    return np.where(conflicts(firsts, seconds)[:, None], np.eye(2)[1 - task.positive], probabilities)
