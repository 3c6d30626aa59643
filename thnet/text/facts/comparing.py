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
    agreeing = _pair_up(first, second, Fact.agrees_with)
    left = [fact for fact in first if not any(fact is taken for taken, _ in agreeing)]
    right = [fact for fact in second if not any(fact is taken for _, taken in agreeing)]
    # 3到5天 is not 3天, though one of its ends is.
    halved = [(a, b) for a, b in agreeing if _lacks_other_end(a, b, left) or _lacks_other_end(b, a, right)]
    return FactComparison(agreeing, _pair_up(left, right, Fact.rivals) or halved)


def _lacks_other_end(end: Fact, partner: Fact, unpaired: Sequence[Fact]) -> bool:
    return end.in_range and not partner.bounds and any(fact.start == end.start for fact in unpaired)


def _pair_up(first: Sequence[Fact], second: Sequence[Fact], fits: Callable[[Fact, Fact], bool]) -> list[FactPair]:
    """As many fitting pairs as there can be. Taking each first fit would give 3 to 3天 and leave 3天 without."""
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
    return [(first[i], second[j]) for i, j in sorted((i, j) for j, i in partners.items())]


def respelt(first: str, first_facts: Sequence[Fact], second: str, second_facts: Sequence[Fact]) -> bool:
    """Whether two texts differ in nothing but how they spell their facts."""
    if not first_facts or len(first_facts) != len(second_facts):
        return False
    same_facts = all(map(Fact.equals, first_facts, second_facts))
    return same_facts and _between_facts(first, first_facts) == _between_facts(second, second_facts)


def _between_facts(text: str, facts: Sequence[Fact]) -> list[str]:
    spans = dict.fromkeys((fact.start, fact.end) for fact in facts)
    starts, ends = [0, *(end for _, end in spans)], [*(start for start, _ in spans), len(text)]
    pieces = (text[start:end].strip() for start, end in zip(starts, ends, strict=True))
    return ["到" if piece in ("至", "-", "~", "—") else piece for piece in pieces]
