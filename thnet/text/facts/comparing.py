"""Which facts of two sentences agree, and which conflict."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from thnet.text.facts.fact import Fact

FactPair = tuple[Fact, Fact]


class FactComparison(NamedTuple):
    """A fact that only one side has is in neither list."""

    agreeing: Sequence[FactPair] = ()
    conflicting: Sequence[FactPair] = ()


def compare_facts(first: Sequence[Fact], second: Sequence[Fact]) -> FactComparison:
    """Each fact takes one partner, wherever that stands."""
    if not first or not second:
        return FactComparison()
    agreeing, left, right = _pair_up(first, second, Fact.agrees_with)
    # 3到5天 is not 3天, though one of its ends is.
    halved = [(a, b) for a, b in agreeing if _lacks_other_end(a, b, left) or _lacks_other_end(b, a, right)]
    alike, left, right = _pair_up(left, right, Fact.shares_a_dimension)
    others, _, _ = _pair_up(left, right, Fact.shares_a_kind)
    return FactComparison(agreeing, alike + others or halved)


def _lacks_other_end(end: Fact, partner: Fact, unpaired: Sequence[Fact]) -> bool:
    return end.in_range and not partner.bounds and any(fact.start == end.start for fact in unpaired)


def _pair_up(
    first: Sequence[Fact], second: Sequence[Fact], fits: Callable[[Fact, Fact], bool]
) -> tuple[list[FactPair], Sequence[Fact], Sequence[Fact]]:
    """As many fitting pairs as there can be, and each side's rest. First fits could give 3 to 3天, and 3天 nothing."""
    if not first or not second:
        return [], first, second
    options = [[j for j, b in enumerate(second) if fits(a, b)] for a in first]
    partners: dict[int, int] = {}

    def place(i: int, tried: set[int]) -> bool:
        for j in sorted(options[i], key=partners.__contains__):
            if j not in tried:
                tried.add(j)
                if j not in partners or place(partners[j], tried):
                    partners[j] = i
                    return True
        return False

    for i in range(len(first)):
        place(i, set())
    pairs = [(first[i], second[j]) for i, j in sorted((i, j) for j, i in partners.items())]
    left = [fact for i, fact in enumerate(first) if i not in partners.values()]
    return pairs, left, [fact for j, fact in enumerate(second) if j not in partners]
