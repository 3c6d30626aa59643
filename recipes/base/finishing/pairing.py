"""From blocks of sentences to labelled pairs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations, product
from random import Random
from typing import TypeVar

from recipes.base.finishing.written import Block
from recipes.public import soft_example
from thnet.training.examples import Example

Item = TypeVar("Item")
Pair = tuple[str, str]


def same_pairs(block: Block) -> list[Pair]:
    return [pair for line in block for pair in combinations(line, 2) if pair[0] != pair[1]]


def different_pairs(block: Block) -> list[Pair]:
    return [pair for one, other in combinations(block, 2) for pair in product(one, other)]


def unrelated_pairs(blocks: Sequence[Block], count: int, rng: Random) -> list[Pair]:
    """Sentences of two different blocks."""
    drawn = (rng.sample(blocks, 2) for _ in range(count))
    return [(rng.choice(rng.choice(one)), rng.choice(rng.choice(other))) for one, other in drawn]


def balanced_pairs(block: Block, rng: Random, *, most: int) -> tuple[list[Pair], list[Pair]]:
    """Same pairs, and as many different ones. The first wordings of two lines are the most alike, so go first."""
    same = some(same_pairs(block), most, rng)
    closest = some([(one[0], other[0]) for one, other in combinations(block, 2)], max(1, len(same) // 3), rng)
    others = [pair for pair in different_pairs(block) if pair not in closest]
    return same, closest + some(others, max(0, len(same) - len(closest)), rng)


def labelled(pairs: Sequence[Pair], targets: Mapping[str, float], source: str = "") -> list[Example]:
    """Each pair under each task. targets: the probability of "same", by task."""
    return [soft_example(*pair, same, task, source) for task, same in targets.items() for pair in pairs]


def some(items: Sequence[Item], most: int, rng: Random) -> list[Item]:
    return rng.sample(items, min(most, len(items)))
