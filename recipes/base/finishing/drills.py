"""Ways to draw an exercise, one for each form of data."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import TypeVar

from recipes.base.finishing.course import Exercise
from recipes.base.finishing.pairing import balanced_pairs, different_pairs, labelled, same_pairs, some, unrelated_pairs
from recipes.base.finishing.variants import Variants
from recipes.base.finishing.written import Block
from thnet.training.examples import Example

Item = TypeVar("Item")
Draw = Callable[[Random], Exercise]

# The probability of "same" under each task. Written labels are seldom wrong, but are not certain either.
SAME_MEANING = {"general": 0.98, "intent": 0.98, "similarity": 0.9}
OTHER_MEANING = {"general": 0.02, "intent": 0.06, "similarity": 0.48}
SAME_INTENT = {"intent": 0.97, "similarity": 0.7}
NEAR_INTENT = {"intent": 0.04, "similarity": 0.33, "general": 0.01}
OTHER_INTENT = {"intent": 0.02, "similarity": 0.15}

_CHARACTERS = 900  # Of an exercise's sentences, so that all exercises cost about the same
_TYPOS = 0.04  # The share of written sentences that get one


def from_pairs(pool: Sequence[Sequence[Example]]) -> Draw:
    """Each item of the pool is one pair, under one or more tasks."""

    def draw(rng: Random) -> Exercise:
        items = _enough(lambda: rng.choice(pool), lambda item: item[0].pair)
        return Exercise([example for item in items for example in item])

    return draw


def from_blocks(draw_block: Callable[[Random], Block], variants: Variants) -> Draw:
    """Blocks whose lines are meanings."""

    def draw(rng: Random) -> Exercise:
        blocks = _enough(lambda: _mistyped(draw_block(rng), variants, rng), lambda block: map("".join, block))
        examples = []
        for block in blocks:
            same, different = balanced_pairs(block, rng, most=6)
            examples += labelled(same, SAME_MEANING) + labelled(different, OTHER_MEANING)
        return Exercise(examples, groups=[line for block in blocks for line in block])

    return draw


def from_trades(trades: Mapping[str, Sequence[Block]], variants: Variants) -> Draw:
    """Four phrasings each of some intents of one trade."""

    def draw(rng: Random) -> Exercise:
        chosen = some(trades[rng.choice(list(trades))], 4, rng)
        blocks = [_mistyped([some(line, 4, rng) for line in block], variants, rng) for block in chosen]
        same = [pair for block in blocks for pair in same_pairs(block)]
        near = some([pair for block in blocks for pair in different_pairs(block)], 2 * len(same) // 3, rng)
        other = unrelated_pairs(blocks, len(same) // 3, rng)
        examples = labelled(same, SAME_INTENT) + labelled(near, NEAR_INTENT) + labelled(other, OTHER_INTENT)
        return Exercise(examples, groups=[line for block in blocks for line in block])

    return draw


def typo_block(block: Block, variants: Variants, rng: Random) -> Block:
    """A sentence with its mistyped copy, against the like sentence of another line."""
    return [[line[0], variants.typo(line[0], rng)] for line in some(block, 2, rng)]


def question_blocks(rows: Sequence[Sequence[str]]) -> Callable[[Random], Block]:
    """Questions for two attributes of one subject. rows: KgCLUE's question, subject and attribute."""
    frames = defaultdict(list)
    subjects = defaultdict(list)
    for question, subject, attribute in rows:
        name = subject.partition("（")[0]
        if 1 < len(name) <= 8 and question.count(name) == 1 and len(question) <= 22:
            frames[attribute].append(question.replace(name, "\n"))
            subjects[attribute].append(name)
    attributes = [attribute for attribute, found in frames.items() if len(found) >= 3]

    def draw(rng: Random) -> Block:
        one, other = rng.sample(attributes, 2)
        asked = [one] if set(one) & set(other) else [one, other]  # 别名 and 又名 may well ask the same.
        name = rng.choice(subjects[one])
        return [[frame.replace("\n", name) for frame in rng.sample(frames[attribute], 2)] for attribute in asked]

    return draw


def _mistyped(block: Block, variants: Variants, rng: Random) -> Block:
    return [[variants.typo(text, rng) if rng.random() < _TYPOS else text for text in line] for line in block]


def _enough(draw: Callable[[], Item], texts: Callable[[Item], Iterable[str]]) -> list[Item]:
    items: list[Item] = []
    characters = 0
    while characters < _CHARACTERS:
        items.append(draw())
        characters += sum(map(len, texts(items[-1])))
    return items
