"""Labelled pairs for training: when two are the same pair, and the pairs that they imply."""

from __future__ import annotations

import random
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from thnet.analysis.tuned_pairs import bare_form
from thnet.tables.pairs import LabelledPairs

_bare = lru_cache(maxsize=2**20)(bare_form)


class Example(NamedTuple):
    first: str
    second: str
    label: int  # An index into the task's labels.
    task: str
    source: str = ""  # Dev figures are given by source, or else by task.
    soft: tuple[float, ...] = ()  # A teacher's probabilities, learnt in place of the label.

    @property
    def pair(self) -> tuple[str, str]:
        return self.first, self.second


def examples_of(found: LabelledPairs, task: str, source: str = "") -> list[Example]:
    return [Example(*pair, task, source) for pair in found.pairs]


def pair_key(first: str, second: str) -> tuple[str, str]:
    """Equal for a pair, its mirror image, and their other spellings and punctuation."""
    a, b = _bare(first), _bare(second)
    return (a, b) if a <= b else (b, a)


def without(examples: Iterable[Example], held_out: Iterable[Example]) -> list[Example]:
    """The examples that are not among `held_out`, in either order."""
    keys = {pair_key(example.first, example.second) for example in held_out}
    return [example for example in examples if pair_key(example.first, example.second) not in keys]


def implied_pairs(examples: Sequence[Example], count: int, *, seed: int) -> list[Example]:
    """Up to `count` new two-way pairs. "Same" pairs join sentences into groups that can stand in for each other.

    Each new pair is a labelled one with both sentences replaced from their groups, so the classes keep their balance.
    """
    group = _groups(examples)
    rng = random.Random(seed)
    seen = {frozenset(example.pair) for example in examples}
    made: list[Example] = []
    for example in rng.choices(examples, k=3 * count):
        firsts, seconds = group[example.first], group[example.second]
        if not example.label and firsts is seconds:  # The labels contradict each other here.
            continue
        first, second = rng.choice(firsts), rng.choice(seconds)
        if first != second and frozenset((first, second)) not in seen:
            seen.add(frozenset((first, second)))
            made.append(example._replace(first=first, second=second))
    return made[:count]


def _groups(examples: Sequence[Example]) -> dict[str, list[str]]:
    """For each sentence, those that a chain of "same" leads to. The members of a group share one list."""
    group = {text: [text] for example in examples for text in example.pair}
    for example in examples:
        smaller, larger = sorted((group[example.first], group[example.second]), key=len)
        if example.label and smaller is not larger:
            larger.extend(smaller)
            group.update(dict.fromkeys(smaller, larger))
    return group
