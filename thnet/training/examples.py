"""Labelled pairs for training: splitting them, keeping held-out pairs out, and the pairs that they imply."""

from __future__ import annotations

import random
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from thnet.analysis.tuned_pairs import bare_form
from thnet.messages import THNetError
from thnet.tables.pairs import LabelledPairs

MIN_PAIRS = 20

_bare = lru_cache(maxsize=2**20)(bare_form)


class Example(NamedTuple):
    first: str
    second: str
    label: int  # An index into the task's labels.
    task: str
    source: str = ""  # Dev figures are given by source, or else by task.
    soft: tuple[float, ...] = ()  # A teacher's probabilities, learnt in place of the label.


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


def split_off(examples: Sequence[Example], share: float, *, seed: int) -> tuple[list[Example], list[Example]]:
    """The rest, and about `share` of each class. A pair, its repeats and its mirror image stay on one side."""
    groups: dict[tuple[str, str], list[Example]] = {}
    for example in examples:
        groups.setdefault(pair_key(example.first, example.second), []).append(example)
    by_label: dict[int, list[list[Example]]] = {}
    for group in random.Random(seed).sample(list(groups.values()), len(groups)):
        by_label.setdefault(group[0].label, []).append(group)
    rest: list[Example] = []
    taken: list[Example] = []
    for members in by_label.values():
        count = min(max(1, round(share * len(members))), len(members) - 1)
        for position, group in enumerate(members):
            (taken if position < count else rest).extend(group)
    return rest, taken


def require_trainable(examples: Sequence[Example]) -> None:
    distinct = len({pair_key(example.first, example.second) for example in examples})
    if distinct < MIN_PAIRS:
        raise THNetError(
            "Training needs at least {needed} different labelled pairs; there are {count}.",
            needed=MIN_PAIRS,
            count=distinct,
        )
    if len({example.label for example in examples}) < 2:
        raise THNetError("Every pair has the same label. Training needs pairs of at least two classes.")


def implied_pairs(examples: Sequence[Example], count: int, *, seed: int) -> list[Example]:
    """Up to `count` new two-way pairs. "Same" pairs join sentences into groups that can stand in for each other.

    Each new pair is a labelled one with both sentences replaced from their groups, so the classes keep their balance.
    """
    group: dict[str, list[str]] = {text: [text] for example in examples for text in example[:2]}
    for example in examples:
        small, large = sorted((group[example.first], group[example.second]), key=len)
        if example.label and small is not large:
            large += small
            group |= dict.fromkeys(small, large)
    rng = random.Random(seed)
    seen = {frozenset(example[:2]) for example in examples}
    made: list[Example] = []
    for example in rng.choices(examples, k=3 * count):
        firsts, seconds = group[example.first], group[example.second]
        first, second = rng.choice(firsts), rng.choice(seconds)
        key = frozenset((first, second))
        if len(made) < count and len(key) == 2 and key not in seen and (firsts is seconds) == bool(example.label):
            seen.add(key)
            made.append(example._replace(first=first, second=second))
    return made
