"""A lexicon: words, their senses, and each sense's sememes."""

from __future__ import annotations

import hashlib
import math
import random
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from thnet.messages import THNetError
from thnet.tables.words import SameAs
from thnet.text.normaliser import normalise

Origin = Literal["lexicon", "added", "own", "composed", "missing"]
# A word's sememes, a list of its senses' sememes, or the word that it means the same as.
Meaning = Sequence[str] | Sequence[Sequence[str]] | SameAs
Words = Mapping[str, Meaning]

_HAN = re.compile(r"[\u3400-\u9fff]{2,12}")


class Sense(NamedTuple):
    pos: str
    sememes: tuple[str, ...]  # Chinese names
    definition: str = ""


@dataclass(frozen=True)
class Entry:
    """What is known of one word, and where from."""

    word: str
    senses: tuple[Sense, ...]
    origin: Origin
    parts: tuple[str, ...] = ()  # The known words that a composed word is made of.
    same_as: str = ""  # The word that the network reads in its place: for an own word, or a respelt fact.

    @property
    def sememes(self) -> frozenset[str]:
        return frozenset(sememe for sense in self.senses for sememe in sense.sememes)


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The default lexicon, OpenHowNet or a word table, with further words laid over it. It never changes."""

    name: str
    checksum: str  # Of the source alone: a checkpoint carries its own copy of the fields after `counts`.
    packed: dict[str, str] = field(repr=False)  # A line a sense: strings load ten times as fast as tuples.
    sememes: dict[str, str] = field(repr=False)  # Chinese name: English name, or ""
    counts: dict[str, int] = field(repr=False)  # How many words have each sememe.
    added: dict[str, list[list[str]]] = field(default_factory=dict, repr=False)
    own: dict[str, list[list[str]]] = field(default_factory=dict, repr=False)
    opposites: Sequence[Sequence[str]] = field(default=(), repr=False)  # Pairs of sememes
    same_as: dict[str, str] = field(default_factory=dict, repr=False)  # Own words that are read as another

    @classmethod
    def build(cls, name: str, senses: Iterable[tuple[str, Sense]], english: Mapping[str, str]) -> Lexicon:
        """A lexicon from (word, sense) rows."""
        rows = sorted({(word, sense) for word, sense in senses if sense.sememes})
        checksum = hashlib.sha256("\n".join(" ".join((word, *sense.sememes)) for word, sense in rows).encode())
        by_word: dict[str, list[Sense]] = {}
        for word, sense in rows:
            by_word.setdefault(normalise(word), []).append(sense)
        counts = Counter(s for found in by_word.values() for s in {s for sense in found for s in sense.sememes})
        packed = {
            word: "\n".join("\t".join((sense.pos, sense.definition, *sense.sememes)) for sense in found)
            for word, found in by_word.items()
        }
        return cls(name, checksum.hexdigest(), packed, {s: english.get(s, "") for s in sorted(counts)}, dict(counts))

    @cached_property
    def words(self) -> list[str]:
        return list(self.packed | self.added | self.own)

    def __contains__(self, word: str) -> bool:
        return self._lists(word) or word in self.same_as

    def look_up(self, word: str) -> Entry:
        """The entry of a normalised word. Own words replace the lexicon's senses; added words extend them."""
        if word in self.same_as:
            return Entry(word, self.look_up(self.same_as[word]).senses, "own", same_as=self.same_as[word])
        if word in self.own:
            return Entry(word, tuple(Sense("", tuple(sememes)) for sememes in self.own[word]), "own")
        lines = [line.split("\t") for line in self.packed[word].split("\n")] if word in self.packed else []
        senses = [Sense(pos, tuple(sememes), definition) for pos, definition, *sememes in lines]
        senses += [Sense("", tuple(sememes)) for sememes in self.added.get(word, ())]
        if senses:
            return Entry(word, tuple(senses), "added" if word in self.added else "lexicon")
        if parts := self._known_parts(word):
            sememes = sorted({sememe for part in parts for sememe in self.look_up(part).sememes})
            return Entry(word, (Sense("", tuple(sememes)),), "composed", parts)
        return Entry(word, (), "missing")

    def unit_vector(self, sememes: Iterable[str]) -> dict[str, float]:
        """Sememes weighted by their rarity, at length 1: 属性值 links nearly anything, so it counts for little."""
        weights = {s: math.log(1 + len(self.packed) / self.counts.get(s, 1)) for s in sememes}
        length = math.hypot(*weights.values())
        return {sememe: weight / length for sememe, weight in weights.items()}

    @cached_property
    def opposites_of(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for one, other in sorted({pair for a, b in self.opposites for pair in ((a, b), (b, a))}):
            found.setdefault(one, []).append(other)
        return found

    def with_words(self, words: Words) -> Lexicon:
        """This lexicon plus the user's own words."""
        given = {own_word(word): meaning for word, meaning in words.items() if meaning and own_word(word)}
        own = {word: senses for word, senses in self.own.items() if word not in given}
        same_as = {word: other for word, other in self.same_as.items() if word not in given}
        for word, meaning in given.items():
            if isinstance(meaning, Mapping):
                same_as[word] = own_word(meaning["same_as"])
            else:
                own[word] = as_senses(meaning)
        return replace(self, own=own, same_as={word: _last_named(word, same_as) for word in same_as})

    def shuffled(self, seed: int) -> Lexicon:
        """A control for experiments: every word gets the senses of a random other word."""
        entries = list(self.packed.values())
        random.Random(seed).shuffle(entries)
        packed = dict(zip(self.packed, entries, strict=True))
        return replace(self, name=f"{self.name}, shuffled", packed=packed, added={}, own={}, same_as={})

    def _known_parts(self, word: str) -> tuple[str, ...]:
        """The fewest known words that spell `word`, or none."""
        if not _HAN.fullmatch(word):
            return ()
        best: dict[int, tuple[str, ...]] = {0: ()}
        for end in range(1, len(word) + 1):
            if ways := [(*parts, word[start:end]) for start, parts in best.items() if self._lists(word[start:end])]:
                best[end] = min(ways, key=len)
        return best.get(len(word), ())

    def _lists(self, word: str) -> bool:
        return word in self.packed or word in self.added or word in self.own


def own_word(word: str) -> str:
    """As the segmenter gives it."""
    return normalise(word).lower()


def _last_named(word: str, same_as: Mapping[str, str]) -> str:
    """If A means the same as B, and B as C, both are read as C."""
    passed = {word}
    while word in same_as:
        word = same_as[word]
        if word in passed:
            raise THNetError("“{word}” is said to mean the same as itself, by way of other words or not.", word=word)
        passed.add(word)
    return word


def as_senses(given: Sequence[str] | Sequence[Sequence[str]]) -> list[list[str]]:
    if isinstance(given, str):
        return [given.split()]
    names = [item for item in given if isinstance(item, str)]
    return [names] if names else [list(sense) for sense in given if sense]
