"""How two senses, and two words, relate in meaning."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from thnet.knowledge.lexicon import Lexicon, Sense

_SURNAME = "姓"
_FEW_SENSES = 3
_OPPOSED_FROM = 0.6  # Opposites agree in nearly all but the sememes that are opposed.


class SenseRelation(NamedTuple):
    closeness: float = 0.0  # The cosine of the two senses, with rare sememes weighing more
    opposition: float = 0.0  # The same with opposite sememes counted as alike; 0 if they have none
    shared: tuple[str, ...] = ()  # Rarest first
    opposed: tuple[tuple[str, str], ...] = ()

    @property
    def strength(self) -> float:
        """A sense in common counts for more than an opposite one."""
        return max(self.closeness, self.opposition - 0.1)


def is_surname(sense: Sense) -> bool:
    return _SURNAME in sense.sememes


class SenseRelations:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._vector = lru_cache(maxsize=50_000)(lexicon.unit_vector)
        self._reach = lru_cache(maxsize=50_000)(self._with_opposites)
        self.everyday_senses = lru_cache(maxsize=50_000)(self._everyday_senses)
        self.of_words = lru_cache(maxsize=50_000)(self._of_words)

    def _of_senses(self, first: Sense, second: Sense) -> SenseRelation:
        a, b = self._vector(first.sememes), self._vector(second.sememes)
        shared = a.keys() & b.keys()
        opposites_of = self._lexicon.opposites_of
        opposed = [
            (x, y) for x in a if x in opposites_of and x not in b for y in opposites_of[x] if y in b and y not in a
        ]
        rarest_first = tuple(sorted(shared, key=lambda sememe: (-a[sememe], sememe)))
        closeness = sum(a[sememe] * b[sememe] for sememe in rarest_first)
        opposition = min(1.0, closeness + sum(a[x] * b[y] for x, y in opposed))
        if not opposed or opposition < _OPPOSED_FROM:
            return SenseRelation(closeness, 0.0, rarest_first)
        return SenseRelation(closeness, opposition, rarest_first, tuple(opposed))

    def closest(self, firsts: Sequence[Sense], seconds: Sequence[Sense]) -> SenseRelation:
        """Of the two senses that fit best. Words that have a sense in common are no opposites: 借款 and 借钱."""
        pairs = ((a, b) for a, b in product(firsts, seconds) if not self._reach(a.sememes).isdisjoint(b.sememes))
        relations = (self._of_senses(a, b) for a, b in pairs)
        return max(relations, key=lambda relation: relation.strength, default=SenseRelation())

    def _with_opposites(self, sememes: tuple[str, ...]) -> frozenset[str]:
        return frozenset(sememes).union(*(self._lexicon.opposites_of.get(sememe, ()) for sememe in sememes))

    def _of_words(self, first: str, second: str) -> SenseRelation:
        return self.closest(self.everyday_senses(first), self.everyday_senses(second))

    def _everyday_senses(self, word: str) -> tuple[Sense, ...]:
        """Nearly any character can be a surname, which would link 钱 to 返费."""
        entry = self._lexicon.look_up(word)
        if entry.parts:
            # Which sense a part has in a compound is unknown. That of a part with many would mostly be wrong.
            parts = [senses for part in entry.parts if len(senses := self.everyday_senses(part)) <= _FEW_SENSES]
            sememes = {sememe for senses in parts for sense in senses for sememe in sense.sememes} - {_SURNAME}
            return (Sense("", tuple(sorted(sememes))),) if sememes else ()
        return tuple(sense for sense in entry.senses if not is_surname(sense)) or entry.senses
