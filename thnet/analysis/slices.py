"""Accuracy on parts of the rows, to show where a model fails."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from thnet.analysis.evaluation import Evaluation
from thnet.analysis.metrics import Estimate, proportion
from thnet.analysis.results import TableResults
from thnet.messages import Message

MAX_GROUPS = 20
TITLES = {
    "length": Message("Length of the longer sentence"),
    "coverage": Message("Words that HowNet lists"),
    "negation": Message("Negation"),
    "numbers": Message("Numbers"),
}
_LENGTHS = (10, 20, 40)


@dataclass(frozen=True)
class Slicing:
    names: Sequence[Message | str]
    codes: np.ndarray  # (rows,): an index into `names`.


@dataclass(frozen=True)
class Slice:
    name: Message | str
    positions: np.ndarray
    errors: np.ndarray  # The positions with a wrong verdict.
    accuracy: Estimate
    majority: float  # The accuracy of always answering this slice's commonest label.


def group_by_trait(results: TableResults, trait: str) -> Slicing:
    """trait: a key of `TITLES`."""
    traits = results.traits
    if trait == "length":
        spans = [f"{low + 1}–{high}" for low, high in zip((0, *_LENGTHS), _LENGTHS, strict=False)]
        names = [Message("{span} characters", span=span) for span in [*spans, f"{_LENGTHS[-1] + 1}+"]]
        return Slicing(names, np.digitize(traits["length"], _LENGTHS, right=True))
    if trait == "coverage":
        names = [Message("Under 75%"), Message("75% to 99%"), Message("Every word")]
        return Slicing(names, np.digitize(traits["coverage"], (0.75, 1.0)))
    if trait == "negation":
        names = [Message("In neither sentence"), Message("In one sentence"), Message("In both sentences")]
        return Slicing(names, traits["negations"])
    return Slicing(
        [Message("No numbers"), Message("The same numbers"), Message("Differing numbers")], traits["numbers"]
    )


def group_by_values(values: Sequence[str] | pd.Series) -> Slicing:
    """A user's column: its commonest values or, if it holds many numbers, five ranges."""
    texts = pd.Series(values, dtype="str").str.strip()
    counts = texts.value_counts()
    names: list[Message | str]
    if len(counts) > MAX_GROUPS and texts.str.fullmatch(r"(-?\d{1,15}(\.\d+)?)?").all():
        numbers = pd.to_numeric(texts, errors="coerce")
        ranges = pd.qcut(numbers, 5, labels=False, duplicates="drop")
        names = [f"{part.min():.15g} – {part.max():.15g}" for _, part in numbers.groupby(ranges)]
        codes, rest = pd.factorize(ranges, sort=True)[0], Message("(blank)")
    else:
        common = counts.index[:MAX_GROUPS]
        names = [text or Message("(blank)") for text in common]
        codes, rest = common.get_indexer(texts), Message("(all other values)")
    return Slicing([*names, rest], np.where(codes < 0, len(names), codes))


def slice_by(evaluation: Evaluation, grouping: Slicing) -> list[Slice]:
    """The groups that have rows."""
    codes, correct = grouping.codes[evaluation.positions], evaluation.correct
    slices = []
    for code, name in enumerate(grouping.names):
        inside = codes == code
        if count := int(inside.sum()):
            accuracy = proportion(correct[inside].sum(), count)
            majority = float(np.bincount(evaluation.truth[inside]).max() / count)
            positions = evaluation.positions
            slices.append(Slice(name, positions[inside], positions[inside & ~correct], accuracy, majority))
    return slices
