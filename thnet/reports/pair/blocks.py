"""Setting one sentence over the other in blocks, which a page can wrap like words in a line.

No join leaves its block. Joins that cross share a block; those that would make it too wide are left out of it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

Join = tuple[int, int]  # A piece of the first sentence, and one of the second. A piece has one join at most.


class Block(NamedTuple):
    top: range  # Pieces of the first sentence
    bottom: range
    joins: list[Join]


def arrange(top: Sequence[float], bottom: Sequence[float], joins: Sequence[Join], *, widest: float) -> list[Block]:
    """Blocks that hold every piece once, in reading order. top, bottom: the width of each piece."""

    def is_too_wide(group: list[Join]) -> bool:
        block = _around(group)
        return len(group) > 1 and max(sum(top[i] for i in block.top), sum(bottom[j] for j in block.bottom)) > widest

    crossings = {join: sum(_cross(join, other) for other in joins) for join in sorted(joins)}
    while too_wide := next(filter(is_too_wide, _crossing_groups(list(crossings))), None):
        worst = max(too_wide, key=crossings.__getitem__)
        del crossings[worst]
        for join in crossings:
            crossings[join] -= _cross(join, worst)

    blocks, i, j = [], 0, 0
    for block in map(_around, _crossing_groups(list(crossings))):
        blocks += [*_unjoined(range(i, block.top.start), range(j, block.bottom.start)), block]
        i, j = block.top.stop, block.bottom.stop
    return blocks + _unjoined(range(i, len(top)), range(j, len(bottom)))


def _cross(one: Join, other: Join) -> bool:
    return (one[0] - other[0]) * (one[1] - other[1]) < 0


def _crossing_groups(joins: list[Join]) -> list[list[Join]]:
    """Sorted joins, cut wherever no join before the cut crosses one after it."""
    groups: list[list[Join]] = []
    for join in joins:
        group = [join]
        while groups and max(j for _, j in groups[-1]) > join[1]:
            group = groups.pop() + group
        groups.append(group)
    return groups


def _around(group: list[Join]) -> Block:
    tops, bottoms = zip(*group, strict=True)
    return Block(range(min(tops), max(tops) + 1), range(min(bottoms), max(bottoms) + 1), group)


def _unjoined(top: range, bottom: range) -> list[Block]:
    """The pieces between two blocks, one over the other for as long as both sentences have some."""
    return [Block(top[k : k + 1], bottom[k : k + 1], []) for k in range(max(len(top), len(bottom)))]
