"""One fact, and when two agree."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable
from typing import Literal, NamedTuple

FactKind = Literal["amount", "date", "code"]
Claim = tuple[str, Hashable]  # A dimension and a value in it: ("gram", 2000), ("weekday", 3)
PLAIN = ""  # The dimension of a number without a unit


class Fact(NamedTuple):
    """A date or a range is several facts, which share its place in the text."""

    kind: FactKind
    start: int
    end: int
    claims: frozenset[Claim]  # Each thing that the spelling can mean: 三点 is 3:00 or 15:00.
    implied: frozenset[Claim] = frozenset()  # Vaguer claims that it bears out: 3月5日 is in 3月.
    bounds: frozenset[str] = frozenset()  # What it can mean of <, ≤, >, ≥ and ≈: 以上 is > or ≥.
    in_range: bool = False
    doubtful: bool = False  # It may be no fact at all, as 一个 is mostly an article.

    def equals(self, other: Fact) -> bool:
        """Whether the two are spellings of one fact."""
        same_bound = self.bounds == other.bounds or not self.bounds.isdisjoint(other.bounds)
        return same_bound and self.in_range == other.in_range and not self.claims.isdisjoint(other.claims)

    def agrees_with(self, other: Fact) -> bool:
        """Whether the two may say the same, although one leaves out a unit, a bound or a part."""
        if self.bounds and other.bounds and self.bounds.isdisjoint(other.bounds):
            return False
        return bool(self.claims & (other.claims | other.implied) or other.claims & self.implied)

    def shares_a_dimension(self, other: Fact) -> bool:
        return bool(_dimensions(self.claims) & other._reach() or _dimensions(other.claims) & self._reach())

    def shares_a_kind(self, other: Fact) -> bool:
        return self.kind == other.kind and not (self.doubtful or other.doubtful)

    def _reach(self) -> set[str]:
        return _dimensions(self.claims if self.doubtful else self.claims | self.implied)


class FactRule(NamedTuple):
    """One way of writing a fact. `read` may find that a match is none after all."""

    pattern: re.Pattern[str]
    read: Callable[[re.Match[str]], list[Fact]]


def _dimensions(claims: frozenset[Claim]) -> set[str]:
    return {dimension for dimension, _ in claims}
