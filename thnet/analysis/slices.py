"""Accuracy on parts of the rows, to show where a model fails."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import regex

from thnet.analysis.evaluation import Evaluation
from thnet.analysis.metrics import Estimate, proportion
from thnet.analysis.results import TableResults
from thnet.inference.differences import KIND_TITLES
from thnet.messages import Message

MAX_GROUPS = 20
_TITLES = {
    "length": Message("Length of the longer sentence"),
    "coverage": Message("Words that HowNet lists"),
    "negation": Message("Negation"),
    "numbers": Message("Numbers"),
    "kind": Message("Kind of difference"),
}
BLANK, OTHER_VALUES = Message("(blank)"), Message("(all other values)")

_LENGTHS = (10, 20, 40)
# What sets a category, such as a channel or a topic, apart from a customer's words, name or number.
_MOST_CATEGORIES, _LEAST_ROWS, _MOST_CHARACTERS, _MOST_CHINESE_CHARACTERS = 50, 5, 24, 8
_SENTENCE_MARK_OR_ADDRESS = regex.compile(r"[，。？！?!@]")
_LONG_NUMBER = regex.compile(r"(?<![.\d])\d{7}")


@dataclass(frozen=True)
class Slicing:
    names: Sequence[Message | str]
    codes: np.ndarray  # (rows,): an index into `names`.
    private: frozenset[int] = frozenset()  # The names that may quote a person.

    def shareable(self) -> Slicing:
        """For a report that is passed on: the private groups become one that has no name of the user's."""
        names = [OTHER_VALUES if code in self.private else name for code, name in enumerate(self.names)]
        distinct = list(dict.fromkeys(names))
        new_codes = np.array([distinct.index(name) for name in names])
        return Slicing(distinct, new_codes[self.codes])


@dataclass(frozen=True)
class Slice:
    name: Message | str
    positions: np.ndarray  # Its measured rows.
    errors: np.ndarray  # All its rows with a wrong verdict, measured or not.
    accuracy: Estimate
    majority: float  # The accuracy of always answering this slice's commonest label.


def trait_titles(results: TableResults) -> dict[str, Message]:
    """What these results can be sliced by, beside the user's columns."""
    return {trait: title for trait, title in _TITLES.items() if trait != "kind" or results.runs[0].has_reasons}


def group_by_trait(results: TableResults, trait: str) -> Slicing:
    """trait: a key of `trait_titles`."""
    traits = results.traits
    if trait == "kind":
        codes = np.full(len(results.numbers), -1)
        for code, kind in enumerate(KIND_TITLES):
            codes[results.runs[0].scores.kinds == kind.encode()] = code
        return _with_rest(list(KIND_TITLES.values()), codes, Message("Not scored"), private=[])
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
    names = [Message("No numbers"), Message("The same numbers"), Message("Differing numbers")]
    return Slicing(names, traits["numbers"])


def group_by_values(values: Sequence[str] | pd.Series, *, sentences: bool = False) -> Slicing:
    """A user's column: its commonest values or, if it holds many numbers, five ranges.

    sentences: whether it is one of the columns that were scored.
    """
    texts = pd.Series(values, dtype="str").str.strip()
    counts = texts.value_counts()
    if len(counts) > MAX_GROUPS and texts.str.fullmatch(r"(-?\d{1,15}(\.\d+)?)?").all():
        return _group_by_range(pd.to_numeric(texts, errors="coerce"))
    common = counts.iloc[:MAX_GROUPS]
    is_free_text = sentences or len(counts) > _MOST_CATEGORIES
    private = [code for code, (text, rows) in enumerate(common.items()) if is_free_text or not _is_category(text, rows)]
    return _with_rest([text or BLANK for text in common.index], common.index.get_indexer(texts), OTHER_VALUES, private)


def slice_by(evaluation: Evaluation, slicing: Slicing) -> list[Slice]:
    """The groups that have measured rows."""
    codes, error_codes = slicing.codes[evaluation.positions], slicing.codes[evaluation.errors]
    correct, slices = evaluation.correct, []
    for code, name in enumerate(slicing.names):
        inside = codes == code
        if count := int(inside.sum()):
            accuracy = proportion(correct[inside].sum(), count)
            majority = float(np.bincount(evaluation.truth[inside]).max() / count)
            errors = evaluation.errors[error_codes == code]
            slices.append(Slice(name, evaluation.positions[inside], errors, accuracy, majority))
    return slices


def _group_by_range(numbers: pd.Series) -> Slicing:
    ranges = pd.qcut(numbers, 5, labels=False, duplicates="drop")
    names = [f"{part.min():.15g} – {part.max():.15g}" for _, part in numbers.groupby(ranges)]
    private = [code for code, name in enumerate(names) if _LONG_NUMBER.search(name)]  # The ends are real cells.
    return _with_rest(names, pd.factorize(ranges, sort=True)[0], BLANK, private)


def _with_rest(names: Sequence[Message | str], codes: np.ndarray, rest: Message, private: list[int]) -> Slicing:
    """codes: -1 for the rows that go under `rest`."""
    return Slicing([*names, rest], np.where(codes < 0, len(names), codes), frozenset(private))


def _is_category(text: str, rows: int) -> bool:
    is_short = len(text) <= _MOST_CHARACTERS and len(regex.findall(r"\p{Han}", text)) <= _MOST_CHINESE_CHARACTERS
    is_personal = _SENTENCE_MARK_OR_ADDRESS.search(text) or _LONG_NUMBER.search(text)
    return rows >= _LEAST_ROWS and is_short and not is_personal
